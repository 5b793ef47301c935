"""What a turn is answered from: the documents and indexes as they stood when it began."""

import logging
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from doc2dial.core.document import Document, Fact, Listing
from doc2dial.core.errors import LibraryError
from doc2dial.core.records import Edition
from doc2dial.core.schema import Schema
from doc2dial.library.schemas import schemas_of
from doc2dial.library.shown_titles import TitleCache, titled
from doc2dial.store import lookup, old_indexes
from doc2dial.store.records import LibraryState
from doc2dial.store.storage import Storage

if TYPE_CHECKING:  # these load NumPy and FAISS, which listing a library does not need
    from doc2dial.retrieval.index import SearchIndex
    from doc2dial.retrieval.models.embedding import Embedder
    from doc2dial.retrieval.passages import Passages

_FEW_DOCUMENTS = 50
_RETRY_SECONDS = 30  # after the indexes could not be written
_log = logging.getLogger("doc2dial")


@dataclass(frozen=True, eq=False)
class StoredCorpus:
    """The `Corpus` of one set of collections. `behind` says that a writer has stored more than is indexed."""

    storage: Storage
    state: LibraryState
    editions: Mapping[int, Edition]
    index: "SearchIndex"
    behind: bool
    _facts: dict[str, list[tuple[int, Fact]]] = field(default_factory=dict)
    _narrowed: dict[frozenset[str], "StoredCorpus"] = field(default_factory=dict)

    @cached_property
    def listings(self) -> Mapping[int, Listing]:
        return titled(self.editions.values())

    @property
    def embedder(self) -> "Embedder | None":
        return self.storage.embeddings.embedder(self.state)

    @cached_property
    def schemas(self) -> Mapping[str, Schema]:
        return schemas_of(self.storage)

    def document(self, key: int) -> Document:
        return self.storage.document(key)

    def passages(self, key: int) -> "Passages":
        return self.storage.embeddings.passages(key, self.state)

    def facts(self, relation: str, within: Collection[int]) -> Sequence[tuple[int, Fact]]:
        keys = self.listings.keys() & within
        if relation not in self._facts:
            with self.storage.database.read() as connection:
                if len(keys) <= _FEW_DOCUMENTS < len(self.listings):
                    return lookup.facts_of_relation(connection, relation, keys)
                self._facts[relation] = lookup.facts_of_relation(connection, relation, self.listings)
        return [pair for pair in self._facts[relation] if pair[0] in keys]

    def of(self, collections: frozenset[str] | None) -> "StoredCorpus":
        if collections is None:
            return self
        if collections not in self._narrowed:
            seen = {key: edition for key, edition in self.editions.items() if edition.collection in collections}
            self._narrowed[collections] = StoredCorpus(self.storage, self.state, seen, self.index, self.behind)
        return self._narrowed[collections]


class CorpusCache:
    """Keeps the latest corpus, and makes another when the library changes.

    A removal takes effect at once. A running import shows each time that it publishes, and is not waited for.
    """

    def __init__(self, storage: Storage) -> None:
        self.titles = TitleCache(storage.database)
        self._storage = storage
        self._lock = Lock()
        self._retry_at = 0.0
        self._latest: StoredCorpus | None = None

    def latest(self) -> StoredCorpus:
        with self._lock:
            before = self._latest and self._latest.state.index_name
            self._latest = self._storage.indexes.retried(self._refreshed)
            if before != self._latest.state.index_name:
                old_indexes.sweep(self._storage.folder, self._storage.database)
            return self._latest

    def release(self) -> None:
        """Let go of the index, so that its files can be deleted."""
        with self._lock:
            self._latest = None

    def _refreshed(self, now: LibraryState) -> StoredCorpus:
        storage, last = self._storage, self._latest
        if last and last.state.generation == now.generation and not last.behind:
            return last
        writer_will_publish = storage.indexes.busy()
        if (
            last
            and last.state.published == now.published
            and (writer_will_publish or time.monotonic() < self._retry_at)
        ):
            return last
        index = storage.indexes.open(now)
        listings = self._listings()
        if (later := storage.state()).index_name != now.index_name:
            return self._refreshed(later)
        if not index.differences(listings) and not storage.indexes.outdated(now):
            return StoredCorpus(storage, now, listings, index, False)
        held, whole = self._held(listings, index)
        if writer_will_publish and whole:
            return StoredCorpus(storage, now, held, index, True)
        try:
            return self._synced(now)
        except LibraryError as error:
            if storage.state().published != now.published or (listings and not held):
                raise
            _log.warning("%s Until then, questions are answered from the documents that are indexed.", error)
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            return StoredCorpus(storage, now, held, index, True)

    def _synced(self, now: LibraryState) -> StoredCorpus:
        """Do the indexing that an interrupted writer, or an earlier release, left undone."""
        storage = self._storage
        if storage.indexes.outdated(now):
            storage.indexes.rebuild()
            now = storage.state()
        index, keys = storage.indexes.synced(now)
        listings = self._listings()
        return StoredCorpus(storage, now, self._held(listings, index)[0], index, keys != listings.keys())

    def _listings(self) -> dict[int, Edition]:
        with self._storage.database.read() as connection:
            return lookup.answering(connection)

    def _held(self, listings: dict[int, Edition], index: "SearchIndex") -> tuple[dict[int, Edition], bool]:
        """List each document under the latest of its keys that is indexed. Also tell whether no document drops out."""
        lacking = index.differences(listings) & listings.keys()
        held = {key: listing for key, listing in listings.items() if key not in lacking}
        histories = defaultdict(list)
        whole = True
        with self._storage.database.read() as connection:
            owners = {edition.document for edition in lookup.editions(connection, lacking).values()}
            for edition in lookup.history(connection, owners):
                histories[edition.document].append(edition)
        for history in histories.values():
            if old := next((edition for edition in reversed(history) if index.holds([edition.key])), None):
                held[old.key] = old
            elif len(history) > 1:
                whole = False
        return held, whole
