"""Ruled tables, as against boxes that only lay out the page."""

from collections.abc import Sequence
from itertools import groupby

from doc2dial.extraction.readers.pdf.cells import CLAUSE_FAMILIES, Cells, crosses
from doc2dial.extraction.readers.pdf.columns import is_list
from doc2dial.extraction.readers.pdf.geometry import around
from doc2dial.extraction.readers.pdf.grids import SNAP, Grid, Slot
from doc2dial.extraction.readers.pdf.lines import Line, Table, TableCell, rows_of
from doc2dial.extraction.readers.pdf.sheet import Piece
from doc2dial.extraction.readers.tables import is_bilingual

_PROSE_CELL = 7  # lines
_PROSE_SHARE = 0.4  # of all lines
_PROSE_WIDTH = 14  # ems
_HEADED_PROSE = 3  # lines a row, beside a bold label
_NEAR = 1.3  # ems between a table's edge and a row outside it
_WRAP_PITCH = 1.45  # ems
_DEEPEST_HEADER = 3  # lines


def ruled_table(grid: Grid, cells: Cells, page: int) -> Table | None:
    """Make a table of the cells. Return None if the grid is only a frame, or holds clauses and not data."""
    filled = {slot: lines for slot, lines in cells.items() if lines}
    rows, columns = sorted({slot.row for slot in filled}), sorted({slot.column for slot in filled})
    if len(rows) == len(filled) or _is_layout(filled):
        return None
    table: dict[int, list[tuple[int, TableCell]]] = {row: [] for row in rows}
    for slot, lines in cells.items():
        down = [row for row in rows if slot.row <= row < slot.row + slot.rows]
        across = [column for column in columns if slot.column <= column < slot.column + slot.columns]
        if down and across:
            table[down[0]].append((across[0], TableCell(lines, len(down), len(across))))
    ordered = [[cell for _, cell in sorted(row, key=lambda pair: pair[0])] for row in table.values()]
    walls = [*(grid.xs[column] for column in columns), grid.right]
    return Table(grid.left, grid.top, grid.right, grid.bottom, ordered, walls, page)


def with_header_above(grid: Grid, pieces: Sequence[Piece]) -> Grid:
    """Add a row for the column names that stand just above the table's top line."""
    header: list[Piece] = []
    for row in rows_of(_beside(grid, [piece for piece in pieces if piece.bottom <= grid.top + SNAP]))[::-1]:
        edge, reach = (around(header).top, _WRAP_PITCH - 1) if header else (grid.top, _NEAR)
        if edge - row[0].bottom > reach * row[0].size or not _fits(row, grid):
            break
        if len(row) == 1 and row[0].left < grid.xs[1] and _columns_filled(header, grid) > 1:
            break  # the table's title
        header += row
    is_header = len(rows_of(header)) <= _DEEPEST_HEADER and _columns_filled(header, grid) > max(1, len(grid.xs) / 2 - 1)
    return grid.with_row(around(header).top - 1) if is_header else grid


def with_rows_below(grid: Grid, pieces: Sequence[Piece]) -> Grid:
    """Add the rows that go on under the last shaded band or line."""
    pitch = grid.height / len(grid.slots)
    last_fits = False
    for row in rows_of(_beside(grid, [piece for piece in pieces if piece.top >= grid.bottom - SNAP])):
        gap, size = row[0].top - grid.bottom, row[0].size
        if gap > max(_NEAR * size, pitch - size if last_fits else 0) or not _fits(row, grid):
            break
        if _columns_filled(row, grid) < max(2, len(grid.xs) - 2):
            break
        grid, last_fits = grid.with_row(max(around(row).bottom, grid.bottom + 1)), True
    return grid


def is_translation(cells: Cells) -> bool:
    """Whether the grid sets a text in one language beside the same text in another."""
    rows = [[" ".join(line.text for line in lines) for lines in row] for row in _rows(cells)]
    pairs = [(row[0], row[1]) for row in rows if len(row) == 2]
    return len(pairs) >= len(rows) - 1 and is_bilingual(pairs)


def _beside(grid: Grid, pieces: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.right > grid.left and piece.left < grid.right]


def _fits(row: Sequence[Piece], grid: Grid) -> bool:
    """Whether a line keeps inside the table's columns, and is not a numbered heading or a sentence."""
    is_ended = row[-1].text.endswith((":", "：", "。"))
    return not is_ended and all(piece.text and not any(crosses(piece, x) for x in grid.xs) for piece in row)


def _columns_filled(pieces: Sequence[Piece], grid: Grid) -> int:
    return len({sum(x < piece.left + 1 for x in grid.xs) for piece in pieces})


def _rows(cells: Cells) -> list[list[list[Line]]]:
    filled: list[Slot] = [slot for slot, lines in cells.items() if lines]
    return [[cells[slot] for slot in row] for _, row in groupby(filled, lambda slot: slot.row)]


def _is_layout(cells: Cells) -> bool:
    total, rows = sum(map(len, cells.values())), _rows(cells)
    if sum(len(lines) for lines in cells.values() if is_list([line.pieces for line in lines])) > total / 2:
        return True
    boxed_clauses = sum(len(lines) > 1 and _is_clause(lines[0], lines[-1]) for lines in cells.values())
    if boxed_clauses > len(cells) / 2 or is_translation(cells):
        return True
    worded = [sum(not lines[0].is_number for lines in row) for row in rows]
    if sum(count > 2 for count in worded) > len(rows) / 4:
        return False
    prose = [lines for lines in cells.values() if around(lines).width > _PROSE_WIDTH * lines[0].size]
    clauses = sum(_is_clause(row[0][0], row[-1][-1]) for row in rows)
    in_long_cells = sum(len(lines) for lines in prose if len(lines) >= _PROSE_CELL)
    headed = sum(len(row) == 2 and row[0][0].style.bold and not row[1][0].style.bold for row in rows)
    is_headed_prose = headed > len(rows) / 2 and sum(map(len, prose)) > _HEADED_PROSE * len(rows)
    return is_headed_prose or in_long_cells > _PROSE_SHARE * total or clauses > len(rows) / 3


def _is_clause(first: Line, last: Line) -> bool:
    return first.number is not None and first.number.family in CLAUSE_FAMILIES and last.ends_sentence
