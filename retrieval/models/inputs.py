"""What the encoders and the cross-encoder are shown: token ids, each with its role."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doc2dial.retrieval.models.backbone import Backbone

_QUESTION_TOKENS = 64
_EARLIER_TOKENS = 28
_PASSAGE_TOKENS = 192
_CHARACTERS_A_TOKEN = 10  # at most, so that a huge text is not tokenised only to be cut


class TokenRole(IntEnum):
    """Which part of the input a token belongs to."""

    PASSAGE = 0
    QUESTION = 1
    EARLIER = 2  # the question before


class ReaderMark(IntEnum):
    """What the reader is told of a token besides its text."""

    QUESTION = 0
    HISTORY = 1
    HEADING = 2
    MATCHES = 3  # the other side (question or section) has the same term
    RESEMBLES = 4  # the best cosine with a token of the other side
    SAID_LAST = 5
    SAID_EARLIER = 6
    OPENS_LINE = 7
    OPENS_SENTENCE = 8
    CLOSES_SENTENCE = 9
    CLOSES_LINE = 10


class Tokens(NamedTuple):
    """`worded` is false for punctuation and separators, which late interaction passes over."""

    ids: NDArray[np.intp]
    roles: NDArray[np.intp]
    worded: NDArray[np.bool_]

    @property
    def marks(self) -> NDArray[np.float32]:
        """The roles, one-hot."""
        return np.eye(len(TokenRole), dtype=np.float32)[self.roles]


class _Part(NamedTuple):
    role: TokenRole
    text: str
    limit: int
    separators: int = 1


def passage_tokens(backbone: Backbone, text: str) -> Tokens:
    return _joined(backbone, [_Part(TokenRole.PASSAGE, text, _PASSAGE_TOKENS)])


def question_tokens(backbone: Backbone, question: str, earlier: str = "") -> Tokens:
    """The question, then the one before it if that is given."""
    before = [_Part(TokenRole.EARLIER, earlier, _EARLIER_TOKENS)] if earlier else []
    return _joined(backbone, [_Part(TokenRole.QUESTION, question, _QUESTION_TOKENS), *before])


def pair_tokens(backbone: Backbone, question: str, earlier: str, text: str) -> Tokens:
    """The questions in the order that they were asked, two separators as in RoBERTa, and the passage."""
    asked = [_Part(TokenRole.QUESTION, question, _QUESTION_TOKENS, separators=2)]
    before = [_Part(TokenRole.EARLIER, earlier, _EARLIER_TOKENS, separators=0)] if earlier else []
    return _joined(backbone, [*before, *asked, _Part(TokenRole.PASSAGE, text, _PASSAGE_TOKENS)])


def _joined(backbone: Backbone, parts: Sequence[_Part]) -> Tokens:
    """The opening token, then each part cut to its limit, with its separators after it.

    A long question keeps its opening and its end, where people put the topic and what they want to know.
    """
    rows = [(backbone.opening, parts[0].role, True)]
    for role, whole, limit, separators in parts:
        keeps_end = role is not TokenRole.PASSAGE
        longest = limit * _CHARACTERS_A_TOKEN
        text = whole[:longest] + (whole[longest:][-longest:] if keeps_end else "")
        cut = backbone.tokenise(text)
        found = [
            (token, role, any(map(str.isalnum, text[start:end])))
            for token, (start, end) in zip(cut.ids, cut.offsets, strict=True)
        ]
        if len(found) > limit:
            found = found[: limit // 2] + found[-limit // 2 :] if keeps_end else found[:limit]
        rows += found + [(backbone.separator, role, False)] * separators
    ids, roles, worded = zip(*rows, strict=True)
    return Tokens(np.array(ids, np.intp), np.array(roles, np.intp), np.array(worded, bool))
