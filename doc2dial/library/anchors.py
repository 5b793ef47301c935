"""Turning what a person points at into a correction that is anchored on the document's words."""

from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.corrections import CONTEXT_CHARACTERS, Correction, FactCorrection, HeadingCorrection
from doc2dial.core.document import Document, Fact, Span, section_at
from doc2dial.core.errors import InputError
from doc2dial.core.text import sentences, trimmed
from doc2dial.ingest.corrections import shifted

_DEEPEST_LEVEL, _TITLE_CHARACTERS = 12, 500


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
        shifted(words, -clause.start),
        section.path,
        fact.subject,
        fact.value or None,
        condition and shifted(condition, -clause.start),
        wrong,
        text.count(clause.of(text), 0, clause.start),
    )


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
