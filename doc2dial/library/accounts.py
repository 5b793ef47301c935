"""Readers and admins: passwords, logins and API tokens. Only hashes of passwords and tokens are stored."""

import hashlib
import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cache
from threading import Semaphore

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from doc2dial.core.errors import AccessError, InputError, LimitError, NotFoundError
from doc2dial.core.viewer import OWNER, UNASSIGNED, Viewer
from doc2dial.store import accounts as stored
from doc2dial.store import activity, folders
from doc2dial.store.accounts import StoredToken
from doc2dial.store.activity import Action, Activity
from doc2dial.store.database import Connection, Database
from doc2dial.store.records import DEFAULT_COLLECTION

SESSION_LENGTH = timedelta(days=14)
SHORTEST_PASSWORD = 8
_LONGEST_NAME = 64
_NAME = re.compile(rf"\w[\w.@+-]{{0,{_LONGEST_NAME - 1}}}")
_LOCK_MINUTES = 15
_MOST_FAILURES_FOR_BOTH = 5  # for one name from one address
_MOST_FAILURES_FOR_EITHER = 50  # high, so that one stranger's guesses lock out neither a user nor a whole office
_HASHER = PasswordHasher()
_HASHING = Semaphore(2)  # each check takes 64 MB


class Accounts:
    """The library's users. Each change is logged under the name of the `actor` who makes it."""

    def __init__(self, database: Database, actor: str = OWNER.name) -> None:
        self._database = database
        self._actor = actor

    def exist(self) -> bool:
        with self._database.read() as connection:
            return bool(stored.names(connection, limit=1))

    def login_required(self) -> bool:
        """True from the first account on, even if every account is removed later."""
        with self._database.read() as connection:
            return stored.login_required(connection)

    def turn_login_off(self) -> None:
        """Let anyone on the server's own machine in as an admin, as before the first account."""
        with self._database.write() as connection:
            if stored.names(connection, limit=1):
                raise InputError("Login stays on while there are accounts. Remove them first.")
            stored.require_login(connection, False)
            self._log(connection, Action.LOGIN_OFF, "")

    def users(self) -> list[Viewer]:
        with self._database.read() as connection:
            return [_existing(connection, name) for name in stored.names(connection)]

    def user(self, name: str) -> Viewer:
        with self._database.read() as connection:
            return _existing(connection, name)

    def collections(self) -> list[str]:
        """The collections that can be granted: those that a document or a grant names."""
        with self._database.read() as connection:
            return _collections(connection)

    def add(
        self, name: str, password: str, admin: bool = False, collections: Iterable[str] = (), *, new: bool = False
    ) -> None:
        """Add a reader or an admin. `collections` and `new` are as in `grant`."""
        if not _NAME.fullmatch(name):
            raise InputError(f"A name has up to {_LONGEST_NAME} letters, digits and . @ + - _, and no spaces.")
        hashed = _hash_password(password)
        with self._database.write() as connection:
            if stored.viewer(connection, name):
                raise InputError(f"The user {name} exists. Change their password with `doc2dial user password`.")
            stored.add(connection, name, hashed, admin)
            stored.require_login(connection, True)
            self._log(connection, Action.USER_ADDED, name)
            if admin:
                self._log(connection, Action.MADE_ADMIN, name)
            self._regrant(connection, _existing(connection, name), set(collections), new)

    def remove(self, name: str) -> None:
        self._refuse_own(name)
        with self._database.write() as connection:
            stored.remove(connection, _existing(connection, name).name)
            self._log(connection, Action.USER_REMOVED, name)

    def set_password(self, name: str, password: str) -> None:
        """Also ends the user's logins and API tokens, and lifts a lock after failed logins."""
        hashed = _hash_password(password)
        with self._database.write() as connection:
            stored.change(connection, _existing(connection, name).name, password_hash=hashed)
            stored.drop_tokens(connection, user=name)
            stored.drop_failures(connection, name=name)
            self._log(connection, Action.PASSWORD_SET, name)

    def change_password(self, name: str, old: str, new: str, address: str) -> str:
        """Let a user who knows their password replace it. Returns the token of a new login."""
        self.log_out(self.log_in(name, old, address))
        Accounts(self._database, name).set_password(name, new)
        return self.log_in(name, new, address)

    def set_admin(self, name: str, admin: bool) -> None:
        if not admin:
            self._refuse_own(name)
        with self._database.write() as connection:
            if _existing(connection, name).admin != admin:
                stored.change(connection, name, admin=admin)
                self._log(connection, Action.MADE_ADMIN if admin else Action.MADE_READER, name)

    def grant(self, name: str, collections: Iterable[str], *, new: bool = False) -> None:
        """Let a reader see these collections. One that does not exist is refused as mistyped, unless `new`."""
        with self._database.write() as connection:
            user = _existing(connection, name)
            self._regrant(connection, user, {*user.collections, *collections}, new)

    def revoke(self, name: str, collections: Iterable[str]) -> None:
        with self._database.write() as connection:
            user, revoked = _existing(connection, name), set(collections)
            if unknown := revoked - user.collections:
                raise NotFoundError(f"{name} has no grant of {', '.join(sorted(unknown))}. See `doc2dial user list`.")
            self._regrant(connection, user, set(user.collections) - revoked, False)

    def log_in(self, name: str, password: str, address: str) -> str:
        """Return a login's token. The attempt counts as failed until it succeeds, so parallel guesses gain nothing."""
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
        """Make an API token. It cannot be shown again."""
        with self._database.write() as connection:
            if stored.find_tokens(connection, user=_existing(connection, name).name, kind="api", label=label):
                raise InputError(f"{name} has a token labelled {label}. Choose another label, or revoke that one.")
            self._log(connection, Action.TOKEN_MADE, name, label)
            return _issue(connection, name, "api", label, timedelta(days=days) if days else None)

    def tokens(self, name: str) -> list[StoredToken]:
        with self._database.read() as connection:
            return stored.find_tokens(connection, user=name, kind="api")

    def revoke_token(self, name: str, label: str) -> None:
        with self._database.write() as connection:
            if not stored.drop_tokens(connection, user=name, kind="api", label=label):
                raise NotFoundError(f"{name} has no token labelled {label}. See `doc2dial user list`.")
            self._log(connection, Action.TOKEN_REVOKED, name, label)

    def holder(self, token: str) -> Viewer | None:
        """The user whom a login's token or an API token belongs to, if it is still valid."""
        with self._database.read() as connection:
            name = stored.token_holder(connection, _hash_token(token), datetime.now(UTC))
            return None if name is None else stored.viewer(connection, name)

    def _regrant(self, connection: Connection, user: Viewer, collections: set[str], new: bool) -> None:
        known = _collections(connection)
        for collection in sorted(collections - user.collections):
            if collection == UNASSIGNED:
                raise InputError("Unassigned documents cannot be granted. Move them to a collection first.")
            if not collection.strip() or not (new or collection in known):
                raise _no_such_collection(collection, known)
            self._log(connection, Action.GRANTED, user.name, collection)
        for collection in sorted(user.collections - collections):
            self._log(connection, Action.REVOKED, user.name, collection)
        stored.set_grants(connection, user.name, collections)

    def _refuse_own(self, name: str) -> None:
        if name == self._actor != OWNER.name:
            raise InputError("You cannot take away your own admin rights. Ask another admin.")

    def _log(self, connection: Connection, action: Action, name: str, detail: str = "") -> None:
        activity.add(connection, [Activity(self._actor, action, name, detail)])


def _existing(connection: Connection, name: str) -> Viewer:
    if viewer := stored.viewer(connection, name):
        return viewer
    raise NotFoundError(f"There is no user {name}. See `doc2dial user list`.")


def _collections(connection: Connection) -> list[str]:
    return sorted({DEFAULT_COLLECTION, *folders.collection_names(connection)} - {UNASSIGNED})


def _no_such_collection(name: str, known: list[str]) -> NotFoundError:
    close = get_close_matches(name, known, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The library has: {', '.join(known)}."
    return NotFoundError(f'There is no collection "{name}". {hint} To grant it before it exists, add --new-collection.')


def _issue(connection: Connection, name: str, kind: str, label: str, life: timedelta | None) -> str:
    token, now = f"d2d_{secrets.token_urlsafe(32)}", datetime.now(UTC)
    stored.add_token(connection, StoredToken(_hash_token(token), name, kind, label, now, now + life if life else None))
    return token


def _hash_password(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return _HASHER.hash(password)


def _hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@cache
def _nobodys_hash() -> str:
    """A hash to check when the name is unknown, so that the time taken does not tell which names exist."""
    return _HASHER.hash(secrets.token_hex())
