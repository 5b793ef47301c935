"""Which matches keep their order in both texts."""

from bisect import bisect_left
from collections.abc import Mapping


def in_order(matches: Mapping[int, int]) -> list[tuple[int, int]]:
    """The most (old, new) positions that rise on both sides: a longest increasing subsequence."""
    ends: list[int] = []  # for each length, the old position that ends the best chain of that length
    previous: dict[int, int | None] = {}
    for old in sorted(matches):
        length = bisect_left(ends, matches[old], key=matches.__getitem__)
        previous[old] = ends[length - 1] if length else None
        ends[length : length + 1] = [old]
    chain = []
    last = ends[-1] if ends else None
    while last is not None:
        chain.append((last, matches[last]))
        last = previous[last]
    return chain[::-1]
