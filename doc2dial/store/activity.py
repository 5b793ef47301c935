"""The log of who changed what. It names files, collections and users, and holds no document's text."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from sqlalchemy import Connection, func, or_

from doc2dial.store.tables.activity import activity
from doc2dial.store.tables.base import among


class Action(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    MOVED = "moved"
    RENAMED = "renamed"
    TAGGED = "tagged"
    UNTAGGED = "untagged"
    REMOVED = "removed"
    PURGED = "purged"
    RESTORED = "restored"
    CORRECTED = "corrected"
    CORRECTION_UNDONE = "correction_undone"
    ANSWER_CHECKED = "answer_checked"
    ANSWER_WITHDRAWN = "answer_withdrawn"
    USER_ADDED = "user_added"
    USER_REMOVED = "user_removed"
    MADE_ADMIN = "made_admin"
    MADE_READER = "made_reader"
    PASSWORD_SET = "password_set"
    GRANTED = "granted"
    REVOKED = "revoked"
    TOKEN_MADE = "token_made"
    TOKEN_REVOKED = "token_revoked"
    LOGIN_OFF = "login_off"


@dataclass(frozen=True, slots=True)
class Activity:
    """One change. `actor` is empty for the library's owner, who uses the command line or a server with no login.

    `subject` is a file's or a user's name, and `detail` a collection, some tags or a token's label.
    `key` is the document, if any.
    """

    actor: str
    action: str
    subject: str
    detail: str = ""
    key: int | None = None
    at: datetime = field(default_factory=lambda: datetime.now(UTC))


def add(connection: Connection, entries: Sequence[Activity]) -> None:
    if entries:
        connection.execute(activity.insert(), [asdict(entry) for entry in entries])


def erase_tags(connection: Connection, keys: Collection[int]) -> None:
    """Keep that the documents with these keys were tagged, but not with what."""
    of_tags = activity.c.action.in_([Action.TAGGED, Action.UNTAGGED])
    connection.execute(activity.update().where(of_tags, among(activity.c.key, keys)).values(detail=""))


def latest(connection: Connection, search: str, offset: int, limit: int | None) -> list[Activity]:
    """Each word of `search` must be in the actor, the subject or the detail."""
    query = activity.select().order_by(activity.c.at.desc(), activity.c.subject).offset(offset).limit(limit)
    columns = [func.lower(column) for column in activity.c["actor", "subject", "detail"]]
    for word in search.lower().split():
        query = query.where(or_(*(column.contains(word, autoescape=True) for column in columns)))
    return [Activity(**row) for row in connection.execute(query).mappings()]
