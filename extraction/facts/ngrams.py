"""A linear model of the words in and around a candidate, on hashed n-grams."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from doc2dial.core.schema import ValueType
from doc2dial.extraction.facts.candidates import DENIED, FactCandidate
from doc2dial.extraction.facts.clauses import Clauses
from doc2dial.extraction.facts.tokens import Array

_TOKEN = re.compile(r"[a-z]+|0+|[^\s_]")
_DIGITS = str.maketrans("123456789“”’", '000000000""\'')
_STEM = 7
_NEAR = 10
_PLACED = 0.4  # the weight of one feature with a fixed place, where a bag of words has 1 in all
_CHAINED = np.uint32(0x9E3779B1)


class Bag(NamedTuple):
    keys: Array
    weights: Array


class NgramModel(NamedTuple):
    """The weights of the hashed features in `keys`, which is sorted. Key 0 is the bias."""

    keys: Array
    weights: Array

    def logits(self, bags: Sequence[Bag]) -> Array:
        keys, values = (np.concatenate(column) for column in zip(*bags, strict=True))
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        terms = np.where(self.keys[rows] == keys, self.weights[rows] * values, 0)
        return np.add.reduceat(terms, np.cumsum([0, *(len(bag.keys) for bag in bags[:-1])]))


def bag_of(clauses: Clauses, candidate: FactCandidate) -> Bag:
    clause, kind = candidate.clause, candidate.relation.type
    before, after = (near.flat if (near := clauses.near(clause, step)) else "" for step in (-1, 1))
    marks = [
        f"pattern {candidate.pattern}",
        f"denied {candidate.score == DENIED}",
        f"heading {clause.in_heading}",
        f"offset {clauses.offset(clause).bit_length()}",
        f"length {len(clause.flat).bit_length()}",
    ]
    parts = [
        Bag(np.zeros(1, np.uint32), np.ones(1, np.float32)),
        _ngrams("above", f"{clause.topic[-50:]} {clause.lead[-80:]}", 1, 0.6),
        _ngrams("sentence", clause.flat, 2, 2.0 if kind is ValueType.CLAUSE else 0.7),
    ]
    if kind is ValueType.CLAUSE:
        parts += [_ngrams("opening", clause.flat[:50], 2, 0.5), _ngrams("previous", before, 1, 0.5)]
    else:
        line = candidate.context.partition(" » ")[2].rpartition(" « ")[0]
        left, own, right = line.partition("⟦")[0], line.partition("⟦")[2].partition("⟧")[0], line.partition("⟧")[2]
        lefts, owns, rights = _tokens(f"{before[-60:]} ^ {left}"), _tokens(own), _tokens(f"{right} $ {after[:60]}")
        parts += [
            _ngrams("left", " ".join(lefts[-_NEAR:]), 2, 1.0),
            _ngrams("right", " ".join(rights[:_NEAR]), 2, 1.0),
            _ngrams("farther right", " ".join(rights[_NEAR : 3 * _NEAR]), 1, 0.5),
            _ngrams("own", own, 3, 2.0 if kind in (ValueType.PHRASE, ValueType.TEXT) else 0.8),
        ]
        for size in (1, 2, 3):
            marks += [f"< {lefts[-size:]}", f"> {rights[:size]}", f"[ {owns[:size]}", f"] {owns[-size:]}"]
        marks += [
            f"between {lefts[-1]} {rights[0]}",
            f"words {min(len(owns), 8)}",
            f"upper {candidate.words.isupper()}",
        ]
        if kind in (ValueType.DATE, ValueType.NAME):
            parts.append(_ngrams("front", clauses.flat[:400], 1, 0.7))
    keys = _hashed(marks)
    parts.append(Bag(keys, np.full(len(keys), _PLACED, np.float32)))
    return Bag(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _tokens(folded: str) -> list[str]:
    return [token[:_STEM] for token in _TOKEN.findall(folded.translate(_DIGITS))]


def _hashed(words: Iterable[str], seed: int = 0) -> Array:
    return np.array([crc32(word.encode(errors="replace"), seed) for word in words], np.uint32)


@lru_cache(maxsize=8192)
def _ngrams(group: str, folded: str, longest: int, weight: float) -> Bag:
    """The text's distinct n-grams, as a vector of length `weight`."""
    words = _hashed(_tokens(folded), crc32(group.encode()))
    grams = [words]
    for size in range(1, longest):
        grams.append(grams[-1][:-1] * _CHAINED + words[size:])
    keys = np.unique(np.concatenate(grams))
    return Bag(keys, np.full(len(keys), weight / max(len(keys), 1) ** 0.5, np.float32))
