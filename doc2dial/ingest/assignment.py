"""Telling which collection a new or moved file belongs to, and so who may read it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from doc2dial.core.viewer import UNASSIGNED
from doc2dial.ingest.fingerprints import Fingerprint
from doc2dial.ingest.moves import Moves
from doc2dial.ingest.scan import Scan, gone
from doc2dial.store.records import DEFAULT_COLLECTION, Record, Standing


class _Source(NamedTuple):
    """The folder that a collection was taken from."""

    folder: Path
    collection: str


def with_collection(folders: Mapping[Path, str], given: Iterable[Path], collection: str) -> dict[Path, str]:
    """The folders' collections after these, with all that is under them, are put in one."""
    given = set(given)
    kept = {path: name for path, name in folders.items() if given.isdisjoint(path.parents)}
    return kept | dict.fromkeys(given, collection)


class Assigner:
    """A file joins the nearest folder's collection. Where the signs disagree, it is left to an admin."""

    def __init__(self, moves: Moves, found: Scan, fingerprints: Mapping[Path, Fingerprint]) -> None:
        self._inventory = inventory = moves.inventory
        self._suspects = moves.suspects
        self._found = found
        self._fingerprints = fingerprints
        self._live = {each.origin: each for each in inventory.records if each.origin and each.standing == Standing.LIVE}
        self._source = cache(self._find_source)

    def of_new(self, path: Path) -> str:
        source = self._source(path.parent)
        if source is None:
            nearby = (self._collections[1].get(folder, set()) for folder in path.parents if self._found.covers(folder))
            return UNASSIGNED if any(names - {DEFAULT_COLLECTION} for names in nearby) else self._inventory.fallback
        if source.folder != path.parent and self._may_come_from(path, source) - {source.collection}:
            return UNASSIGNED
        return source.collection

    def of_moved(self, record: Record, path: Path) -> str:
        """A document keeps its collection, unless it moves into a folder of another."""
        if record.origin is None or record.origin.parent == path.parent:
            return record.collection
        before, after = self._source(record.origin.parent), self._source(path.parent)
        if after is None or after == before or after.collection == record.collection:
            return record.collection
        return after.collection if after.folder == path.parent else UNASSIGNED

    def lacks_collection(self, folder: Path) -> bool:
        """Whether nothing in the library says which collection this folder has."""
        return self._source(folder) is None

    def _find_source(self, start: Path) -> _Source | None:
        """The nearest folder that was given a collection, or that holds documents and is within the ingest."""
        beside, under = self._collections
        nearer: set[str] = set()
        for folder in (start, *start.parents):
            near = folder == start or self._found.covers(folder)
            if given := self._inventory.folders.get(folder):
                nearer = nearer or beside.get(folder, set())
                return _Source(folder, given if given in nearer or not nearer else UNASSIGNED)
            if near and (here := beside.get(folder)):
                agree = len(here) == 1 and (not nearer or here <= nearer)
                return _Source(folder, min(here) if agree else UNASSIGNED)
            nearer = nearer or under.get(folder, set())
        return None

    @cached_property
    def _collections(self) -> tuple[dict[Path, set[str]], dict[Path, set[str]]]:
        """For each folder, the collections of the documents directly in it, and of all those under it."""
        beside, under = defaultdict[Path, set[str]](set), defaultdict[Path, set[str]](set)
        for origin, record in self._live.items():
            beside[origin.parent].add(record.collection)
        for folder, names in beside.items():
            for each in (folder, *folder.parents):
                under[each] |= names
        return beside, under

    def _may_come_from(self, path: Path, source: _Source) -> set[str]:
        """The collections that a file in a new folder may have been moved out of."""
        signs = (None, path.name, self._fingerprints[path].file)
        new_folders = path.parents[: path.parents.index(source.folder)]
        by_file = {name for sign in signs for name in self._departed.get(sign, ())}
        return by_file | {name for folder in new_folders for name in self._suspects.get(folder, ())}

    @cached_property
    def _departed(self) -> dict[str | None, set[str]]:
        """The collections of documents that left their places, by content and name. None is for lost folders."""
        departed = defaultdict[str | None, set[str]](set)
        for origin, record in self._live.items():
            now = self._fingerprints.get(origin)
            vanished = now is None and self._found.covers(origin) and gone(origin)
            if record.file_at_origin and (vanished or (now and now.file != record.file_at_origin)):
                departed[record.file_at_origin].add(record.collection)
            if vanished:
                departed[None if gone(origin.parent) else origin.name].add(record.collection)
        return departed
