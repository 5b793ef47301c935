"""A table's block: its parts on successive pages joined, its header found, its cells placed in the text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.blocks import FURNITURE, Block, Kind
from doc2dial.extraction.readers.flow import GridCell, table
from doc2dial.extraction.readers.pdf.joining import Joiner
from doc2dial.extraction.readers.pdf.lines import Line, Paragraph, Table, TableCell

_WALL_SHIFT = 0.04  # of the table's width
_DEEPEST_HEADER = 3
_LONGEST_NAME = 80  # characters
_WRAPPING_LINE = 12  # characters
_VALUE = re.compile(r"(?:[$£€¥₹]|Rs\.?|INR|USD)? ?[\d,.]+ ?[%元]?")


def with_tables_continued(items: Sequence[Paragraph | Table]) -> list[Paragraph | Table]:
    """A header repeated at the top of a page becomes furniture."""
    joined: list[Paragraph | Table] = []
    unfinished, page = None, 0
    for item in items:
        if not isinstance(item, Table):
            joined.append(item)
            if item[0].kind not in FURNITURE and item[0].kind is not Kind.FOOTNOTE:
                unfinished = None
        elif unfinished and item.page == page + 1 and _same_columns(unfinished, item):
            joined += _extend(unfinished, item)
            page = item.page
        else:
            joined.append(unfinished := item)
            page = item.page
    return [each for item in joined for each in (_unless_one_row(item) if isinstance(item, Table) else [item])]


def _unless_one_row(found: Table) -> Sequence[Paragraph | Table]:
    """A single row is a banner, or a heading and its text in a box."""
    if len(found.rows) > 1:
        return [found]
    cells = [cell.lines for cell in found.rows[0] if cell.lines]
    if len(cells) > 1 and cells[0][-1].is_number:
        cells[:2] = [cells[0] + cells[1]]
    return cells


def _same_columns(one: Table, other: Table) -> bool:
    if len(one.walls) != len(other.walls):
        return False
    shifts = [wall - its for wall, its in zip(one.walls[:-1], other.walls[:-1], strict=True)]
    return max(shifts) - min(shifts) < _WALL_SHIFT * one.width or _words(one.rows[0]) == _words(other.rows[0])


def _extend(first: Table, rest: Table) -> list[Paragraph]:
    repeated: list[Paragraph] = []
    rows = list(rest.rows)
    for header in first.rows[:_DEEPEST_HEADER]:
        if not rows or _words(rows[0]) != _words(header):
            break
        repeated.append([line for cell in rows.pop(0) for line in cell.lines])
    for line in (line for lines in repeated for line in lines):
        line.kind = Kind.HEADER
    if rows and _is_rest_of(first.rows[-1], rows[0]):
        for cell, more in zip(first.rows[-1], rows.pop(0), strict=True):
            cell.lines.extend(more.lines)
    first.rows += rows
    return [lines for lines in repeated if lines]


def _is_rest_of(row: list[TableCell], other: list[TableCell]) -> bool:
    """Whether the page's end cut one row in two."""
    if len(row) != len(other) or any(cell.rows > 1 for cell in other) or other[0].lines:
        return False
    ends = [cell.lines[-1] for cell in row[1:] if cell.lines]
    unfinished = any(len(line.text) > _WRAPPING_LINE and not line.ends_sentence for line in ends)
    return unfinished or not all(cell.lines for cell in other[1:])


def _words(row: list[TableCell]) -> list[str]:
    return ["".join(line.text for line in cell.lines).replace(" ", "") for cell in row]


def table_block(found: Table, joiner: Joiner) -> Block:
    depth = _header_depth(found.rows)
    joined = [[joiner.join(cell.lines) for cell in row] for row in found.rows]
    block = table(
        [GridCell(text, cell.rows, cell.columns, number < depth) for cell, (text, _) in zip(row, texts, strict=True)]
        for number, (row, texts) in enumerate(zip(found.rows, joined, strict=True))
    )
    runs = [
        run._replace(start=run.start + cell.start, end=run.end + cell.start)
        for cell, (_, own) in zip(block.cells, (each for row in joined for each in row), strict=True)
        for run in own
    ]
    return replace(block, page=found.page, runs=tuple(runs))


def _header_depth(rows: list[list[TableCell]]) -> int:
    """How many rows name the columns."""
    names = _words(rows[0])
    first, later = _lines(rows[:1]), _lines(rows[1:])
    stands_out = all(line.style.bold for line in first) and not all(line.style.bold for line in later)
    if any(len(name) > _LONGEST_NAME for name in names) or not (stands_out or _are_names(names, later)):
        return 0
    spans_columns = any(cell.columns > 1 for cell in rows[0])
    depth = max(*(cell.rows for cell in rows[0]), 2 if spans_columns and len(rows) > 2 else 1)
    return depth if depth <= _DEEPEST_HEADER and depth < len(rows) else 1


def _are_names(first: list[str], later: list[Line]) -> bool:
    """As against a first row of data, such as a list of labels and their values starts with."""
    if len(first) == 2:
        return not any(map(str.isdigit, first[1])) and any(char.isdigit() for line in later for char in line.text)
    return not (_VALUE.fullmatch(first[-1]) and first[0][:1].isdigit())


def _lines(rows: list[list[TableCell]]) -> list[Line]:
    return [line for row in rows for cell in row for line in cell.lines]
