"""Finding the folders that were renamed or moved since the last ingest."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path

from doc2dial.ingest.fingerprints import Fingerprint
from doc2dial.ingest.inventory import Inventory
from doc2dial.ingest.scan import Scan, gone, is_empty
from doc2dial.store.records import Record, Standing

_COPIES_TRIED = 20  # of the new files that have one document's content

Pair = tuple[Path, Path]  # an old folder and a new one


@dataclass(slots=True)
class Moves:
    """`moved` gives the new place of each folder whose documents follow it there, with their collections.

    A `superseded` folder is gone too, and seems to live on among the files given, but not surely enough for those to
    inherit its documents' readers and versions. Its documents are reported as missing.
    """

    moved: dict[Path, Path] = field(default_factory=dict)
    superseded: set[Path] = field(default_factory=set)

    def follow(self, path: Path) -> Path:
        """Where this file or folder is now."""
        old = next((each for each in (path, *path.parents) if each in self.moved), None) if self.moved else None
        return self.moved[old] / path.relative_to(old) if old else path


def find_moves(
    inventory: Inventory, found: Scan, fingerprints: Mapping[Path, Fingerprint], collection: str | None
) -> Moves:
    """A folder has moved if it is gone, and a folder that the library has not met holds content that it held."""
    known = {record.origin: record for record in inventory.records if record.origin}
    absent = {path: each for path, each in known.items() if path not in fingerprints and each.standing == Standing.LIVE}
    moves = Moves()
    if not absent:
        return moves
    inside: dict[Path, list[Record]] = defaultdict(list)
    for path, record in known.items():
        for folder in path.parents:
            inside[folder].append(record)
    vacated = cache(lambda folder: gone(folder) or is_empty(folder))
    same_content = _pairs_by_content(absent, known, found, fingerprints, vacated)
    same_names = _pairs_by_name(absent, known, found, fingerprints, vacated)
    for old, new in sorted({*same_content, *same_names}, key=lambda pair: (-len(same_content[pair]), pair)):
        live = [record for record in inside[old] if record.standing == Standing.LIVE]
        most_match = 2 * len(same_content[old, new] | same_names[old, new]) >= len(live)
        # A folder that is empty, or gone with its parent, may be on a drive that is not mounted.
        surely_gone = gone(old) and not vacated(old.parent)
        if not (most_match or surely_gone if same_content[old, new] else most_match and surely_gone):
            continue
        unmet = new not in inside and new not in moves.moved.values()
        wanted = collection or inventory.folders.get(new)
        same_readers = wanted is None or any(record.collection == wanted for record in live)
        if same_content[old, new] and unmet and same_readers:
            moves.moved.setdefault(old, new)
        else:
            moves.superseded.add(old)
    return moves


def _pairs_by_content(
    absent: Mapping[Path, Record],
    known: Mapping[Path, Record],
    found: Scan,
    fingerprints: Mapping[Path, Fingerprint],
    vacated: Callable[[Path], bool],
) -> dict[Pair, set[int]]:
    """For each vacated folder and scanned folder, the documents of the first whose content is new in the second."""
    new_files: dict[str | None, list[Path]] = defaultdict(list)
    for path, fingerprint in fingerprints.items():
        if fingerprint.file and path not in known:
            new_files[fingerprint.file].append(path)
    pairs: dict[Pair, set[int]] = defaultdict(set)
    for origin, record in absent.items():
        for path in new_files[record.file_at_origin][:_COPIES_TRIED]:
            for old, new in zip(origin.parents, path.parents, strict=False):
                if not found.covers(new) or not vacated(old):
                    break
                pairs[old, new].add(record.id)
    return pairs


def _pairs_by_name(
    absent: Mapping[Path, Record],
    known: Mapping[Path, Record],
    found: Scan,
    fingerprints: Mapping[Path, Fingerprint],
    vacated: Callable[[Path], bool],
) -> dict[Pair, set[int]]:
    """For each vacated folder and folder given, the documents of the first that have a later namesake in the second."""
    names = {path.name for path in fingerprints}
    pairs: dict[Pair, set[int]] = defaultdict(set)
    for origin, record in absent.items():
        for old, new in product(origin.parents, found.stocked) if origin.name in names else ():
            path = new / origin.relative_to(old)
            if path in fingerprints and (path not in known or known[path].id > record.id) and vacated(old):
                pairs[old, new].add(record.id)
    return pairs
