"""Running headers, footers, page numbers and watermarks: what stands at the same place on page after page."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from doc2dial.core.blocks import Kind, Style
from doc2dial.extraction.readers.pdf.grids import Grid
from doc2dial.extraction.readers.pdf.line_numbers import line_numbers
from doc2dial.extraction.readers.pdf.lines import Line, line_of, rows_of
from doc2dial.extraction.readers.pdf.sheet import Piece, Sheet

_EDGE = 0.2  # of the page's height
_MOST_ROWS = 7
_MOST_FULL_SIZED = 4
_SLOT = 4  # points: how far a repeat may wander
_CLEAR = 1.7  # ems between baselines that set a row off from the body
_USUAL = 0.4  # of the pages
_LARGE = 1.2  # times the body's size
_OPENING_PAGES = 2
_LEAST_TABLE_ROWS = 5
_TALLEST_ROW = 0.3  # of the page's height
_WIDEST_CELL = 10  # ems
_WATERMARK_SIZE = 2.5
_WATERMARK_PALENESS = 0xA0
_DIGITS = re.compile(r"(?<![A-Za-z\d])\d{1,4}(?![A-Za-z\d])")
_FOLIO = r"(?:\d{1,4}|[ivx]{1,5}|[IVX]{1,5})"
# Forms that are a page number wherever they stand, and forms that are one at the head or foot of a page.
PAGE_LABEL = re.compile(
    rf"(?i:page)\|?\d+(?:(?:of|/)\d+)?|[-–—－]+{_FOLIO}[-–—－]+|第\d+页[,，/]?(?:共\d+页)?|共\d+页第\d+页"
)
_PAGE_NUMBER = re.compile(rf"{PAGE_LABEL.pattern}|[(\[·]?{_FOLIO}[)\]·]?|(?:[A-Z]|\d+)[-/]\d+|\d+(?:of\d+|\|Page)")


@dataclass(slots=True, eq=False)
class _Row:
    """`slot` is its distance from the page's top or, if negative, foot. `clearance` is the way to the next row in."""

    line: Line
    bare: str
    slot: int
    clearance: float
    repeats: int = 1


def set_furniture_apart(sheets: Sequence[Sheet], body_size: float) -> None:
    edges = [(sheet, rows) for sheet in sheets for rows in _edges(sheet, body_size)]
    rows = [row for _, found in edges for row in found]
    _count_repeats(rows)
    least = 2 if len(sheets) < 6 else 3
    slots = Counter(row.slot for row in rows)
    running = Counter(row.slot for row in rows if row.repeats > 1)

    running_styles = {row.line.style for row in rows if row.repeats > 1}
    banners = _first_banners(rows, body_size)

    def is_furniture(row: _Row, outermost: bool) -> bool:
        if row in banners:
            return False
        if row.repeats >= max(least, _USUAL * len(sheets)):
            return True
        if row.line.size > _LARGE * body_size and not _PAGE_NUMBER.fullmatch(row.bare):
            return False
        if outermost and _PAGE_NUMBER.fullmatch(row.bare):
            return True
        if row.line.style not in running_styles and row.line.style.bold:
            return False
        near = range(row.slot - 1, row.slot + 2)
        repeating = sum(running[slot] for slot in near)
        if repeating < max(least, sum(slots[slot] for slot in near) / 2):  # on other pages, the body stands here
            return False
        return row.repeats >= least or repeating >= len(sheets) / 5

    for sheet, found in edges:
        depth = next((n for n, row in enumerate(found) if not is_furniture(row, n == 0)), len(found))
        while depth and found[depth - 1].clearance < _CLEAR and not _is_sure(found[depth - 1], len(sheets)):
            depth -= 1
        for row in found[:depth]:
            side = Kind.HEADER if row.slot >= 0 else Kind.FOOTER
            _move(sheet, row.line.pieces, Kind.PAGE_NUMBER if _PAGE_NUMBER.fullmatch(row.bare) else side)


def _first_banners(rows: Sequence[_Row], body_size: float) -> set[_Row]:
    """Large words at the pages' head name a chapter if they change, or start late. Their first printing opens it."""
    firsts: defaultdict[tuple[int, Style], dict[str, _Row]] = defaultdict(dict)
    for row in rows:
        if row.slot >= 0 and row.line.size > _LARGE * body_size and not _DIGITS.search(row.line.text[-4:]):
            firsts[row.slot, row.line.style].setdefault(row.bare, row)
    found = (texts.values() for texts in firsts.values() if not _alternate(texts.values(), rows))
    return {row for banners in found for row in banners if len(banners) > 1 or row.line.page > _OPENING_PAGES}


