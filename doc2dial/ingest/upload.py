"""Adding a file that comes as bytes, with no path on this machine."""

from dataclasses import replace
from pathlib import PureWindowsPath

from doc2dial.core.errors import InputError
from doc2dial.core.report import Change, Outcome
from doc2dial.ingest.flow import run_tasks
from doc2dial.ingest.options import Options, checked
from doc2dial.ingest.tasks import Task
from doc2dial.ingest.workers import Workers
from doc2dial.store import documents, state
from doc2dial.store.originals import name_of
from doc2dial.store.records import DEFAULT_COLLECTION, Record, Standing
from doc2dial.store.storage import Storage

_NAME_CHARACTERS = 255


def upload(storage: Storage, name: str, data: bytes, options: Options, workers: Workers) -> Outcome:
    """An upload of the same name in the same collection becomes a new version.

    One that was removed returns only with its own content, or readers would be shown it as an earlier version.
    """
    name = "".join(filter(str.isprintable, " ".join(PureWindowsPath(name).name.split())))
    if not 0 < len(name) <= _NAME_CHARACTERS:
        raise InputError(f"A file's name needs 1 to {_NAME_CHARACTERS} characters. Rename the file.")
    options = checked(options, storage.settings)
    collection = options.collection or DEFAULT_COLLECTION
    file = name_of(name, data)
    with storage.database.write() as connection:
        same = [each for each in documents.named(connection, name) if each.collection == collection and not each.origin]
        live = [each for each in same if each.standing == Standing.LIVE]
        record = next(iter(live or [each for each in same if each.file == file]), None)
        if record is None:
            record = Record(state.take_numbers(connection)[0], name, collection)
            documents.add(connection, [record])
        if record.standing != Standing.LIVE:
            documents.change(connection, record, replace(record, standing=Standing.LIVE))
        documents.note_failure(connection, record.id, None)
    change = Change.REDONE if record.file == file else Change.CHANGED
    task = Task(record.id, change if record.key else Change.ADDED, upload=data, schema=options.schema)
    return run_tasks(storage, [task], workers)[0]
