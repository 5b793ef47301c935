"""Links between numbered blocks: 4.2 follows 4.1, and extends 4."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doc2dial.extraction.structure.looks import Look

NONE = -1
_RIVALS = 4
_SAME_INDENT = 4.0


class Chains(NamedTuple):
    """For each block, a block's index or `NONE`. `head` is the first of its chain, and itself if it is in none."""

    before: NDArray[np.int64]
    after: NDArray[np.int64]
    head: NDArray[np.int64]
    prefix: NDArray[np.int64]


def chains_of(looks: Sequence[Look]) -> Chains:
    before, after, prefix = ([NONE] * len(looks) for _ in range(3))
    head = list(range(len(looks)))
    open_ends: dict[object, list[int]] = defaultdict(list)
    by_values: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for index, look in enumerate(looks):
        if not (number := look.number) or not number.values:
            continue
        *stem, last = number.values
        # One number may be missing, as where a reader lost it.
        rivals = open_ends[number.scheme, *stem, last - 1] or (last > 2 and open_ends[number.scheme, *stem, last - 2])
        if rivals:
            earlier = max(rivals[-_RIVALS:], key=lambda rival: (_likeness(look, looks[rival]), rival))
            rivals.remove(earlier)
            before[index], after[earlier], head[index] = earlier, index, head[earlier]
        if stem and before[index] != NONE:
            prefix[index] = prefix[before[index]]
        elif stem and (owners := by_values[tuple(stem)][-_RIVALS:]):
            prefix[index] = max(owners, key=lambda owner: (looks[owner].style.size, looks[owner].style.bold, owner))
        open_ends[number.scheme, *number.values].append(index)
        del open_ends[number.scheme, *number.values][:-_RIVALS]
        if number.family[0] not in "(①ai" and number.family != "figure":
            by_values[number.values].append(index)
    return Chains(*(np.array(column, np.int64) for column in (before, after, head, prefix)))


def _likeness(look: Look, other: Look) -> int:
    return (
        2 * (look.style == other.style)
        + (abs(look.first_line.left - other.first_line.left) < _SAME_INDENT)
        + (look.lead.isupper() == other.lead.isupper())
        + (look.number is not None and other.number is not None and look.number.family == other.number.family)
    )
