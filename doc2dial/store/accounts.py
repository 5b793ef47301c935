"""Users, their grants and tokens, and failed logins."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, insert, or_, select, update

from doc2dial.core.viewer import OWNER, Viewer
from doc2dial.store.tables.accounts import failed_logins, grants, login_policy, tokens, users
from doc2dial.store.tables.conversations import conversations
from doc2dial.store.tables.review_tables import review_tables


@dataclass(frozen=True, slots=True)
class StoredToken:
    hash: str
    user: str
    kind: str
    label: str
    created_at: datetime
    expires_at: datetime | None


def login_required(connection: Connection) -> bool:
    return bool(connection.scalar(select(login_policy.c.required)))


def require_login(connection: Connection, required: bool) -> None:
    connection.execute(delete(login_policy))
    connection.execute(insert(login_policy).values(required=required))


def names(connection: Connection, limit: int | None = None) -> list[str]:
    return list(connection.scalars(select(users.c.name).order_by(users.c.name).limit(limit)))


def viewer(connection: Connection, name: str) -> Viewer | None:
    admin = connection.scalar(select(users.c.admin).where(users.c.name == name))
    granted = connection.scalars(select(grants.c.collection).where(grants.c.user == name))
    return None if admin is None else Viewer(name, admin, frozenset(granted))


def password_hash(connection: Connection, name: str) -> str | None:
    found: str | None = connection.scalar(select(users.c.password_hash).where(users.c.name == name))
    return found


def add(connection: Connection, name: str, hashed: str, admin: bool) -> None:
    connection.execute(insert(users).values(name=name, password_hash=hashed, admin=admin))


def change(connection: Connection, name: str, **values: object) -> None:
    connection.execute(update(users).where(users.c.name == name).values(**values))


def remove(connection: Connection, name: str) -> None:
    """Their conversations and tables pass to the library's admins, never to a later user of the same name."""
    connection.execute(update(conversations).where(conversations.c.owner == name).values(owner=OWNER.name))
    connection.execute(update(review_tables).where(review_tables.c.owner == name).values(owner=OWNER.name))
    connection.execute(delete(users).where(users.c.name == name))


def set_grants(connection: Connection, name: str, collections: Iterable[str]) -> None:
    connection.execute(delete(grants).where(grants.c.user == name))
    for collection in set(collections):
        connection.execute(insert(grants).values(user=name, collection=collection))


def add_token(connection: Connection, token: StoredToken) -> None:
    connection.execute(delete(tokens).where(tokens.c.expires_at < token.created_at))
    connection.execute(insert(tokens).values({column.name: getattr(token, column.name) for column in tokens.c}))


def token_holder(connection: Connection, hashed: str, now: datetime) -> str | None:
    valid = or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > now)
    found: str | None = connection.scalar(select(tokens.c.user).where(tokens.c.hash == hashed, valid))
    return found


def find_tokens(connection: Connection, **equal: str) -> list[StoredToken]:
    rows = connection.execute(select(tokens).filter_by(**equal).order_by(tokens.c.created_at))
    return [StoredToken(**row) for row in rows.mappings()]


def drop_tokens(connection: Connection, **equal: str) -> int:
    return connection.execute(delete(tokens).filter_by(**equal)).rowcount


def failures(connection: Connection, name: str, address: str, since: datetime) -> list[tuple[str, str]]:
    """The name and address of each recent failure that shares either."""
    connection.execute(delete(failed_logins).where(failed_logins.c.at < since))
    shared = or_(failed_logins.c.name == name, failed_logins.c.address == address)
    return [(row.name, row.address) for row in connection.execute(select(failed_logins).where(shared))]


def add_failure(connection: Connection, name: str, address: str, now: datetime) -> None:
    connection.execute(insert(failed_logins).values(name=name, address=address, at=now))


def drop_failures(connection: Connection, **equal: str) -> None:
    connection.execute(delete(failed_logins).filter_by(**equal))
