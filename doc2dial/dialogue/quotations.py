"""Excerpts as typed quotations: paragraphs, list items and table rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from doc2dial.core.answer import Excerpt, LineKind, Quotation, QuotedLine
from doc2dial.core.document import Section, Span
from doc2dial.core.numbering import number_of
from doc2dial.core.text import letters, sentences, trimmed
from doc2dial.dialogue.context import Context
from doc2dial.retrieval.passages import table_at

_LINE = re.compile(r".+")
_ONE_LETTER_WORD = re.compile(r"[AI] ")  # it opens a sentence, though a heading might be numbered so
_LEAST_SHARE = 0.25  # of the room: a cut after fewer letters is made within a sentence instead


def quotations_of(context: Context, excerpts: Iterable[Excerpt]) -> tuple[Quotation, ...]:
    """One quotation for each section, in the order in which the sections first come."""
    spans: dict[tuple[int, int], list[Span]] = {}
    for key, index, span in excerpts:
        spans.setdefault((key, index), []).append(span)
    quotations = []
    for (key, index), parts in spans.items():
        section = context.section(key, index)
        if lines := tuple(_lines(section, _merged(section.text, parts))):
            page = section.page_at(lines[0].span.start)
            quotations.append(Quotation(key, index, context.title(key), section.path, page, lines))
    return tuple(quotations)


def excerpts_of(quotation: Quotation) -> list[Excerpt]:
    """One excerpt for each unbroken run of lines."""
    spans: list[Span] = []
    for line in quotation.lines:
        if spans and not line.after_gap:
            spans[-1] = Span(spans[-1].start, line.span.end)
        else:
            spans.append(line.span)
    return [Excerpt(quotation.key, quotation.section, span) for span in spans]


def shortened(text: str, span: Span, room: int) -> Span:
    """The first sentences of the span, as many as have no more letters than `room`."""
    part = span.of(text)
    offsets = (at for at, character in enumerate(part) if character.isalnum())
    limit = next(islice(offsets, max(room, 1), None), None)
    if limit is None:
        return span
    ends = [end for _, end in sentences(part) if _LEAST_SHARE * limit < end <= limit]
    end = ends[-1] if ends else max(part.rfind(mark, limit // 2, limit) + 1 for mark in " ，；、") or limit
    return trimmed(text, span.start, span.start + end)


def size_of(context: Context, excerpts: Iterable[Excerpt]) -> int:
    return sum(len(letters(context.text(excerpt))) for excerpt in excerpts)


def _merged(text: str, spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and not text[merged[-1].end : span.start].strip():
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def _lines(section: Section, spans: Sequence[Span]) -> Iterator[QuotedLine]:
    text, end = section.text, None
    if section.heading and not text:
        yield QuotedLine("paragraph", section.heading, Span(0, 0))
    for span in spans:
        for match in _LINE.finditer(text, span.start, span.end):
            line = trimmed(text, *match.span())
            if line.end > line.start:
                kind, cells = _kind(section, line)
                yield QuotedLine(
                    kind, line.of(text), line, cells, end is not None and bool(text[end : line.start].strip())
                )
                end = line.end


def _kind(section: Section, line: Span) -> tuple[LineKind, tuple[str, ...]]:
    """What kind of line this is, with the text of each column if it is a table's row."""
    table = table_at(section, line.start)
    cells = [cell for cell in table if cell.start < line.end and cell.end > line.start]
    if not cells:
        words = line.of(section.text)
        return "item" if number_of(words) and not _ONE_LETTER_WORD.match(words) else "paragraph", ()
    columns = [""] * max(cell.column + cell.columns for cell in table)
    for cell in cells:
        columns[cell.column] = section.text[max(cell.start, line.start) : min(cell.end, line.end)]
    return "header" if all(cell.header for cell in cells) else "row", tuple(columns)
