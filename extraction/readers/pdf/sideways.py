"""Tables, and headers of columns, that are printed on their side on an upright page."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from doc2dial.extraction.readers.pdf.geometry import turned
from doc2dial.extraction.readers.pdf.grids import grids_of
from doc2dial.extraction.readers.pdf.lines import Table
from doc2dial.extraction.readers.pdf.sheet import Piece, Sheet, moved, piece_of

_LEAST_CELLS = 4


def sideways_tables(
    sheet: Sheet, turn: int, find_tables: Callable[[Sheet], list[Table]]
) -> Iterator[tuple[Table, list[Piece]]]:
    """Yield each table that `find_tables` sees once the page is turned, with the pieces that it is made of."""
    if len(sheet.sideways[turn]) < _LEAST_CELLS:
        return
    transform = turned(turn, sheet.width, sheet.height)
    originals = {piece_of(moved(piece.prints, transform), piece.order): piece for piece in sheet.sideways[turn]}
    rules, shaded = transform.boxes(sheet.rules), transform.boxes(sheet.shaded)
    width, height = (sheet.height, sheet.width) if turn % 2 else (sheet.width, sheet.height)
    upright = Sheet(sheet.number, sheet.page, width, height, list(originals), rules=rules, shaded=shaded)
    upright.grids, upright.shaded_grids = grids_of(rules), grids_of(np.concatenate((rules, shaded)))
    for table in find_tables(upright):
        lines = [line for row in table.rows for cell in row for line in cell.lines]
        for line in lines:
            line.prints = moved(line.prints, turned(-turn, width, height))
        if len(table.rows) > 1:
            yield table, [originals[piece] for line in lines for piece in line.pieces]


def as_cell_text(pieces: Sequence[Piece], turn: int) -> list[Piece]:
    """Make sideways lines ordinary text, with baselines that put them in reading order within a cell."""
    upright = [piece_of(piece.prints, piece.order) for piece in pieces]
    for piece in upright:
        piece.baseline = piece.left if turn == 1 else -piece.left
    return upright
