"""One page's lines and tables, in reading order."""

from collections.abc import Iterator
from itertools import groupby

from doc2dial.core.blocks import Kind
from doc2dial.extraction.readers.pdf.columns import regions_of
from doc2dial.extraction.readers.pdf.footnotes import mark_footnotes
from doc2dial.extraction.readers.pdf.geometry import around
from doc2dial.extraction.readers.pdf.insets import replaced, with_grids
from doc2dial.extraction.readers.pdf.lines import Flow, Inset, Line, Table, line_of, lines_of
from doc2dial.extraction.readers.pdf.regions import read_down
from doc2dial.extraction.readers.pdf.sheet import Piece, Sheet
from doc2dial.extraction.readers.pdf.sideways import as_cell_text, sideways_tables

_LONGEST_LABEL = 60  # characters: a drawing with longer lines is a box of text


def flow_of(sheet: Sheet, body_size: float) -> Flow:
    pieces = _with_sideways_tables(sheet, sheet.pieces)
    for figure in sheet.figures:
        inside = [piece for piece in pieces if figure.holds(piece)]
        is_own = 0 < len(inside) <= 2 * figure.labels and len(inside) < len(pieces) - 1
        if is_own and all(len(piece.text) < _LONGEST_LABEL for piece in inside):
            pieces = replaced(pieces, inside, figure, _figure(inside, sheet.number))
    pieces = with_grids(sheet, pieces)
    limit = sheet.width - min((piece.left for piece in pieces), default=0)
    flow: Flow = []
    for region in regions_of(pieces, limit):
        found = read_down(region, sheet.number)
        mark_footnotes(found, sheet, body_size)
        flow += found
    return flow


def apart_of(sheet: Sheet) -> Iterator[Line]:
    """The text outside the flow."""
    for kind, pieces in groupby(sheet.apart, lambda piece: piece.kind):
        if kind in (Kind.SIDEBAR, Kind.WATERMARK):
            yield from (line_of([piece], sheet.number) for piece in pieces)
        else:
            yield from lines_of(pieces, sheet.number)


def _with_sideways_tables(sheet: Sheet, pieces: list[Piece]) -> list[Piece]:
    """Bring sideways text into the flow where it is a whole table, or the headers of an upright one."""
    for turn, turned in sheet.sideways.items():
        used: set[Piece] = set()
        for table, own in sideways_tables(sheet, turn, _tables_of):
            pieces = replaced(pieces, own, around(own), [table])
            used.update(own)
        grids = [grid for grid in (*sheet.grids, *sheet.shaded_grids) if len(grid.xs) > 2 and len(grid.ys) > 2]
        grids = [grid for grid in grids if sum(map(grid.holds, pieces)) >= len(grid.ys)]
        headers = [piece for piece in turned if piece not in used and any(grid.holds(piece) for grid in grids)]
        pieces = [*pieces, *as_cell_text(headers, turn)]
        sheet.apart = [piece for piece in sheet.apart if piece not in used and piece not in headers]
    return pieces


def _tables_of(sheet: Sheet) -> list[Table]:
    return [item for item in flow_of(sheet, sheet.pieces[0].size) if isinstance(item, Table)]


def _figure(pieces: list[Piece], page: int) -> Flow:
    lines = lines_of([piece for piece in pieces if not isinstance(piece, Inset)], page)
    for line in lines:
        line.kind, line.opens = Kind.FIGURE, line is lines[0]
    return [*lines, *(item for piece in pieces if isinstance(piece, Inset) for item in piece.flow)]
