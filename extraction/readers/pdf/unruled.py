"""Tables without ruling lines: rows whose gaps line up into strips of white."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from doc2dial.core.blocks import Kind
from doc2dial.extraction.readers.pdf.geometry import around
from doc2dial.extraction.readers.pdf.lines import LEADER, Flow, Line, Table, TableCell, lines_of
from doc2dial.extraction.readers.pdf.sheet import Piece, has_wide

# Distances in ems.
_CELL_GAP = 1.3
_WRAP_PITCH = 1.5
_CHINESE_WRAP_PITCH = 1.9
_ROW_PITCH = 3.2  # rows further apart belong to different tables
_LEAST_ROWS = 3
_FILLED = 0.6  # of the cells
_LARGER = 1.1
_LONGEST_TABLE = 150  # lines, on one page
CODE_FONT = re.compile(r"(?i)mono|consol|cmtt|sftt|code")

Row = list[list[Piece]]


class Stretch(NamedTuple):
    """A horizontal extent that holds text."""

    left: float
    right: float


def with_unruled_tables(lines: list[Line]) -> Flow:
    flow: Flow = []
    start = 0
    while start < len(lines):
        columns, end = _extent(lines, start) if len(lines[start].pieces) > 1 else ([], start + 1)
        table = _table(lines[start:end], columns) if end - start >= _LEAST_ROWS else None
        flow.append(table or lines[start])
        start = end if table else start + 1
    return flow


def _extent(lines: list[Line], start: int) -> tuple[list[Stretch], int]:
    """The columns of a table whose first row is this line, and the line after its last."""
    first, end = lines[start], start + 1
    columns = _cells(first)
    if len(columns) < 2 or first.kind is not Kind.TEXT:
        return columns, end
    for place in range(end, min(len(lines), start + _LONGEST_TABLE)):
        line, above = lines[place], lines[place - 1]
        own = _cells(line)
        joined = union([*columns, *own], line.size)
        too_far = line.baseline - above.baseline > _ROW_PITCH * line.size
        if line.kind is not Kind.TEXT or too_far or len(joined) < len(columns):
            break
        if len(own) > 1 or (end == place and _is_wrapped(line, above, columns)):
            columns, end = joined, place + 1
        elif place > end + 1 or line.number or line.size > _LARGER * first.size:  # not just the label of a group
            break
    return columns, end


def _cells(line: Line) -> list[Stretch]:
    """The stretches of a line that could be cells. A bullet or an item's number is none by itself."""
    cells = union([Stretch(piece.left, piece.right) for piece in line.pieces], 2 * line.size)
    if len(cells) > 1 and line.number and (len(cells) == 2 or not line.number.values):
        lead = sum(len(piece.text) for piece in line.pieces if piece.left < cells[0].right)
        counts = line.number.family == "1" and not any(map(str.isalpha, line.text[line.number.end :][:3]))
        if lead <= line.number.end + 1 and not counts:
            cells[:2] = [Stretch(cells[0].left, cells[1].right)]
    return cells


def union(stretches: list[Stretch], size: float) -> list[Stretch]:
    """Join the stretches that overlap or nearly touch, in text of this size."""
    joined: list[Stretch] = []
    for stretch in sorted(stretches):
        if joined and stretch.left - joined[-1].right < _CELL_GAP * size / 2:
            joined[-1] = Stretch(joined[-1].left, max(stretch.right, joined[-1].right))
        else:
            joined.append(stretch)
    return joined


def _is_wrapped(line: Line, above: Line, columns: list[Stretch]) -> bool:
    """Whether the line only finishes cells of the row above."""
    pitch = _CHINESE_WRAP_PITCH if has_wide(line.text) else _WRAP_PITCH
    if line.baseline - above.baseline > pitch * line.size:
        return False
    if line.left > columns[0].right:
        return True
    hangs = len(line.pieces) == 1 and line.left > above.left + line.size
    return line.number is None and (
        hangs or (line.text[0] in "(（" or line.text[0].islower()) > above.text[0].islower()
    )


def _rows(lines: list[Line], columns: list[Stretch]) -> Iterator[Row]:
    row: Row = []
    for above, line in zip([None, *lines], lines, strict=False):
        if above is None or not _is_wrapped(line, above, columns) or _has_own_values(line, columns):
            yield from [row] if row else []
            row = [[] for _ in columns]
        for piece in line.pieces:
            row[max(sum(column.left <= piece.left + 1 for column in columns) - 1, 0)].append(piece)
    yield row


def _has_own_values(line: Line, columns: list[Stretch]) -> bool:
    return (
        len(line.pieces) > 1 and len(_cells(line)) >= len(columns) - 1 and any(map(str.isdigit, line.pieces[-1].text))
    )


def _table(lines: list[Line], columns: list[Stretch]) -> Table | None:
    """Contents, code, and prose that flows round a picture line up too."""
    rows = list(_rows(lines, columns))
    filled = [row for row in rows if sum(map(bool, row)) > 1]
    if len(filled) < _LEAST_ROWS or sum(bool(cell) for row in filled for cell in row) < _FILLED * len(filled) * len(
        columns
    ):
        return None
    if any(LEADER.search(line.text) for line in lines) or all(CODE_FONT.search(line.style.font) for line in lines):
        return None
    if _is_contents(filled) or _is_prose(filled):
        return None
    box, page = around(lines), lines[0].page
    cells = [[TableCell(lines_of(pieces, page)) for pieces in row] for row in rows]
    return Table(box.left, box.top, box.right, box.bottom, cells, [*(c.left for c in columns), box.right], page)


def _is_contents(rows: list[Row]) -> bool:
    """Titles, and page numbers that never go down."""
    ends = ["".join(piece.text for piece in row[-1]) for row in rows]
    pages = [int(end) for end in ends if end.isdecimal() and len(end) < 4]
    titled = all(
        sum(map(bool, row)) <= 3 and any(char.isalpha() for cell in row for piece in cell for char in piece.text)
        for row in rows
    )
    return titled and len(pages) >= len(ends) - 1 and all(one <= other for one, other in pairwise(pages))


def _is_prose(rows: list[Row]) -> bool:
    """Whether every column's cells mostly start in the middle of a sentence."""
    starts = [[cell[0].text for cell in column if cell] for column in zip(*rows, strict=True)]
    return all(sum(text[0].islower() and " " in text for text in texts) >= len(texts) / 3 for texts in starts)
