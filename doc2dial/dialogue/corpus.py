"""What a dialogue needs of a library."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from doc2dial.core.document import Document, Fact, Listing
from doc2dial.retrieval.index import SearchIndex
from doc2dial.retrieval.passages import Passages


class Corpus(Protocol):
    """The current documents that one viewer may see, as they stood when the turn began."""

    @property
    def listings(self) -> Mapping[int, Listing]:
        """By key. The same object is returned until the library changes."""

    @property
    def index(self) -> SearchIndex:
        """It may hold more than `listings`: pass those keys as `within`."""

    def document(self, key: int) -> Document: ...

    def passages(self, key: int) -> Passages: ...

    def facts(self, relation: str, within: Collection[int]) -> Sequence[tuple[int, Fact]]:
        """Every fact of this relation in these documents, with its document's key."""
