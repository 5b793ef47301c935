"""An answer laid out for the page, from its typed fields: quotations as paragraphs, lists and tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from doc2dial.core.answer import Answer, Citation, Finding, Quotation, QuotedLine, Row, Status
from doc2dial.core.document import Span
from doc2dial.core.numbering import number_of
from doc2dial.ui.marks import Mark, MarkedPiece, pieces

_MOST_COLUMNS = 4  # with more documents than this, each has a row instead
_BlockKind = Literal["text", "list", "table"]
_BLOCKS: dict[str, _BlockKind] = {"paragraph": "text", "item": "list"}


class ShownLine(NamedTuple):
    """`marker` is a list item's own number or bullet. A line is `lit` if it holds the words that answer."""

    line: QuotedLine
    marker: str
    pieces: list[MarkedPiece]
    lit: bool


class ShownBlock(NamedTuple):
    """Lines of one kind that follow each other."""

    kind: _BlockKind
    lines: list[ShownLine]


@dataclass(frozen=True, slots=True)
class Quoted:
    """A quotation in blocks. Clicking it opens the evidence with `span` marked, unless it is only a closest clause."""

    quotation: Quotation
    blocks: list[ShownBlock]
    span: Span
    sure: bool


class ShownCell(NamedTuple):
    """What one document says on one topic. `citation` is the clause behind it, if there is one."""

    row: Row
    quoted: list[Quoted]
    citation: Citation | None


@dataclass(frozen=True, slots=True)
class Layout:
    """A comparison has a title for each of its `columns`, and in `grid` each topic's cells. A list has `cells` instead.

    `others` are the candidates that the answer does not quote.
    """

    quoted: list[Quoted]
    notes: list[tuple[str, Quoted | None]]
    columns: list[str]
    grid: list[tuple[str, list[ShownCell | None]]]
    cells: list[ShownCell]
    others: list[Citation]


def layout(answer: Answer) -> Layout:
    sure = answer.status is Status.ANSWERED
    cells = [_cell(answer, row) for row in answer.rows]
    documents = {(row.key, row.title): row.title for row in answer.rows}
    compared = 1 < len(documents) <= _MOST_COLUMNS
    shown = {(each.key, each.section) for each in answer.quotations}
    return Layout(
        quoted=[_quoted(each, answer.results, sure) for each in answer.quotations],
        notes=[(note.text, _quoted(note.quotation, (), True) if note.quotation else None) for note in answer.notes],
        columns=list(documents.values()) if compared else [],
        grid=_grid(cells, list(documents)) if compared else [],
        cells=[] if compared else cells,
        others=[] if cells else [each for each in answer.results if (each.key, each.section) not in shown],
    )


def _cell(answer: Answer, row: Row) -> ShownCell:
    citation = None if row.result is None else answer.results[row.result]
    sure = row.finding is Finding.STATED
    return ShownCell(row, [_quoted(each, [citation] if citation else (), sure) for each in row.quotations], citation)


def _grid(
    cells: Sequence[ShownCell], documents: Sequence[tuple[int | None, str]]
) -> list[tuple[str, list[ShownCell | None]]]:
    placed = {(cell.row.topic, cell.row.key, cell.row.title): cell for cell in cells}
    topics = dict.fromkeys(cell.row.topic for cell in cells)
    return [(topic, [placed.get((topic, *document)) for document in documents]) for topic in topics]


def _quoted(quotation: Quotation, citations: Sequence[Citation], sure: bool) -> Quoted:
    place = quotation.key, quotation.section
    highlight = next((each.highlight for each in citations if (each.key, each.section) == place), None)
    # Marking all of a quotation would single out nothing.
    partial = sure and highlight and (highlight.start > quotation.span.start or highlight.end < quotation.span.end)
    lines = [_shown(line, highlight if partial else None) for line in quotation.lines]
    blocks = [ShownBlock(kind, list(group)) for kind, group in groupby(lines, key=_block_kind)]
    return Quoted(quotation, blocks, highlight if sure and highlight else quotation.span, sure)


def _block_kind(shown: ShownLine) -> _BlockKind:
    return _BLOCKS.get(shown.line.kind, "table")


def _shown(line: QuotedLine, highlight: Span | None) -> ShownLine:
    marks = [Mark(Span(highlight.start - line.span.start, highlight.end - line.span.start))] if highlight else []
    number = number_of(line.text) if line.kind == "item" else None
    marker = line.text[: number.end] if number else ""
    lit = line.kind != "header" and any(mark.span.start < len(line.text) and mark.span.end > 0 for mark in marks)
    return ShownLine(line, marker.strip(), pieces(line.text, Span(len(marker), len(line.text)), marks), lit)
