"""The chat's events."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from babel.dates import format_skeleton

from doc2dial.core.answer import Finding, Status
from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.core.text import is_chinese
from doc2dial.library import Conversation, Filter, StoredTurn
from doc2dial.ui.answers import layout
from doc2dial.ui.events import Position, Reply, SearchText, Visit
from doc2dial.ui.evidence import ShownPlace, evidence_html, with_value_marked
from doc2dial.ui.filters import FilterField, filter_controls, filter_of

_CONVERSATIONS_LISTED = 300
_DOCUMENTS_OFFERED = 40
_PERIODS = {"today": 0, "yesterday": 1, "past_week": 7, "past_month": 30}  # each with its greatest age in days


def chat_frame(visit: Visit) -> Reply:
    settings = visit.library.settings
    html = visit.render("chat.frame", longest=settings.limits.question_characters)
    return {"html": html, "streams": bool(settings.phrasing_url)}


def reopen(visit: Visit, conversation: str | None = None) -> Reply:
    """A stored conversation with the evidence of its last turn, or the start of a new one."""
    chat = visit.library.converse(conversation)
    turns = chat.turns()
    thread = "".join(_turn_html(visit, turn) for turn in turns) or _welcome(visit, chat.filter)
    return {"parts": {"thread": thread, **_frame_parts(visit, chat)}, "evidence": _evidence_of(visit, turns)}


def starters(visit: Visit, conversation: str | None = None) -> Reply:
    """Each one is answered before it is offered, which takes time, so the welcome text does not wait for them."""
    questions = visit.library.starters(visit.library.converse(conversation).within)
    questions.sort(key=lambda question: is_chinese(question) != (visit.language == "zh"))
    return {"parts": {"starters": visit.render("chat.starters", questions=questions)}}


def ask(visit: Visit, question: str, conversation: str | None = None, ticket: str = "") -> Reply:
    chat = visit.library.converse(conversation)
    with visit.reporting(ticket) as report:
        for turn in chat.stream(question):
            report(turn.answer.reply)
    return {
        "conversation": chat.id if chat.stored else None,  # on a full disk, the next question starts afresh
        "turn": _turn_html(visit, turn),
        "parts": _frame_parts(visit, chat),
        "evidence": _evidence_of(visit, [turn]),
    }


def pin(visit: Visit, conversation: str | None = None, key: Position | None = None) -> Reply:
    """Without a key, unpin."""
    chat = visit.library.converse(conversation)
    chat.pin(key)
    return _refocused(visit, chat)


def clear_focus(visit: Visit, conversation: str) -> Reply:
    chat = visit.library.converse(conversation)
    chat.clear_focus()
    return _refocused(visit, chat)


def narrow_form(visit: Visit, conversation: str | None = None) -> Reply:
    controls = filter_controls(visit, visit.library.converse(conversation).filter)
    return {"dialog": visit.render("filters.dialog", controls=controls)}


def narrow(visit: Visit, conversation: str | None = None, **chosen: FilterField) -> Reply:
    """Without a filter's fields, answer from all documents again."""
    chat, filter = visit.library.converse(conversation), filter_of(chosen)
    if filter.narrows and not visit.library.count(within=filter):
        raise InputError(visit.say("no_match"))
    chat.narrow(filter)
    return _refocused(visit, chat)


def choose_document(visit: Visit, search: SearchText = "") -> Reply:
    found = visit.library.documents(search, limit=_DOCUMENTS_OFFERED)
    options = visit.render("chat.documents", editions=found, total=visit.library.count(search))
    return {"dialog": visit.render("chat.picker"), "parts": {"documents": options}}


def conversations(visit: Visit, conversation: str | None = None, search: SearchText = "") -> Reply:
    found = visit.library.conversations(_CONVERSATIONS_LISTED, search=search)
    periods = [(name, list(group)) for name, group in groupby(found, lambda each: _period(visit, each.updated_at))]
    listed = visit.render("chat.conversations", periods=periods, current=conversation, searched=bool(search))
    return {"dialog": visit.render("chat.drawer", current=conversation), "parts": {"conversations": listed}}


def rename_conversation_form(visit: Visit, conversation: str) -> Reply:
    return {"dialog": visit.render("chat.rename_form", chat=visit.library.converse(conversation))}


def rename_conversation(visit: Visit, conversation: str, title: str) -> Reply:
    chat = visit.library.converse(conversation)
    chat.rename(title)
    return {"parts": _frame_parts(visit, chat)}


def delete_conversation(visit: Visit, conversation: str) -> Reply:
    visit.library.converse(conversation).delete()
    return {"notice": visit.say("conversation_deleted")}


def vote(visit: Visit, turn: str, value: int) -> Reply:
    visit.library.vote(turn, value)
    return {"value": value}


EVENTS = (
    *(chat_frame, reopen, starters, ask, vote, pin, clear_focus, narrow_form, narrow, choose_document),
    *(conversations, rename_conversation_form, rename_conversation, delete_conversation),
)


def _period(visit: Visit, moment: datetime) -> str:
    """The heading under which the history lists a conversation: today, this week and so on, and then its month."""
    day = moment.astimezone(visit.zone).date()
    age = (datetime.now(visit.zone).date() - day).days
    name = next((name for name, oldest in _PERIODS.items() if age <= oldest), None)
    return visit.say(name) if name else str(format_skeleton("yMMMM", day, locale=visit.language))


def _turn_html(visit: Visit, turn: StoredTurn) -> str:
    return visit.render("answer.turn", turn=turn, layout=layout(turn.answer))


def _welcome(visit: Visit, filter: Filter) -> str:
    library = visit.library
    return visit.render(
        "chat.welcome", count=library.count(within=library.narrowed(None, filter)), admin=library.viewer.admin
    )


def _refocused(visit: Visit, chat: Conversation) -> Reply:
    welcome = {} if chat.title else {"thread": _welcome(visit, chat.filter)}
    return {"conversation": chat.id, "parts": _frame_parts(visit, chat) | welcome}


def _frame_parts(visit: Visit, chat: Conversation) -> dict[str, str]:
    try:
        edition = visit.library.edition(key) if (key := chat.focus) else None
    except NotFoundError:
        edition = None
    return {
        "title": visit.render("chat.title", conversation=chat.id, text=chat.title),
        "chip": visit.render("chat.chip", edition=edition, pinned=chat.pinned is not None, filter=chat.filter),
    }


def _evidence_of(visit: Visit, turns: Sequence[StoredTurn]) -> str:
    answer = turns[-1].answer if turns else None
    if answer is None or not answer.results or answer.status is Status.CLARIFY:
        return visit.render("evidence.placeholder")
    first, row = answer.results[0], next((row for row in answer.rows if row.result == 0), None)
    if answer.status is Status.NOT_FOUND or (row and row.finding is not Finding.STATED):
        quoted = row.quotations if row else answer.quotations
        starts = (each.span.start for each in quoted if (each.key, each.section) == (first.key, first.section))
        return evidence_html(visit, ShownPlace(first.key, first.section, around=next(starts, None)), nearest=True)
    place = ShownPlace(first.key, first.section, first.highlight)
    return evidence_html(visit, with_value_marked(visit, place, row.value if row else answer.lead))
