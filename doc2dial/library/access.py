"""What one viewer may see and do. Every way into the library passes through here."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from doc2dial.core.errors import AccessError, InputError, NotFoundError
from doc2dial.core.filters import Filter
from doc2dial.core.paths import located
from doc2dial.core.records import Edition
from doc2dial.core.viewer import UNASSIGNED, Viewer
from doc2dial.library.corpus import CorpusCache, StoredCorpus
from doc2dial.store import conversations, documents, lookup
from doc2dial.store.database import Connection
from doc2dial.store.records import Record
from doc2dial.store.storage import Storage

KEY_PREFIX = "key:"
_KEY_DIGITS = 100
_LARGEST_KEY = 2**63 - 1  # a database refuses to compare larger numbers

Within = Collection[int | str] | Filter | None  # documents by any of their keys or by file name; None for all


def key_in(reference: int | str | Path) -> int | None:
    """The key that a reference such as 5, "5" or "key:5" gives."""
    if isinstance(reference, str):
        digits = reference.removeprefix(KEY_PREFIX)
        return int(digits) if digits.isdecimal() and len(digits) <= _KEY_DIGITS else None
    return reference if isinstance(reference, int) else None


@dataclass(frozen=True, slots=True)
class Access:
    storage: Storage
    corpora: CorpusCache
    viewer: Viewer

    @property
    def collections(self) -> frozenset[str] | None:
        """The collections that the viewer may see, or None for all."""
        return None if self.viewer.admin else self.viewer.collections - {UNASSIGNED}

    def as_admin(self) -> Storage:
        """The storage, for a change. Raises `AccessError` unless the viewer is an admin."""
        if not self.viewer.admin:
            raise AccessError("Only an admin may do this.")
        return self.storage

    def corpus(self) -> StoredCorpus:
        return self.corpora.latest().of(self.collections)

    def editions(self, keys: Collection[int]) -> dict[int, Edition]:
        """These keys' editions, where visible. A reader sees a removed one only if their conversations cite it."""
        with self.storage.database.read() as connection:
            found = lookup.editions(connection, [key for key in keys if 0 < key <= _LARGEST_KEY])
            seen = [each for each in found.values() if self._sees(connection, each)]
        return {each.key: each for each in self.shown(seen)}

    def edition(self, key: int) -> Edition:
        if found := self.editions([key]).get(key):
            return found
        raise NotFoundError(f"There is no document {key}. `doc2dial list` shows the keys.")

    def find(self, reference: int | str | Path) -> Edition:
        if (key := key_in(reference)) is not None:
            return self.edition(key)
        found = list(self.editions(self.resolved([str(reference)])).values())
        if len(found) > 1:
            choices = "; ".join(f"{each.key} ({each.path or each.title})" for each in found)
            raise InputError(f"Several documents are named {reference}. Give a key or a path: {choices}.")
        return found[0]

    def shown(self, editions: Iterable[Edition]) -> list[Edition]:
        """The editions with the titles that this viewer is shown. Only admins are given their paths on the server."""
        named = self.corpora.titles.shown(editions, self.collections)
        return named if self.viewer.admin else [replace(each, origin=None) for each in named]

    def answering(self, keys: Collection[int]) -> set[int]:
        """The keys that answer now for the documents of these, which may be old versions or duplicates."""
        found = [edition for edition in self.editions(keys).values() if edition.current_key]
        with self.storage.database.read() as connection:
            records = [documents.get(connection, each.document) for each in found if each.duplicate]
            firsts = [documents.answering_key(connection, record) for record in records]
        return {key for key in (*firsts, *(each.current_key for each in found if not each.duplicate)) if key}

    def current(self) -> list[Edition]:
        """The editions that answer, of all the documents that the viewer may see."""
        with self.storage.database.read() as connection:
            found = lookup.answering(connection).values()
        return self.shown(each for each in found if self.viewer.sees(each.collection))

    def resolved(self, within: Collection[int | str] | Filter) -> set[int]:
        """The keys that answer now for these documents. Those that are named must be there to be seen."""
        if isinstance(within, Filter):
            return {each.key for each in self.current() if within.matches(each)}
        within = [within] if isinstance(within, str) else within
        keys = {key for key in map(key_in, within) if key is not None}
        for key in keys - self.editions(keys).keys():
            self.edition(key)
        for name in (str(each) for each in within if key_in(each) is None):
            if not (named := {record.key for record in self.records(name) if record.key}):
                raise NotFoundError(f"There is no document named {name}. `doc2dial list` shows the names.")
            keys |= named
        return self.answering(keys)

    def history(self, key: int) -> list[Edition]:
        """Every extraction of this key's document that may be seen, oldest first."""
        document = self.edition(key).document
        with self.storage.database.read() as connection:
            seen = [each for each in lookup.history(connection, [document]) if self._sees(connection, each)]
        return self.shown(seen)

    def records(self, name: str) -> list[Record]:
        """The documents with this file name, or whose path ends so."""
        path = PurePath(name)
        with self.storage.database.read() as connection:
            found = [each for each in documents.named(connection, path.name) if self.viewer.sees(each.collection)]
        if name == path.name:
            return found
        exact = [each for each in found if self.viewer.admin and "\0" not in name and each.origin == located(name)]
        return exact or [each for each in found if each.path.parts[-len(path.parts) :] == path.parts]

    def _sees(self, connection: Connection, edition: Edition) -> bool:
        if not self.viewer.sees(edition.collection):
            return False
        live = edition.current_key is not None
        return self.viewer.admin or live or conversations.cited_by(connection, self.viewer.name, edition.key)
