"""Readers and admins: passwords, logins and API tokens. Only hashes of either secret are stored."""

import hashlib
import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from threading import Semaphore

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from doc2dial.core.errors import AccessError, InputError, LimitError, NotFoundError
from doc2dial.core.viewer import Viewer
from doc2dial.store import accounts as stored
from doc2dial.store.accounts import Token
from doc2dial.store.database import Connection, Database

SESSION_LENGTH = timedelta(days=14)
SHORTEST_PASSWORD = 8
_LONGEST_NAME = 64
_NAME = re.compile(rf"\w[\w.@+-]{{0,{_LONGEST_NAME - 1}}}")
_LOCK_MINUTES = 15
# The first is low and the others high, so that one stranger's guesses lock out neither a user nor a whole office.
_MOST_FAILURES_FOR_BOTH, _MOST_FAILURES_FOR_EITHER = 5, 50
_HASHER = PasswordHasher()
_HASHING = Semaphore(2)  # each check takes 64 MB


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def exist(self) -> bool:
        with self._database.read() as connection:
            return bool(stored.names(connection, limit=1))

    def users(self) -> list[Viewer]:
        with self._database.read() as connection:
            return [_existing(connection, name) for name in stored.names(connection)]

    def user(self, name: str) -> Viewer:
        with self._database.read() as connection:
            return _existing(connection, name)

    def add(self, name: str, password: str, admin: bool = False, collections: Iterable[str] = ()) -> None:
        if not _NAME.fullmatch(name):
            raise InputError(f"A name has up to {_LONGEST_NAME} letters, digits and . @ + - _, and no spaces.")
        hashed = _hash_password(password)
        with self._database.write() as connection:
            if stored.viewer(connection, name):
                raise InputError(f"The user {name} exists. Change their password with `doc2dial user password`.")
            stored.add(connection, name, hashed, admin)
            stored.set_grants(connection, name, collections)

    def remove(self, name: str) -> None:
        with self._database.write() as connection:
            stored.remove(connection, _existing(connection, name).name)

    def set_password(self, name: str, password: str) -> None:
        """Also ends the user's sessions, and lifts a lock after failed logins."""
        hashed = _hash_password(password)
        with self._database.write() as connection:
            stored.change(connection, _existing(connection, name).name, password_hash=hashed)
            stored.drop_tokens(connection, user=name, kind="session")
            stored.drop_failures(connection, name=name)

    def set_admin(self, name: str, admin: bool) -> None:
        with self._database.write() as connection:
            stored.change(connection, _existing(connection, name).name, admin=admin)

    def grant(self, name: str, collections: Iterable[str]) -> None:
        with self._database.write() as connection:
            stored.set_grants(connection, name, _existing(connection, name).collections.union(collections))

    def revoke(self, name: str, collections: Iterable[str]) -> None:
        with self._database.write() as connection:
            granted, revoked = _existing(connection, name).collections, set(collections)
            if unknown := revoked - granted:
                raise NotFoundError(f"{name} has no grant of {', '.join(sorted(unknown))}. See `doc2dial user list`.")
            stored.set_grants(connection, name, granted - revoked)

    def log_in(self, name: str, password: str, address: str) -> str:
        """A session's token. The attempt counts as failed until it succeeds, so parallel guesses gain nothing."""
        name, now = name.strip()[: _LONGEST_NAME + 1], datetime.now(UTC)
        with self._database.write() as connection:
            failures = stored.failures(connection, name, address, now - timedelta(minutes=_LOCK_MINUTES))
            either = max(sum(n == name for n, _ in failures), sum(a == address for _, a in failures))
            if failures.count((name, address)) >= _MOST_FAILURES_FOR_BOTH or either >= _MOST_FAILURES_FOR_EITHER:
                raise LimitError(f"Too many failed logins. Try again in {_LOCK_MINUTES} minutes.")
            stored.add_failure(connection, name, address, now)
            hashed = stored.password_hash(connection, name)
        with suppress(VerificationError):
            with _HASHING:
                _HASHER.verify(hashed or _nobodys_hash(), password)
            with self._database.write() as connection:
                if stored.password_hash(connection, name) == hashed:
                    stored.drop_failures(connection, name=name, address=address)
                    return _issue(connection, name, "session", "", SESSION_LENGTH)
        raise AccessError("The name or the password is wrong.")

    def log_out(self, token: str) -> None:
        with self._database.write() as connection:
            stored.drop_tokens(connection, hash=_hash_token(token), kind="session")

    def new_token(self, name: str, label: str = "default", days: int | None = None) -> str:
        """An API token, which cannot be shown again."""
        with self._database.write() as connection:
            if stored.find_tokens(connection, user=_existing(connection, name).name, kind="api", label=label):
                raise InputError(f"{name} has a token labelled {label}. Choose another label, or revoke that one.")
            return _issue(connection, name, "api", label, timedelta(days=days) if days else None)

    def tokens(self, name: str) -> list[Token]:
        with self._database.read() as connection:
            return stored.find_tokens(connection, user=name, kind="api")

    def revoke_token(self, name: str, label: str) -> None:
        with self._database.write() as connection:
            if not stored.drop_tokens(connection, user=name, kind="api", label=label):
                raise NotFoundError(f"{name} has no token labelled {label}. See `doc2dial user list`.")

    def holder(self, token: str) -> Viewer | None:
        with self._database.read() as connection:
            name = stored.token_holder(connection, _hash_token(token), datetime.now(UTC))
            return None if name is None else stored.viewer(connection, name)


def _existing(connection: Connection, name: str) -> Viewer:
    if viewer := stored.viewer(connection, name):
        return viewer
    raise NotFoundError(f"There is no user {name}. See `doc2dial user list`.")


def _issue(connection: Connection, name: str, kind: str, label: str, life: timedelta | None) -> str:
    token, now = f"d2d_{secrets.token_urlsafe(32)}", datetime.now(UTC)
    stored.add_token(connection, Token(_hash_token(token), name, kind, label, now, now + life if life else None))
    return token


def _hash_password(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return _HASHER.hash(password)


def _hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@cache
def _nobodys_hash() -> str:
    """Checked for an unknown name, so that the time taken does not tell which names exist."""
    return _HASHER.hash(secrets.token_hex())
