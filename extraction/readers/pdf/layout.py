"""One page's lines and tables, in reading order."""

from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise

from doc2dial.core.blocks import Kind
from doc2dial.extraction.readers.pdf.columns import Region, regions_of
from doc2dial.extraction.readers.pdf.footnotes import mark_footnotes
from doc2dial.extraction.readers.pdf.furniture import PAGE_LABEL
from doc2dial.extraction.readers.pdf.geometry import Rect, around
from doc2dial.extraction.readers.pdf.grids import Grid, Slot, grids_of
from doc2dial.extraction.readers.pdf.lines import Flow, Inset, Line, Table, line_of, lines_of
from doc2dial.extraction.readers.pdf.margins import lines_with_margin
from doc2dial.extraction.readers.pdf.ruled import contents_of, ruled_table
from doc2dial.extraction.readers.pdf.sheet import Piece, Sheet, is_wide
from doc2dial.extraction.readers.pdf.unruled import with_unruled_tables

_INSET_SIZE = 1.0  # so small that no text shares an inset's row
_LONGEST_LABEL = 60  # characters: a drawing with longer lines is a box of text
_RAG = 6  # ems
_NARROWEST = 10  # ems
_MANY_LINES = 3
_MOST_OF = 0.6
_LONGEST_FOLIO = 20


def flow_of(sheet: Sheet, body_size: float) -> Flow:
    pieces = sheet.pieces
    for figure in sheet.figures:
        inside = [piece for piece in pieces if figure.holds(piece)]
        is_own = 0 < len(inside) <= 2 * figure.labels and len(inside) < len(pieces) - 1
        if is_own and all(len(piece.text) < _LONGEST_LABEL for piece in inside):
            pieces = _replaced(pieces, inside, figure, _figure(inside, sheet.number))
    for grid in grids_of(sheet.rules):
        if inside := [piece for piece in pieces if grid.holds(piece)]:
            cells = contents_of(grid, inside)
            if table := ruled_table(grid, cells, sheet.number):
                pieces = _replaced(pieces, inside, grid, [*_title_of(table), table])
            elif len(cells) > 1 or len(grid.xs) > 2:
                pieces = _replaced(pieces, inside, grid, _boxed(grid, cells, sheet.number))
    limit = sheet.width - min((piece.left for piece in pieces), default=0)
    flow: Flow = []
    for region in regions_of(pieces, limit):
        found = _read_down(region, sheet.number)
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


def _replaced(pieces: list[Piece], inside: list[Piece], box: Rect, flow: Flow) -> list[Piece]:
    gone, order, text = set(inside), min(piece.order for piece in inside), around(inside)
    top, bottom = max(box.top, text.top), min(box.bottom, text.bottom)
    inset = Inset(text.left, top, text.right, bottom, top, _INSET_SIZE, "", [], order, flow=flow)
    return [*(piece for piece in pieces if piece not in gone), inset]


def _title_of(table: Table) -> list[Line]:
    """Takes from the table a first row that runs right across it, which is a heading or caption in a box."""
    if len(table.rows[0]) > 1 or table.rows[0][0].rows > 1 or not table.rows[0][0].lines:
        return []
    lines = table.rows.pop(0)[0].lines
    frame = Rect(table.left, table.top, table.right - 2 * lines[0].size, table.bottom)
    for line in lines:
        line.frame, line.opens = frame, line is lines[0]
    return lines


def _figure(pieces: list[Piece], page: int) -> Flow:
    lines = lines_of([piece for piece in pieces if not isinstance(piece, Inset)], page)
    for line in lines:
        line.kind, line.opens = Kind.FIGURE, line is lines[0]
    return [*lines, *(item for piece in pieces if isinstance(piece, Inset) for item in piece.flow)]


def _boxed(grid: Grid, cells: Mapping[Slot, list[Piece]], page: int) -> Flow:
    """The cells of a layout table, one after another. A cell that holds only a number goes with the next."""
    flow: Flow = []
    held: list[Piece] = []
    slots = list(cells)
    for slot, following in zip(slots, [*slots[1:], None], strict=True):
        pieces, held = held + cells[slot], []
        if following and following.row == slot.row and _are_numbers(pieces, page):
            held = pieces
            continue
        limit = grid.xs[slot.column + slot.columns] - pieces[0].size / 2
        found = [item for region in regions_of(pieces, limit) for item in _read_down(region, page)]
        if flow and isinstance(found[0], Line):
            found[0].opens = True
        flow += found
    return flow


def _are_numbers(pieces: list[Piece], page: int) -> bool:
    return all(piece.text and line_of([piece], page).is_number for piece in pieces)


def _read_down(region: Region, page: int) -> Flow:
    insets = sorted((piece for piece in region.pieces if isinstance(piece, Inset)), key=lambda inset: inset.top)
    texts = [piece for piece in region.pieces if not isinstance(piece, Inset)]
    lines = lines_with_margin(texts, page) if texts else []
    frame = _frame(lines, region.limit) if lines else around(insets)
    for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        line.frame = frame
        if len(line.text) < _LONGEST_FOLIO and _is_folio(above, line, below):
            line.kind = Kind.PAGE_NUMBER
    flow: Flow = []
    for item in with_unruled_tables(lines):
        in_heading = isinstance(item, Line) and item.kind is Kind.SECTION_TITLE and not item.opens
        while insets and insets[0].top + (item.bottom - item.top) / 2 < item.top and not in_heading:
            flow += insets.pop(0).flow
        flow.append(item)
    return flow + [item for inset in insets for item in inset.flow]


def _frame(lines: list[Line], limit: float) -> Rect:
    """The right edge is where several lines end, or else where they might have."""
    frame = around(lines)
    ends = sorted((line.right for line in lines), reverse=True)
    size = lines[len(lines) // 2].size
    shared = next((end for end, third in zip(ends[:6], ends[2:], strict=False) if end - third < 2 * size), frame.left)
    wrapped = sum(_wraps_at(shared, line, below) for line, below in pairwise(lines))
    is_edge = shared - frame.left > _MOST_OF * (limit - frame.left) or (shared > frame.left and wrapped >= _MANY_LINES)
    frame.right = shared if is_edge else max(frame.right, limit)
    return frame


def _wraps_at(edge: float, line: Line, below: Line) -> bool:
    if line.ends_sentence or below.number or line.width < _NARROWEST * line.size:
        return False
    room = abs(edge - line.right) / line.size
    return room < 1 if is_wide(below.text) else room < _RAG and below.text[0].islower()


def _is_folio(above: Line | None, line: Line, below: Line | None) -> bool:
    """A page number that is not at the page's edge, as in a document paginated for other paper."""
    clear = all(other is None or abs(other.baseline - line.baseline) > 1.9 * line.size for other in (above, below))
    centred = abs(line.left + line.right - line.frame.left - line.frame.right) < 4 * line.size
    bare = line.text.isdecimal() and len(line.text) < 4 and centred and (clear or below is None)
    return line.kind is Kind.TEXT and (bare or PAGE_LABEL.fullmatch(line.text.replace(" ", "")) is not None)
