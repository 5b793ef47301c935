"""Running DHFormer over a document, and reading its tags."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from doc2dial.extraction.models.chunks import Array, BlockTokens, pack
from doc2dial.extraction.models.config import ModelConfig
from doc2dial.extraction.models.tagging import HIERARCHY, OUTSIDE, SECTIONS

Network = Callable[[dict[str, Array]], Sequence[Array]]

# A long document goes through in passes, each with a window of context at both ends, so memory stays flat.
_STATES_A_PASS = 1_000_000  # tokens times the encoder's width
_LEAST_WINDOWS = 4
_HEADING_TAGS = [HIERARCHY.begin(label) for label in HIERARCHY.labels[1:]]


class Opinion(NamedTuple):
    """One row a block: its log-odds of being a heading, and a title; where its heading would end; and the two sides
    of the parent head. `as_parent` has one more row, the last, for the root.
    """

    heading: Array
    title: Array
    ends: Array
    as_child: Array
    as_parent: Array


def opinion_of(tokens: BlockTokens, network: Network, config: ModelConfig) -> Opinion:
    count, window = len(tokens.pages), config.window
    step = max(_STATES_A_PASS * count // (len(tokens.ids) * config.backbone["hidden_size"]), _LEAST_WINDOWS * window)
    parts = []
    for start in range(0, count, step):
        first = max(start - window, 0)
        whole = _pass(tokens.of(np.arange(first, min(start + step + window, count))), network, config)
        kept = slice(start - first, min(start + step, count) - first)
        parts.append([column[kept] for column in whole])
    heading, title, ends, as_child, as_parent = map(np.concatenate, zip(*parts, strict=True))
    return Opinion(heading, title, ends, as_child, np.vstack([as_parent, whole.as_parent[-1]]))


def _pass(tokens: BlockTokens, network: Network, config: ModelConfig) -> Opinion:
    packed = pack([tokens], config.chunk_tokens, config.window)
    hierarchy, sections, as_child, as_parent = network(packed.inputs)
    markers = tokens.starts[:-1]
    tags = hierarchy.reshape(-1, hierarchy.shape[-1])[packed.tokens[markers]]
    return Opinion(
        _log_odds(tags, _HEADING_TAGS),
        _log_odds(tags, [HIERARCHY.begin("L0")]),
        tokens.ends[_last_tokens(sections.reshape(-1, sections.shape[-1])[packed.tokens], tokens.starts)],
        as_child[packed.blocks],
        as_parent[np.append(packed.blocks, packed.roots)],
    )


def _log_odds(logits: Array, tags: list[int]) -> Array:
    odds: Array = np.logaddexp.reduce(logits[:, tags], 1) - np.logaddexp.reduce(np.delete(logits, tags, 1), 1)
    return odds


def _last_tokens(logits: Array, starts: Array) -> list[int]:
    """The token at which each block's heading would end: the first tagged E-H, or else the likeliest to be."""
    begin, end = SECTIONS.begin("H"), SECTIONS.end("H")
    odds = logits[:, end] - np.delete(logits, end, 1).max(1)
    odds[starts[:-1]] = -np.inf
    best = np.repeat(np.maximum.reduceat(odds, starts[:-1]), np.diff(starts))
    tags = np.where(odds >= np.minimum(best, 0), end, OUTSIDE)
    tags[starts[:-1]] = begin
    return [span.last for span in SECTIONS.decode(tags)]
