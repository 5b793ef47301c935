"""Telling whether two questions ask the same thing."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from doc2dial.core.text import fold, is_chinese, letters
from doc2dial.dialogue.language import heard
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.passages import Vectors
from doc2dial.retrieval.terms import content_terms

_LEAST_SIMILARITY = 0.9
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
# Search ignores these as stop words, but they decide what is being asked for.
_QUESTION_WORDS = re.compile(
    r"(?P<who>\bwho\b|谁)|(?P<where>\bwhere\b|哪里|哪儿)|(?P<why>\bwhy\b|为什么)|(?P<amount>\bhow much\b|多少钱)"
    r"|(?P<time>\bwhen\b|\bhow (?:long|soon)\b|什么时候|何时|多久|几天)"
)


class Gist(NamedTuple):
    """A question without its politeness, inflections and punctuation. Repeats of a question have the same gist."""

    terms: tuple[str, ...]
    negated: bool
    numbers: frozenset[str]
    asks_for: str | None


@lru_cache(maxsize=20_000)
def gist(question: str) -> Gist:
    word = _QUESTION_WORDS.search(fold(question))
    return Gist(
        content_terms(question) or (letters(question),),
        bool(heard("negation", question)),
        frozenset(_NUMBER.findall(fold(question))),
        word.lastgroup if word else None,
    )


def closest_first(embedder: Embedder | None, question: str, others: Sequence[str]) -> list[int]:
    """The positions of the questions among `others` that ask the same as this one, the closest first."""
    scores = {at: _similarity(embedder, question, other) for at, other in enumerate(others)}
    return sorted((at for at in scores if scores[at] >= _LEAST_SIMILARITY), key=lambda at: -scores[at])


def _similarity(embedder: Embedder | None, question: str, other: str) -> float:
    """Vectors hardly notice a negation, a number or a question word, so those must agree first."""
    one, two = gist(question), gist(other)
    if (one.negated, one.numbers) != (two.negated, two.numbers) or len({one.asks_for, two.asks_for} - {None}) > 1:
        return 0.0
    if one.terms == two.terms:
        return 1.0
    chinese = is_chinese(question) or is_chinese(other)
    return float(_vector(embedder, question, chinese) @ _vector(embedder, other, chinese)) if embedder else 0.0


@lru_cache(maxsize=5000)
def _vector(embedder: Embedder, question: str, chinese: bool) -> Vectors:
    return embedder.encode_question(question, "", chinese).vector
