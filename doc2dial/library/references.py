"""Finding the documents that an admin names in a command."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.core.paths import located, shown
from doc2dial.library.access import KEY_PREFIX, Access, key_in
from doc2dial.store import documents, lookup
from doc2dial.store.records import Record, Standing

Reference = int | str | Path  # a key, a file's name, its path, or a folder that was ingested or uploaded


@dataclass(slots=True)
class Selection:
    """The documents named, and the ingested folders that some were named by."""

    records: list[Record] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)


def select(access: Access, references: Iterable[Reference], *, removed_too: bool = False) -> Selection:
    """Find the documents that these references name. An ambiguous one is refused, as the caller may destroy them."""
    with access.as_admin().database.read() as connection:
        everything = {record.id: record for record in documents.everything(connection)}
    records = [each for each in everything.values() if removed_too or each.standing == Standing.LIVE]
    selection = Selection()
    for reference in references:
        key = key_in(reference)
        by_key = [everything[each.document] for each in access.editions([key]).values()] if key is not None else []
        if isinstance(reference, int) or (key is not None and str(reference).startswith(KEY_PREFIX)):
            found = by_key
        else:
            found = _by_text(access, str(reference), by_key, records, removed_too, selection.folders)
        if not found:
            raise NotFoundError(f"There is no document {reference}. `doc2dial list` shows the names and keys.")
        selection.records += found
    return selection


def _by_text(
    access: Access, text: str, by_key: list[Record], records: list[Record], removed_too: bool, folders: list[Path]
) -> list[Record]:
    if not text or "\0" in text:
        return []
    if by_key and any(text in each.path.parent.parts for each in records):
        raise InputError(
            f"{text} is both the key of {by_key[0].name} and the name of a folder. "
            f"Write {KEY_PREFIX}{text} for the document, or give the folder's path, such as ./{text}."
        )
    folder = located(text)
    in_folder = [each for each in records if each.origin and folder in each.origin.parents]
    uploads = [each for each in records if not each.origin and PurePath(text) in each.path.parents[:-1]]
    meanings = [found for found in (by_key, _named(access, text, removed_too), in_folder, uploads) if found]
    if len(meanings) > 1:
        choices = " and ".join(shown(found[0].path) for found in meanings)
        raise InputError(f"{text} could mean several things, as it fits {choices}. Give a whole path, or keys.")
    folders += [folder] if in_folder else []
    return meanings[0] if meanings else []


def _named(access: Access, name: str, removed_too: bool) -> list[Record]:
    """The document with this file name or path, with any namesakes that copy it."""
    named = access.records(name)
    with access.storage.database.read() as connection:
        keys = {each.document: each.key for each in lookup.history(connection, [record.id for record in named])}
    found = [each for each in named if each.standing == Standing.LIVE or (removed_too and each.id in keys)]
    if len({(each.collection, each.file) for each in found}) > 1:
        choices = "; ".join(
            f"{keys.get(each.id, 'not read')} ({shown(each.path)} in {each.collection})" for each in found
        )
        raise InputError(f"Several documents are named {name}. Give a key or a path: {choices}.")
    return found or (named if removed_too else [])
