"""The progress of an ingest, reindex or removal, and its report."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path


class Stage(StrEnum):
    """In order: redoing one redoes those after it."""

    READING = "reading"
    STRUCTURE = "structure"
    FACTS = "facts"
    VECTORS = "vectors"
    INDEX = "index"


class Change(StrEnum):
    ADDED = "added"
    CHANGED = "changed"  # a new version
    RENAMED = "renamed"
    MOVED = "moved"  # to another collection
    REDONE = "redone"  # extracted again from the same file
    DUPLICATE = "duplicate"
    UNCHANGED = "unchanged"
    PRUNED = "pruned"
    MISSING = "missing"  # its file is gone, and it was not pruned
    REMOVED = "removed"  # by a person, so it is left out
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one file. `key` answers for it now; `pages` were extracted for it just now."""

    name: str
    change: Change
    path: Path | None = None
    key: int | None = None
    pages: int = 0
    error: str | None = None
    collection: str | None = None
    lapsed: int = 0  # corrections that no longer hold in it


@dataclass(frozen=True, slots=True)
class Progress:
    """`done` of the `total` documents of this step. `outcome` is that of the one just finished, if it has one."""

    step: str
    done: int
    total: int
    outcome: Outcome | None = None


OnProgress = Callable[[Progress], None]


def quietly(_: Progress) -> None:
    """Report progress to nobody."""


@dataclass(slots=True)
class Report:
    """`passed_over` gives the reason for each file in a folder that is not of a kind that can be read."""

    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    passed_over: dict[Path, str] = field(default_factory=dict)

    @property
    def counts(self) -> Counter[Change]:
        return Counter(outcome.change for outcome in self.outcomes)

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.change is Change.FAILED]

    @property
    def eventful(self) -> bool:
        """Whether a sync changed the library, or tried to."""
        return bool(self.counts.keys() - {Change.UNCHANGED, Change.MISSING, Change.REMOVED})

    @property
    def summary(self) -> str:
        counts, pages = self.counts, sum(outcome.pages for outcome in self.outcomes)
        parts = ", ".join(f"{counts[change]:,} {change}" for change in Change if counts[change])
        return (parts or "No documents") + (f" ({pages:,} page{'s' * (pages != 1)})." if pages else ".")
