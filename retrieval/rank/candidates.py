"""The passages worth scoring for a query: what the two indexes find, and what lies beside the last reply."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from doc2dial.core.document import Document, Section, Span
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.index.hits import Hit
from doc2dial.retrieval.passages import Embedding, Passages, Vectors, searchable, statement
from doc2dial.retrieval.rank.probe import Probe

_HITS = 30
_SEARCH_TERMS = 40
_DOCUMENTS = 16
_SEARCHED_CLOSELY = 2  # documents, beside those under discussion
_HISTORY_WEIGHT = 0.5
_FOREIGN_WEIGHT = 0.4  # of hits in the other language than the question's
_LEAST_COSINE = 0.2  # below it lie the passages of the other encoder, whose vectors are unrelated
_RANK_OFFSET = 2  # of reciprocal rank fusion
_AROUND_REPLY = range(-2, 7)  # passages


class _Hits(NamedTuple):
    hits: Sequence[Hit]
    weight: float = 1.0


@dataclass(frozen=True)
class Candidate:
    """The passage at position `number` of the document with this key."""

    key: int
    document: Document
    passages: Passages
    number: int

    @cached_property
    def section(self) -> Section:
        return self.document.sections[self.passages.spans[self.number].section]

    @cached_property
    def span(self) -> Span:
        return Span(*self.passages.spans[self.number][1:])

    @cached_property
    def text(self) -> str:
        return self.span.of(self.section.text)

    @cached_property
    def statement(self) -> str:
        return statement(self.document, self.passages.spans[self.number])

    @property
    def embedding(self) -> Embedding:
        return self.passages.embeddings[self.number]

    @cached_property
    def searchable(self) -> str:
        return searchable(self.document, self.passages.spans[self.number])


def gather(corpus: Corpus, probe: Probe, within: Collection[int], wanted: int) -> list[Candidate]:
    """The candidates in the order of their documents. Their number does not grow with the library or a document.

    `wanted` is how many results the caller hopes for.
    """
    depth = max(_HITS, 2 * wanted)
    lists = _search(corpus, probe, within, depth)
    keys = _documents(lists)
    focus = sorted(probe.query.focus.intersection(within), key=lambda key: [*keys, key].index(key))
    keys = list(dict.fromkeys([*focus[: _DOCUMENTS // 2], *keys, min(within)]))[: max(_DOCUMENTS, wanted)]
    if len(within) > 1:
        for key in keys[: min(len(focus), _SEARCHED_CLOSELY) + _SEARCHED_CLOSELY]:
            lists += _search(corpus, probe, [key], _HITS // 2)
    numbers: dict[int, set[int]] = {key: set() for key in keys}
    for hit in (hit for hits, _ in lists for hit in hits if hit.key in numbers):
        numbers[hit.key].add(hit.passage)
    for hit in _by_words(corpus, probe, probe.terms["reply"], keys, 2):
        numbers[hit.key].update(hit.passage + step for step in _AROUND_REPLY)
    numbers[keys[0]] = numbers[keys[0]] or {0}
    found = []
    for key in filter(numbers.get, keys):
        document, passages = corpus.document(key), corpus.passages(key)
        present = sorted(number for number in numbers[key] if 0 <= number < len(passages.spans))
        found += [Candidate(key, document, passages, number) for number in present]
    return [one for one in found if (one.key, one.section.index) not in probe.query.rejected]


def _search(corpus: Corpus, probe: Probe, within: Collection[int], depth: int) -> list[_Hits]:
    """The hits of each way of searching."""
    turn = probe.terms["turn"]
    lists = [_Hits(_by_words(corpus, probe, turn, within, depth))]
    if probe.terms["history"]:
        for view in ("history", "first"):
            earlier = {term: _HISTORY_WEIGHT * min(weight, 1) for term, weight in probe.terms[view].items()}
            lists.append(_Hits(_by_words(corpus, probe, {**earlier, **turn}, within, depth // 2)))
    only = corpus.passages(min(within)) if len(within) == 1 else None
    for chinese in sorted(set(only.chinese.tolist())) if only else (False, True):
        for view, encoded in probe.encoded(chinese).items():
            if view == "turn" or probe.query.questions:
                hits = _by_vector(corpus, encoded.vector, within, depth)
                lists.append(_Hits(hits, 1 if chinese == probe.chinese else _FOREIGN_WEIGHT))
    return lists


def _by_vector(corpus: Corpus, vector: Vectors, within: Collection[int], depth: int) -> list[Hit]:
    """The nearest passages. Those of one document are compared directly, which is quicker than filtering the index."""
    if len(within) > 1:
        return [hit for hit in corpus.index.by_vector(vector, depth, within) if hit.score >= _LEAST_COSINE]
    (key,) = within
    cosines = corpus.passages(key).vectors @ vector
    return [Hit(key, at, cosines[at]) for at in np.argsort(-cosines, kind="stable")[: 2 * depth].tolist()]


def _by_words(
    corpus: Corpus, probe: Probe, weights: Mapping[str, float], within: Collection[int], depth: int
) -> list[Hit]:
    """BM25 by the rarest of these terms: the common ones cost most and say least."""
    worth = {term: weight * probe.idf(term) for term, weight in weights.items() if not probe.is_unseen(term)}
    chosen = sorted(worth, key=worth.__getitem__, reverse=True)[:_SEARCH_TERMS]
    return corpus.index.by_words({term: weights[term] for term in chosen}, depth, within) if chosen else []


def _documents(lists: Iterable[_Hits]) -> list[int]:
    """The keys of the hits, best first by reciprocal rank fusion."""
    scores: dict[int, float] = defaultdict(float)
    for hits, weight in lists:
        for rank, key in enumerate(dict.fromkeys(hit.key for hit in hits)):
            scores[key] += weight / (_RANK_OFFSET + rank)
    return sorted(scores, key=lambda key: -scores[key])
