"""Cutting a page into regions that each read straight down.

A gutter is a strip that no text crosses. Whether it parts columns, or only the cells of a row, is told by the order
in which the file draws the two sides and, failing that, by whether both read as running prose.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from doc2dial.extraction.readers.pdf.geometry import Rect, around
from doc2dial.extraction.readers.pdf.lines import Inset, ends_sentence, rows_of
from doc2dial.extraction.readers.pdf.sheet import Piece, has_wide
from doc2dial.extraction.readers.tables import is_bilingual

_GUTTER = 0.6  # ems
_LARGEST_TEXT = 16  # points: a gutter does not widen for display type
_NARROWEST_LEFT = 0.27  # of the region's width: anything narrower is a margin
_WIDEST_LEFT = 0.8
_NARROWEST_COLUMN = 7  # ems
_NARROWEST_PROSE = 12
_RAG = 0.18  # of a column's width
_INKED = 0.55  # of a column's width
_FULL = 0.4  # of a column's lines
_SECTION_GAP = 0.9  # ems of white across both columns
_TITLE = 1.2  # a lone line so much larger than the next stands over both columns
_LEAST_LINES = 4
_PIECES_A_STRAY = 12  # one piece in so many may be drawn out of turn
_NUMBERED_TITLE = re.compile(r"(?:\d{1,2}\.\d{1,2}|第.{1,4}条) ?[^\W\d][^。]+$")
_STEP = 3  # points
_DEEPEST_INDENT = 75  # points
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
    """Where a right-hand column might start: at or before a common indent, where the fewest pieces are in the way."""
    low, high = frame.left + _NARROWEST_LEFT * frame.width, frame.left + _WIDEST_LEFT * frame.width
    starts = Counter(piece.left // _STEP * _STEP for piece in pieces if low < piece.left < high)
    if starts.total() < 3:
        return []
    lefts, rights = sorted([piece.left for piece in pieces]), sorted([_reach(piece) for piece in pieces])
    crossing = {x: bisect_left(lefts, x) - bisect_right(rights, x) for x in starts}
    common = [start for start, _ in starts.most_common(_CANDIDATES)]
    best = {min((crossing[x], x) for x in starts if start - _DEEPEST_INDENT <= x <= start)[1] for start in common}
    return sorted(best)


def _reach(piece: Piece) -> float:
    """The least x at which another column could start."""
    return piece.right + _GUTTER * min(piece.size, _LARGEST_TEXT) - _STEP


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
    crossed = [n for n, band in enumerate(bands) if any(p.left < x < _reach(p) for p in band)]
    for before, end in pairwise([-1, *crossed, len(bands)]):
        start = before + 1
        if end - start > 2 and bands[start][0].size > _TITLE * bands[start + 1][0].size and len(bands[start]) == 1:
            start += 1
        clear = bands[start:end]
        left, right = _sides(clear, x)
        if not all(len(side) > 1 or any(isinstance(piece, Inset) for piece in side) for side in (left, right)):
            continue
        if min(piece.left for piece in left) > x - _NARROWEST_LEFT * frame.width:
            continue
        rows = rows_of(left), rows_of(right)
        listed, prose = all(map(is_list, rows)) or _is_translation(*rows), all(map(_is_prose, rows))
        parts = [] if listed else _drawn_in_turn(clear, x, only_at_gaps=prose)
        found = [
            _Split(lines, start + first, start + last, x)
            for first, last in parts
            if (lines := _column_lines(*_sides(clear[first:last], x)))
        ]
        yield from found or [_Split(sum(map(len, rows)), start, end, x)] * (listed or prose)


def _drawn_in_turn(bands: list[list[Piece]], x: float, only_at_gaps: bool) -> Iterator[tuple[int, int]]:
    """The shortest stretches of bands in which the file draws the left side, and only then the right."""
    firsts = list(accumulate((min(piece.order for piece in band) for band in reversed(bands)), min))[::-1]
    lasts = list(accumulate((max(piece.order for piece in band) for band in bands), max))
    cuts = [n for n in range(1, len(bands)) if lasts[n - 1] < firsts[n]]
    if only_at_gaps:
        cuts = [n for n in cuts if bands[n][0].top - around(bands[n - 1]).bottom > _SECTION_GAP * bands[n][0].size]
    for first, last in pairwise([0, *cuts, len(bands)]):
        drawn = sorted(_flat(bands[first:last]), key=attrgetter("order"))
        turns = sum((one.left < x) != (other.left < x) for one, other in pairwise(drawn))
        if 0 < turns <= 1 + len(drawn) // _PIECES_A_STRAY:
            while last < len(bands) and all(piece.left >= x for piece in bands[last]):
                last += 1
            yield first, last


def _column_lines(left: list[Piece], right: list[Piece]) -> int:
    """How many lines the two sides hold, or 0 if they are too small to be columns."""
    counts = [sum(3 if isinstance(row[0], Inset) else 1 for row in rows_of(side)) for side in (left, right)]
    wide = all(around(side).width > _NARROWEST_COLUMN * min(piece.size for piece in side) for side in (left, right))
    return sum(counts) if wide and min(counts) >= 2 and counts[0] >= 3 else 0


def _is_prose(rows: list[list[Piece]]) -> bool:
    """Whether most lines are long, unbroken, and run to the right edge."""
    right = max(row[-1].right for row in rows)
    width = right - min(row[0].left for row in rows)
    full = sum(
        right - row[-1].right < _RAG * width and sum(piece.width for piece in row) > _INKED * width for row in rows
    )
    return full >= max(_LEAST_LINES, _FULL * len(rows)) and width > _NARROWEST_PROSE * rows[len(rows) // 2][0].size


def _is_translation(left: list[list[Piece]], right: list[list[Piece]]) -> bool:
    """Whether one side is a text in English and the other the same in Chinese."""
    if min(len(left), len(right)) < _LEAST_LINES or bool(has_wide(left[-1][-1].text)) == bool(
        has_wide(right[-1][-1].text)
    ):
        return False
    texts = [[" ".join(piece.text for piece in row) for row in side] for side in (left, right)]
    return all(any(map(ends_sentence, side)) for side in texts) and is_bilingual(list(zip(*texts, strict=False)))


def is_list(rows: list[list[Piece]]) -> bool:
    """Numbered titles, as in contents set in columns."""
    if len(rows) < _LEAST_LINES:
        return False
    titles = sum(bool(_NUMBERED_TITLE.match(" ".join([piece.text for piece in row[:2]]))) for row in rows)
    return titles > len(rows) / 2


def _sides(bands: Sequence[list[Piece]], x: float) -> tuple[list[Piece], list[Piece]]:
    pieces = _flat(bands)
    return [piece for piece in pieces if piece.left < x], [piece for piece in pieces if piece.left >= x]


def _flat(bands: Sequence[list[Piece]]) -> list[Piece]:
    return [piece for band in bands for piece in band]
