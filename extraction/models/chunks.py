"""DHFormer's input: whole blocks packed into chunks for the encoder, and into windows for the decoder."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
ROOT_SLOT = -1
TOKEN_INPUTS = ("ids", "boxes", "looks", "inner", "owners")
BLOCK_INPUTS = ("pages", "firsts", "features", "peers")


class BlockTokens(NamedTuple):
    """One row a token in `ids`, `boxes`, `looks` and `ends`; one row a block in the rest.

    The tokens of block i are those from `starts[i]` to `starts[i + 1]`, and the first is its marker.
    `ends` is where each token ends in its block's text. Each column of `peers` numbers groups of blocks that are alike.
    """

    ids: Array
    boxes: Array
    looks: Array
    ends: Array
    starts: Array
    pages: Array
    features: Array
    peers: Array

    def rows(self, blocks: Array) -> Array:
        """The rows of these blocks' tokens."""
        counts = self.starts[blocks + 1] - self.starts[blocks]
        rows: Array = np.repeat(self.starts[blocks], counts) + counting(counts)
        return rows

    def of(self, blocks: Array) -> "BlockTokens":
        rows = self.rows(blocks)
        starts = np.cumsum([0, *(self.starts[blocks + 1] - self.starts[blocks])])
        by_token = (column[rows] for column in (self.ids, self.boxes, self.looks, self.ends))
        return BlockTokens._make((*by_token, starts, self.pages[blocks], self.features[blocks], self.peers[blocks]))


class Packed(NamedTuple):
    """The network's inputs; where each token and each block went, flattened; and each document's root."""

    inputs: dict[str, Array]
    tokens: Array
    blocks: Array
    roots: Array


def counting(counts: Array) -> Array:
    """0 up to each count in turn: [2, 3] gives [0, 1, 0, 1, 2]."""
    steps: Array = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return steps


def pack(documents: Sequence[BlockTokens], length: int, window: int) -> Packed:
    """No chunk or window holds two documents. Each has a slot for its root, and ends in half a window of padding."""
    places: list[int] = []
    roots: list[int] = []
    place = slot = 0
    for document in documents:
        for count in np.diff(document.starts).tolist():
            place += -place % length if place % length + count > length else 0
            places.append(place)
            place += count
        place += -place % length
        roots.append(slot)
        slot += 1 + len(document.pages) + window // 2
        slot += -slot % window
    counts = np.concatenate([np.diff(document.starts) for document in documents])
    blocks = np.concatenate([root + 1 + np.arange(len(d.pages)) for root, d in zip(roots, documents, strict=True)])
    inner = counting(counts)
    tokens = np.repeat(places, counts) + inner

    def joined(field: str, kind: type) -> Array:
        return np.concatenate([getattr(document, field) for document in documents]).astype(kind)

    by_token = (joined("ids", np.int64), joined("boxes", np.int64), joined("looks", np.float32), inner)
    peers = np.vstack([root + 1 + _firsts(document.peers) for root, document in zip(roots, documents, strict=True)])
    by_block = (joined("pages", np.float32), np.array(places), joined("features", np.float32), peers)
    inputs = {
        name: spread(values, tokens, (place // length, length))
        for name, values in zip(TOKEN_INPUTS, (*by_token, np.repeat(blocks, counts)), strict=True)
    } | {
        name: spread(values, blocks, (slot // window, window))
        for name, values in zip(BLOCK_INPUTS, by_block, strict=True)
    }
    inputs["firsts"].flat[roots] = ROOT_SLOT
    return Packed(inputs, tokens, blocks, np.array(roots))


def _firsts(peers: Array) -> Array:
    """Each group's number replaced by the row of its first member."""
    found = (np.unique(group, return_index=True, return_inverse=True) for group in peers.T)
    return np.column_stack([firsts[groups] for _, firsts, groups in found])


def spread(values: Array, places: Array, shape: tuple[int, int]) -> Array:
    """Zeros of this shape, with the values at these flattened places."""
    result = np.zeros((shape[0] * shape[1], *values.shape[1:]), values.dtype)
    result[places] = values
    return result.reshape(*shape, *values.shape[1:])
