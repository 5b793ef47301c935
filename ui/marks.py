"""A section's text as paragraphs and tables, cut into pieces where its marks begin and end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from doc2dial.core.blocks import Cell
from doc2dial.core.document import Section, Span

WINDOW_CHARACTERS = 30_000
_LONGEST_LINE = 2000
_LINE = re.compile(r".+")


class Mark(NamedTuple):
    """The answer, or with a label one of the section's facts."""

    span: Span
    label: str | None = None


class MarkedPiece(NamedTuple):
    """`labels` name the facts that end with this piece."""

    text: str
    answer: bool
    fact: bool
    labels: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Paragraph:
    start: int
    pieces: list[MarkedPiece]


@dataclass(frozen=True, slots=True)
class ShownTable:
    start: int
    rows: list[list[tuple[Cell, list[MarkedPiece]]]]


def pieces(text: str, span: Span, marks: Sequence[Mark]) -> list[MarkedPiece]:
    """`span` of the text, cut wherever a mark begins or ends. Marks may overlap."""
    near = [mark for mark in marks if mark.span.start < span.end and mark.span.end > span.start]
    cuts = sorted({*span, *(at for mark in near for at in mark.span if span.start < at < span.end)})
    result = []
    for start, end in pairwise(cuts):
        over = [mark for mark in near if mark.span.start <= start and end <= mark.span.end]
        labels = dict.fromkeys(mark.label for mark in over if mark.label and mark.span.end == end)
        answer, fact = any(mark.label is None for mark in over), any(mark.label for mark in over)
        result.append(MarkedPiece(text[start:end], answer, fact, tuple(labels)))
    return result


def window(text: str, around: int) -> Span:
    """All of the text, or of a very long one the lines around an offset."""
    start = max(0, min(around - WINDOW_CHARACTERS // 2, len(text) - WINDOW_CHARACTERS))
    end = min(len(text), start + WINDOW_CHARACTERS)
    before = text.rfind("\n", max(0, start - _LONGEST_LINE), start)
    after = text.find("\n", end, end + _LONGEST_LINE)
    return Span(start if before < 0 else before + 1, max(end, after))


def body(section: Section, shown: Span, marks: Sequence[Mark]) -> list[Paragraph | ShownTable]:
    """The part `shown` of a section, in reading order."""
    text = section.text
    parts: list[Paragraph | ShownTable] = []
    extents = []
    for table in section.tables:
        if cells := [cell for cell in table if shown.start <= cell.start <= shown.end]:
            extents.append(Span(min(cell.start for cell in cells), max(cell.end for cell in cells)))
            rows = [[(cell, pieces(text, Span(cell.start, cell.end), marks)) for cell in row] for row in _rows(cells)]
            parts.append(ShownTable(extents[-1].start, rows))
    for line in _LINE.finditer(text, *shown):
        if not any(line.start() <= extent.end and extent.start <= line.end() for extent in extents):
            parts.append(Paragraph(line.start(), pieces(text, Span(*line.span()), marks)))
    return sorted(parts, key=lambda part: part.start)


def _rows(cells: Sequence[Cell]) -> Iterator[list[Cell]]:
    """The cells of each row, with a blank one wherever the grid has a hole."""
    placed = {(cell.row, cell.column): cell for cell in cells}
    covered = {
        (c.row + down, c.column + across) for c in cells for down in range(c.rows) for across in range(c.columns)
    }
    width = max(cell.column + cell.columns for cell in cells)
    for row in range(min(placed)[0], max(placed)[0] + 1):
        places = [(row, column) for column in range(width)]
        yield [placed.get(place, Cell(0, 0, *place)) for place in places if place in placed or place not in covered]
