"""One handler for each intent. A handler turns a request into an answer, without its text and its state."""

from collections.abc import Callable

from doc2dial.core.answer import Answer
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.handlers import browsing, clause, comparison, listing, overview, question
from doc2dial.dialogue.request import COURTESIES, MOVES, Intent, Request

HANDLERS: dict[Intent, Callable[[Context, Request], Answer]] = {
    **dict.fromkeys(COURTESIES, overview.courtesy),
    **dict.fromkeys(MOVES, browsing.browse),
    Intent.DOCUMENTS: overview.documents,
    Intent.UNAVAILABLE: overview.unavailable,
    Intent.CHOOSE: overview.chosen,
    Intent.CONTENTS: overview.contents,
    Intent.SUMMARY: overview.summary,
    Intent.CLAUSE: clause.show_clause,
    Intent.COMPARE: comparison.compare,
    Intent.LIST: listing.list_documents,
    Intent.QUESTION: question.answer_question,
}
