"""Applying people's corrections to the facts that were extracted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from doc2dial.core.corrections import Correction, FactCorrection, HeadingCorrection
from doc2dial.core.document import Document, Fact, Section, Span


def headings_among(corrections: Sequence[Correction]) -> tuple[HeadingCorrection, ...]:
    return tuple(each for each in corrections if isinstance(each, HeadingCorrection))


def facts_among(corrections: Sequence[Correction]) -> tuple[FactCorrection, ...]:
    return tuple(each for each in corrections if isinstance(each, FactCorrection))


def with_corrected_facts(document: Document, corrections: Sequence[FactCorrection]) -> Document:
    """A correction replaces the facts of its relation on its words. One whose clause is gone is passed over."""
    if not corrections:
        return document
    facts = list(document.facts)
    for correction in corrections:
        if made := _located(document, correction):
            facts = [fact for fact in facts if not _clash(fact, made)] + ([] if correction.wrong else [made])
    return replace(document, facts=tuple(sorted(facts, key=lambda fact: (fact.section, fact.object))))


def _located(document: Document, correction: FactCorrection) -> Fact | None:
    def likeness(place: tuple[Section, bool, int, int]) -> tuple[bool, ...]:
        section, _, occurrence, _ = place
        same_heading = section.path[-1:] == correction.path[-1:]
        return section.path == correction.path, same_heading, occurrence == correction.occurrence

    place = max(_places(document, correction.clause), key=likeness, default=None)
    if place is None:
        return None
    section, in_heading, _, start = place
    return Fact(
        correction.subject or document.title,
        correction.relation,
        section.index,
        shifted(correction.object, start),
        Span(start, start + len(correction.clause)),
        correction.value,
        condition=correction.condition and shifted(correction.condition, start),
        in_heading=in_heading,
    )


def _places(document: Document, clause: str) -> Iterator[tuple[Section, bool, int, int]]:
    """Each section, whether in its heading, which occurrence there, and the offset."""
    for section in document.sections:
        for in_heading, text in ((False, section.text), (True, section.heading)):
            start, occurrence = text.find(clause), 0
            while start >= 0:
                yield section, in_heading, occurrence, start
                start, occurrence = text.find(clause, start + len(clause)), occurrence + 1


def _clash(one: Fact, other: Fact) -> bool:
    alike = (one.relation, one.section, one.in_heading) == (other.relation, other.section, other.in_heading)
    return alike and one.object.start < other.object.end and other.object.start < one.object.end


def shifted(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)
