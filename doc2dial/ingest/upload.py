"""Adding a file that comes as bytes, with no path on this machine."""

from dataclasses import replace
from pathlib import PurePath, PureWindowsPath

from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.core.paths import shown
from doc2dial.core.report import Change, Outcome
from doc2dial.core.viewer import UNASSIGNED
from doc2dial.ingest.flow import run_tasks
from doc2dial.ingest.inventory import fallback_collection
from doc2dial.ingest.options import IngestOptions, validated
from doc2dial.ingest.tasks import Task
from doc2dial.ingest.workers import Workers
from doc2dial.store import documents, state
from doc2dial.store.database import Connection
from doc2dial.store.originals import name_of
from doc2dial.store.records import Record, Standing
from doc2dial.store.storage import Storage

_NAME_CHARACTERS = 255
_PATH_CHARACTERS = 2000


def upload(
    storage: Storage, name: str, data: bytes, options: IngestOptions, workers: Workers, replaces: int | None
) -> Outcome:
    """Add a file, or a new version of the document that it matches or whose id `replaces` is."""
    path = _cleaned(name)
    options = validated(options, storage.settings)
    file = name_of(path.name, data)
    with storage.database.write() as connection:
        if replaces:
            records = [_replaced(connection, replaces, path, options.collection)]
        else:
            records = _earlier_editions(connection, path, file, options.collection)
            records = records or [_register(connection, path, file, options.collection)]
        for record in records:
            documents.note_failure(connection, record.id, None)
    tasks = [Task(each.id, _change(each, file), upload=data, name=path.name, schema=options.schema) for each in records]
    return min(run_tasks(storage, tasks, workers), key=lambda outcome: outcome.change is Change.DUPLICATE)


def _cleaned(name: str) -> PurePath:
    """The file's name, under its folders if it came with a plain relative path."""
    given = PureWindowsPath(name)
    parts = [given.name] if given.anchor or ".." in given.parts else given.parts
    cleaned = ["".join(filter(str.isprintable, " ".join(part.split()))) for part in parts]
    if not cleaned or not 0 < len(cleaned[-1]) <= _NAME_CHARACTERS:
        raise InputError(f"A file's name needs 1 to {_NAME_CHARACTERS} characters. Rename the file.")
    if len(name) > _PATH_CHARACTERS:
        raise InputError(f"A file's path may have {_PATH_CHARACTERS:,} characters. Shorten its folders' names.")
    return PurePath(*cleaned)


def _change(record: Record, file: str) -> Change:
    if record.key is None:
        return Change.ADDED
    return Change.REDONE if record.file == file else Change.CHANGED


def _replaced(connection: Connection, document: int, path: PurePath, collection: str | None) -> Record:
    record = documents.get(connection, document)
    if record.standing != Standing.LIVE:
        raise NotFoundError(f"{record.name} has been removed. Bring it back first, or add the file as a new document.")
    if collection not in (None, record.collection):
        raise InputError(f"{record.name} is in the collection {record.collection}. Move it first, or name none.")
    if record.origin and record.origin.suffix.lower() != path.suffix.lower():
        raise InputError(f"{record.name} follows a file on the server, so its new version must be of the same kind.")
    return record


def _earlier_editions(connection: Connection, path: PurePath, file: str, collection: str | None) -> list[Record]:
    """The upload with this path, or else the ingested file whose path ends so, with any namesakes that copy it."""
    named = [
        each
        for each in documents.named(connection, path.name)
        if each.standing == Standing.LIVE and collection in (None, each.collection)
    ]
    uploads = [each for each in named if each.origin is None and each.path == path]
    ingested = [each for each in named if each.origin and each.origin.parts[-len(path.parts) :] == path.parts]
    found = uploads + [each for each in ingested if all(each.collection != one.collection for one in uploads)]
    found = [each for each in found if each.file == file][:1] or found
    if len({(each.collection, each.file) for each in found}) > 1:
        choices = "; ".join(f"{shown(each.path)} in {each.collection}" for each in found)
        raise InputError(
            f"{path} could be a new version of several documents: {choices}. "
            "Name its collection or upload it with its folder; if it is a new document, rename it."
        )
    return found


def _register(connection: Connection, path: PurePath, file: str, collection: str | None) -> Record:
    """Make the record of a new upload.

    A removed one is used again only for the same content, or readers would be shown it as an earlier version.
    """
    collection = collection or _collection_for(connection, path)
    for old in documents.named(connection, path.name):
        if (old.origin, old.path, old.collection, old.file) == (None, path, collection, file):
            documents.change(connection, old, replace(old, standing=Standing.LIVE))
            return old
    folder = path.parent.as_posix() if len(path.parts) > 1 else None
    record = Record(state.take_numbers(connection)[0], path.name, collection, upload_folder=folder)
    documents.add(connection, [record])
    return record


def _collection_for(connection: Connection, path: PurePath) -> str:
    """The collection of the uploads in the nearest of this path's folders that has any."""
    uploads = documents.uploaded_in_folders(connection) if len(path.parts) > 1 else []
    for folder in path.parents[:-1]:
        if names := {each.collection for each in uploads if folder in each.path.parents}:
            return names.pop() if len(names) == 1 else UNASSIGNED
    return fallback_collection(connection)
