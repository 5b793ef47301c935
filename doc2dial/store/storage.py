"""An open library's database, original files and indexes, which all its viewers and threads share."""

from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from doc2dial.core.document import Document
from doc2dial.core.settings import Settings
from doc2dial.store import extractions, state
from doc2dial.store.opening import open_database
from doc2dial.store.originals import Originals
from doc2dial.store.records import LibraryState

if TYPE_CHECKING:
    from doc2dial.store.embeddings import Embeddings
    from doc2dial.store.indexes import Indexes

_CACHE_BYTES = 400_000_000
# Estimates of the memory held, including the tables that the dialogue caches for a document.
_BYTES_A_CHARACTER = 30
_BYTES_A_RUN = 450
_BYTES_A_SECTION = 1000


def _weight(document: Document) -> int:
    return sum(
        _BYTES_A_SECTION + _BYTES_A_CHARACTER * len(section.text) + _BYTES_A_RUN * len(section.runs)
        for section in document.sections
    )


class Storage:
    """The parts that need NumPy, FAISS or a model are loaded on first use, so that listing a library is quick."""

    def __init__(self, settings: Settings, create: bool) -> None:
        self.settings = settings
        self.folder = settings.library
        self.database = open_database(settings, create)
        self.originals = Originals(self.folder)
        self._first_state = self.state()
        recent = LRUCache[object, Document](_CACHE_BYTES, lambda document: min(_weight(document), _CACHE_BYTES // 2))
        self.document = cached(recent, lock=Lock())(self.load)

    def state(self) -> LibraryState:
        return state.read(self.database)

    def load(self, key: int) -> Document:
        """Load a document without using the cache, so that bulk work does not flush it."""
        return extractions.read(self.database, key)

    @cached_property
    def embeddings(self) -> "Embeddings":
        from doc2dial.store.embeddings import Embeddings

        return Embeddings(self.database, self.settings.embedding_model, self._first_state)

    @cached_property
    def indexes(self) -> "Indexes":
        from doc2dial.store.indexes import Indexes

        return Indexes(self.folder, self.database, self.embeddings)
