"""Turns about the section just shown: all of it, its neighbours, or that it is the wrong one."""

from dataclasses import replace

from doc2dial.core.answer import Answer
from doc2dial.core.document import Section, Span
from doc2dial.dialogue.answering import answer_question, answered
from doc2dial.dialogue.language import heard
from doc2dial.dialogue.relations import relations_asked
from doc2dial.dialogue.replies import path_text, shortened
from doc2dial.dialogue.shelf import Models
from doc2dial.dialogue.state import Turn

_MOVES = ("more", "next", "previous", "wrong")


def browse(turn: Turn, models: Models) -> Answer | None:
    move = next((move for move in _MOVES if heard(move, turn.query.turn.strip())), None)
    if move is None or (key := turn.only) is None or (shown := _shown(turn, key)) is None:
        return None
    if move == "wrong":
        return _asked_again(turn, models, shown)
    sections = turn.shelf.document(key).sections
    beyond = {"more": (), "next": sections[shown.index + 1 :], "previous": sections[: shown.index][::-1]}[move]
    section = next((one for one in beyond if one.text), shown)
    span = shortened(section.text, Span(0, len(section.text))) if section.text else None
    return answered(turn, [turn.shelf.cite(key, section, span)])


def _shown(turn: Turn, key: int) -> Section | None:
    """The section with the longest path that our last source line gives."""
    cited = [one for one in turn.shelf.document(key).sections if path_text(one.path) in turn.source]
    return max(cited, key=lambda section: len(path_text(section.path)), default=None) if turn.source else None


def _asked_again(turn: Turn, models: Models, rejected: Section) -> Answer | None:
    if not turn.query.questions:
        return None
    asked, *earlier = turn.query.questions
    relations = relations_asked(turn.shelf, asked)
    query = replace(turn.query, turn=asked, asked=asked, questions=tuple(earlier), replies=(), relations=relations)
    return answer_question(replace(turn, query=query, history=()), models, rejected)
