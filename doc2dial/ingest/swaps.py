"""Finding files that took each other's names: a swap, or a chain in which each moves up to the next one's name."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from doc2dial.ingest.fingerprints import Fingerprint
from doc2dial.ingest.scan import gone
from doc2dial.store.records import Record


def find_swaps(at: Mapping[Path, Record], fingerprints: Mapping[Path, Fingerprint]) -> dict[Path, Record]:
    """The document that is now at each such path. `at` has the documents by their former paths.

    A file that only overwrites another is no swap: it is a new version of the document that was there.
    """
    displaced: dict[str | None, list[Path]] = defaultdict(list)
    for origin, record in at.items():
        if record.key and not (origin in fingerprints and record.holds(fingerprints[origin].file)):
            displaced[record.file_at_origin].append(origin)
    sources: dict[Path, Path] = {}
    for path, fingerprint in fingerprints.items():
        here, origins = at.get(path), displaced[fingerprint.file]
        if fingerprint.file is None or (here and here.holds(fingerprint.file)):
            continue
        for origin in origins:
            fits = here.collection == at[origin].collection if here else origin in fingerprints
            if fits and (origin in fingerprints or gone(origin)):
                sources[path] = origin
                origins.remove(origin)
                break
    while True:  # a move counts only if its new place is free, and its old one is empty or taken by another move
        leaving = set(sources.values())
        kept = {
            path: origin
            for path, origin in sources.items()
            if (path not in at or path in leaving) and (origin not in fingerprints or origin in sources)
        }
        if len(kept) == len(sources):
            return {path: at[origin] for path, origin in kept.items()}
        sources = kept
