"""Finding the documents that an admin names in a command."""

from collections.abc import Iterable
from pathlib import Path

from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.core.paths import located
from doc2dial.library.access import Access, key_in
from doc2dial.store import documents, lookup
from doc2dial.store.records import Record, Standing

Reference = int | str | Path  # a key, a file's name, its path, or a folder that was ingested


def records_of(access: Access, references: Iterable[Reference], *, removed_too: bool = False) -> list[Record]:
    return [record for reference in references for record in _meant(access, reference, removed_too)]


def _meant(access: Access, reference: Reference, removed_too: bool) -> list[Record]:
    """The documents that an admin means by a key, a file's name, its path, or a folder that was ingested."""
    storage, key = access.as_admin(), key_in(reference)
    with storage.database.read() as connection:
        if key is not None:
            return [documents.get(connection, access.edition(key).document)]
        named = access.records(str(reference))
        keys = {each.document: each.key for each in lookup.history(connection, [record.id for record in named])}
    found = [each for each in named if each.standing == Standing.LIVE or (removed_too and each.id in keys)]
    if len({(each.collection, each.file) for each in found}) > 1:
        choices = "; ".join(f"{keys.get(each.id, 'not read')} ({each.origin or each.collection})" for each in found)
        raise InputError(f"Several documents are named {reference}. Give a key or a path: {choices}.")
    found = found or (named if removed_too else [])  # a purge that was interrupted can be run again
    if not found and str(reference) and "\0" not in str(reference):
        folder = located(str(reference))
        with storage.database.read() as connection:
            inside = [
                each for each in documents.everything(connection) if each.origin and folder in each.origin.parents
            ]
        found = [each for each in inside if removed_too or each.standing == Standing.LIVE]
    if not found:
        raise NotFoundError(f"There is no document {reference}. `doc2dial list` shows the names and keys.")
    return found
