"""The questions that wait for an admin, the answers that admins checked, and the counts of turns and votes."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, or_, select

from doc2dial.core.answer import Status
from doc2dial.store.tables.conversations import conversations, turns
from doc2dial.store.tables.review import checked_answers, closed_turns


@dataclass(frozen=True, slots=True)
class TurnSummary:
    """A turn without its answer. `named` are the keys of the documents that the user had named or pinned."""

    id: str
    conversation: str
    number: int
    question: str
    status: str
    vote: int
    asked_at: datetime
    owner: str
    named: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class StoredCheck:
    """A question, and the words that an admin chose as its answer in one section of the document with this `key`."""

    id: int
    question: str
    key: int
    section: int
    span_start: int
    span_end: int
    author: str
    made_at: datetime


class TurnResult(NamedTuple):
    asked_at: datetime
    status: str
    vote: int


def open_turns(connection: Connection) -> list[TurnSummary]:
    """The turns that went unanswered or were voted down, and that no admin has closed, latest first."""
    query = (
        select(*turns.c["id", "conversation", "number", "question", "status", "vote", "asked_at"])
        .add_columns(conversations.c.owner, turns.c.answer[("state", "named")], conversations.c.pinned)
        .join_from(turns, conversations)
        .where(or_(turns.c.status == Status.NOT_FOUND, turns.c.vote < 0), turns.c.id.not_in(closed_turns.select()))
        .order_by(turns.c.asked_at.desc())
    )
    return [
        TurnSummary(*row[:-2], named=tuple(row[-2] or filter(None, [row.pinned])))  # type: ignore[misc]
        for row in connection.execute(query)
    ]


def close(connection: Connection, ids: Collection[str]) -> None:
    if ids:
        connection.execute(closed_turns.insert(), [{"turn": each} for each in ids])


def voted_conversations(connection: Connection) -> list[str]:
    return list(connection.scalars(select(turns.c.conversation).where(turns.c.vote != 0).distinct()))


def turn_results(connection: Connection, since: datetime) -> list[TurnResult]:
    query = select(*turns.c["asked_at", "status", "vote"]).where(turns.c.asked_at >= since)
    return [TurnResult(*row) for row in connection.execute(query)]


def checks(connection: Connection) -> list[StoredCheck]:
    """The checked answers, latest first."""
    return [StoredCheck(*row) for row in connection.execute(checked_answers.select().order_by(-checked_answers.c.id))]


def add_check(connection: Connection, check: StoredCheck) -> None:
    connection.execute(checked_answers.insert(), asdict(check))


def drop_check(connection: Connection, check: int) -> None:
    connection.execute(checked_answers.delete().where(checked_answers.c.id == check))
