"""Each document's vectors, and the model that the library's vectors come from."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from threading import Lock

import msgspec
import numpy as np
from cachetools import LRUCache, cached

from doc2dial.core.document import Document
from doc2dial.core.processes import spread
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.passages import STORED, Embedding, Passage, Passages, searchable, split
from doc2dial.store import extractions
from doc2dial.store.codec import pack, unpack
from doc2dial.store.database import Database
from doc2dial.store.records import LibraryState

_FORMAT = b"\xff\xffembeddings 2"  # as float16 this opens with a NaN, which no vector holds
_CACHE_BYTES = 300_000_000
_log = logging.getLogger("doc2dial")


@dataclass(frozen=True, slots=True)
class Placeholder:
    """Stands in for a model that is gone. Its zeros let new documents into the library until `reindex` embeds all."""

    name: str | None
    dimensions: int
    id = "placeholder"

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        return [Embedding(np.zeros(self.dimensions, STORED).tobytes())] * len(texts)


def embed(
    document: Document, embedder: Embedder | Placeholder, known: Mapping[str, Embedding] | None = None
) -> tuple[bytes, bytes]:
    """A document's passages and their embeddings, as they are stored. Texts that are `known` keep theirs."""
    spans = split(document)
    texts = [searchable(document, span) for span in spans]
    embeddings = dict(known or {})
    if new := [text for text in dict.fromkeys(texts) if text not in embeddings]:
        embeddings |= zip(new, spread(embedder.embed, new), strict=True)
    return pack(spans), _FORMAT + msgspec.msgpack.encode([embeddings[text] for text in texts])


def vectors_by_text(document: Document, stored: tuple[bytes, bytes]) -> dict[str, Embedding]:
    """A document's stored embeddings, in the form that `embed` can use again."""
    passages = unpacked(*stored)
    return {searchable(document, span): one for span, one in zip(passages.spans, passages.embeddings, strict=True)}


def unpacked(spans: bytes, vectors: bytes) -> Passages:
    """Raises `ValueError` if the two do not fit together. Release 0.1.0 stored bare vectors, end to end."""
    passages = unpack(spans, tuple[Passage, ...])
    if vectors.startswith(_FORMAT):
        embeddings = msgspec.msgpack.decode(memoryview(vectors)[len(_FORMAT) :], type=list[Embedding])
    else:
        embeddings = [Embedding(row.tobytes()) for row in np.frombuffer(vectors, STORED).reshape(len(passages), -1)]
    if len(embeddings) != len(passages):
        raise ValueError("the passages and their embeddings differ in number")
    return Passages(passages, embeddings)


def _size(passages: Passages) -> int:
    """The memory that a document's passages take, counting a float32 copy of their vectors."""
    return sum(3 * len(one.vector) + len(one.tokens) for one in passages.embeddings)


def _shown(model: str | None) -> str:
    return model or "the shipped model"


class Embeddings:
    """Questions and new documents always use the model that made the stored vectors, whatever the settings say."""

    def __init__(self, database: Database, setting: str | None, first_state: LibraryState) -> None:
        """`setting` names the model that the settings ask for. `first_state` is the state when they were read."""
        self._database = database
        self._setting = setting
        self._first_space = first_state.space
        self._embedders: dict[tuple[str, bool], Embedder | None] = {}
        recent = LRUCache[object, Passages](_CACHE_BYTES, _size)
        self.passages = cached(recent, lambda key, state: (key, state.space), Lock())(self.load)

    def wanted(self, state: LibraryState) -> Embedder:
        """The model of the settings, unless the library has been switched to another since they were read."""
        switched = state.space != self._first_space
        return Embedder(state.embedding_model if switched else self._setting)

    def embedder(self, state: LibraryState) -> Embedder | None:
        """The model that made the stored vectors. None if it has changed or no longer ships."""
        which = state.space, state.embedding_id is None
        if which not in self._embedders:
            self._embedders[which] = self._verified(state)
        return self._embedders[which]

    def encoder(self, state: LibraryState) -> Embedder | Placeholder:
        """The model that embeds a new document, or a placeholder if that model is gone."""
        if (embedder := self.embedder(state)) and state.embedding_id != Placeholder.id:
            return embedder
        with self._database.read() as connection:
            stored = extractions.any_vectors(connection, state.space)
        return Placeholder(state.embedding_model, unpacked(*stored).vectors.shape[1] if stored else 1)

    def load(self, key: int, state: LibraryState) -> Passages:
        """Load a key's passages and vectors. If the vectors were dropped after the turn began, make them again."""
        with self._database.read() as connection:
            stored = extractions.vectors_of(connection, key, state.space)
        return unpacked(*(stored or embed(extractions.read(self._database, key), self.encoder(state))))

    def _verified(self, state: LibraryState) -> Embedder | None:
        wanted = self.wanted(state)
        if state.embedding_id is None:
            return wanted
        embedder = Embedder(state.embedding_model)
        if embedder.id != state.embedding_id:
            _log.warning(
                "The embedding model (%s) has changed since this library's vectors were made, so questions are "
                "answered without them, and less well. Run `doc2dial reindex`.",
                _shown(embedder.name),
            )
            return None
        if wanted.name != embedder.name:
            _log.warning(
                "The settings ask for %s, but this library's vectors come from %s, which stays in use. "
                "Run `doc2dial reindex` to switch.",
                _shown(wanted.name),
                _shown(embedder.name),
            )
        return embedder
