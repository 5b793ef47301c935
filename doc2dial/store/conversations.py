"""Conversations, their turns, and which documents each turn cites."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, Select, exists, func, or_, select

from doc2dial.core.answer import Answer, Status
from doc2dial.core.filters import Filter
from doc2dial.store.codec import as_builtins
from doc2dial.store.tables.base import among
from doc2dial.store.tables.conversations import citations, conversations, turns

_TURNS = select(*turns.c["id", "conversation", "number", "question", "answer", "vote", "asked_at"])


@dataclass(frozen=True, slots=True)
class StoredConversation:
    """A conversation's line in the list. Turns before number `start` are not context for later ones."""

    id: str
    owner: str
    title: str
    pinned: int | None
    start: int
    updated_at: datetime
    document_filter: Filter = field(default_factory=Filter)


@dataclass(frozen=True, slots=True)
class StoredTurn:
    """`vote` is 1 for thumbs up, -1 for down, and otherwise 0."""

    id: str
    conversation: str
    number: int
    question: str
    answer: Answer
    vote: int
    asked_at: datetime


def _turns(connection: Connection, query: Select[Any]) -> list[StoredTurn]:
    rows = connection.execute(query).mappings()
    return [StoredTurn(**{**row, "answer": msgspec.convert(row["answer"], Answer)}) for row in rows]


def _conversation(row: Row[Any]) -> StoredConversation:
    return StoredConversation(**{**row._mapping, "document_filter": msgspec.convert(row.document_filter or {}, Filter)})


def get(connection: Connection, conversation: str, owners: Collection[str]) -> StoredConversation | None:
    query = conversations.select().where(conversations.c.id == conversation, conversations.c.owner.in_(owners))
    row = connection.execute(query).first()
    return _conversation(row) if row else None


def owned_by(connection: Connection, owners: Collection[str], limit: int | None) -> list[StoredConversation]:
    """These owners' conversations that have a turn, latest first."""
    query = conversations.select().where(conversations.c.owner.in_(owners), conversations.c.title != "")
    return [
        _conversation(row) for row in connection.execute(query.order_by(conversations.c.updated_at.desc()).limit(limit))
    ]


def questions_of(connection: Connection, owners: Collection[str]) -> dict[str, list[str]]:
    """The questions of each of these owners' conversations, by its id."""
    query = select(turns.c.conversation, turns.c.question).select_from(turns.join(conversations))
    questions = defaultdict(list)
    for conversation, question in connection.execute(query.where(conversations.c.owner.in_(owners))):
        questions[conversation].append(question)
    return questions


def keep(connection: Connection, conversation: StoredConversation) -> None:
    update = conversations.update().where(conversations.c.id == conversation.id)
    if not connection.execute(update, asdict(conversation)).rowcount:
        connection.execute(conversations.insert(), asdict(conversation))


def delete(connection: Connection, conversation: str) -> None:
    connection.execute(conversations.delete().where(conversations.c.id == conversation))


def length(connection: Connection, conversation: str) -> int:
    return connection.scalar(select(func.count()).where(turns.c.conversation == conversation)) or 0


def turns_of(connection: Connection, conversation: str, start: int = 0, last: int | None = None) -> list[StoredTurn]:
    query = _TURNS.where(turns.c.conversation == conversation, turns.c.number >= start)
    return _turns(connection, query.order_by(turns.c.number.desc()).limit(last))[::-1]


def add_turn(connection: Connection, turn: StoredTurn) -> None:
    row = asdict(turn) | {"answer": as_builtins(turn.answer), "status": turn.answer.status}
    connection.execute(turns.insert(), row)
    if keys := turn.answer.keys:
        connection.execute(citations.insert(), [{"turn": turn.id, "key": key} for key in keys])


def replace_answer(connection: Connection, turn: str, answer: Answer) -> None:
    connection.execute(turns.update().where(turns.c.id == turn), {"answer": as_builtins(answer)})


def vote(connection: Connection, turn: str, owners: Collection[str], value: int) -> bool:
    """Set the vote on a turn. Returns False if none of these owners has that turn."""
    own = exists().where(conversations.c.id == turns.c.conversation, conversations.c.owner.in_(owners))
    return bool(connection.execute(turns.update().where(turns.c.id == turn, own), {"vote": value}).rowcount)


def gaps(connection: Connection, offset: int, limit: int | None) -> list[StoredTurn]:
    query = _TURNS.where(or_(turns.c.status == Status.NOT_FOUND, turns.c.vote < 0))
    return _turns(connection, query.order_by(turns.c.asked_at.desc()).offset(offset).limit(limit))


def citing(connection: Connection, keys: Collection[int]) -> list[StoredTurn]:
    return _turns(
        connection, _TURNS.where(turns.c.id.in_(select(citations.c.turn).where(among(citations.c.key, keys))))
    )


def cited_by(connection: Connection, owner: str, key: int) -> bool:
    """Whether an answer to this owner cites this key. Naming the document, as a list of titles does, is not enough."""
    query = select(turns.c.answer).select_from(citations.join(turns).join(conversations))
    with connection.scalars(query.where(citations.c.key == key, conversations.c.owner == owner)) as answers:
        return any(result["key"] == key for answer in answers for result in answer["results"])
