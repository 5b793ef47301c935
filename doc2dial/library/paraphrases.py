"""Telling whether two questions ask the same thing."""

import re
from functools import lru_cache
from typing import NamedTuple

from doc2dial.core.text import fold, is_chinese, letters
from doc2dial.dialogue.language import content_words, heard
from doc2dial.retrieval.models import cross_encoder
from doc2dial.retrieval.models.embedding import Embedder, Encoded
from doc2dial.retrieval.terms import content_terms

_LEAST_SIMILARITY = 0.7  # of the two questions' vectors; it only rules out a change of subject
_LEAST_TOKEN_SIMILARITY = 0.5
# How far the logit may fall, for a question in the words of the checked one and its clause, or in others.
_LOSS_IN_THE_SAME_WORDS = 1.5
_LOSS_IN_OTHER_WORDS = 0.8
_AUXILIARIES = frozenset("有能会要可")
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


def similarity(embedder: Embedder | None, question: str, checked: str, clause: str) -> float:
    """How closely a question asks what the `checked` one did, whose answer is `clause`: from 0 for not at all to 1.

    Vectors put "inpatient" nearer to "outpatient" than most true paraphrases, so they never decide alone. The words of
    the two questions must correspond, and the cross-encoder must find the new one answered nearly as well as the old.
    """
    new, old = gist(question), gist(checked)
    if (new.negated, new.numbers) != (old.negated, old.numbers) or len({new.asks_for, old.asks_for} - {None}) > 1:
        return 0.0
    if new.terms == old.terms:
        return 1.0
    if embedder is None:
        return 0.0
    chinese = is_chinese(question) or is_chinese(checked)
    encoded, old_encoded = _encoded(embedder, question, chinese), _encoded(embedder, checked, chinese)
    if (closeness := float(encoded.vector @ old_encoded.vector)) < _LEAST_SIMILARITY:
        return 0.0
    words, old_words = _topic_words(question), _topic_words(checked)
    added, dropped = words - old_words, old_words - words
    if words != added and len(dropped) <= len(added) and added <= content_words(clause):
        allowed_loss = _LOSS_IN_THE_SAME_WORDS
    elif _covers(encoded, old_encoded) and (dropped or _covers(old_encoded, encoded)):  # only to add words is to narrow
        allowed_loss = _LOSS_IN_OTHER_WORDS
    else:
        return 0.0
    answer = f"{checked}\n{clause}"
    return closeness if _logit(checked, answer) - _logit(question, answer) < allowed_loss else 0.0


def _covers(question: Encoded, other: Encoded) -> bool:
    """Whether each token of the other question has a like one in this."""
    return bool(((question.tokens @ other.tokens.T) > _LEAST_TOKEN_SIMILARITY).any(axis=0).all())


def _logit(question: str, answer: str) -> float:
    return float(cross_encoder.cross_encode(question, "", [answer], cross_encoder.SHIPPED)[0])


def _topic_words(question: str) -> frozenset[str]:
    return content_words(_QUESTION_WORDS.sub(" ", fold(question))) - _AUXILIARIES


@lru_cache(maxsize=2000)
def _encoded(embedder: Embedder, question: str, chinese: bool) -> Encoded:
    return embedder.encode_question(question, "", chinese)
