"""A request to bring one document up to date, and the outcomes that it can have."""

from dataclasses import dataclass

from doc2dial.core.corrections import StoredCorrection
from doc2dial.core.errors import Doc2DialError
from doc2dial.core.paths import shown_name
from doc2dial.core.report import Change, Outcome, Stage
from doc2dial.store import documents
from doc2dial.store.database import Connection
from doc2dial.store.records import Record
from doc2dial.store.storage import Storage


@dataclass(frozen=True, slots=True)
class Task:
    """Bring a document up to date: from its origin if `sync`, from an `upload`, or else from what is stored.

    `name` is the uploaded file's.

    `redo` forces a stage; if the document is `damaged`, its stored form is not read.
    `signature` is remembered with a failure, so that a watch does not try the same file again.
    A correction (`added`, `dropped`) is stored with its result, and never reads the file again.
    """

    document: int
    change: Change
    sync: bool = False
    signature: str | None = None
    upload: bytes | None = None
    name: str | None = None
    schema: str | None = None
    redo: Stage | None = None
    damaged: bool = False
    added: tuple[StoredCorrection, ...] = ()
    dropped: frozenset[int] = frozenset()


def outcome_of(connection: Connection, record: Record, change: Change, pages: int = 0) -> Outcome:
    key = documents.answering_key(connection, record)
    if change in (Change.ADDED, Change.CHANGED) and key != record.key:
        change = Change.DUPLICATE
    return Outcome(record.name, change, record.origin, key, pages, collection=record.collection)


def failed(storage: Storage, task: Task, error: Doc2DialError) -> Outcome:
    """Remember a file that did not go in. A failed re-extraction leaves the document as it was."""
    with storage.database.write() as connection:
        record = documents.get(connection, task.document)
        if task.sync or task.upload is not None:
            documents.note_failure(connection, record.id, str(error), task.signature)
    name = shown_name(record.origin) if record.origin else record.name
    return Outcome(name, Change.FAILED, record.origin, record.key, error=str(error))
