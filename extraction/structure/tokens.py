"""Blocks as the encoder reads them: a marker, the first tokens and the last, each with its box and typography."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from doc2dial.core.blocks import Block, Box, Kind, Page, Run, Style
from doc2dial.core.text import encodable
from doc2dial.extraction.models.chunks import Array, BlockTokens
from doc2dial.extraction.models.config import GRID, ModelConfig
from doc2dial.extraction.structure.columns import matrix, shifted
from doc2dial.extraction.structure.features import Description

_PEERS = ("style", "role", "chain")
_LETTERS_A_TOKEN = 7
_MIXED_CHARACTERS_A_TOKEN = 3
_NO_BOX = Box(0, 0.0, 0.0, 0.0, 0.0)


def tokens_of(description: Description, tokenizer: Tokenizer, config: ModelConfig) -> BlockTokens:
    blocks, columns = description.blocks, description.columns
    hinted = (columns["depth"] > 0) | (columns["style_usage"] < -1) | (columns["capitals"] > 0)
    ids, spans, shapes = array("q"), array("q"), bytearray()  # flat, since a long manual has a million tokens
    starts = [0]
    for block, hint in zip(blocks, hinted.tolist(), strict=True):
        lead = config.lead_tokens if hint and block.kind is not Kind.TABLE else config.plain_tokens
        numbers, offsets = _read(block.text, tokenizer, lead, config.tail_tokens)
        ids.extend([config.marker_id, *numbers])
        spans.extend(chain((0, 0), *offsets))
        shapes += b"".join(map(_shape, ["", *(block.text[start:end] for start, end in offsets)]))
        starts.append(len(ids))
    owner = np.repeat(np.arange(len(blocks)), np.diff(starts))
    begins, ends = np.array(spans).reshape(-1, 2).T
    boxes, printing = _printing(blocks, description.pages, owner, begins, ends)
    marker = ends == 0
    marks = np.array([(look.start, look.end, look.stop, look.style_end) for look in description.looks])[owner].T
    following = shifted(ends, 1, 0)
    looks = [
        *np.frombuffer(shapes, bool).reshape(-1, 4).T,
        *printing,
        ends <= marks[0],
        ends <= marks[1],
        *((ends <= mark) & ((following > mark) | (following == 0)) for mark in marks),
        following == 0,
        shifted(begins, 1, 0) > ends,
        *(columns[name][owner] * marker for name in ("size", "gap_above", "indent", "depth", "titled")),
    ]
    pages = np.array([block.page for block in blocks])
    features = np.arcsinh(matrix(columns))
    by_token = (np.array(ids), boxes, np.array(looks, np.float32).T, ends)
    peers = np.column_stack([description.peers[name] for name in _PEERS])
    return BlockTokens(*by_token, np.array(starts), pages, features, peers)


@lru_cache(maxsize=16384)
def _shape(word: str) -> bytes:
    return bytes((word[:1].isupper(), word.isupper(), word.isdigit(), word.isalpha()))


def _read(text: str, tokenizer: Tokenizer, lead: int, tail: int) -> tuple[list[int], list[tuple[int, int]]]:
    """The first and last tokens' ids and offsets. The middle of a long text is never tokenised."""
    per_token = _LETTERS_A_TOKEN if text[: lead + tail].isascii() else _MIXED_CHARACTERS_A_TOKEN
    head, foot = lead * per_token, tail * per_token
    skipped = max(len(text) - head - foot, 0)
    sample = f"{text[:head]} {text[-foot:]}" if skipped else text
    encoding = tokenizer.encode(encodable(sample), add_special_tokens=False)
    ids, offsets = encoding.ids, encoding.offsets
    if skipped:
        gap = bisect_left(offsets, (head, 0))
        offsets[gap:] = [(start + skipped - 1, end + skipped - 1) for start, end in offsets[gap:]]
    if len(ids) > lead + tail:
        del ids[lead:-tail], offsets[lead:-tail]
    return ids, offsets


def _printing(
    blocks: Sequence[Block], pages: Sequence[Page], owner: Array, begins: Array, ends: Array
) -> tuple[Array, list[Array]]:
    """Each token's box, cut from its run's in proportion, and its typography."""
    rows = [
        (
            index,
            run.start,
            run.end,
            *(run.box or _NO_BOX),
            hash(run.style) % 2**24,
            *run.style[1:4],
            run.style.underline,
        )
        for index, block in enumerate(blocks)
        for run in block.runs or (Run(0, len(block.text), Style()),)
    ]
    table = np.array(rows, float)
    longest = table[:, 2].max() + 1
    run = np.searchsorted(table[:, 0] * longest + table[:, 2], owner * longest + begins, "right").clip(0, len(rows) - 1)
    _, start, end, page, left, top, right, bottom, style, size, bold, italic, underline = table[run].T
    step = (right - left) / (end - start).clip(1)
    sheet = np.array(pages or [Page(1, 1)], float)[(page.astype(int) - 1).clip(0, max(len(pages) - 1, 0)), :2].clip(1)
    corners = np.column_stack([left + step * (begins - start), top, left + step * (ends - start), bottom])
    boxes = (GRID * corners / np.tile(sheet, 2)).clip(0, GRID).astype(np.int16)
    larger = 4 * np.log(size.clip(1) / np.median(size).clip(1))
    line_ends = abs(shifted(top, 1) - top) > size / 2
    return boxes, [larger.clip(-3, 3), bold, italic, underline, shifted(style, 1) != style, line_ends]
