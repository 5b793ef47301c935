"""Cells of a review table: one question, asked of one document, with a short answer of the column's type."""

from dataclasses import replace

from doc2dial.core.answer import AnswerType, Excerpt, Finding, State
from doc2dial.core.document import Span
from doc2dial.core.text import is_chinese
from doc2dial.core.values import find_values, quantity
from doc2dial.dialogue.cells.answering import answer_cell
from doc2dial.dialogue.cells.cell import ComparisonCell
from doc2dial.dialogue.cells.stored import stated_cells
from doc2dial.dialogue.cells.table import quoted_in_full
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.expiry import expiry_cell
from doc2dial.dialogue.facts import is_overruled, quoted_facts, value_of
from doc2dial.dialogue.language import Speech, content_words, heard, without
from doc2dial.dialogue.relations import relations_of
from doc2dial.dialogue.reply import one_line
from doc2dial.dialogue.request import Intent, Request
from doc2dial.dialogue.stance import says_yes

__all__ = ["ComparisonCell", "fill_cell"]

_UNLIKELY = 0.35  # a reading's confidence: below it, a relation of which no fact was found counts as not stated
_TYPES_BY_UNIT = {"date": AnswerType.DATE, "day": AnswerType.PERIOD, "working day": AnswerType.PERIOD}


def fill_cell(
    context: Context, key: int, question: str, wanted: AnswerType = AnswerType.TEXT, relation: str | None = None
) -> ComparisonCell:
    """Answer the question from the document with this key. The conversation's state is ignored.

    A stated cell always has a `value`. Where the clause holds no value of the wanted type, the cell is unsure.
    With the name of a `relation`, the document's stored facts of it answer if there are any.
    """
    context, say = replace(context, state=State()), Speech(is_chinese(question))
    stored = next((one for one in relations_of(context.corpus, [key]) if one.name == relation), None)
    if stored and (cell := stated_cells(context, say, stored, [key]).get(key)):
        return replace(cell, value=cell.value or one_line(" ".join(map(context.text, cell.excerpts))))
    if wanted is AnswerType.DATE and _asks_expiry(question) and (cell := expiry_cell(context, say, key)):
        return cell
    cell = answer_cell(
        context, Request(Intent.QUESTION, question, say, topic=question, documents=(key,)), key, question
    )
    if relation and cell.confidence < _UNLIKELY:
        return ComparisonCell(key, Finding.NOT_STATED, confidence=cell.confidence)
    if cell.finding is Finding.STATED and cell.excerpts:
        cell = _typed(context, say, cell, question, wanted)
    if len(cell.normals) == 1:  # other sections do not bear on a single value
        own = tuple(one for one in cell.excerpts if one.section == cell.results[0].section)
        cell = replace(cell, excerpts=own, results=cell.results[:1])
    return replace(cell, excerpts=tuple(quoted_in_full(context, cell)))


def _asks_expiry(question: str) -> bool:
    return bool(heard("expiry", question)) and content_words(without("kind", without("expiry", question))) <= {"date"}


def _typed(context: Context, say: Speech, cell: ComparisonCell, question: str, wanted: AnswerType) -> ComparisonCell:
    first, best = cell.results[0], cell.excerpts[0]
    marked = Excerpt(cell.key, first.section, first.highlight) if first.highlight else best
    if wanted is AnswerType.TEXT:
        return replace(cell, value=cell.value or one_line(context.text(marked)))
    if wanted is AnswerType.YES_NO:
        section, schema = context.section(cell.key, best.section), context.corpus.listings[cell.key].schema or ""
        of_cover = schema in context.corpus.schemas and context.corpus.schemas[schema].family == "insurance"
        normal = "yes" if says_yes(section, best.span, question, marked.span, of_cover) else "no"
        return replace(cell, value=say(normal), normals=(normal,))
    if cell.normals and all(_type_of(normal) is wanted for normal in cell.normals):
        return cell
    found = next(filter(None, (_with_value(context, say, cell, one, wanted) for one in (marked, best))), None)
    return found or replace(
        cell, finding=Finding.UNSURE, value="", normals=(), results=(replace(first, highlight=None),)
    )


def _with_value(
    context: Context, say: Speech, cell: ComparisonCell, excerpt: Excerpt, wanted: AnswerType
) -> ComparisonCell | None:
    """The cell with the excerpt's values of the wanted type, as an admin has corrected them. None if it has none."""
    section, start = context.section(cell.key, excerpt.section), excerpt.span.start
    values = {
        excerpt._replace(span=Span(start + one.span.start, start + one.span.end)): str(one.normal)
        for one in find_values(context.text(excerpt))
        if _type_of(one.normal) is wanted
    }
    shown = {}
    for place, normal in values.items():
        fact = next(filter(is_overruled, quoted_facts(context, [place])), None)
        shown[str(fact.value) if fact else normal] = value_of(fact, section, say) if fact else context.text(place)
    if not values:
        return None
    results = (context.cite(*next(iter(values))), *cell.results[1:])
    return replace(cell, value=say("separator").join(shown.values()), normals=tuple(shown), results=results)


def _type_of(normal: str | None) -> AnswerType | None:
    amount = quantity(normal)
    return _TYPES_BY_UNIT.get(amount.unit, AnswerType.AMOUNT) if amount else None
