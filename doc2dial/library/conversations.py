"""A conversation that is kept in the library."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from typing import Any
from uuid import uuid4

from doc2dial.core.answer import Answer, Message, State
from doc2dial.core.answer_json import answer_json
from doc2dial.core.errors import InputError, LibraryError, NotFoundError
from doc2dial.core.filters import Filter
from doc2dial.core.terminal import printable
from doc2dial.core.text import encodable, fold
from doc2dial.library.access import Access, Within
from doc2dial.library.redaction import limited_to, place_of
from doc2dial.store import conversations, lookup
from doc2dial.store.conversations import StoredConversation, StoredTurn
from doc2dial.store.database import Connection

_TITLE_CHARACTERS = 80
_TURNS_FOR_PHRASING = 2

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class Conversation:
    """A conversation belongs to the viewer who began it, and is stored from its first question or pin.

    Turns that cannot be stored, as on a full disk, are held in this object and stored with the next one that can.
    """

    _access: Access
    id: str
    stored: bool
    _unsaved: list[StoredTurn] = field(default_factory=list)

    @classmethod
    def of(cls, access: Access, conversation: str | None) -> "Conversation":
        made = cls(access, conversation or uuid4().hex, bool(conversation))
        made._read()
        return made

    @property
    def title(self) -> str:
        return self._read().title

    @property
    def pinned(self) -> int | None:
        """The current key of the pinned document, while that is in the library and may be seen."""
        pinned = self._read().pinned
        return next(iter(self._access.answering([pinned])), None) if pinned else None

    @property
    def filter(self) -> Filter:
        return self._read().document_filter

    @property
    def within(self) -> Within:
        """The documents that may answer: the pinned one, or else those that match the filter."""
        pinned, filter = self.pinned, self.filter
        return [pinned] if pinned else filter if filter.narrows else None

    @property
    def focus(self) -> int | None:
        """The key of the document under discussion: the pinned one, or that of the last turn since `clear_focus`."""
        turns = self._turns(self._read().start, 1)
        return self.pinned or (turns[0].answer.focus if turns else None)

    def turns(self) -> list[StoredTurn]:
        """The turns, without the text of documents that the viewer may no longer see."""
        return self._turns(0, None)

    def ask(self, question: str) -> Answer:
        return self.take_turn(question).answer

    def take_turn(self, question: str) -> StoredTurn:
        """As `ask`, with the stored turn's id for a vote."""
        return deque(self.stream(question), 1)[0]

    def stream(self, question: str) -> Iterator[StoredTurn]:
        """Yield the turn with each draft of its reply, where phrasing is on. The last one is final."""
        from doc2dial.library.asking import answers

        earlier = self._turns(self._read().start, _TURNS_FOR_PHRASING)
        messages = [*_messages(earlier), Message("user", question)]
        state = earlier[-1].answer.state if earlier else State()
        turn, drafts = None, self._access.storage.settings.phrasing_url
        for answer in answers(self._access, messages, self.within, state):
            turn = replace(turn, answer=answer) if turn else self._new_turn(question, answer)
            if drafts:
                yield turn
        if turn:
            unsaved, self._unsaved = [*self._unsaved, turn], []
            try:
                turn = self._keep(unsaved)
            except LibraryError as error:
                self._unsaved = unsaved
                _log.warning("The answer could not be stored with its conversation. %s", error)
            yield turn

    def pin(self, key: int | None) -> None:
        """Answer from this document alone, in its current version. None unpins it."""
        if key is not None:
            self._access.edition(key)
        with self._access.storage.database.write() as connection:
            conversations.keep(connection, replace(self._row(connection), pinned=key))
        self.stored = True

    def clear_focus(self) -> None:
        """Unpin, and stop using earlier turns as context. They stay in the conversation."""
        self.narrow(self.filter)

    def narrow(self, filter: Filter) -> None:
        """Clear the focus, and from now on answer from the documents that match. An empty filter matches all."""
        with self._access.storage.database.write() as connection:
            start = conversations.length(connection, self.id) + len(self._unsaved)
            row = replace(self._row(connection), pinned=None, start=start, document_filter=filter)
            conversations.keep(connection, row)
        self.stored = True

    def rename(self, title: str) -> None:
        title = " ".join(encodable(title).split())
        if not 0 < len(title) <= _TITLE_CHARACTERS:
            raise InputError(f"A conversation's title has 1 to {_TITLE_CHARACTERS} characters.")
        with self._access.storage.database.write() as connection:
            conversations.keep(connection, replace(self._row(connection), title=title))
        self.stored = True

    def delete(self) -> None:
        with self._access.storage.database.write() as connection:
            conversations.delete(connection, self._row(connection).id)

    def as_json(self) -> dict[str, Any]:
        turns = [
            {"id": turn.id, "asked_at": turn.asked_at.isoformat(), "question": turn.question, "vote": turn.vote}
            | dict(answer_json(turn.answer))
            for turn in self.turns()
        ]
        return {"id": self.id, "title": self.title, "turns": turns}

    def as_text(self, zone: tzinfo = UTC) -> str:
        """A transcript in plain text, with the whole section behind each answer and the times in this zone."""
        parts = []
        for turn in self.turns():
            parts += [f"[{turn.asked_at.astimezone(zone):%Y-%m-%d %H:%M %Z}] > {turn.question}", turn.answer.reply]
            if turn.answer.status == "answered":
                cited = turn.answer.results if turn.answer.table else turn.answer.results[:1]
                parts += ["\n    ".join([f"    {place_of(each)}", *each.text.split("\n")]) for each in cited]
        return printable("\n\n".join(parts)) + "\n"

    def _read(self) -> StoredConversation:
        with self._access.storage.database.read() as connection:
            return self._row(connection)

    def _row(self, connection: Connection) -> StoredConversation:
        viewer = self._access.viewer
        row = conversations.get(connection, self.id, viewer.owners)
        if row is None and self.stored:
            raise NotFoundError("There is no such conversation. It may have been deleted; start a new one.")
        return row or StoredConversation(self.id, viewer.name, "", None, 0, datetime.now(UTC))

    def _turns(self, start: int, last: int | None) -> list[StoredTurn]:
        with self._access.storage.database.read() as connection:
            turns = conversations.turns_of(connection, self._row(connection).id, start, last)
        turns += [turn for turn in self._unsaved if turn.number >= start]
        turns = turns[-last:] if last else turns
        seen = self._access.editions({key for turn in turns for key in turn.answer.keys})
        return [replace(turn, answer=limited_to(turn.answer, seen, turn.question)) for turn in turns]

    def _new_turn(self, question: str, answer: Answer) -> StoredTurn:
        with self._access.storage.database.read() as connection:
            number = conversations.length(connection, self.id) + len(self._unsaved)
        return StoredTurn(uuid4().hex, self.id, number, question, answer, 0, datetime.now(UTC))

    def _keep(self, turns: Sequence[StoredTurn]) -> StoredTurn:
        """Store these turns, and return the last as it was stored."""
        with self._access.storage.database.write() as connection:
            row = self._row(connection)
            title = row.title or " ".join(turns[0].question.split())[:_TITLE_CHARACTERS]
            conversations.keep(connection, replace(row, title=title, updated_at=turns[-1].asked_at))
            for turn in turns:
                unpurged = lookup.editions(connection, turn.answer.keys)
                answer = limited_to(turn.answer, unpurged, turn.question)
                turn = replace(turn, answer=answer, number=conversations.length(connection, self.id))
                conversations.add_turn(connection, turn)
        self.stored = True
        return turn


