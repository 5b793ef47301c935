"""The chat's events."""

from collections.abc import Sequence

from doc2dial.core.answer import Status
from doc2dial.core.errors import NotFoundError
from doc2dial.core.text import is_chinese
from doc2dial.library import Conversation, StoredTurn
from doc2dial.ui.answers import layout
from doc2dial.ui.events import Position, Reply, Search, Visit
from doc2dial.ui.evidence import Place, evidence_html

_CONVERSATIONS_LISTED, _DOCUMENTS_OFFERED = 300, 40


def chat_frame(visit: Visit) -> Reply:
    settings = visit.library.settings
    html = visit.render("chat.frame", longest=settings.limits.question_characters)
    return {"html": html, "streams": bool(settings.phrasing_url)}


def reopen(visit: Visit, conversation: str | None = None) -> Reply:
    """A stored conversation with the evidence of its last turn, or the start of a new one."""
    chat = visit.library.converse(conversation)
    turns = chat.turns()
    thread = "".join(_turn_html(visit, turn) for turn in turns) or _welcome(visit, chat)
    return {"parts": {"thread": thread, **_frame_parts(visit, chat)}, "evidence": _evidence_of(visit, turns)}


def ask(visit: Visit, question: str, conversation: str | None = None, ticket: str = "") -> Reply:
    chat = visit.library.converse(conversation)
    with visit.reporting(ticket) as report:
        for turn in chat.stream(question):
            report(turn.answer.reply)
    return {
        "conversation": chat.id,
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


def choose_document(visit: Visit, search: Search = "") -> Reply:
    found = visit.library.documents(search, limit=_DOCUMENTS_OFFERED)
    options = visit.render("chat.documents", editions=found, total=visit.library.count(search))
    return {"dialog": visit.render("chat.picker"), "parts": {"documents": options}}


def conversations(visit: Visit, conversation: str | None = None) -> Reply:
    threads = visit.library.conversations(_CONVERSATIONS_LISTED)
    listed = visit.render("chat.conversations", threads=threads, current=conversation)
    return {"dialog": visit.render("chat.drawer"), "parts": {"conversations": listed}}


def delete_conversation(visit: Visit, conversation: str) -> Reply:
    visit.library.converse(conversation).delete()
    return {"notice": visit.say("conversation_deleted")}


def vote(visit: Visit, turn: str, value: int) -> Reply:
    visit.library.vote(turn, value)
    return {"value": value}


EVENTS = (chat_frame, reopen, ask, pin, clear_focus, choose_document, conversations, delete_conversation, vote)


def _turn_html(visit: Visit, turn: StoredTurn) -> str:
    return visit.render("chat.turn", turn=turn, layout=layout(turn.answer))


def _welcome(visit: Visit, chat: Conversation) -> str:
    library, pinned = visit.library, chat.pinned
    count = library.count()
    starters = library.starters([pinned] if pinned else None) if count else []
    starters = sorted(starters, key=lambda question: is_chinese(question) != (visit.language == "zh"))
    return visit.render("chat.welcome", count=count, starters=starters, admin=library.viewer.admin)


def _refocused(visit: Visit, chat: Conversation) -> Reply:
    welcome = {} if chat.title else {"thread": _welcome(visit, chat)}
    return {"conversation": chat.id, "parts": _frame_parts(visit, chat) | welcome}


def _frame_parts(visit: Visit, chat: Conversation) -> dict[str, str]:
    try:
        edition = visit.library.edition(key) if (key := chat.focus) else None
    except NotFoundError:
        edition = None
    return {
        "title": visit.render("chat.title", conversation=chat.id, text=chat.title),
        "chip": visit.render("chat.chip", edition=edition, pinned=chat.pinned is not None),
    }


def _evidence_of(visit: Visit, turns: Sequence[StoredTurn]) -> str:
    answer = turns[-1].answer if turns else None
    if answer is None or not answer.results or answer.status is Status.CLARIFY:
        return visit.render("evidence.placeholder")
    first, nearest = answer.results[0], answer.status is Status.NOT_FOUND
    return evidence_html(visit, Place(first.key, first.section, None if nearest else first.highlight), nearest=nearest)
