"""Taking documents out of the library, and off the disk."""

import logging
import shutil
from collections.abc import Callable, Iterable
from dataclasses import replace

from doc2dial.core.errors import LibraryError
from doc2dial.core.paths import shown
from doc2dial.core.report import Change, Outcome, Report
from doc2dial.store import activity, documents, extractions, lookup, old_indexes, state, tags
from doc2dial.store.database import Connection
from doc2dial.store.records import Record, Standing
from doc2dial.store.storage import Storage

_STILL_OPEN = (
    "A running program has the old search index open, so its words are still on the disk. "
    "They are deleted when that program next answers, or when the library is opened after it has ended."
)
Redact = Callable[[Connection, set[int]], None]  # takes what stored answers quote of these keys out of them


def preview(storage: Storage, records: Iterable[Record]) -> Report:
    with storage.database.read() as connection:
        return _report(connection, documents.with_copies(connection, records))


def remove(storage: Storage, records: list[Record], purge: bool, redact: Redact) -> Report:
    """Duplicates go too, or they would answer in the place of the documents removed."""
    with storage.indexes.batch() as changed:
        with storage.database.write() as connection:
            leaving = documents.with_copies(connection, records)
            report = _report(connection, leaving)
            for record in leaving:
                new = replace(record, standing=Standing.REMOVED, key=None)
                documents.change(
                    connection, record, replace(new, file=new.file_at_origin, origin_file=None) if purge else new
                )
                documents.note_failure(connection, record.id, None)
            if purge:
                _erase(connection, {record.id for record in records}, leaving, redact)
            state.note_change(connection, publish=True)
        if purge:
            _wipe(storage)
            report.notes.extend([_STILL_OPEN] if old_indexes.unused(storage.folder, storage.database) else [])
        else:
            changed()
    return report


def finish_purge(storage: Storage) -> None:
    """Wipe what an interrupted purge left on the disk. If that fails, the library still opens."""
    old_indexes.sweep(storage.folder, storage.database)
    try:
        _wipe(storage)
    except LibraryError as error:
        logging.getLogger("doc2dial").warning("A purge was interrupted, and could not be finished. %s", error)


def _report(connection: Connection, leaving: list[Record]) -> Report:
    ids = {record.id for record in leaving}
    staying = {
        copy.path
        for record in leaving
        if record.duplicate
        for copy in documents.copies(connection, record)
        if copy.key and not copy.duplicate and copy.id not in ids
    }
    notes = [f"{shown(path)} has the same content, and still answers." for path in sorted(staying)]
    return Report([Outcome(record.name, Change.REMOVED, record.origin) for record in leaving], notes)


def _erase(connection: Connection, named: set[int], leaving: list[Record], redact: Redact) -> None:
    """Delete every version of the documents named. Of their duplicates, only the versions with the same content go."""
    editions = lookup.history(connection, [record.id for record in leaving])
    files = {edition.file for edition in editions if edition.document in named}
    files |= {record.file for record in leaving if record.file}
    keys = {edition.key for edition in editions if edition.file in files}
    redact(connection, keys)
    activity.erase_tags(connection, keys)
    extractions.erase(connection, keys, files)
    tags.erase_unused(connection, [record.id for record in leaving])


def _wipe(storage: Storage) -> None:
    """Take the words of purged files off the disk: their originals, the indexes, and the database's log."""
    with storage.database.read() as connection:
        files = extractions.purged(connection)
    if not files:
        return
    with storage.database.write() as connection:
        for file in files:
            if not extractions.needs(connection, file):
                storage.originals.drop(file)
    for leftover in storage.folder.glob(".restore-*"):  # 0.1.0 left a copy of the database there if it was killed
        shutil.rmtree(leftover, ignore_errors=True)
    storage.document.cache_clear()
    storage.indexes.rebuild()  # an index keeps a deleted document's words until its files are merged
    storage.database.scrub()
    with storage.database.write() as connection:
        extractions.forget_purged(connection, files)