def owned(access: Access, limit: int | None, search: str = "") -> list[StoredConversation]:
    """The viewer's conversations, latest first. Each word of `search` must be in the title or a question."""
    words = fold(search).split()
    with access.storage.database.read() as connection:
        found = conversations.owned_by(connection, access.viewer.owners, None if words else limit)
        questions = conversations.questions_of(connection, access.viewer.owners) if words else {}
    texts = ((each, fold("\n".join([each.title, *questions.get(each.id, ())]))) for each in found)
    return [each for each, text in texts if all(word in text for word in words)][:limit]


def gaps(access: Access, offset: int, limit: int | None) -> list[StoredTurn]:
    with access.as_admin().database.read() as connection:
        return conversations.gaps(connection, offset, limit)


def vote(access: Access, turn: str, value: int) -> None:
    if value not in (-1, 0, 1):
        raise InputError("A vote is 1, -1, or 0 to take it back.")
    with access.storage.database.write() as connection:
        if not conversations.vote(connection, turn, access.viewer.owners, value):
            raise NotFoundError("There is no such answer. Its conversation may have been deleted.")


def _messages(turns: Sequence[StoredTurn]) -> Iterator[Message]:
    for turn in turns:
        yield Message("user", turn.question)
        yield Message("assistant", turn.answer.reply)
