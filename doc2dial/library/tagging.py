"""Putting tags on documents, by hand or from the names of their folders, and taking them off."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from doc2dial.core.errors import InputError
from doc2dial.core.filters import MOST_TAGS, tags_in
from doc2dial.core.paths import located, shown
from doc2dial.core.text import fold
from doc2dial.library.access import Access
from doc2dial.store import activity, documents, state, tags
from doc2dial.store.activity import Action, Activity
from doc2dial.store.records import Record

_LONGEST_TAG = 60


@dataclass(frozen=True, slots=True)
class Tagging:
    """The tags to `add` and to `remove`. `from_folders` replaces those that were taken from folders' names before."""

    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    from_folders: bool = False

    @classmethod
    def of(cls, add: Iterable[str] = (), remove: Iterable[str] = (), from_folders: bool = False) -> "Tagging":
        """Refuses a tag that cannot be kept. Each text may hold several, with commas between."""
        return cls(_validated(add), _validated(remove), from_folders)


def tag(access: Access, records: Iterable[Record], change: Tagging, roots: Collection[Path] = ()) -> int:
    """Change the tags of these documents, and return how many changed.

    Tags from folders are the names of those between one of the `roots` and the file, or that an upload came in.
    """
    with access.as_admin().database.write() as connection:
        chosen = {record.id: record for record in records}
        if change.remove:  # or a copy's tag would go on showing
            copies = (copy for each in chosen.values() for copy in documents.copies(connection, each) if copy.key)
            chosen = {copy.id: copy for copy in copies} | chosen
        spellings = {fold(each): each for each in tags.in_use(connection)}
        changed = 0
        for document, old in tags.own(connection, chosen).items():
            record = chosen[document]
            if (new := _changed(old, change, _folders_of(record, roots), spellings)) == old:
                continue
            if len(new) > MOST_TAGS:
                raise InputError(f"A document may have {MOST_TAGS} tags, and {record.name} would have {len(new)}.")
            tags.keep(connection, document, new.items())
            activity.add(connection, _entries(access, record, old, new))
            changed += 1
        if changed:
            state.note_change(connection, publish=True)
    return changed


def tag_ingested(access: Access, paths: Sequence[Path | str], change: Tagging) -> None:
    """Tag the documents that are, or lie under, these paths."""
    if change != Tagging():
        roots = set(map(located, paths))
        with access.storage.database.read() as connection:
            live = [each for each in documents.everything(connection) if each.key and each.origin]
        tag(access, [each for each in live if not roots.isdisjoint([each.path, *each.path.parents])], change, roots)


def tag_uploaded(access: Access, key: int | None, change: Tagging) -> None:
    if key and change != Tagging():
        document = access.edition(key).document
        with access.storage.database.read() as connection:
            record = documents.get(connection, document)
        tag(access, [record], change)


def _changed(
    old: Mapping[str, bool], change: Tagging, folders: Sequence[str] | None, spellings: dict[str, str]
) -> dict[str, bool]:
    """Each tag with whether it is from a folder. A tag that is in use keeps its spelling."""

    def spelled(name: str) -> str:
        return spellings.setdefault(fold(name), name)

    new = dict(old)
    if change.from_folders and folders is not None:
        by_hand = {name: False for name, from_folder in old.items() if not from_folder}
        new = dict.fromkeys(map(spelled, folders), True) | by_hand
    new |= dict.fromkeys(map(spelled, change.add), False)
    return {name: from_folder for name, from_folder in new.items() if fold(name) not in map(fold, change.remove)}


def _folders_of(record: Record, roots: Collection[Path]) -> list[str] | None:
    """The names of the document's folders, as tags. None for a file that is under none of the roots."""
    parent = record.path.parent
    root = (
        next((each for each in reversed(record.path.parents) if each in roots), None) if record.origin else PurePath()
    )
    if root is None:
        return None
    names = (
        "".join(each if each.isprintable() else " " for each in shown(part)) for part in parent.relative_to(root).parts
    )
    return [tag for name in names if (tag := " ".join(tags_in(name))[:_LONGEST_TAG].strip())]


def _entries(access: Access, record: Record, old: Collection[str], new: Collection[str]) -> list[Activity]:
    changes = {Action.TAGGED: {*new} - {*old}, Action.UNTAGGED: {*old} - {*new}}
    return [
        Activity(access.viewer.name, action, record.name, ", ".join(sorted(names)), record.key)
        for action, names in changes.items()
        if names
    ]


def _validated(texts: Iterable[str]) -> tuple[str, ...]:
    names = tags_in(texts)
    if any(len(each) > _LONGEST_TAG or not each.isprintable() for each in names):
        raise InputError(f"A tag has up to {_LONGEST_TAG} printable characters.")
    return names
