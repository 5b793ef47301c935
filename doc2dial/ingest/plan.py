"""Deciding what an ingest has to do. It changes nothing, so that a dry run is the same code."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from doc2dial.core.paths import shown_name
from doc2dial.core.report import Change, Outcome
from doc2dial.ingest.assignment import Assigner, with_collection
from doc2dial.ingest.fingerprints import Fingerprint
from doc2dial.ingest.inventory import Inventory
from doc2dial.ingest.moves import Moves, follow_moves
from doc2dial.ingest.options import IngestOptions, schema_choice
from doc2dial.ingest.scan import Scan, gone
from doc2dial.ingest.swaps import find_swaps
from doc2dial.store.records import DEFAULT_COLLECTION, Record, Standing

NEW = 0  # the id of a record that is not stored yet


@dataclass(slots=True)
class Plan:
    """`edits` are the records to write first, each as it is stored and as it will be, by id.

    `extract` are the documents to extract then, and `settled` the outcomes of files that need no extraction.
    `mended` are the documents whose failure no longer holds. `folders` are all folders' collections, if they change.
    `spared` counts the missing documents that are not pruned, by the empty folder that they were in,
    and `left_behind` those of each superseded folder.
    """

    edits: dict[int, tuple[Record, Record]] = field(default_factory=dict)
    extract: list[tuple[Record, Change]] = field(default_factory=list)
    settled: list[Outcome] = field(default_factory=list)
    mended: list[int] = field(default_factory=list)
    folders: dict[Path, str] | None = None
    spared: Counter[Path] = field(default_factory=Counter)
    left_behind: Counter[Path] = field(default_factory=Counter)

    @property
    def writes(self) -> bool:
        return bool(self.edits or self.extract or self.mended) or self.folders is not None


def make_plan(
    inventory: Inventory, found: Scan, fingerprints: Mapping[Path, Fingerprint], options: IngestOptions
) -> Plan:
    moves = follow_moves(inventory, found, fingerprints, options.collection)
    planner = _Planner(inventory, moves, found, fingerprints, options)
    # Of equal files the first met answers, and "policy.pdf" should come before "policy (copy).pdf".
    for path in sorted(fingerprints, key=lambda path: (len(path.name), str(path))):
        planner.place(path, fingerprints[path])
    for origin, record in planner.absent.items():
        planner.miss(origin, record)
    if (folders := planner.folders()) != inventory.folders:
        planner.plan.folders = folders
    return planner.plan


class _Planner:
    def __init__(
        self,
        stored: Inventory,
        moves: Moves,
        found: Scan,
        fingerprints: Mapping[Path, Fingerprint],
        options: IngestOptions,
    ) -> None:
        self.plan = Plan()
        self.moves = moves
        self.found = found
        self.options = options
        self.stored = {record.id: record for record in stored.records}
        self.inventory = moves.inventory
        self.assigner = Assigner(moves, found, fingerprints)
        self.given_folders = {*found.stocked, *found.empty}
        records = self.inventory.records
        self.at = {record.origin: record for record in records if record.origin}
        self.swapped = find_swaps(self.at, fingerprints)
        placed = {*fingerprints, *(record.origin for record in self.swapped.values())}
        self.absent = {origin: record for origin, record in self.at.items() if origin not in placed}
        self.with_file: dict[str | None, list[Record]] = defaultdict(list)
        for record in records:
            self.with_file[record.file_at_origin].append(record)
        changing = {
            each.id
            for path, each in self.at.items()
            if path in fingerprints and not each.holds(fingerprints[path].file)
        }
        changing -= {record.id for record in self.swapped.values()}
        self.contents = {(each.collection, each.file) for each in records if each.key and each.id not in changing}

    def place(self, path: Path, fingerprint: Fingerprint) -> None:
        """Plan for a file that was found."""
        name, options = shown_name(path), self.options
        if old := self.swapped.get(path) or self._record_for(path, fingerprint):
            collection = options.collection or self.assigner.of_moved(old, path)
        else:
            collection = options.collection or self.assigner.of_new(path)
            old = Record(NEW, name, collection, path, fingerprint.file)
        wanted_back = options.revive or (path in self.found.named and not options.watching)
        if not wanted_back and self._removed(old):
            self._edit(replace(old, collection=collection))
            self.plan.settled.append(Outcome(name, Change.REMOVED, path))
            return
        new = replace(old, origin=path, collection=collection, standing=Standing.LIVE)
        if old.key and old.holds(fingerprint.file):
            origin_file = None if old.file == fingerprint.file else old.origin_file
            self._keep(replace(new, signature=fingerprint.signature, origin_file=origin_file), path)
            return
        if old.key is None and not old.holds(fingerprint.file):
            new = replace(new, file=fingerprint.file, signature=None, origin_file=None)
        self._edit(new)
        if not (options.watching and old.failure and old.failed_signature == (fingerprint.signature or "")):
            repeats = fingerprint.file and (collection, fingerprint.file) in self.contents
            self.contents.add((collection, fingerprint.file))
            self.plan.extract.append(
                (new, Change.DUPLICATE if repeats else Change.CHANGED if old.key else Change.ADDED)
            )

    def miss(self, origin: Path, record: Record) -> None:
        """Plan for a document whose file was not found. It still follows its folder, and that folder's collection."""
        if self.options.collection and not self.given_folders.isdisjoint(origin.parents):
            record = replace(record, collection=self.options.collection)
        covered = self.found.covers(origin)
        superseded = [] if covered else [each for each in origin.parents if each in self.moves.superseded][-1:]
        if record.standing == Standing.LIVE and (covered or superseded) and gone(origin):
            hollow = self.found.hollow_around(origin)
            prune = self.options.prune and not hollow
            if record.key:
                change, key = (Change.PRUNED, None) if prune else (Change.MISSING, record.key)
                self.plan.settled.append(Outcome(record.name, change, origin, key))
                self.plan.spared.update([hollow] if hollow else [])
                self.plan.left_behind.update([] if prune else superseded)
            if prune or record.key is None:
                record = replace(record, standing=Standing.PRUNED, key=None)
                self.plan.mended += [record.id] if record.failure else []
        self._edit(record)

    def folders(self) -> dict[Path, str]:
        """Each folder's collection after this ingest."""
        folders = self.inventory.folders
        if self.options.collection:
            return with_collection(folders, self.given_folders, self.options.collection)
        unknown = filter(self.assigner.lacks_collection, self.found.stocked) if self._only_default() else ()
        return {**folders, **dict.fromkeys(unknown, DEFAULT_COLLECTION)}

    def _only_default(self) -> bool:
        """Whether the files under the folders given are all in the default collection, and new ones would be too."""
        inside = (record for origin, record in self.at.items() if self.found.covers(origin))
        return {self.inventory.fallback, *(record.collection for record in inside)} == {DEFAULT_COLLECTION}

    def _keep(self, new: Record, path: Path) -> None:
        """Plan for a file whose content is in the library already."""
        stored = self.stored[new.id]
        self._edit(new)
        self.plan.mended += [new.id] if new.failure else []
        if new.name != shown_name(path):
            self.plan.extract.append((new, Change.RENAMED))
        elif schema_choice(new, self.options.schema) != new.schema_choice:
            self.plan.extract.append((new, Change.REDONE))
        else:
            moved = Change.MOVED if stored.collection != new.collection else Change.UNCHANGED
            change = Change.RENAMED if stored.origin != path else moved
            self.plan.settled.append(Outcome(new.name, change, path, new.key, collection=new.collection))

    def _edit(self, new: Record) -> None:
        if new.id != NEW and new != self.stored[new.id]:
            self.plan.edits[new.id] = self.stored[new.id], new

    def _record_for(self, path: Path, fingerprint: Fingerprint) -> Record | None:
        """The document at this path, or one with this content whose file has left its place or that was uploaded."""
        here = self.at.get(path)
        takes_over = here and here.key and here.duplicate and here.file == fingerprint.file and self.options.prune
        if fingerprint.file is None or (here and not takes_over):
            return here
        earlier = [each for each in self.with_file[fingerprint.file] if not here or (each.key and each.id < here.id)]
        left = [each for each in earlier if self._vanished(each, here.collection if here else self.options.collection)]
        moved = min(left, key=lambda record: (record.key is None, record.name != shown_name(path)), default=None)
        if moved is None or moved.origin is None:
            return here or self._upload_of(path, fingerprint)
        if here:  # the copy that stays carries on the history and corrections of the one that is pruned
            if not self.found.covers(moved.origin) or self.found.hollow_around(moved.origin):
                return here
            self._edit(replace(here, origin=moved.origin, standing=Standing.PRUNED, key=None))
        del self.absent[moved.origin]
        return replace(moved, origin=path) if here else moved

    def _upload_of(self, path: Path, fingerprint: Fingerprint) -> Record | None:
        """An upload of this very file. It follows the file from now on, or it would answer beside a later edition."""
        for record in self.with_file[fingerprint.file]:
            uploaded = record.origin is None and record.key and record.id not in self.plan.edits
            if (
                uploaded
                and record.name == shown_name(path)
                and record.collection == (self.options.collection or self.assigner.of_new(path))
            ):
                return record
        return None

    def _vanished(self, record: Record, collection: str | None) -> bool:
        eligible = record.standing != Standing.REMOVED and collection in (None, record.collection)
        return eligible and record.origin is not None and record.origin in self.absent and gone(record.origin)

    def _removed(self, old: Record) -> bool:
        """Whether a person removed this file, or its content under another name and did not bring that back."""
        if old.id != NEW or old.file is None:
            return old.standing == Standing.REMOVED
        alike = [each for each in self.with_file[old.file] if self.options.collection in (None, each.collection)]
        return any(each.standing == Standing.REMOVED for each in alike) and not any(each.key for each in alike)
