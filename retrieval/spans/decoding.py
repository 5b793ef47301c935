"""From the reader's belief about every span to the one span to mark."""

import re

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.document import Span
from doc2dial.core.text import HAN, trimmed

_CANDIDATES = 300
_WORD = re.compile(rf"[{HAN}]|\d+(?:[.,]\d+)+|[^\W_{HAN}]+")
_CLOSING = {"(": ")", "（": "）", "[": "]", "“": "”", "《": "》", "「": "」", "【": "】"}
_LOOSE_ENDS = " \n\t,;:，；：、"


def best_span(logits: NDArray[np.float32], offsets: NDArray[np.intp], text: str) -> tuple[Span, float]:
    """The span of whole words with the highest expected F1, and that F1.

    `logits[first, last]` scores the span between two tokens, and `offsets` has each token's (start, end) in the text.
    """
    words = np.array([word.span() for word in _WORD.finditer(text)]).reshape(-1, 2)
    firsts, lasts = np.triu_indices(len(offsets))
    opens = np.searchsorted(words[:, 1], offsets[:, 0], "right")[firsts]
    closes = np.searchsorted(words[:, 0], offsets[:, 1], "left")[lasts]
    worded = np.flatnonzero(closes > opens)
    if not len(worded):
        return trimmed(text, 0, len(text)), 0.0
    scores = logits[firsts[worded], lasts[worded]]
    top = np.argpartition(-scores, min(_CANDIDATES, len(scores)) - 1)[:_CANDIDATES]
    top = top[np.argsort(-scores[top])]
    beliefs, top = np.exp(scores[top] - scores.max()), worded[top]
    opens, closes = opens[top], closes[top]
    shared = (np.minimum.outer(closes, closes) - np.maximum.outer(opens, opens)).clip(min=0)
    expected = 2 * shared / np.add.outer(closes - opens, closes - opens) @ (beliefs / beliefs.sum())
    best = int(expected.round(6).argmax())  # of the spans with the same words, the likeliest
    start = min(offsets[firsts[top[best]], 0], words[opens[best], 0])
    end = max(offsets[lasts[top[best]], 1], words[closes[best] - 1, 1])
    return _tidied(text, int(start), int(end)), float(expected[best])


def _tidied(text: str, start: int, end: int) -> Span:
    """Without loose punctuation, and with the bracket or sign that belongs to its first or last word."""
    start = end - len(text[start:end].lstrip(_LOOSE_ENDS + "。"))
    end = start + len(text[start:end].rstrip(_LOOSE_ENDS))
    for opening, closing in _CLOSING.items():
        part = text[start:end]
        if part.rfind(opening) > part.rfind(closing) and text.startswith(closing, end):
            end += 1
        if closing in part and opening not in part.partition(closing)[0] and text.endswith(opening, 0, start):
            start -= 1
    return Span(start - text.endswith(tuple("$£€¥"), 0, start), end + text.startswith(("%", "％"), end))
