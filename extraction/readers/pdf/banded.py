"""Tables that have lines or shaded bands between their rows, but none between their columns."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from doc2dial.extraction.readers.pdf.grids import SNAP, Grid, floors_of, open_grid
from doc2dial.extraction.readers.pdf.lines import LEADER, line_of, rows_of
from doc2dial.extraction.readers.pdf.native import Floats
from doc2dial.extraction.readers.pdf.sheet import Piece
from doc2dial.extraction.readers.pdf.unruled import CODE_FONT, Stretch, union

_NARROWEST = 120  # points
_LEAST_ROWS = 3
_LONGEST_MARKER = 12  # characters
_LONGEST_FOLIO = 5  # characters


Stacks = dict[tuple[float, float], list[float]]


def stacks_of(rules: Floats) -> Stacks:
    """Group the equally long horizontal lines: for each left and right end, the heights at which one is drawn."""
    stacks: Stacks = {}
    for y, left, right in floors_of(rules).tolist() if len(rules) > _LEAST_ROWS else ():
        if right - left > _NARROWEST:
            near = (key for key in stacks if abs(key[0] - left) < 2 * SNAP and abs(key[1] - right) < 2 * SNAP)
            stacks.setdefault(next(near, (left, right)), []).append(y)
    return stacks


def banded_grids(stacks: Stacks, pieces: Sequence[Piece], page: int) -> Iterator[Grid]:
    """Find the stretches of each stack in which the text stands in the same columns."""
    for (left, right), ys in stacks.items():
        if len(ys) > _LEAST_ROWS:
            yield from _tables(ys, Stretch(left, right), [p for p in pieces if p.right > left and p.left < right], page)


def _tables(ys: list[float], extent: Stretch, pieces: Sequence[Piece], page: int) -> Iterator[Grid]:
    bands: list[list[Piece]] = [[] for _ in ys[1:]]
    for piece in pieces:
        if 0 < (place := bisect_right(ys, (piece.top + piece.bottom) / 2)) < len(ys):
            bands[place - 1].append(piece)
    start = 0
    while start < len(bands):
        columns, rows = _run(bands, start, extent, page)
        if len(rows) >= _LEAST_ROWS and not _is_other_matter([bands[row] for row in rows]):
            walls = [(one.right + other.left) / 2 for one, other in pairwise(columns)]
            yield open_grid([extent.left, *walls, extent.right], ys[rows[0] : rows[-1] + 2])
            start = rows[-1]
        start += 1


def _run(bands: Sequence[list[Piece]], start: int, extent: Stretch, page: int) -> tuple[list[Stretch], list[int]]:
    """Return the columns of the table that starts with this band, and the bands that have several cells."""
    columns: list[Stretch] = []
    rows: list[int] = []
    for place in range(start, len(bands)):
        band = bands[place]
        if not all(
            piece.text and extent.left - SNAP < piece.left and piece.right < extent.right + SNAP for piece in band
        ):
            break
        own, height = _columns(band, page), len(rows_of(band))
        joined = union([*columns, *own], band[0].size) if band else columns
        if len(own) > 1 and len(joined) >= max(len(columns), 2):
            columns = joined
            rows.append(place)
        elif not rows or not 0 < height <= 2 or place > rows[-1] + 2:  # anything but the label of a group of rows
            break
    return columns, rows


def _columns(band: list[Piece], page: int) -> list[Stretch]:
    """A column of bullets or item numbers belongs to the text after it."""
    stretches = union([Stretch(piece.left, piece.right) for piece in band], 2 * band[0].size) if band else []
    columns: list[Stretch] = []
    is_marker = False
    for stretch in stretches:
        columns.append(Stretch(columns.pop().left, stretch.right) if is_marker else stretch)
        is_first_of_two = len(stretches) == 2 and len(columns) == 1
        own = (piece for piece in band if stretch.left <= piece.left < stretch.right)
        is_marker = stretch is not stretches[-1] and all(_is_marker(piece, is_first_of_two, page) for piece in own)
    return columns


def _is_marker(piece: Piece, may_count: bool, page: int) -> bool:
    """Whether a piece is only a bullet or, if it `may_count`, an item's number."""
    if len(piece.text) > _LONGEST_MARKER:
        return False
    line = line_of([piece], page)
    return line.is_number and line.number is not None and (may_count or not line.number.values)


def _is_other_matter(rows: Sequence[list[Piece]]) -> bool:
    """Whether the rows are a program's listing or a table of contents."""
    if all(CODE_FONT.search(row[-1].prints[0].style.font) for row in rows):
        return True
    ends = [max(row, key=lambda piece: piece.right).text for row in rows]
    pages = [int(end) for end in ends if end.isdecimal() and len(end) < _LONGEST_FOLIO]
    has_leaders = any(LEADER.search(piece.text) for row in rows for piece in row)
    return has_leaders or (len(pages) >= len(ends) - 1 and pages == sorted(pages) and max(map(len, rows)) <= 3)
