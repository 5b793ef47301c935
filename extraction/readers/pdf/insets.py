"""Tables and grids of boxes, laid out first so that each takes its place on the page as a whole."""

from collections import Counter
from itertools import groupby

import numpy as np

from doc2dial.extraction.readers.pdf.banded import banded_grids, stacks_of
from doc2dial.extraction.readers.pdf.cells import Cells, cells_of, holds_inset
from doc2dial.extraction.readers.pdf.columns import regions_of
from doc2dial.extraction.readers.pdf.geometry import Rect, around
from doc2dial.extraction.readers.pdf.grids import Grid
from doc2dial.extraction.readers.pdf.lines import Flow, Inset, Line, Table, line_of
from doc2dial.extraction.readers.pdf.regions import read_down
from doc2dial.extraction.readers.pdf.ruled import is_translation, ruled_table, with_header_above, with_rows_below
from doc2dial.extraction.readers.pdf.sheet import Piece, Sheet

_INSET_SIZE = 1.0  # so small that no text shares an inset's row
_LONE_SHARE = 0.6  # of a grid's lines: with more in rows of one cell, it is not a table
_SHORT_CELL = 3  # lines


def with_grids(sheet: Sheet, pieces: list[Piece]) -> list[Piece]:
    """Replace the pieces in each table, or in each grid of boxes, by one inset."""
    stacks = stacks_of(np.concatenate((sheet.rules, sheet.shaded)))
    shaded = [grid for grid in sheet.shaded_grids if len(grid.xs) > 2 and len(grid.ys) > 2]
    banded = list(banded_grids(stacks, pieces, sheet.number)) if shaded else []
    for grid in shaded:
        if not any(_is_part_of(grid, whole) for whole in banded):
            pieces = _with_open_table(grid, pieces, sheet.number)
    for grid in sheet.grids:
        if inside := [piece for piece in pieces if grid.holds(piece)]:
            cells = cells_of(grid, inside, sheet.number)
            if found := _as_table(grid, cells, pieces, sheet.number):
                pieces = found
            elif sum(map(bool, cells.values())) > 1 or len(grid.xs) > 2:
                pieces = replaced(pieces, inside, grid, _boxed(grid, cells, sheet.number))
    for grid in list(banded_grids(stacks, pieces, sheet.number)):
        pieces = _with_open_table(grid, pieces, sheet.number)
    return pieces


def replaced(pieces: list[Piece], inside: list[Piece], box: Rect, flow: Flow) -> list[Piece]:
    """Return the pieces with those `inside` a box replaced by an inset that reads as `flow`."""
    gone, order, text = set(inside), min(piece.order for piece in inside), around(inside)
    top, bottom = max(box.top, text.top), min(box.bottom, text.bottom)
    inset = Inset(text.left, top, text.right, bottom, top, _INSET_SIZE, "", [], order, flow=flow)
    return [*(piece for piece in pieces if piece not in gone), inset]


def _is_part_of(grid: Grid, whole: Grid) -> bool:
    return whole.holds(grid) and len(whole.xs) >= len(grid.xs) and whole.height > 2 * grid.height


def _with_open_table(grid: Grid, pieces: list[Piece], page: int) -> list[Piece]:
    """Shading and bands are often mere decoration, so they count only where they give several rows of cells."""
    grid = with_rows_below(grid, pieces)
    cells = cells_of(grid, [piece for piece in pieces if grid.holds(piece)], page)
    filled = Counter(slot.row for slot, lines in cells.items() if lines)
    several = sum(count > 1 for count in filled.values())
    lone = sum(len(lines) for slot, lines in cells.items() if filled[slot.row] == 1)
    if several < 2 or lone > _LONE_SHARE * sum(map(len, cells.values())):
        return pieces
    return _as_table(grid, cells, pieces, page) or pieces


def _as_table(grid: Grid, cells: Cells, pieces: list[Piece], page: int) -> list[Piece] | None:
    """Return the pieces with the grid's replaced by a table, or None if the grid holds no data."""
    if any(map(holds_inset, cells.values())) or not (table := ruled_table(grid, cells, page)):
        return None
    top_row = [line for cell in table.rows[0] for line in cell.lines]
    if not (len(table.rows[0]) > 1 and all(line.style.bold for line in top_row)):
        taller = with_header_above(grid, pieces)
        if taller is not grid:
            cells = cells_of(taller, [piece for piece in pieces if taller.holds(piece)], page)
            grid, table = (taller, headed) if (headed := ruled_table(taller, cells, page)) else (grid, table)
    return replaced(pieces, [piece for piece in pieces if grid.holds(piece)], grid, [*_title_of(table), table])


def _title_of(table: Table) -> list[Line]:
    """Take from the table the first rows that run right across it, which are a heading or caption in a box."""
    title: list[Line] = []
    while len(table.rows) > 1 and len(table.rows[0]) == 1 and table.rows[0][0].rows == 1:
        lines = table.rows.pop(0)[0].lines
        frame = Rect(table.left, table.top, table.right - 2 * lines[0].size, table.bottom)
        for line in lines:
            line.frame, line.opens = frame, line is lines[0]
        title += lines
    return title


def _boxed(grid: Grid, cells: Cells, page: int) -> Flow:
    """Read a grid that holds no data, or that holds another table.

    The rows above and below a nested table still make tables of their own.
    """
    nests = {slot.row for slot, lines in cells.items() if holds_inset(lines)}
    flow: Flow = []
    for is_nest, slots in groupby(cells, lambda slot: slot.row in nests):
        part = {slot: cells[slot] for slot in slots}
        is_short = all(len(lines) <= _SHORT_CELL for lines in part.values())
        if nests and not is_nest and is_short and (table := ruled_table(grid, part, page)):
            table.is_part = True
            flow.append(table)
        else:
            flow += _cell_by_cell(grid, part, page)
    return flow


def _cell_by_cell(grid: Grid, cells: Cells, page: int) -> Flow:
    """A cell that holds only a number goes with the next. A translation is read one language after the other."""
    flow: Flow = []
    held: list[Piece] = []
    slots = [slot for slot, lines in cells.items() if lines]
    if is_translation(cells):
        slots.sort(key=lambda slot: slot.column)
    for slot, following in zip(slots, [*slots[1:], None], strict=False):
        pieces, held = held + [piece for line in cells[slot] for piece in line.pieces], []
        if following and following.row == slot.row and _are_numbers(pieces, page):
            held = pieces
            continue
        limit = grid.xs[slot.column + slot.columns] - pieces[0].size / 2
        found = [item for region in regions_of(pieces, limit) for item in read_down(region, page)]
        if (flow or slot.row) and isinstance(found[0], Line):
            found[0].opens = True
        flow += found
    return flow


def _are_numbers(pieces: list[Piece], page: int) -> bool:
    return all(piece.text and line_of([piece], page).is_number for piece in pieces)
