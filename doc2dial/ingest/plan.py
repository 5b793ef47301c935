"""Deciding what a sync has to do. It changes nothing, so that a dry run is the same code."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from doc2dial.core.paths import shown_name
from doc2dial.core.report import Change, Outcome
from doc2dial.ingest.fingerprints import Fingerprint
from doc2dial.ingest.options import Options, schema_choice
from doc2dial.ingest.scan import Scan, gone
from doc2dial.store.records import DEFAULT_COLLECTION, Record, Standing

NEW = 0  # the id of a record that is not stored yet


@dataclass(slots=True)
class Plan:
    """Records to write first, documents to extract then, and files that need no more than that."""

    edits: list[tuple[Record, Record]] = field(default_factory=list)
    extract: list[tuple[Record, Change]] = field(default_factory=list)
    settled: list[Outcome] = field(default_factory=list)
    mended: list[int] = field(default_factory=list)


def make_plan(
    records: Sequence[Record], found: Scan, fingerprints: Mapping[Path, Fingerprint], options: Options
) -> Plan:
    planner = _Planner(records, found, fingerprints, options)
    # Of equal files the first met answers, and "policy.pdf" should come before "policy (copy).pdf".
    for path in sorted(fingerprints, key=lambda path: (len(path.name), str(path))):
        planner.place(path, fingerprints[path])
    for record in planner.absent.values():
        if record.origin and record.standing == Standing.LIVE and found.vouches_for(record.origin):
            planner.miss(record)
    return planner.plan


class _Planner:
    def __init__(
        self, records: Sequence[Record], found: Scan, fingerprints: Mapping[Path, Fingerprint], options: Options
    ) -> None:
        self.found, self.options, self.plan = found, options, Plan()
        self.at = {record.origin: record for record in records if record.origin}
        self.absent = {record.id: record for origin, record in self.at.items() if origin not in fingerprints}
        self.with_file: dict[str | None, list[Record]] = defaultdict(list)
        for record in records:
            self.with_file[record.file].append(record)
        changing = {
            each.id for path, each in self.at.items() if path in fingerprints and fingerprints[path].file != each.file
        }
        self.contents = {(each.collection, each.file) for each in records if each.key and each.id not in changing}

    def place(self, path: Path, fingerprint: Fingerprint) -> None:
        name, options = shown_name(path), self.options
        old = self._record_for(path, fingerprint) or Record(NEW, name, self._collection(path), path, fingerprint.file)
        new = replace(old, origin=path, collection=options.collection or old.collection, standing=Standing.LIVE)
        wanted_back = options.revive or (path in self.found.named and not options.watching)
        if not wanted_back and self._removed(old):
            self.plan.settled.append(Outcome(name, Change.REMOVED, path))
            return
        same = old.key is not None and old.file == fingerprint.file
        if same:
            new = replace(new, signature=fingerprint.signature)
            if old.failure:
                self.plan.mended.append(old.id)
        elif old.key is None and old.file != fingerprint.file:
            new = replace(new, file=fingerprint.file, signature=None)
        if new != old and old.id != NEW:
            self.plan.edits.append((old, new))

        if not same and options.watching and old.failure and old.failed_signature == (fingerprint.signature or ""):
            return
        if not same:
            repeats = fingerprint.file and (new.collection, fingerprint.file) in self.contents
            self.contents.add((new.collection, fingerprint.file))
            self.plan.extract.append(
                (new, Change.DUPLICATE if repeats else Change.CHANGED if old.key else Change.ADDED)
            )
        elif old.name != name:
            self.plan.extract.append((new, Change.RENAMED))
        elif schema_choice(old, options.schema) != old.schema_choice:
            self.plan.extract.append((new, Change.REDONE))
        else:
            moved = Change.MOVED if old.collection != new.collection else Change.UNCHANGED
            self.plan.settled.append(Outcome(name, Change.RENAMED if old.origin != path else moved, path, old.key))

    def miss(self, record: Record) -> None:
        if not record.origin or not gone(record.origin):
            return
        if self.options.prune or record.key is None:
            self.plan.edits.append((record, replace(record, standing=Standing.PRUNED, key=None)))
            self.plan.mended += [record.id] if record.failure else []
        if record.key:
            change = Change.PRUNED if self.options.prune else Change.MISSING
            self.plan.settled.append(
                Outcome(record.name, change, record.origin, None if self.options.prune else record.key)
            )

    def _record_for(self, path: Path, fingerprint: Fingerprint) -> Record | None:
        """The document at this path, or one with this content whose file has left its place."""
        here = self.at.get(path)
        heir = here and here.key and here.duplicate and here.file == fingerprint.file and self.options.prune
        if fingerprint.file is None or (here and not heir):
            return here
        earlier = [each for each in self.with_file[fingerprint.file] if not here or (each.key and each.id < here.id)]
        left = self._vanished(earlier, here.collection if here else self.options.collection)
        moved = min(left, key=lambda record: (record.key is None, record.name != shown_name(path)), default=None)
        if moved is None or (here and not self.found.vouches_for(Path(str(moved.origin)))):
            return here
        del self.absent[moved.id]
        if here:  # the copy that stays carries on the history and corrections of the one that is pruned
            self.plan.edits.append((here, replace(here, origin=moved.origin, standing=Standing.PRUNED, key=None)))
        return moved

    def _collection(self, path: Path) -> str:
        """A new file joins the files beside or above it, so that a forgotten flag does not show it to other readers."""
        for folder in path.parents:
            if folder in self._neighbours:
                return self._neighbours[folder].most_common(1)[0][0]
            if not any(root in folder.parents for root in self.found.stocked):
                break
        return DEFAULT_COLLECTION

    @cached_property
    def _neighbours(self) -> dict[Path, Counter[str]]:
        """The collections of the files in each folder."""
        neighbours = defaultdict[Path, Counter[str]](Counter)
        for origin, record in self.at.items():
            neighbours[origin.parent][record.collection] += 1
        return neighbours

    def _vanished(self, records: Iterable[Record], collection: str | None) -> list[Record]:
        return [
            record
            for record in records
            if record.id in self.absent and collection in (None, record.collection)
            if record.standing != Standing.REMOVED and record.origin and gone(record.origin)
        ]

    def _removed(self, old: Record) -> bool:
        """Whether a person removed this file, or its content under another name and did not bring that back."""
        if old.id != NEW or old.file is None:
            return old.standing == Standing.REMOVED
        alike = [each for each in self.with_file[old.file] if self.options.collection in (None, each.collection)]
        return any(each.standing == Standing.REMOVED for each in alike) and not any(each.key for each in alike)
