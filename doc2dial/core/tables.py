"""Finding the headers of a table's cells. A table is the sequence of its cells, row by row."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import takewhile

from doc2dial.core.blocks import Cell


def cell_at(tables: Sequence[Sequence[Cell]], offset: int) -> tuple[Sequence[Cell], Cell] | None:
    """Find the table and the cell that hold this offset of a section's text."""
    for table in tables:
        if table and table[0].start <= offset < table[-1].end:
            cell = table[bisect_right(table, offset, key=lambda cell: cell.start) - 1]
            return (table, cell) if offset < cell.end else None
    return None


def column_headers(table: Sequence[Cell], cell: Cell) -> list[Cell]:
    """Return the header cells above a cell, from the top down. A merged header belongs to each of its columns."""
    above = takewhile(lambda other: other.row < cell.row and (other.header or other.start == other.end), table)
    return [
        other
        for other in above
        if other.end > other.start
        and other.column < cell.column + cell.columns
        and cell.column < other.column + other.columns
    ]
