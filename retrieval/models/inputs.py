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


class Role(IntEnum):
    PASSAGE = 0
    QUESTION = 1
    EARLIER = 2  # the question before


class Tokens(NamedTuple):
    """`worded` is false for punctuation and separators, which late interaction passes over."""

    ids: NDArray[np.intp]
    roles: NDArray[np.intp]
    worded: NDArray[np.bool_]

    @property
    def marks(self) -> NDArray[np.float32]:
        """The roles, one-hot."""
        return np.eye(len(Role), dtype=np.float32)[self.roles]


def passage_tokens(backbone: Backbone, text: str) -> Tokens:
    return _joined(backbone, [(Role.PASSAGE, text, _PASSAGE_TOKENS)])


def question_tokens(backbone: Backbone, question: str, earlier: str = "") -> Tokens:
    """The question, then the one before it if that is given."""
    return _joined(backbone, _question(question, earlier))


def pair_tokens(backbone: Backbone, question: str, earlier: str, text: str) -> Tokens:
    """The questions in the order that they were asked, two separators as in RoBERTa, and the passage."""
    parts = [*reversed(_question(question, earlier)), (Role.QUESTION, "", 0), (Role.PASSAGE, text, _PASSAGE_TOKENS)]
    return _joined(backbone, parts, separated=not earlier)


def _question(question: str, earlier: str) -> list[tuple[Role, str, int]]:
    return [(Role.QUESTION, question, _QUESTION_TOKENS), (Role.EARLIER, earlier, _EARLIER_TOKENS)][: 1 + bool(earlier)]


def _joined(backbone: Backbone, parts: Sequence[tuple[Role, str, int]], separated: bool = True) -> Tokens:
    """The opening token, then each part cut to its limit, with a separator after it.

    A long question keeps its opening and its end, where people put the topic and what they want to know.
    """
    rows = [(backbone.opening, parts[0][0], True)]
    for number, (role, text, limit) in enumerate(parts):
        longest = limit * _CHARACTERS_A_TOKEN
        text = text[:longest] if role is Role.PASSAGE or len(text) <= 2 * longest else text[:longest] + text[-longest:]
        cut = backbone.tokenise(text)
        found = [(one, role, any(map(str.isalnum, text[slice(*span)]))) for one, span in zip(cut.ids, cut.offsets)]  # noqa: B905
        if len(found) > limit:
            found = found[:limit] if role is Role.PASSAGE else found[: limit // 2] + found[-limit // 2 :]
        rows += found
        if separated or number:
            rows.append((backbone.separator, role, False))
    ids, roles, worded = zip(*rows, strict=True)
    return Tokens(np.array(ids, np.intp), np.array(roles, np.intp), np.array(worded, bool))
