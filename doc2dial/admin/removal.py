"""Taking documents out of the library, and off the disk."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from doc2dial.admin.answers import limited_to
from doc2dial.admin.home import Home
from doc2dial.admin.report import Change, Outcome, Report
from doc2dial.admin.scanning import located
from doc2dial.admin.view import View, key_in
from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.store import catalogue, conversations, documents, extractions, state
from doc2dial.store.database import Connection
from doc2dial.store.records import Record, Standing


def meant(view: View, reference: int | str | Path, *, removed_too: bool = False) -> list[Record]:
    """The documents that an admin means by a key, a file's name, its path, or a folder that was ingested."""
    home, key = view.as_admin(), key_in(reference)
    with home.database.read() as connection:
        if key is not None:
            return [documents.get(connection, view.edition(key).document)]
        named = view.records(str(reference))
        keys = {each.document: each.key for each in catalogue.history(connection, [record.id for record in named])}
    found = [each for each in named if each.standing == Standing.LIVE or (removed_too and each.id in keys)]
    if len({(each.collection, each.file) for each in found}) > 1:
        choices = "; ".join(f"{keys.get(each.id, 'not read')} ({each.origin or each.collection})" for each in found)
        raise InputError(f"Several documents are named {reference}. Give a key or a path: {choices}.")
    found = found or (named if removed_too else [])  # a purge that was interrupted can be run again
    if not found and str(reference) and "\0" not in str(reference):
        folder = located(str(reference))
        with home.database.read() as connection:
            inside = [
                each for each in documents.everything(connection) if each.origin and folder in each.origin.parents
            ]
        found = [each for each in inside if removed_too or each.standing == Standing.LIVE]
    if not found:
        raise NotFoundError(f"There is no document {reference}. `doc2dial list` shows the names and keys.")
    return found


def foresee(home: Home, records: Iterable[Record]) -> Report:
    with home.database.read() as connection:
        return _report(_with_copies(connection, records))


def remove(home: Home, records: Iterable[Record], purge: bool) -> Report:
    files: set[str] = set()
    with home.indexes.batch() as changed:
        with home.database.write() as connection:
            doomed = _with_copies(connection, records)
            for record in doomed:
                documents.change(connection, record, replace(record, standing=Standing.REMOVED, key=None))
                documents.note_failure(connection, record.id, None)
            if purge:
                files = _erase(connection, doomed)
            state.note_change(connection, publish=True)
        if purge:
            _wipe(home, files)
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


def _erase(connection: Connection, records: list[Record]) -> set[str]:
    """Delete every version and what conversations quote of them. Returns the names of their originals."""
    ids = [record.id for record in records]
    editions = catalogue.history(connection, ids)
    keys = {edition.key for edition in editions}
    for turn in conversations.citing(connection, keys):
        answer = limited_to(turn.answer, turn.keys, turn.keys - keys, turn.question)
        conversations.replace_answer(connection, turn.id, answer)
    extractions.erase(connection, ids)
    return {edition.file for edition in editions} | {record.file for record in records if record.file}


def _wipe(home: Home, files: set[str]) -> None:
    """An index keeps a deleted document's words until its files are merged, so it is made afresh."""
    with home.database.write() as connection:
        for file in files:
            if not extractions.needs(connection, file):
                home.originals.drop(file)
    home.document.cache_clear()
    home.indexes.rebuild()
    home.database.scrub()
