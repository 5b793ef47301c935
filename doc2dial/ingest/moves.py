"""Finding the folders that were renamed or moved since the last ingest."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from pathlib import Path

from doc2dial.ingest.fingerprints import Fingerprint
from doc2dial.ingest.inventory import Inventory
from doc2dial.ingest.scan import Scan, gone, is_empty
from doc2dial.store.records import Standing

_COPIES_TRIED = 20  # of the new files that have one document's content

Pair = tuple[Path, Path]  # an old folder and a new one


@dataclass(frozen=True, slots=True)
class Moves:
    """`inventory` has the documents of each moved folder at their new places, with their collections.

    A `superseded` folder is gone too, and seems to live on among the files given, but not surely enough for those to
    inherit its documents' readers and versions. Its documents are reported as missing.
    `suspects` are the new folders that hold some of a vacated one's content, with that one's collections.
    """

    inventory: Inventory
    superseded: set[Path]
    suspects: dict[Path, set[str]]


def follow_moves(
    inventory: Inventory, found: Scan, fingerprints: Mapping[Path, Fingerprint], collection: str | None
) -> Moves:
    """Follow outer folders first, then the folders that also moved inside them or into them."""
    while True:
        finder = _Finder(inventory, found, fingerprints)
        moved, superseded = finder.find(collection)
        if not moved:
            return Moves(inventory, superseded, finder.suspects())
        inventory = _after(inventory, moved)


def _after(inventory: Inventory, moved: Mapping[Path, Path]) -> Inventory:
    def follow(path: Path) -> Path:
        old = next((each for each in (path, *path.parents) if each in moved), None)
        return moved[old] / path.relative_to(old) if old else path

    records = [replace(each, origin=each.origin and follow(each.origin)) for each in inventory.records]
    folders = {
        **inventory.folders,
        **{follow(path): name for path, name in inventory.folders.items() if follow(path) != path},
    }
    for old, new in moved.items():  # a folder that only inherited its collection takes it along
        inherited = next((inventory.folders[each] for each in old.parents if each in inventory.folders), None)
        if inherited and inherited != next((folders[each] for each in new.parents if each in folders), None):
            folders.setdefault(new, inherited)
    return replace(inventory, records=records, folders=folders)


class _Finder:
    """Compares the folders that documents have left with the folders that were scanned."""

    def __init__(self, inventory: Inventory, found: Scan, fingerprints: Mapping[Path, Fingerprint]) -> None:
        self._folders = inventory.folders
        self._found = found
        self._fingerprints = fingerprints
        self._known = {record.origin: record for record in inventory.records if record.origin}
        self._absent = {
            origin: record
            for origin, record in self._known.items()
            if origin not in fingerprints and record.standing != Standing.REMOVED
        }
        self._new_files = [path for path in fingerprints if path not in self._known]
        self._vacated = cache(lambda folder: gone(folder) or is_empty(folder))

    def find(self, collection: str | None) -> tuple[dict[Path, Path], set[Path]]:
        """The new place of each folder that has moved, none inside another, and the folders that are superseded."""
        moved: dict[Path, Path] = {}
        superseded = {
            old for old, new in self._pairs_by_name() if self._surely_gone(old) and self._mostly_in(old, new, set())
        }
        taken: set[Path] = set()
        for (old, new), same_content in sorted(
            self._best_pairs_by_content.items(), key=lambda each: len(each[0][1].parts)
        ):
            if not (self._surely_gone(old) or self._mostly_in(old, new, same_content)):
                continue
            if not self._inherits(old, new, same_content, collection or self._folders.get(new)):
                superseded.add(old)
            elif taken.isdisjoint((*old.parents, *new.parents)):
                moved[old] = new
                taken |= {old, new}
        return moved, superseded

    def suspects(self) -> dict[Path, set[str]]:
        return {
            new: {self._known[each].collection for each in self._inside[old]}
            for old, new in self._best_pairs_by_content
        }

    def _surely_gone(self, folder: Path) -> bool:
        """A folder that is only empty, or gone with its parent, may be on a drive that is not mounted."""
        return gone(folder) and not self._vacated(folder.parent)

    def _mostly_in(self, old: Path, new: Path, same_content: set[Path]) -> bool:
        """Whether half of the old folder's documents are in the new one, by content or by name."""
        return 2 * len(same_content | self._namesakes(old, new)) >= len(self._documents_in(old))

    def _inherits(self, old: Path, new: Path, same_content: set[Path], collection: str | None) -> bool:
        """Whether the new folder is unknown, takes half of its files from the old one, and is for the same readers."""
        if new in self._inside or 2 * len(same_content | self._namesakes(old, new)) < self._new_file_counts[new]:
            return False
        return collection is None or any(self._known[each].collection == collection for each in self._documents_in(old))

    def _namesakes(self, old: Path, new: Path) -> set[Path]:
        return {each for each in self._documents_in(old) if new / each.relative_to(old) in self._fingerprints}

    def _documents_in(self, folder: Path) -> list[Path]:
        """The origins of the folder's current documents, or of all its records if it has no current one."""
        return [each for each in self._inside[folder] if self._known[each].key] or self._inside[folder]

    @cached_property
    def _inside(self) -> dict[Path, list[Path]]:
        inside: dict[Path, list[Path]] = {}
        for origin in self._known:
            for folder in origin.parents:
                inside.setdefault(folder, []).append(origin)
        return inside

    @cached_property
    def _new_file_counts(self) -> Counter[Path]:
        return Counter(folder for path in self._new_files for folder in path.parents)

    @cached_property
    def _best_pairs_by_content(self) -> dict[Pair, set[Path]]:
        """Each vacated folder with the scanned one that has most of its content, and the documents found there.

        Content that is at the same place in both folders counts first.
        """
        with_content: dict[str | None, list[Path]] = defaultdict(list)
        for path in self._new_files:
            with_content[self._fingerprints[path].file].append(path)
        with_content.pop(None, None)
        pairs: dict[Pair, set[Path]] = defaultdict(set)
        in_place: Counter[Pair] = Counter()
        for origin, record in self._absent.items():
            for path in with_content[record.file_at_origin][:_COPIES_TRIED]:
                for old, new in zip(origin.parents, path.parents, strict=False):
                    if not self._found.covers(new) or not self._vacated(old):
                        break
                    pairs[old, new].add(origin)
                    in_place[old, new] += origin.relative_to(old) == path.relative_to(new)
        best: dict[Pair, set[Path]] = {}
        paired: set[Path] = set()
        for pair in sorted(pairs, key=lambda pair: (-in_place[pair], -len(pairs[pair]), pair)):
            if paired.isdisjoint(pair):
                best[pair] = pairs[pair]
                paired.update(pair)
        return best

    def _pairs_by_name(self) -> set[Pair]:
        """Each vacated folder with each folder given that holds a later namesake of one of its documents."""
        names = {path.name for path in self._fingerprints}
        pairs = set()
        for origin, record in self._absent.items():
            for old, new in product(origin.parents, self._found.stocked) if origin.name in names else ():
                path = new / origin.relative_to(old)
                later = path not in self._known or self._known[path].id > record.id
                if path in self._fingerprints and later and self._vacated(old):
                    pairs.add((old, new))
        return pairs
