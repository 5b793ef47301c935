"""Cells as the rows of an answer, each with as much quoted as there is room for."""

from collections.abc import Sequence

from doc2dial.core.answer import Answer, Citation, Excerpt, Finding, Row, Status
from doc2dial.core.document import Span
from doc2dial.core.text import letters, sentences
from doc2dial.dialogue.cells.cell import ComparisonCell
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.quotations import quotations_of, shortened, size_of
from doc2dial.dialogue.reply import shares_of, usual_room
from doc2dial.retrieval.passages import introduction

_RESULTS_A_CELL = 3
# Shares of the letters of a whole reply: what each row adds to a table's room, what its title and first place take of
# that, what a further place takes, and what an unsure row may quote.
_ROW_SHARE = 0.5
_FRAME_SHARE = 0.07
_PLACE_SHARE = 0.025
_UNSURE_SHARE = 0.3
_LEAST_SHARE = 0.12  # that a row quotes, even where long values have used up the room
_LONGEST_LEAD_IN = 0.3  # of a row's room


def tabulated(context: Context, cells: Sequence[ComparisonCell], in_full: bool = False) -> Answer:
    """The cells as rows. Those that have something to quote share the room; `in_full`, each has that of a reply."""
    quoted = [quoted_in_full(context, cell) for cell in cells] if in_full else _shared(context, cells)
    rows: list[Row] = []
    results: list[Citation] = []
    for cell, excerpts in zip(cells, quoted, strict=True):
        quotations = quotations_of(context, excerpts)
        shown = {quotation.section for quotation in quotations}
        cited = [*cell.results[:1], *(one for one in cell.results[1:] if one.section in shown)][:_RESULTS_A_CELL]
        title, position = context.title(cell.key), len(results) if cited else None
        said = cell.finding, cell.topic, cell.value, cell.stance
        rows.append(Row(cell.key, title, *said, quotations, cell.confidence, position, cell.of_permission))
        results += cited
    sure = [cell.confidence for cell in cells if cell.finding is Finding.STATED]
    status = Status.ANSWERED if sure else Status.NOT_FOUND
    confidence = min(sure) if sure else max((cell.confidence for cell in cells), default=0.0)
    return Answer(status, results=tuple(results), rows=tuple(rows), confidence=confidence)


def quoted_in_full(context: Context, cell: ComparisonCell) -> list[Excerpt]:
    """The cell's excerpts that fit the room of a whole reply."""
    usual = _usual_room(context, [cell])
    return _fitted(context, cell, usual, usual)


def _usual_room(context: Context, cells: Sequence[ComparisonCell]) -> int:
    return usual_room(" ".join(context.text(excerpt) for cell in cells for excerpt in cell.excerpts[:1]))


def _shared(context: Context, cells: Sequence[ComparisonCell]) -> list[list[Excerpt]]:
    """Each cell's excerpts, when all share one room. What the shorter cells leave over goes to the longer ones."""
    usual = _usual_room(context, cells)
    room = (_ROW_SHARE * shares_of([(cell.key, cell.topic) for cell in cells]) - _FRAME_SHARE * len(cells)) * usual
    spare = room - sum(len(letters(cell.value)) for cell in cells)
    wanting = [at for at, cell in enumerate(cells) if cell.excerpts]
    wanting.sort(key=lambda at: (cells[at].finding is Finding.STATED, size_of(context, cells[at].excerpts)))
    quoted: list[list[Excerpt]] = [[] for _ in cells]
    for done, at in enumerate(wanting):
        most = usual if cells[at].finding is Finding.STATED else _UNSURE_SHARE * usual
        share = max(spare / (len(wanting) - done), _LEAST_SHARE * usual)
        quoted[at] = _fitted(context, cells[at], int(min(most, share)), usual)
        spare -= _cost(context, quoted[at], usual)
    return quoted


def _fitted(context: Context, cell: ComparisonCell, room: int, usual: int) -> list[Excerpt]:
    """The best excerpts that fit the room, each under its list's lead-in. The first is cut if it must be."""
    kept: list[Excerpt] = []
    for excerpt in cell.excerpts:
        above = introduction(context.section(excerpt.key, excerpt.section), excerpt.span.start)
        lead_in = [excerpt._replace(span=above)] if above else []
        if size_of(context, lead_in) > _LONGEST_LEAD_IN * room:
            lead_in = []
        widened = list(dict.fromkeys([*kept, excerpt, *lead_in]))
        if len({one.section for one in widened}) <= _RESULTS_A_CELL and _cost(context, widened, usual) <= room:
            kept = widened
        elif not kept:
            kept = [_cut(context, excerpt, cell.results[0].highlight if cell.results else None, room)]
    return kept


def _cost(context: Context, excerpts: Sequence[Excerpt], usual: int) -> float:
    return size_of(context, excerpts) + _PLACE_SHARE * usual * max(len({one.section for one in excerpts}) - 1, 0)


def _cut(context: Context, excerpt: Excerpt, highlight: Span | None, room: int) -> Excerpt:
    """The excerpt's first sentences, or those from its highlight on if they would not reach it."""
    text, span = context.section(excerpt.key, excerpt.section).text, excerpt.span
    if highlight and span.start <= highlight.start < span.end and shortened(text, span, room).end < highlight.end:
        starts = [span.start + one.start for one in sentences(span.of(text))]
        span = Span(max(start for start in (span.start, *starts) if start <= highlight.start), span.end)
    return excerpt._replace(span=shortened(text, span, room))
