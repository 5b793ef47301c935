"""The same question, asked of each of several documents."""

from dataclasses import replace

from doc2dial.core.answer import Answer, Finding, Status
from doc2dial.core.text import fold_aligned
from doc2dial.core.values import QUANTITIES
from doc2dial.dialogue.cells.answering import answer_cell
from doc2dial.dialogue.cells.cell import ComparisonCell
from doc2dial.dialogue.cells.stored import stated_cells
from doc2dial.dialogue.cells.table import tabulated
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import content_words, cue
from doc2dial.dialogue.relations import relation_asked, relations_of
from doc2dial.dialogue.request import Request


def compare(context: Context, request: Request) -> Answer:
    """Give a row for each document and topic. Without a topic, compare every period and amount that they state."""
    if content_words(request.topic):
        topics = _topics(context, request)
        cells = [
            replace(answer_cell(context, request, key, topic), topic=label if len(topics) > 1 else "")
            for topic, label in topics.items()
            for key in request.documents
        ]
    else:
        cells = _every_value(context, request)
    if not cells:
        return Answer(Status.CLARIFY, message=request.say("compare_what"), confidence=0.0)
    return replace(tabulated(context, cells, in_full=request.page > 0), message=request.say("compared"))


def _topics(context: Context, request: Request) -> dict[str, str]:
    """Each topic with its label. "A and B" is two topics where they differ and one of them is a relation."""
    topic = request.topic
    edges = [0, *(at for match in cue("topics_apart").finditer(fold_aligned(topic)) for at in match.span()), len(topic)]
    parts = [topic[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    asked = {part: relation_asked(context.corpus, part, request.documents) for part in parts if content_words(part)}
    labels = {
        part: one.relation.labelled(request.say.chinese) if one and one.exactly else part for part, one in asked.items()
    }
    are_topics = all(asked.values()) or any(one and one.exactly for one in asked.values())
    return labels if are_topics and len(set(labels.values())) == len(asked) > 1 else {topic: ""}


def _every_value(context: Context, request: Request) -> list[ComparisonCell]:
    relations = {one.name: one for one in relations_of(context.corpus, request.documents) if one.type in QUANTITIES}
    cells = []
    for relation in relations.values():
        if stated := stated_cells(context, request.say, relation, request.documents):
            label = relation.labelled(request.say.chinese)
            cells += [stated.get(key, ComparisonCell(key, Finding.NOT_STATED, label)) for key in request.documents]
    return cells
