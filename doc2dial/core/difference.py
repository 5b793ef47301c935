"""What differs between two documents, and its JSON form."""

from dataclasses import dataclass
from typing import Any, Literal

from doc2dial.core.document import Section, Span


@dataclass(frozen=True, slots=True)
class ClauseChange:
    """`moved` is the same text under another heading. Each edit is a span of the old text and one of the new."""

    kind: Literal["added", "removed", "changed", "moved"]
    old: Section | None
    new: Section | None
    edits: tuple[tuple[Span, Span], ...] = ()


@dataclass(frozen=True, slots=True)
class FactChange:
    """The values of a relation that only the old document states, and those that only the new one does."""

    relation: str
    old: tuple[str, ...]
    new: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Difference:
    clauses: tuple[ClauseChange, ...]
    facts: tuple[FactChange, ...]


def difference_json(difference: Difference) -> dict[str, Any]:
    def side(section: Section | None) -> dict[str, Any] | None:
        return {"path": list(section.path), "page": section.page, "text": section.text} if section else None

    return {
        "clauses": [
            {"kind": change.kind, "old": side(change.old), "new": side(change.new), "edits": change.edits}
            for change in difference.clauses
        ],
        "facts": [{"relation": each.relation, "old": each.old, "new": each.new} for each in difference.facts],
    }
