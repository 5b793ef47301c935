"""BM25 over passages, in a Tantivy index that is fed our own terms."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import cast

import tantivy
from tantivy import Occur, Query

from doc2dial.retrieval.index.hits import Hit, first_id, hit
from doc2dial.retrieval.terms import terms

_WRITER_BYTES = 128_000_000
_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_text_field("text", tokenizer_name="whitespace", index_option="freq")
    .add_integer_field("key", indexed=True)
    .add_integer_field("id", fast=True)
    .add_boolean_field("first", indexed=True)
    .build()
)


class LexicalIndex:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._index = tantivy.Index(_SCHEMA, str(folder))
        self._index.config_reader("manual")
        self.reload()

    def reload(self) -> None:
        self._index.reload()
        searcher = self._index.searcher()
        firsts = _search(searcher, Query.term_query(_SCHEMA, "first", True), searcher.num_docs)
        self._searcher, self.keys = searcher, frozenset(found.key for found in firsts)

    def update(self, added: Iterable[tuple[int, Sequence[str]]], removed: Collection[int]) -> None:
        """Add and remove whole documents, given as a key and the text of each passage, in one commit."""
        writer = self._index.writer(_WRITER_BYTES, 1)
        try:
            writer.delete_documents_by_query(Query.term_set_query(_SCHEMA, "key", list(removed)))
            for key, texts in added:
                for number, text in enumerate(texts or [""]):
                    writer.add_document(_entry(key, number, text))
            writer.commit()
        finally:
            writer.wait_merging_threads()
        self.reload()

    def idf(self, term: str) -> float:
        searcher = self._searcher
        count = min(searcher.doc_freq("text", term), searcher.num_docs)  # removed passages count until a merge
        return math.log(1 + (searcher.num_docs - count + 0.5) / (count + 0.5))

    def search(self, weights: Mapping[str, float], limit: int, within: Collection[int] | None) -> list[Hit]:
        query = Query.boolean_query(
            [
                (Occur.Should, Query.boost_query(Query.term_query(_SCHEMA, "text", term, "freq"), weight))
                for term, weight in weights.items()
            ]
        )
        if within is not None:
            chosen = Query.const_score_query(Query.term_set_query(_SCHEMA, "key", list(within)), 0)
            query = Query.boolean_query([(Occur.Must, query), (Occur.Must, chosen)])
        return _search(self._searcher, query, limit)


def _entry(key: int, number: int, text: str) -> tantivy.Document:
    entry = tantivy.Document()
    entry.add_text("text", " ".join(terms(text)))
    entry.add_integer("key", key)
    entry.add_integer("id", first_id(key) + number)
    entry.add_boolean("first", number == 0)
    return entry


def _search(searcher: tantivy.Searcher, query: Query, limit: int) -> list[Hit]:
    found = searcher.search(query, max(limit, 1), count=False).hits
    ids = cast(list[int], searcher.fast_field_values("id", [address for _, address in found]))
    hits = [hit(passage_id, score) for passage_id, (score, _) in zip(ids, found, strict=True)]
    return sorted(hits, key=lambda one: (-one.score, one.key, one.passage))
