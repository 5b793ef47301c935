"""Cutting a page into regions that each read straight down.

A gutter is a strip that no text crosses. Whether it parts columns, or only the cells of a row, is told by the order
in which the file draws the two sides and, failing that, by whether both read as running prose.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from doc2dial.extraction.readers.pdf.geometry import Rect, around
from doc2dial.extraction.readers.pdf.lines import Inset, rows_of
from doc2dial.extraction.readers.pdf.sheet import Piece

_GUTTER = 0.6  # ems
_NARROWEST_LEFT = 0.27  # of the region's width: anything narrower is a margin
_NARROWEST_COLUMN = 7  # ems
_NARROWEST_PROSE = 12
_FULL = 0.8  # of a column's width
_CANDIDATES = 8
_DEEPEST = 12


class Region(NamedTuple):
    """`limit` is as far right as its text could have gone."""

    pieces: list[Piece]
    limit: float


class _Split(NamedTuple):
    """Bands `start` to `end` stand in two columns, parted at `x`."""

    lines: int
    start: int
    end: int
    x: float


def regions_of(pieces: list[Piece], limit: float, depth: int = 0) -> Iterator[Region]:
    if not pieces:
        return
    frame = around(pieces)
    gutters = _gutters(pieces, frame) if depth < _DEEPEST else []
    bands = _bands(pieces) if gutters else []
    split = max(
        (split for x in gutters for split in _splits(bands, x, frame)), key=lambda s: (s.lines, -s.x), default=None
    )
    if split is None:
        yield Region(pieces, limit)
        return
    left, right = _sides(bands[split.start : split.end], split.x)
    yield from regions_of(_flat(bands[: split.start]), limit, depth + 1)
    yield from regions_of(left, max(piece.right for piece in left), depth + 1)
    yield from regions_of(right, limit, depth + 1)
    yield from regions_of(_flat(bands[split.end :]), limit, depth + 1)


def _gutters(pieces: list[Piece], frame: Rect) -> list[float]:
    """Where a right-hand column might start."""
    low, high = frame.left + _NARROWEST_LEFT * frame.width, frame.left + 0.8 * frame.width
    starts = Counter(int(piece.left / 3) for piece in pieces if low < piece.left < high)
    if starts.total() < 3:
        return []
    best = [start for start, _ in starts.most_common(_CANDIDATES)]
    leftmost = [max((s for s in range(start - 15, start - 1) if s in starts), default=start) for start in best[:2]]
    return [3.0 * start for start in sorted({*best, *leftmost, *(s - 1 for s in best if s - 1 in starts)})]


def _bands(pieces: list[Piece]) -> list[list[Piece]]:
    """The pieces, parted wherever a level line would cut none."""
    bands: list[list[Piece]] = []
    floor = float("-inf")
    for piece in sorted(pieces, key=attrgetter("top")):
        if piece.top + 0.2 * piece.size > floor:
            bands.append([])
        bands[-1].append(piece)
        floor = max(floor, piece.bottom - 0.2 * piece.size)
    return bands


def _splits(bands: list[list[Piece]], x: float, frame: Rect) -> Iterator[_Split]:
    crossed = [n for n, band in enumerate(bands) if any(p.left < x < p.right + _GUTTER * p.size - 3 for p in band)]
    for before, end in pairwise([-1, *crossed, len(bands)]):
        start = before + 1
        left, right = _sides(bands[start:end], x)
        if len(left) < 2 or len(right) < 2 or min(piece.left for piece in left) > x - _NARROWEST_LEFT * frame.width:
            continue
        drawn_apart = [
            _Split(lines, start + first, start + last, x)
            for first, last in _drawn_in_turn(bands[start:end], x)
            if (lines := _column_lines(*_sides(bands[start + first : start + last], x)))
        ]
        if drawn_apart:
            yield from drawn_apart
        elif _is_prose(left) and _is_prose(right):
            yield _Split(len(left) + len(right), start, end, x)


def _drawn_in_turn(bands: list[list[Piece]], x: float) -> Iterator[tuple[int, int]]:
    """The shortest stretches of bands in which the file draws the left side, and only then the right."""
    firsts = list(accumulate((min(piece.order for piece in band) for band in reversed(bands)), min))[::-1]
    lasts = list(accumulate((max(piece.order for piece in band) for band in bands), max))
    cuts = [n for n in range(1, len(bands)) if lasts[n - 1] < firsts[n]]
    for first, last in pairwise([0, *cuts, len(bands)]):
        drawn = sorted(_flat(bands[first:last]), key=attrgetter("order"))
        turns = sum((one.left < x) != (other.left < x) for one, other in pairwise(drawn))
        if 0 < turns <= 1 + len(drawn) // 12:
            while last < len(bands) and all(piece.left >= x for piece in bands[last]):
                last += 1
            yield first, last


def _column_lines(left: list[Piece], right: list[Piece]) -> int:
    """How many lines the two sides hold, or 0 if they are too small to be columns."""
    counts = [sum(3 if isinstance(row[0], Inset) else 1 for row in rows_of(side)) for side in (left, right)]
    wide = all(around(side).width > _NARROWEST_COLUMN * min(piece.size for piece in side) for side in (left, right))
    return sum(counts) if wide and min(counts) >= 2 and counts[0] >= 3 else 0


def _is_prose(side: list[Piece]) -> bool:
    rows, frame = rows_of(side), around(side)
    full = sum(sum(piece.width for piece in row) > _FULL * frame.width - 2 * row[0].size for row in rows)
    return full >= max(4, len(rows) / 2) and frame.width > _NARROWEST_PROSE * rows[len(rows) // 2][0].size


def _sides(bands: Sequence[list[Piece]], x: float) -> tuple[list[Piece], list[Piece]]:
    pieces = _flat(bands)
    return [piece for piece in pieces if piece.left < x], [piece for piece in pieces if piece.left >= x]


def _flat(bands: Sequence[list[Piece]]) -> list[Piece]:
    return [piece for band in bands for piece in band]
