"""The online flow: a turn and its history, to which documents, which section and which words."""

from collections.abc import Collection, Sequence

from doc2dial.core.answer import Answer, Message, Status
from doc2dial.core.errors import InputError
from doc2dial.core.text import is_chinese
from doc2dial.dialogue.answering import answer_question
from doc2dial.dialogue.browsing import browse
from doc2dial.dialogue.corpus import Corpus
from doc2dial.dialogue.language import Speech
from doc2dial.dialogue.overview import catalogue, contents, courtesy
from doc2dial.dialogue.shelf import SHIPPED, Models, Shelf
from doc2dial.dialogue.state import read_turn
from doc2dial.dialogue.tables import comparison, listing, summary


def respond(
    corpus: Corpus, messages: Sequence[Message], *, within: Collection[int] | None = None, models: Models = SHIPPED
) -> Answer:
    """The answer to the last message, given the others. `within` limits it to the documents with these keys."""
    if not messages or messages[-1].role != "user" or not messages[-1].content.strip():
        raise InputError("There is no question to answer. The last message must be the user's, and not empty.")
    shelf = Shelf(corpus, within)
    if not shelf.keys:
        return Answer(Status.NOT_FOUND, Speech(is_chinese(messages[-1].content))("empty"))
    turn = read_turn(shelf, messages)
    return (
        courtesy(turn)
        or catalogue(turn)
        or browse(turn, models)
        or comparison(turn, models)
        or listing(turn, models)
        or summary(turn)
        or contents(turn)
        or answer_question(turn, models)
    )
