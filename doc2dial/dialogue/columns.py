"""Cells of a review table: one question, asked of one document, with a short answer of the column's type."""

from dataclasses import replace

from doc2dial.core.answer import AnswerType, Finding, Stance, State
from doc2dial.core.document import Span
from doc2dial.core.schema import ValueType
from doc2dial.core.text import is_chinese
from doc2dial.core.values import find_values
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.handlers.cells import ComparisonCell, read_cell, stated_cells
from doc2dial.dialogue.language import Speech
from doc2dial.dialogue.relations import relations_of
from doc2dial.dialogue.request import Intent, Request
from doc2dial.dialogue.stance import stance_of

__all__ = ["ComparisonCell", "fill_cell"]

_VALUE_TYPES = {
    AnswerType.AMOUNT: (ValueType.MONEY, ValueType.PERCENTAGE),
    AnswerType.PERIOD: (ValueType.DURATION,),
    AnswerType.DATE: (ValueType.DATE,),
}


def fill_cell(
    context: Context, key: int, question: str, wanted: AnswerType = AnswerType.TEXT, relation: str | None = None
) -> ComparisonCell:
    """Answer the question from the document with this key. The conversation's state is ignored.

    A stated cell always has a `value`. Where the clause holds no value of the wanted type, the cell is unsure.
    With the name of a `relation`, the document's stored facts of it answer if there are any.
    """
    request = Request(Intent.QUESTION, question, Speech(is_chinese(question)), topic=question, documents=(key,))
    stored = next((one for one in relations_of(context.corpus, [key]) if one.name == relation), None)
    if stored and (cell := stated_cells(context, request.say, stored, [key]).get(key)):
        return replace(cell, value=cell.value or " ".join(" ".join(map(context.text, cell.excerpts)).split()))
    cell = read_cell(replace(context, state=State()), request, key, question)
    if cell.finding is not Finding.STATED:
        return cell
    first = cell.results[0]
    marked = first.highlight or cell.excerpts[0].span
    if wanted is AnswerType.TEXT:
        return replace(cell, value=cell.value or " ".join(marked.of(first.text).split()))
    if wanted is AnswerType.YES_NO:
        stance = cell.stance or stance_of(context.section(key, first.section), cell.excerpts[0].span, question, marked)
        normal = "yes" if stance is Stance.COVERED else "no"
        return replace(cell, value=request.say(normal), normals=(normal,), stance=stance)
    for span in (marked, cell.excerpts[0].span):
        for value in find_values(span.of(first.text)):
            if value.type in _VALUE_TYPES[wanted]:
                place = Span(span.start + value.span.start, span.start + value.span.end)
                results = (context.cite(key, first.section, place), *cell.results[1:])
                normals = (value.normal,) if value.normal else ()
                return replace(cell, value=place.of(first.text), normals=normals, results=results)
    return replace(cell, finding=Finding.UNSURE, value="", normals=(), results=(replace(first, highlight=None),))
