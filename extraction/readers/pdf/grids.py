"""From ruling lines to grids of cells."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from doc2dial.extraction.readers.pdf.geometry import Rect
from doc2dial.extraction.readers.pdf.native import Flags, Floats

SNAP = 3.0  # points: lines nearer than this are one, and shorter breaks in them are none
_MOST_LINES = 1000


class Slot(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int


@dataclass(slots=True, eq=False)
class Grid(Rect):
    """`slots` has the cell that covers each row and column between the lines `ys` and `xs`."""

    xs: list[float]
    ys: list[float]
    slots: list[list[Slot]]

    def slot_of(self, rect: Rect) -> Slot:
        """The cell in which the rectangle's centre lies."""
        row, column = (
            bisect_right(self.ys, (rect.top + rect.bottom) / 2),
            bisect_right(self.xs, (rect.left + rect.right) / 2),
        )
        return self.slots[row - 1][column - 1]

    def with_row(self, edge: float) -> "Grid":
        """Return the grid with one more row, which reaches up or down to `edge`."""
        width = len(self.xs) - 1
        if edge > self.bottom:
            slots = [*self.slots, [Slot(len(self.slots), 0, 1, width)] * width]
            return replace(self, bottom=edge, ys=[*self.ys, edge], slots=slots)
        lower = [[slot._replace(row=slot.row + 1) for slot in row] for row in self.slots]
        return replace(self, top=edge, ys=[edge, *self.ys], slots=[[Slot(0, 0, 1, width)] * width, *lower])


def floors_of(rules: Floats) -> Floats:
    """Return a row of y, left and right for each horizontal line, from the top down."""
    level = rules[rules[:, 3] - rules[:, 1] <= rules[:, 2] - rules[:, 0]]
    return _merged(level[:, [1, 3, 0, 2]]) if len(level) else np.zeros((0, 3))


def open_grid(xs: list[float], ys: list[float]) -> Grid:
    """Make a grid in which each row is one cell, to be split at the walls where its text allows."""
    slots = [[Slot(row, 0, 1, len(xs) - 1)] * (len(xs) - 1) for row in range(len(ys) - 1)]
    return Grid(xs[0], ys[0], xs[-1], ys[-1], xs, ys, slots)


def grids_of(rules: Floats) -> list[Grid]:
    """Smallest first, so that a table inside another's cell comes before it."""
    upright = rules[:, 3] - rules[:, 1] > rules[:, 2] - rules[:, 0]
    if not upright.any() or len(rules) - upright.sum() < 2:
        return []
    floors, walls = floors_of(rules), _merged(rules[upright][:, [0, 2, 1, 3]])
    if len(floors) + len(walls) > _MOST_LINES:
        return []
    meets = _reaches(floors, walls) & _reaches(walls, floors).T
    grids = [_grid(floors[across], walls[down]) for across, down in _connected(meets) if across.sum() > 1]
    return sorted((grid for grid in grids if grid), key=lambda grid: grid.width * grid.height)


def _merged(lines: Floats) -> Floats:
    """From rows of (one side, other side, start, end) to rows of (place, start, end), with broken lines joined."""
    places = (lines[:, 0] + lines[:, 1]) / 2
    distinct = np.array(_distinct(places.tolist()))
    places = distinct[np.searchsorted(distinct, places, "right") - 1]
    merged: list[list[float]] = []
    for place, start, end in sorted(zip(places.tolist(), lines[:, 2].tolist(), lines[:, 3].tolist(), strict=True)):
        if merged and merged[-1][0] == place and start <= merged[-1][2] + SNAP:
            merged[-1][2] = max(merged[-1][2], end)
        else:
            merged.append([place, start, end])
    return np.array(merged)


def _distinct(values: list[float], apart: float = SNAP) -> list[float]:
    kept: list[float] = []
    for value in sorted(set(values)):
        if not kept or value - kept[-1] > apart:
            kept.append(value)
    return kept


def _reaches(lines: Floats, others: Floats) -> Flags:
    return (lines[:, 1, None] - SNAP <= others[:, 0]) & (others[:, 0] <= lines[:, 2, None] + SNAP)


def _connected(meets: Flags) -> Iterator[tuple[Flags, Flags]]:
    waiting = meets.any(axis=1)
    while waiting.any():
        across = np.arange(len(meets)) == waiting.argmax()
        while not np.array_equal(grown := meets[:, down := meets[across].any(axis=0)].any(axis=1), across):
            across = grown
        waiting &= ~across
        yield across, down


def _grid(floors: Floats, walls: Floats) -> Grid | None:
    """A table's outer lines may be missing: at its sides by design, at its head or foot where a page cut it."""
    xs = _distinct([*walls[:, 0].tolist(), floors[:, 1].min(), floors[:, 2].max()], 2 * SNAP)
    ys = _distinct([*floors[:, 0].tolist(), walls[:, 1].min(), walls[:, 2].max()], 2 * SNAP)
    if len(xs) < 2 or len(ys) < 2:
        return None
    walled, floored = _drawn(walls, xs, ys).T.tolist(), _drawn(floors, ys, xs).tolist()
    height, width = len(ys) - 1, len(xs) - 1
    slots: dict[tuple[int, int], Slot] = {}
    for row, column in np.ndindex(height, width):
        if (row, column) not in slots:
            right, bottom = column + 1, row + 1
            while right < width and not walled[row][right] and (row, right) not in slots:
                right += 1
            while bottom < height and not any(floored[bottom][column:right]):
                bottom += 1
            slot = Slot(row, column, bottom - row, right - column)
            slots.update({(r, c): slot for r in range(row, bottom) for c in range(column, right)})
    table = [[slots[row, column] for column in range(width)] for row in range(height)]
    return Grid(xs[0], ys[0], xs[-1], ys[-1], xs, ys, table)


def _drawn(lines: Floats, places: list[float], crossings: list[float]) -> Flags:
    """For each place and each stretch between two crossings, whether a line runs there."""
    middles = (np.array(crossings[1:]) + crossings[:-1]) / 2
    drawn = np.zeros((len(places), len(middles)), bool)
    covers = (lines[:, 1, None] < middles) & (middles < lines[:, 2, None])
    np.logical_or.at(drawn, np.searchsorted(places, lines[:, 0], "right") - 1, covers)
    return drawn
