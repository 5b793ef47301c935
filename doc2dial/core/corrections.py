"""What a person corrected in a document, and how a correction follows its words into another version.

A correction points at a place in one extraction. It holds in another extraction if that place's clause is still there
and the corrected words are unchanged. Otherwise it has lapsed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from doc2dial.core.document import Fact, Section, Span
from doc2dial.core.matching.parts import Place, visible_offsets
from doc2dial.core.matching.places import Matching


@dataclass(frozen=True, slots=True)
class HeadingCorrection:
    """The printed `words` at `place`, which open a line, are a heading of this `level`, or body text if it is None.

    That adds, removes or moves a heading. `title`, if given, is shown in place of the printed words.
    Of several corrections to one heading, the last counts.
    """

    place: Place
    words: str
    level: int | None
    title: str | None = None

    def followed(self, matching: Matching) -> "HeadingCorrection | None":
        """The same correction in the matching's new document, or None if it lapses there."""
        place = matching.follow_heading(self.place)
        return replace(self, place=place) if place else None


@dataclass(frozen=True, slots=True)
class FactCorrection:
    """The fact `old` is wrong and `new` is right. An added fact has no `old`, and a deleted one has no `new`.

    `words` and `clause` are the text of the new fact, or of the deleted one.
    """

    old: Fact | None
    new: Fact | None
    words: str
    clause: str

    @property
    def facts(self) -> list[Fact]:
        return [fact for fact in (self.old, self.new) if fact]

    @property
    def place(self) -> Place:
        return place_of(self.facts[-1])

    def followed(self, matching: Matching) -> "FactCorrection | None":
        """The same correction in the matching's new document, or None if it lapses there."""
        old, new = (fact and _followed_fact(fact, matching) for fact in (self.old, self.new))
        moved = replace(self, old=old, new=new)
        return moved if len(moved.facts) == len(self.facts) else None


Correction = HeadingCorrection | FactCorrection


@dataclass(frozen=True, slots=True)
class StoredCorrection:
    """A correction whose places are in the extraction `key`: the latest one in which it held."""

    id: int
    key: int
    correction: Correction
    author: str
    made_at: datetime


@dataclass(frozen=True, slots=True)
class ListedCorrection(StoredCorrection):
    """A stored correction with its document's name, its section's path, and whether it has `lapsed`."""

    document: str
    path: tuple[str, ...]
    lapsed: bool


@dataclass(frozen=True, slots=True)
class Corrections:
    """A document's corrections, oldest first, with the sections of each extraction that they point at."""

    stored: tuple[StoredCorrection, ...]
    sections: dict[int, tuple[Section, ...]]

    def followed(self, sections: Sequence[Section]) -> list[Correction | None]:
        """Each correction as it applies to these sections, or None where it lapses."""
        matchings = {key: Matching(self.sections[key], sections) for key in {each.key for each in self.stored}}
        return [each.correction.followed(matchings[each.key]) for each in self.stored]


def place_of(fact: Fact) -> Place:
    return Place(fact.section, fact.object, fact.in_heading)


def same_fact(one: Fact, other: Fact) -> bool:
    """Whether two facts give one relation to the same words, whatever their values."""
    return one.relation == other.relation and place_of(one).overlaps(place_of(other))


def clash(one: Correction, other: Correction) -> bool:
    """Whether two corrections in one extraction concern the same heading or the same fact."""
    if isinstance(one, FactCorrection) and isinstance(other, FactCorrection):
        return any(same_fact(mine, theirs) for mine in one.facts for theirs in other.facts)
    return type(one) is type(other) and one.place.overlaps(other.place)


def correction_json(listed: ListedCorrection) -> dict[str, Any]:
    made = listed.correction
    details: dict[str, Any]
    if isinstance(made, HeadingCorrection):
        details = {"kind": "heading", "level": made.level, "title": made.title}
    else:
        old, new = (fact and {"relation": fact.relation, "value": fact.value} for fact in (made.old, made.new))
        details = {"kind": "fact", "clause": made.clause, "old": old, "new": new}
    return {
        "id": listed.id,
        "document": listed.document,
        "key": listed.key,
        "section": made.place.section,
        "path": list(listed.path),
        "words": made.words,
        **details,
        "lapsed": listed.lapsed,
        "author": listed.author,
        "made_at": listed.made_at.isoformat(timespec="seconds"),
    }


def _followed_fact(fact: Fact, matching: Matching) -> Fact | None:
    found = matching.follow(place_of(fact), fact.clause)
    if found is None:
        return None
    clause, place = found
    before = visible_offsets(place_of(fact).text_in(matching.old), clause)
    after = visible_offsets(place.text_in(matching.new), place.span)

    def carried(span: Span | None) -> Span | None:
        """The same characters of the clause, whose white space may have changed."""
        kept = [now for was, now in zip(before, after, strict=True) if span and span.start <= was < span.end]
        return Span(kept[0], kept[-1] + 1) if kept else None

    words = carried(fact.object)
    if words is None:
        return None
    moved = replace(fact, section=place.section, in_heading=place.in_heading)
    return replace(moved, object=words, clause=place.span, condition=carried(fact.condition))
