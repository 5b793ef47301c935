"""What differs between two documents, and its JSON form."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from doc2dial.core.document import Section, Span
from doc2dial.core.matching.parts import bare

_CONTEXT_CHARACTERS = 50
_EDITS_A_HUNK = 20
_LONGEST_WORD = 20


class Hunk(NamedTuple):
    """Edits that lie close together. `old` and `new` span them in each text, with a few words on either side."""

    old: Span
    new: Span
    edits: tuple[tuple[Span, Span], ...]


@dataclass(frozen=True, slots=True)
class ClauseChange:
    """`moved` is the same text under another heading or in another position.

    Each edit is a span of the old text and one of the new. Headings are as printed. Where only one document has a line
    as a heading, the other's section is cut there too, and `offsets` say where each text starts in its stored section.
    """

    kind: Literal["added", "removed", "changed", "moved"]
    old: Section | None
    new: Section | None
    edits: tuple[tuple[Span, Span], ...] = ()
    offsets: tuple[int, int] = (0, 0)

    @property
    def heading_changed(self) -> bool:
        """Whether the headings differ by more than spacing, case and closing punctuation."""
        return len({bare(side.heading) for side in (self.old, self.new) if side}) > 1

    def hunks(self) -> list[Hunk]:
        """Every edit, in order."""
        if self.old is None or self.new is None:
            return []
        groups: list[list[tuple[Span, Span]]] = []
        for edit in self.edits:
            last = groups[-1] if groups else []
            if 0 < len(last) < _EDITS_A_HUNK and edit[1].start - last[-1][1].end <= 2 * _CONTEXT_CHARACTERS:
                last.append(edit)
            else:
                groups.append([edit])
        return [
            Hunk(_around(self.old.text, groups, number, 0), _around(self.new.text, groups, number, 1), tuple(group))
            for number, group in enumerate(groups)
        ]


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
        if section is None:
            return None
        return {"section": section.index, "path": list(section.path), "page": section.page, "text": section.text}

    return {
        "clauses": [
            {"kind": change.kind, "old": side(change.old), "new": side(change.new), "edits": change.edits}
            for change in difference.clauses
        ],
        "facts": [{"relation": each.relation, "old": each.old, "new": each.new} for each in difference.facts],
    }


def _around(text: str, groups: list[list[tuple[Span, Span]]], number: int, side: int) -> Span:
    """One side of a group of edits, with whole words of context that stop short of the neighbouring groups."""
    floor = groups[number - 1][-1][side].end if number else 0
    ceiling = groups[number + 1][0][side].start if number + 1 < len(groups) else len(text)
    start = max(floor, groups[number][0][side].start - _CONTEXT_CHARACTERS)
    end = min(ceiling, groups[number][-1][side].end + _CONTEXT_CHARACTERS)
    earlier = range(start, max(floor, start - _LONGEST_WORD) - 1, -1)
    later = range(end, min(ceiling, end + _LONGEST_WORD) + 1)
    return Span(
        next((at for at in earlier if at == floor or text[at - 1].isspace()), start),
        next((at for at in later if at == ceiling or text[at].isspace()), end),
    )
