"""Choosing the tree in which the most headings are expected to have the right parent."""

from collections.abc import Callable, Mapping, Sequence
from heapq import nlargest

import numpy as np

from doc2dial.extraction.structure.columns import Column, group_sum
from doc2dial.extraction.structure.outline import ROOT
from doc2dial.extraction.structure.pairs import Pairs

_BEAM = 6
_FAR_BEHIND = 2.0  # headings
_DEEPEST = 12

Path = tuple[int, ...]
Places = Callable[[int, Sequence[int], list[int]], Sequence[int]]


def _chances(pairs: Pairs, scores: Column) -> Column:
    """The softmax of the scores over each child's candidates."""
    firsts = np.searchsorted(pairs.children, np.arange(pairs.children[-1] + 1))
    powers = np.exp(scores - np.maximum.reduceat(scores, firsts)[pairs.children])
    chances: Column = powers / group_sum(pairs.children, powers)
    return chances


def gains_of(pairs: Pairs, scores: Column, odds: Column) -> list[dict[int, float]]:
    """For each heading, by parent, the chance that it is a heading and that this is its parent."""
    chances = _chances(pairs, scores) * (1 + np.tanh(odds / 2))[pairs.children] / 2
    gains: list[dict[int, float]] = [{} for _ in odds]
    for child, parent, chance in zip(pairs.children.tolist(), pairs.parents.tolist(), chances.tolist(), strict=True):
        gains[child][parent] = chance
    return gains


def best_levels(gains: Sequence[Mapping[int, float]], places: Places) -> list[int]:
    """Each heading's level in the tree with the most gain, by a beam search.

    A heading's parent must be open, that is on the path from `ROOT` to the heading before it, so the tree is always
    valid. `places` narrows down the positions on that path which a heading may choose.
    """
    beam: list[tuple[Path, float]] = [((ROOT,), 0.0)]
    came_from: list[dict[Path, Path]] = []
    for heading, gain_of in enumerate(gains):
        totals: dict[Path, float] = {}
        origins: dict[Path, Path] = {}
        for path, total in beam:
            for place in places(heading, path, list(range(min(len(path), _DEEPEST)))):
                longer, reached = (*path[: place + 1], heading), total + gain_of.get(path[place], 0.0)
                if reached > totals.get(longer, -np.inf):
                    totals[longer], origins[longer] = reached, path
        beam = nlargest(_BEAM, totals.items(), key=lambda item: item[1])
        beam = [(path, total) for path, total in beam if total > beam[0][1] - _FAR_BEHIND]
        came_from.append({path: origins[path] for path, _ in beam})
    path, levels = beam[0][0], []
    for origins in reversed(came_from):
        levels.append(len(path) - 1)
        path = origins[path]
    return levels[::-1]
