"""Features are named columns with one row a block. These are the operations on them."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]
Columns = dict[str, Column]
Matrix = NDArray[np.float32]


def matrix(columns: Columns) -> Matrix:
    return np.array(list(columns.values()), np.float32).T.copy()


def groups(keys: Iterable[Hashable]) -> Column:
    """A number for each row, the same for equal keys."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys], np.int64)


def group_sum(group: Column, values: Column | None = None) -> Column:
    """For each row, the sum over its group; without values, the group's size."""
    return np.bincount(group, values)[group]


def group_mean(group: Column, values: Column) -> Column:
    result: Column = group_sum(group, values) / group_sum(group)
    return result


def shifted(values: Column, by: int, missing: float = -1.0) -> Column:
    """For each row, the value `by` rows on."""
    padding = np.full(abs(by), missing)
    return np.concatenate([padding, values, padding])[abs(by) + by :][: len(values)]


def at(values: Column, rows: Column, missing: float = -1.0) -> Column:
    """The values of these rows, where -1 names none."""
    return np.append(values, missing)[rows]


def nearest(flags: Column) -> tuple[Column, Column]:
    """For each row, the nearest flagged row before it and after it, or -1."""
    flagged, rows = np.append(np.flatnonzero(flags), -1), np.arange(len(flags))
    return flagged[np.searchsorted(flagged[:-1], rows) - 1], flagged[np.searchsorted(flagged[:-1], rows, "right")]


def distance(rows: Column) -> Column:
    """For each row, the logarithm of how far off the row named is, or -1."""
    return np.where(rows < 0, -1, np.log1p(abs(rows - np.arange(len(rows)))))


def neighbours(group: Column) -> tuple[Column, Column]:
    """For each row, the row of its group before it and the one after it, or -1."""
    order = np.argsort(group, kind="stable")
    linked = group[order[1:]] == group[order[:-1]]
    before, after = np.full((2, len(group)), -1)
    before[order[1:][linked]], after[order[:-1][linked]] = order[:-1][linked], order[1:][linked]
    return before, after


def share_near(flags: Column, reach: int) -> Column:
    """For each row, the share that is flagged of the rows within `reach` of it."""
    result: Column = np.convolve(flags, np.ones(2 * reach + 1))[reach:-reach] / (2 * reach + 1)
    return result
