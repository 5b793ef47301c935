"""A corpus over documents that are already in memory, for training and tests."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from doc2dial.core.document import Document, Fact, Listing
from doc2dial.core.schema import Schema
from doc2dial.retrieval.index import SearchIndex
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.passages import Passages, searchable, split


class MemoryCorpus:
    """Keys count from 1, in the documents' order. The search index is written to `folder`, which must be new."""

    def __init__(
        self,
        documents: Sequence[Document],
        folder: Path,
        schemas: Mapping[str, Schema],
        embedder: Embedder | None = None,
    ) -> None:
        self.embedder, self.schemas = embedder or Embedder(), schemas
        self._documents = dict(enumerate(documents, 1))
        self._passages = {key: self._embedded(document) for key, document in self._documents.items()}
        self.listings = {key: _listing(key, document) for key, document in self._documents.items()}
        self.index = SearchIndex(folder)
        self.index.sync(self.listings.keys, self.document, self.passages)

    def document(self, key: int) -> Document:
        return self._documents[key]

    def passages(self, key: int) -> Passages:
        return self._passages[key]

    def facts(self, relation: str, within: Collection[int]) -> list[tuple[int, Fact]]:
        return [(key, fact) for key in within for fact in self._documents[key].facts if fact.relation == relation]

    def _embedded(self, document: Document) -> Passages:
        spans = split(document)
        return Passages(spans, self.embedder.embed([searchable(document, passage) for passage in spans]))


def _listing(key: int, document: Document) -> Listing:
    title = document.identity.name or document.title
    return Listing(key, document.source, title, len(document.pages) or 1, document.schema, identity=document.identity)
