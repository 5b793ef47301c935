"""Tables on one page: ruled ones, as against boxes that only lay out the page, and unruled ones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from doc2dial.core.blocks import Kind
from doc2dial.extraction.readers.pdf.geometry import around
from doc2dial.extraction.readers.pdf.grids import Grid, Slot
from doc2dial.extraction.readers.pdf.lines import Flow, Inset, Line, Table, TableCell, cells_of, lines_of
from doc2dial.extraction.readers.pdf.sheet import Piece

_PROSE_CELL = 7  # lines
_PROSE_WIDTH = 14  # ems
_CLAUSE_FAMILIES = frozenset({"1.1", "条", "article", "section"})
_CELL_GAP = 1.3  # ems
_ROW_PITCH = 3.2  # ems: rows further apart belong to different tables
_LEAST_ROWS = 3
_FIGURES = re.compile(r"\d|\b(?:Nil|Yes|No|Not|Covered|Unlimited|None)\b|[无否是]")
_CODE_FONT = re.compile(r"(?i)mono|courier|consol|cmtt|sftt|code")
_LEADER = re.compile(r"(?:[.·…] ?){5}")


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
    walls = [*(grid.xs[column] for column in columns), grid.right]
    return Table(grid.left, grid.top, grid.right, grid.bottom, table, walls, page)


def _is_layout(cells: Mapping[Slot, list[Line]]) -> bool:
    rows: defaultdict[int, list[list[Line]]] = defaultdict(list)
    for slot, lines in cells.items():
        rows[slot.row].append(lines)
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
    return in_long_cells > 0.4 * sum(map(len, cells.values())) or clauses > len(rows) / 3


def with_unruled_tables(lines: list[Line]) -> Flow:
    flow: Flow = []
    start = 0
    while start < len(lines):
        table, end = _unruled(lines, start) if len(lines[start].pieces) > 1 else (None, start)
        flow.append(table or lines[start])
        start = end if table else start + 1
    return flow


def _unruled(lines: list[Line], start: int) -> tuple[Table | None, int]:
    """The table whose first row is this line, and the line after it. Its columns are parted by strips of white."""
    spans = _spans(lines[start])
    if len(spans) < 2 or lines[start].kind is not Kind.TEXT:
        return None, start
    end = start + 1
    for place in range(start + 1, len(lines)):
        line, above = lines[place], lines[place - 1]
        own = _spans(line)
        joined = _union([*spans, *own], line.size)
        if (
            line.kind is not Kind.TEXT
            or len(joined) < len(spans)
            or line.baseline - above.baseline > _ROW_PITCH * line.size
        ):
            break
        if len(own) > 1 or (end == place and _is_wrapped(line, above, spans)):
            end = place + 1
        elif place - end > 1 or (line.number and line.style.bold):
            break
        spans = joined if end > place else spans
    rows = list(_rows(lines[start:end], spans))
    if not _is_table(rows, lines[start:end]):
        return None, start
    box, page = around(lines[start:end]), lines[start].page
    cells = [[TableCell(lines_of(pieces, page)) for pieces in row] for row in rows]
    return Table(box.left, box.top, box.right, box.bottom, cells, [*(left for left, _ in spans), box.right], page), end


def _spans(line: Line) -> list[tuple[float, float]]:
    """The stretches of a line that could be cells. A bullet or number is none by itself."""
    cells = cells_of(line, _CELL_GAP)
    if (
        len(cells) > 1
        and line.number
        and sum(len(piece.text) for piece in cells[0]) <= line.number.end + 1
        and (len(cells) == 2 or not line.number.values)
    ):
        cells[:2] = [cells[0] + cells[1]]
    return [(cell[0].left, cell[-1].right) for cell in cells]


def _union(spans: list[tuple[float, float]], size: float) -> list[tuple[float, float]]:
    joined: list[tuple[float, float]] = []
    for left, right in sorted(spans):
        if joined and left - joined[-1][1] < _CELL_GAP * size / 2:
            joined[-1] = joined[-1][0], max(right, joined[-1][1])
        else:
            joined.append((left, right))
    return joined


def _is_wrapped(line: Line, above: Line, spans: list[tuple[float, float]]) -> bool:
    """Whether the line only finishes cells of the row above."""
    close = line.baseline - above.baseline < 1.6 * line.size
    return close and (line.left > spans[0][1] or (line.text[0].islower() and line.number is None))


def _rows(lines: list[Line], spans: list[tuple[float, float]]) -> Iterator[list[list[Piece]]]:
    row: list[list[Piece]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if above is None or not (_is_wrapped(line, above, spans) and len(_spans(line)) < len(spans)):
            if row:
                yield row
            row = [[] for _ in spans]
        for piece in line.pieces:
            row[max(sum(left <= piece.left + 1 for left, _ in spans) - 1, 0)].append(piece)
    yield row


def _is_table(rows: list[list[list[Piece]]], lines: list[Line]) -> bool:
    """Contents, code and formulas line up too."""
    filled = [row for row in rows if sum(map(bool, row)) > 1]
    if len(filled) < _LEAST_ROWS or any(_LEADER.search(line.text) for line in lines):
        return False
    if sum(map(bool, (cell for row in filled for cell in row))) < 0.6 * len(filled) * len(rows[0]):
        return False
    if all(_CODE_FONT.search(line.style.font) for line in lines) and not all(
        map(_FIGURES.search, (line.text for line in lines[1:]))
    ):
        return False
    ends = ["".join(piece.text for piece in row[-1]) for row in filled]
    pages = [int(end) for end in ends if end.isdecimal() and len(end) < 4]
    is_contents = len(pages) >= len(ends) - 1 and all(a <= b for a, b in pairwise(pages))
    return not (
        is_contents
        and all(sum(map(bool, row)) <= 3 for row in filled)
        and not all(line.text[0].isdigit() and not any(c.isalpha() for c in line.text) for line in lines[1:])
    )
