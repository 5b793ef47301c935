"""What search and the dialogue need of a library."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from doc2dial.core.document import Document, Fact, Listing
from doc2dial.core.schema import Schema
from doc2dial.retrieval.index import SearchIndex
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.passages import Passages


class Corpus(Protocol):
    """The current documents that one viewer may see, as they stood when the turn began."""

    @property
    def listings(self) -> Mapping[int, Listing]:
        """By key. The same object is returned until the library changes."""

    @property
    def index(self) -> SearchIndex:
        """It may hold more than `listings`: pass those keys as `within`."""

    @property
    def embedder(self) -> Embedder | None:
        """The model that made the passages' vectors. None if it no longer ships, until the library is re-indexed."""

    @property
    def schemas(self) -> Mapping[str, Schema]:
        """The shipped schemas and the library's own, by name."""

    def document(self, key: int) -> Document:
        """The same object for as long as it is in use, since what is worked out from it is kept by its identity."""

    def passages(self, key: int) -> Passages: ...

    def facts(self, relation: str, within: Collection[int]) -> Sequence[tuple[int, Fact]]:
        """Every fact of this relation in these documents, with its document's key."""
