"""Turning what a person points at into a correction, and refusing what makes no sense."""

from dataclasses import replace

from doc2dial.core.corrections import FactCorrection, HeadingCorrection
from doc2dial.core.document import Document, Fact, Span, section_at
from doc2dial.core.errors import InputError
from doc2dial.core.matching.parts import Place, printed_heading
from doc2dial.core.text import sentences, trimmed

_DEEPEST_LEVEL = 12
_TITLE_CHARACTERS = 500


def of_heading(document: Document, index: int) -> HeadingCorrection:
    """A correction that keeps this section's heading as it is, to be altered by the caller."""
    section = section_at(document, index)
    if not section.path:
        raise InputError("The text before the first heading has no heading to correct. Make a line a heading instead.")
    place = Place(index, Span(0, len(section.heading)), in_heading=True)
    return HeadingCorrection(place, printed_heading(section), section.level, section.printed and section.heading)


def altered(correction: HeadingCorrection, title: str | None, level: int | None) -> HeadingCorrection:
    """With this title and level, where they are given."""
    title = correction.title if title is None else " ".join(title.split())
    if title is not None and not 0 < len(title) <= _TITLE_CHARACTERS:
        raise InputError(f"A heading needs 1 to {_TITLE_CHARACTERS} characters.")
    if level is not None and not 0 <= level <= _DEEPEST_LEVEL:
        raise InputError(f"A heading's level must be from 0 to {_DEEPEST_LEVEL}.")
    level = correction.level if level is None else level
    return replace(correction, title=None if title == correction.words else title, level=level)


def new_heading(document: Document, index: int, span: Span, level: int | None) -> HeadingCorrection:
    """A correction that makes these words a heading, at their section's level unless one is given."""
    section = section_at(document, index)
    span = _within(section.text, span)
    words = span.of(section.text)
    in_table = any(cell.start <= span.start < cell.end for table in section.tables for cell in table)
    if section.text[: span.start].rpartition("\n")[2].strip() or "\n" in words or in_table:
        raise InputError("A heading must be the opening words of one paragraph, outside any table. Mark those.")
    return altered(HeadingCorrection(Place(index, span), words, section.level), None, level)


def of_facts(document: Document, old: Fact | None, new: Fact | None) -> FactCorrection:
    """A correction that replaces, adds or deletes a fact."""
    old, new = (fact and _validated(document, fact) for fact in (old, new))
    shown = new or old
    if shown is None:
        raise InputError("Give the fact that is wrong, the one that is right, or both.")
    section = document.sections[shown.section]
    return FactCorrection(old, new, shown.words(section, shown.object), shown.words(section, shown.clause))


def _validated(document: Document, fact: Fact) -> Fact:
    """The fact with trimmed spans. Unless it has a clause around its words, it gets their sentence."""
    section = section_at(document, fact.section)
    text = section.heading if fact.in_heading else section.text
    words, clause = _within(text, fact.object), Span(*fact.clause)
    if not _inside(words, clause) or not _inside(clause, Span(0, len(text))) or clause == fact.object:
        clause = sentences_around(text, words)
    condition = fact.condition if fact.condition and _inside(fact.condition, clause) else None
    return replace(fact, object=words, clause=trimmed(text, *clause), condition=condition, value=fact.value or None)


def sentences_around(text: str, words: Span) -> Span:
    around = [span for span in sentences(text) if span.overlaps(words)]
    return Span(around[0].start, around[-1].end)


def _within(text: str, span: Span) -> Span:
    start, end = span
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise InputError("The marked words are not in that section. Mark them again.")
    return trimmed(text, start, end)


def _inside(inner: Span, outer: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
