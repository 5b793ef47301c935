"""The edges of shaded cells and bands, which many tables have in place of ruling lines."""

import numpy as np

from doc2dial.extraction.readers.pdf.graphics import ALPHA, COLOUR, SEGMENTS, WHITE, Graphics
from doc2dial.extraction.readers.pdf.grids import SNAP, Grid
from doc2dial.extraction.readers.pdf.native import Flags, Floats

_MOST_SEGMENTS = 18  # of a rectangle with round corners
_SMALLEST = (18, 7)  # points across and down
_BACKGROUND = 0.6  # of the page: a larger shape is its background
_MOST_SHADES = 1500


def shaded_edges(graphics: Graphics, ruled: list[Grid], area: float) -> Floats:
    """Return the sides of the shaded rectangles, and the white lines drawn over them, as rules."""
    if not len(fills := graphics.fills):
        return np.zeros((0, 4))
    sides = fills[:, 2:4] - fills[:, :2]
    shown = (fills[:, COLOUR].min(axis=1) < WHITE) & (fills[:, ALPHA] > 0)
    fills = fills[shown & (fills[:, SEGMENTS] <= _MOST_SEGMENTS) & (sides >= _SMALLEST).all(axis=1)]
    if not 0 < len(fills) <= _MOST_SHADES:
        return np.zeros((0, 4))
    white = np.concatenate(graphics.white_rules)[:_MOST_SHADES]
    white = white[_within(white, fills).any(axis=1)]
    # Word shades a cell, and then each of its lines again.
    alike = (fills[:, None, COLOUR] == fills[:, COLOUR]).all(axis=2)
    fills = fills[~np.tril(_within(fills, fills) & alike, -1).any(axis=1)]
    boxes = [
        box
        for box in fills[:, :4].tolist()
        if (box[2] - box[0]) * (box[3] - box[1]) < _BACKGROUND * area and not _is_highlight(box, ruled)
    ]
    edges = np.array(boxes).reshape(-1, 4)[:, [0, 1, 2, 1, 0, 3, 2, 3, 0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 4)
    return np.concatenate((edges, white))


def _within(inner: Floats, outer: Floats) -> Flags:
    """For each pair of an inner and an outer box, whether the first lies in the second."""
    sides = (inner[:, None, :2] >= outer[:, :2] - 1) & (inner[:, None, 2:4] <= outer[:, 2:4] + 1)
    return np.asarray(sides.all(axis=2))


def _is_highlight(box: list[float], ruled: list[Grid]) -> bool:
    """Whether a shape lies in a ruled table's column but stops short of its walls, as a highlight does."""
    left, top, right, bottom = box
    return any(
        len(grid.xs) > 2
        and grid.left - SNAP < left < right < grid.right + SNAP
        and grid.top - SNAP < top < bottom < grid.bottom + SNAP
        and not any(left + SNAP < x < right - SNAP for x in grid.xs)
        and not all(any(abs(side - x) <= SNAP for x in grid.xs) for side in (left, right))
        for grid in ruled
    )
