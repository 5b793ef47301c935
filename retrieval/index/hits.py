"""A passage's id in the indexes, and what a search returns."""

from typing import NamedTuple

_PASSAGE_BITS = 24


class Hit(NamedTuple):
    """`passage` is a position in the `Passages` of the document with this `key`."""

    key: int
    passage: int
    score: float


def first_id(key: int) -> int:
    """A document's passages take the ids from here on. Keys are never reused, so neither are ids."""
    return key << _PASSAGE_BITS


def hit(passage_id: int, score: float) -> Hit:
    return Hit(*divmod(passage_id, 1 << _PASSAGE_BITS), score)