def _alternate(banners: Collection[_Row], rows: Sequence[_Row]) -> bool:
    """Whether some page after the last one's first printing has an earlier one, as left and right pages do."""
    *earlier, last = banners
    texts = {row.bare for row in earlier}
    later = (row for row in rows if row.line.page > last.line.page and row.slot == last.slot)
    return bool(texts) and any(row.bare in texts for row in later)


def _is_sure(row: _Row, pages: int) -> bool:
    return row.repeats >= max(3, _USUAL * pages) or (row.repeats > 1 and bool(_PAGE_NUMBER.fullmatch(row.bare)))


def _edges(sheet: Sheet, body_size: float) -> Iterator[list[_Row]]:
    """The rows at the head and those at the foot, each from the outside in."""
    _move(sheet, [piece for piece in sheet.pieces if _is_watermark(piece, body_size)], Kind.WATERMARK)
    _move(sheet, line_numbers(sheet.pieces, sheet.number), Kind.PAGE_NUMBER)
    rows = rows_of(sheet.pieces)
    tables = [grid for grid in (*sheet.grids, *sheet.shaded_grids) if _is_table(grid, sheet)]
    for ordered, origin in ((rows, 0.0), (rows[::-1], sheet.height)):
        found = []
        for place, row in enumerate(ordered[:_MOST_ROWS]):
            distance = row[0].baseline - origin
            if abs(distance) > _EDGE * sheet.height:
                break
            line = line_of(row, sheet.number)
            if any(grid.holds(row[0]) for grid in tables) or (not origin and _heads_table(ordered[place : place + 3])):
                break
            inner = ordered[place + 1][0] if place + 1 < len(ordered) else None
            clearance = abs(inner.baseline - line.baseline) / min(line.size, inner.size) if inner else sheet.height
            found.append(_Row(line, line.text.replace(" ", ""), round(distance / _SLOT), clearance))
            if sum(each.line.size >= body_size for each in found) >= _MOST_FULL_SIZED:
                break
        yield found


def _is_table(grid: Grid, sheet: Sheet) -> bool:
    """Whether a grid is a table in the body, and not a boxed running header or the page's frame."""
    divided = sum(len(set(row)) > 1 for row in grid.slots)
    is_even = max(below - above for above, below in pairwise(grid.ys)) < _TALLEST_ROW * sheet.height
    return divided >= _LEAST_TABLE_ROWS and is_even and grid.height > _EDGE * sheet.height


def _heads_table(rows: Sequence[Sequence[Piece]]) -> bool:
    """Whether the first of three evenly spaced rows names short columns. It repeats on each page, but is no header."""
    if len(rows) < 3 or not 1 < len(rows[0]) == len(rows[1]) == len(rows[2]):
        return False
    first, second, third = (row[0].baseline for row in rows)
    return abs(first - 2 * second + third) < _SLOT and all(
        cell.left < head.right and head.left < cell.right and cell.width < _WIDEST_CELL * cell.size
        for head, *cells in zip(*rows, strict=True)
        for cell in cells
    )


def _is_watermark(piece: Piece, body_size: float) -> bool:
    if piece.size < _WATERMARK_SIZE * body_size:
        return False
    darkest, *_, palest = sorted(piece.prints[0].style.colour.to_bytes(3))
    return darkest >= _WATERMARK_PALENESS and palest < 0xF8


def _count_repeats(rows: list[_Row]) -> None:
    """A row repeats if it reads the same, or differs only in a number that keeps step with the pages."""
    places: defaultdict[tuple[str, int], Counter[int]] = defaultdict(Counter)
    keys = [list(_keys(row)) for row in rows]
    for row, its_keys in zip(rows, keys, strict=True):
        for key in its_keys:
            places[key][row.slot] += 1
    for row, its_keys in zip(rows, keys, strict=True):
        row.repeats = max(sum(places[key][row.slot + step] for step in (-1, 0, 1)) for key in its_keys)


def _keys(row: _Row) -> Iterator[tuple[str, int]]:
    yield row.bare, 0
    text = row.line.text
    numbers = list(_DIGITS.finditer(text))
    if row.line.number is None or row.line.number.family == "1":
        for number in {*numbers[:3], *numbers[-3:]}:
            rest = f"{text[: number.start()]}\0{text[number.end() :]}".replace(" ", "")
            yield rest, int(number[0]) - row.line.page
    if numbers and row.clearance > _CLEAR and len(row.line.pieces) > 1:  # a chapter's name, and the page at one end
        for piece in (row.line.pieces[0], row.line.pieces[-1]):
            if _DIGITS.fullmatch(piece.text) and row.line.width > 20 * piece.size:
                yield "\0", int(piece.text) - row.line.page


def _move(sheet: Sheet, pieces: list[Piece], kind: Kind) -> None:
    if pieces:
        for piece in pieces:
            piece.kind = kind
        sheet.apart += pieces
        sheet.pieces = [piece for piece in sheet.pieces if piece.kind is Kind.TEXT]
