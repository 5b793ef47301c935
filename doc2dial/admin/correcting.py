"""Turning what a person points at into corrections, and applying corrections to facts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from doc2dial.core.corrections import CONTEXT_CHARACTERS, Correction, FactCorrection, HeadingCorrection
from doc2dial.core.document import Document, Fact, Section, Span
from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.core.text import sentences, trimmed

_DEEPEST_LEVEL, _TITLE_CHARACTERS = 12, 500


def section_at(document: Document, index: int) -> Section:
    if not 0 <= index < len(document.sections):
        raise NotFoundError(f"{document.source} has no section {index}.")
    return document.sections[index]


def of_heading(document: Document, index: int, earlier: Sequence[Correction]) -> HeadingCorrection:
    """A correction that keeps this section's heading as it is, to be altered by the caller."""
    section = section_at(document, index)
    if not section.path:
        raise InputError("The text before the first heading has no heading to correct. Make a line a heading instead.")
    following = _following(document, index, 0)
    retitled = [each for each in earlier if isinstance(each, HeadingCorrection) and each.title == section.heading]
    if retitled:
        latest = max(reversed(retitled), key=lambda each: each.following == following)
        return replace(latest, level=section.level, following=following)
    return HeadingCorrection(section.heading, section.level, None, following, section.page)


def altered(correction: HeadingCorrection, title: str | None, level: int | None) -> HeadingCorrection:
    title = correction.title if title is None else " ".join(title.split())
    if title is not None and not 0 < len(title) <= _TITLE_CHARACTERS:
        raise InputError(f"A heading needs 1 to {_TITLE_CHARACTERS} characters.")
    if level is not None and not 0 <= level <= _DEEPEST_LEVEL:
        raise InputError(f"A heading's level must be from 0 to {_DEEPEST_LEVEL}.")
    level = correction.level if level is None else level
    return replace(correction, title=None if title == correction.anchor else title, level=level)


def new_heading(document: Document, index: int, span: Span, level: int | None) -> HeadingCorrection:
    """At the level of the section that it stands in, unless one is given."""
    section = section_at(document, index)
    start, end = _within(section.text, span)
    words = section.text[start:end]
    in_table = any(cell.start <= start < cell.end for table in section.tables for cell in table)
    if section.text[:start].rpartition("\n")[2].strip() or "\n" in words or in_table:
        raise InputError("A heading must be the opening words of one paragraph, outside any table. Mark those.")
    found = HeadingCorrection(words, section.level, None, _following(document, index, end), section.page_at(start))
    return altered(found, None, level)


def of_fact(document: Document, fact: Fact, *, wrong: bool = False) -> FactCorrection:
    section = section_at(document, fact.section)
    text = section.heading if fact.in_heading else section.text
    words = _within(text, fact.object)
    around = [span for span in sentences(text) if span.start < words.end and words.start < span.end]
    clause = fact.clause
    if not 0 <= clause.start <= words.start < words.end <= clause.end <= len(text) or clause == fact.object:
        clause = Span(around[0].start, around[-1].end)
    condition = fact.condition if fact.condition and _inside(fact.condition, clause) else None
    return FactCorrection(
        fact.relation,
        clause.of(text),
        _shifted(words, -clause.start),
        section.path,
        fact.subject,
        fact.value or None,
        condition and _shifted(condition, -clause.start),
        wrong,
        text.count(clause.of(text), 0, clause.start),
    )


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
        _shifted(correction.object, start),
        Span(start, start + len(correction.clause)),
        correction.value,
        condition=correction.condition and _shifted(correction.condition, start),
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


def _following(document: Document, index: int, offset: int) -> str:
    later = document.sections[index + 1 : index + CONTEXT_CHARACTERS]
    parts = [document.sections[index].text[offset:], *(part for each in later for part in (each.heading, each.text))]
    return " ".join(part[:CONTEXT_CHARACTERS] for part in parts).strip()[:CONTEXT_CHARACTERS]


def _within(text: str, span: Span) -> Span:
    start, end = span
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise InputError("The marked words are not in that section. Mark them again.")
    return trimmed(text, start, end)


def _inside(inner: Span, outer: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _shifted(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)
