"""A clause as the tagger reads it: its heading, then its words, each with a box and a shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from doc2dial.core.document import Span
from doc2dial.core.text import encodable, fold_aligned
from doc2dial.extraction.facts.clauses import Clause, Clauses
from doc2dial.extraction.models.config import GRID

Array = NDArray[Any]
LENGTH = 192
FEATURES = 6
_HEADING_TOKENS = 10
_HEADING_CHARACTERS = 60
_LINE_CHARACTERS = 100  # of the page on which text without boxes is imagined
_PAGE_LINES = 40  # of the page on which text without boxes is imagined
_FRONT_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class ClauseTokens:
    """`starts` and `ends` index the clause's text, and are 0 for the heading's tokens."""

    ids: Array
    boxes: Array
    features: Array
    starts: Array
    ends: Array

    def covering(self, span: Span) -> tuple[int, int] | None:
        """The span's first and last token; None if it begins past the last token read."""
        first = int(np.searchsorted(self.ends, span.start, "right"))
        last = int(np.searchsorted(self.starts, span.end)) - 1
        return (first, last) if first <= last else None


def tokens_of(clauses: Clauses, clause: Clause, tokenizer: Tokenizer) -> ClauseTokens:
    above = f"{clause.topic} {clause.lead}"[-_HEADING_CHARACTERS:]
    heading = tokenizer.encode(encodable(above), add_special_tokens=False).ids[-_HEADING_TOKENS:]
    body = tokenizer.encode(encodable(fold_aligned(clause.text)), add_special_tokens=False)
    ids = [*heading, *body.ids][:LENGTH] or [0]
    offsets = [*[(0, 0)] * len(heading), *body.offsets][:LENGTH] or [(0, 0)]
    starts, ends = np.array(offsets).T
    words = [clause.text[start:end] for start, end in offsets]
    features = np.zeros((len(ids), FEATURES), np.float32)
    features[:, 0] = [word[:1].isupper() for word in words]
    features[:, 1] = [word.isupper() for word in words]
    features[:, 2] = ends == 0
    features[min(len(heading), len(ids) - 1), 3] = features[-1, 4] = 1
    features[:, 5] = clauses.offset(clause) < _FRONT_CHARACTERS
    return ClauseTokens(np.array(ids), _boxes(clauses, clause, starts, ends), features, starts, ends)


def _boxes(clauses: Clauses, clause: Clause, starts: Array, ends: Array) -> Array:
    """Each token's share of its run's box, on a grid over the page."""
    runs = clauses.runs(clause)
    if not runs:
        line = clauses.offset(clause) // _LINE_CHARACTERS + starts // _LINE_CHARACTERS
        left, top = starts % _LINE_CHARACTERS / _LINE_CHARACTERS, line % _PAGE_LINES / _PAGE_LINES
        shares = [left, top, left + (ends - starts) / _LINE_CHARACTERS, top + 1 / _PAGE_LINES]
    else:
        pages = clauses.document.pages
        table = np.array([(r.start, r.end, *r.box[1:], *pages[r.box.page - 1][:2]) for r in runs if r.box])
        table[:, :2] -= clause.span.start
        owner = np.minimum(np.searchsorted(table[:, 1], starts, "right"), len(table) - 1)
        first, last, left, top, right, bottom, width, height = table[owner].T
        step = (right - left) / np.maximum(last - first, 1)
        shares = [(left + (starts - first) * step) / width, top / height]
        shares += [(left + (ends - first) * step) / width, bottom / height]
    boxes: Array = (np.clip(np.nan_to_num(np.stack(shares, -1)), 0, 1) * GRID).astype(np.int64)
    return boxes


def padded(rows: Sequence[Array]) -> Array:
    batch = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    for position, row in enumerate(rows):
        batch[position, : len(row)] = row
    return batch


def batch_of(rows: Sequence[ClauseTokens]) -> dict[str, Array]:
    """The network's inputs."""
    return {
        "ids": padded([row.ids for row in rows]),
        "mask": padded([np.ones_like(row.ids) for row in rows]),
        "boxes": padded([row.boxes for row in rows]),
        "features": padded([row.features for row in rows]),
    }
