"""What a turn is answered from: the documents and indexes as they stood when it began."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from doc2dial.core.document import Document, Fact, Listing
from doc2dial.core.schema import Schema
from doc2dial.retrieval.embedding import Embedder
from doc2dial.retrieval.index import SearchIndex
from doc2dial.retrieval.passages import Passages
from doc2dial.store import catalogue
from doc2dial.store.records import State

if TYPE_CHECKING:
    from doc2dial.admin.home import Home

_FEW_DOCUMENTS = 50


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The `Corpus` of one set of collections. `behind` says that a writer has stored more than is indexed."""

    home: "Home"
    state: State
    listings: Mapping[int, Listing]
    index: SearchIndex
    behind: bool
    _facts: dict[str, list[tuple[int, Fact]]] = field(default_factory=dict)
    _narrowed: dict[frozenset[str], "Snapshot"] = field(default_factory=dict)

    @property
    def embedder(self) -> Embedder:
        return self.home.embeddings.embedder(self.state)

    @cached_property
    def schemas(self) -> Mapping[str, Schema]:
        return self.home.schemas()

    def document(self, key: int) -> Document:
        return self.home.document(key)

    def passages(self, key: int) -> Passages:
        return self.home.embeddings.passages(key, self.state)

    def facts(self, relation: str, within: Collection[int]) -> Sequence[tuple[int, Fact]]:
        keys = self.listings.keys() & within
        if relation not in self._facts:
            with self.home.database.read() as connection:
                if len(keys) <= _FEW_DOCUMENTS < len(self.listings):
                    return catalogue.facts_of_relation(connection, relation, keys)
                self._facts[relation] = catalogue.facts_of_relation(connection, relation, self.listings)
        return [pair for pair in self._facts[relation] if pair[0] in keys]

    def of(self, collections: frozenset[str] | None) -> "Snapshot":
        if collections is None:
            return self
        if collections not in self._narrowed:
            seen = {key: listing for key, listing in self.listings.items() if listing.collection in collections}
            self._narrowed[collections] = Snapshot(self.home, self.state, seen, self.index, self.behind)
        return self._narrowed[collections]


class Snapshots:
    """A removal takes effect at once. A running import shows each time that it publishes, and is not waited for."""

    def __init__(self, home: "Home") -> None:
        self._home, self._lock = home, Lock()
        self._latest: Snapshot | None = None

    def latest(self) -> Snapshot:
        with self._lock:
            self._latest = self._home.indexes.retried(self._refreshed)
            return self._latest

    def _refreshed(self, now: State) -> Snapshot:
        home, last = self._home, self._latest
        if last and last.state.generation == now.generation and not last.behind:
            return last
        busy = home.indexes.busy()
        if last and last.state.published == now.published and busy:
            return last
        index = home.indexes.open(now)
        listings = self._listings()
        if (later := home.state()).index_name != now.index_name:
            return self._refreshed(later)
        if not index.differences(listings):
            return Snapshot(home, now, listings, index, False)
        if busy and (held := self._held(listings, index)) is not None:
            return Snapshot(home, now, held, index, True)
        del index
        index, keys = home.indexes.synced(now)
        listings = self._listings()
        return Snapshot(home, now, self._held(listings, index) or listings, index, keys != listings.keys())

    def _listings(self) -> dict[int, Listing]:
        with self._home.database.read() as connection:
            return catalogue.listings(connection)

    def _held(self, listings: dict[int, Listing], index: SearchIndex) -> dict[int, Listing] | None:
        """Each document by the latest of its keys that is indexed. None if one that has answered before would not."""
        lacking = index.differences(listings) & listings.keys()
        held = {key: listing for key, listing in listings.items() if key not in lacking}
        histories = defaultdict(list)
        with self._home.database.read() as connection:
            owners = {edition.document for edition in catalogue.editions(connection, lacking).values()}
            for edition in catalogue.history(connection, owners):
                histories[edition.document].append(edition)
        for history in histories.values():
            if old := next((edition for edition in reversed(history) if index.holds([edition.key])), None):
                held[old.key] = Listing(old.key, old.name, old.title, old.pages, old.schema, old.collection)
            elif len(history) > 1:
                return None
        return held
