"""Taking documents out of the library, and off the disk."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from doc2dial.core.report import Change, Outcome, Report
from doc2dial.store import documents, extractions, lookup, state
from doc2dial.store.database import Connection
from doc2dial.store.records import Record, Standing
from doc2dial.store.storage import Storage

Redact = Callable[[Connection, set[int]], None]  # takes what stored answers quote of these keys out of them


def preview(storage: Storage, records: Iterable[Record]) -> Report:
    with storage.database.read() as connection:
        return _report(_with_copies(connection, records))


def remove(storage: Storage, records: Iterable[Record], purge: bool, redact: Redact) -> Report:
    files: set[str] = set()
    with storage.indexes.batch() as changed:
        with storage.database.write() as connection:
            doomed = _with_copies(connection, records)
            for record in doomed:
                documents.change(connection, record, replace(record, standing=Standing.REMOVED, key=None))
                documents.note_failure(connection, record.id, None)
            if purge:
                files = _erase(connection, doomed, redact)
            state.note_change(connection, publish=True)
        if purge:
            _wipe(storage, files)
        else:
            changed()
    return _report(doomed)


def _with_copies(connection: Connection, records: Iterable[Record]) -> list[Record]:
    """Duplicates go too, or they would answer in the place of the documents removed."""
    found: dict[int, Record] = {}
    for record in records:
        if record.id not in found:
            fresh = documents.get(connection, record.id)
            found |= {each.id: each for each in (fresh, *documents.copies(connection, fresh))}
    return list(found.values())


def _report(records: Iterable[Record]) -> Report:
    return Report([Outcome(record.name, Change.REMOVED, record.origin) for record in records])


def _erase(connection: Connection, records: list[Record], redact: Redact) -> set[str]:
    """Delete every version and what conversations quote of them. Returns the names of their originals."""
    ids = [record.id for record in records]
    editions = lookup.history(connection, ids)
    keys = {edition.key for edition in editions}
    redact(connection, keys)
    extractions.erase(connection, ids)
    return {edition.file for edition in editions} | {record.file for record in records if record.file}


def _wipe(storage: Storage, files: set[str]) -> None:
    """An index keeps a deleted document's words until its files are merged, so it is made afresh."""
    with storage.database.write() as connection:
        for file in files:
            if not extractions.needs(connection, file):
                storage.originals.drop(file)
    storage.document.cache_clear()
    storage.indexes.rebuild()
    storage.database.scrub()
