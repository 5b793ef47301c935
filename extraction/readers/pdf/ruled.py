"""Ruled tables, as against boxes that only lay out the page."""

import re
from collections import defaultdict
from collections.abc import Mapping

from doc2dial.extraction.readers.pdf.columns import is_list
from doc2dial.extraction.readers.pdf.geometry import around
from doc2dial.extraction.readers.pdf.grids import Grid, Slot
from doc2dial.extraction.readers.pdf.lines import Inset, Line, Table, TableCell, lines_of
from doc2dial.extraction.readers.pdf.sheet import Piece

_PROSE_CELL = 7  # lines
_PROSE_SHARE = 0.4  # of all lines
_PROSE_WIDTH = 14  # ems
_FIGURE = re.compile(r"\D{0,4}\d[\d,.]*\D{0,7}")
_CLAUSE_FAMILIES = frozenset({"1.1", "条", "article", "section"})


def contents_of(grid: Grid, pieces: list[Piece]) -> dict[Slot, list[Piece]]:
    """The pieces in each cell that holds any, in reading order of the cells."""
    cells = defaultdict(list)
    for piece in pieces:
        cells[grid.slot_of(piece)].append(piece)
    return dict(sorted(cells.items()))


def ruled_table(grid: Grid, cells: Mapping[Slot, list[Piece]], page: int) -> Table | None:
    """None if the grid is only a frame, or holds clauses and not data."""
    if any(isinstance(piece, Inset) for pieces in cells.values() for piece in pieces):
        return None
    lines = {slot: lines_of(pieces, page) for slot, pieces in cells.items()}
    rows, columns = sorted({slot.row for slot in cells}), sorted({slot.column for slot in cells})
    if len(rows) == len(cells) or _is_layout(lines):
        return None
    table: list[list[TableCell]] = []
    seen: set[Slot] = set()
    for row in rows:
        table.append([])
        for slot in (grid.slots[row][column] for column in columns):
            if slot not in seen:
                seen.add(slot)
                down = sum(slot.row <= other < slot.row + slot.rows for other in rows)
                across = sum(slot.column <= other < slot.column + slot.columns for other in columns)
                table[-1].append(TableCell(lines.get(slot, []), down, across))
    table = [row for boxed in table for row in _rows_within(boxed)]
    walls = [*(grid.xs[column] for column in columns), grid.right]
    return Table(grid.left, grid.top, grid.right, grid.bottom, table, walls, page)


def _rows_within(row: list[TableCell]) -> list[list[TableCell]]:
    """Some tables rule their columns but not their rows: each line then has its own figure."""
    counts = {len(cell.lines) for cell in row}
    figures = any(all(_FIGURE.fullmatch(line.text) for line in cell.lines) for cell in row[1:])
    if len(counts) > 1 or max(counts, default=0) < 2 or not figures or any(cell.rows > 1 for cell in row):
        return [row]
    return [[cell._replace(lines=[cell.lines[n]]) for cell in row] for n in range(max(counts))]


def _is_layout(cells: Mapping[Slot, list[Line]]) -> bool:
    total = sum(map(len, cells.values()))
    rows: defaultdict[int, list[list[Line]]] = defaultdict(list)
    for slot, lines in cells.items():
        rows[slot.row].append(lines)
    if sum(len(lines) for lines in cells.values() if is_list([line.pieces for line in lines])) > total / 2:
        return True
    worded = [sum(not lines[0].is_number for lines in row) for row in rows.values()]
    if sum(count > 2 for count in worded) > len(rows) / 4:
        return False
    prose = [lines for lines in cells.values() if around(lines).width > _PROSE_WIDTH * lines[0].size]
    clauses = sum(
        first.number is not None and first.number.family in _CLAUSE_FAMILIES and row[-1][-1].ends_sentence
        for row in rows.values()
        for first in row[0][:1]
    )
    in_long_cells = sum(len(lines) for lines in prose if len(lines) >= _PROSE_CELL)
    return in_long_cells > _PROSE_SHARE * total or clauses > len(rows) / 3
