"""The queue of unanswered questions, the answers that admins checked, and the counts by week."""

from typing import Literal

from doc2dial.core.document import Span, section_at
from doc2dial.core.errors import InputError
from doc2dial.ui.events import Position, Reply, Visit
from doc2dial.ui.views.view import ROWS, View, paging_of


def gaps(visit: Visit, show: Literal["queue", "checked", "weeks"] = "queue", offset: Position = 0) -> Reply:
    review = visit.library.review
    waiting = review.count()
    if show == "queue":
        paging = paging_of(waiting, offset)
        questions = review.queue(paging.offset, ROWS)
        editions = visit.library.editions({key for each in questions for key in each.repeats[0].named})
        body = visit.render("unanswered.queue", questions=questions, editions=editions, paging=paging)
    elif show == "checked":
        answers = sorted(review.answers(), key=lambda answer: answer.current is not None)
        paging = paging_of(len(answers), offset)
        body = visit.render("unanswered.checked", answers=answers[paging.offset :][:ROWS], paging=paging)
    else:
        body = visit.render("unanswered.weeks", weeks=review.weeks(zone=visit.zone))
    return {"parts": {"list": visit.render("unanswered.parts", chosen=show, waiting=waiting) + body}}


def dismiss_question(visit: Visit, turn: str) -> Reply:
    visit.library.review.dismiss(turn)
    return {"notice": visit.say("question_dismissed")}


def checked_answer_form(
    visit: Visit,
    question: str,
    key: Position,
    section: Position,
    start: Position = 0,
    end: Position | None = None,
    turn: str = "",
) -> Reply:
    """Without `end`, the whole section is the answer."""
    chosen = section_at(visit.library.document(key), section)
    span = Span(start, len(chosen.text) if end is None else end)
    if not span.of(chosen.text).strip():
        raise InputError(visit.say("nothing_chosen"))
    edition = visit.library.edition(key)
    return {
        "dialog": visit.render(
            "unanswered.answer_form", question=question, edition=edition, section=chosen, span=span, turn=turn
        )
    }


def save_checked_answer(
    visit: Visit, question: str, key: Position, section: Position, start: Position, end: Position, turn: str = ""
) -> Reply:
    visit.library.review.answer(question, key, section, Span(start, end), turn=turn or None)
    return {"notice": visit.say("answer_saved")}


def withdraw_answer(visit: Visit, answer: Position) -> Reply:
    visit.library.review.withdraw(answer)
    return {"notice": visit.say("answer_withdrawn")}


VIEW = View(gaps, (dismiss_question, checked_answer_form, save_checked_answer, withdraw_answer), admin=True)
