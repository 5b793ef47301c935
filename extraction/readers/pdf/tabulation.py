"""A table's block: its parts on successive pages are joined, and its cells keep their places on the page."""

from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.blocks import FURNITURE, Block, Kind
from doc2dial.extraction.readers.pdf.joining import Joiner
from doc2dial.extraction.readers.pdf.lines import Paragraph, Table, TableCell
from doc2dial.extraction.readers.tables import GridCell, table

_WALL_SHIFT = 0.04  # of the table's width
_DEEPEST_HEADER = 3
_WRAPPING_LINE = 12  # characters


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
    if len(found.rows) > 1 or found.is_part:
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
    if rows:
        _carry_label(first.rows, rows[0])
    first.rows += rows
    return [lines for lines in repeated if lines]


def _carry_label(above: list[list[TableCell]], row: list[TableCell]) -> None:
    """Where the page's end cut a merged cell in the first column, give its rows on the new page the same label."""
    number = 0
    while number + above[number][0].rows < len(above) and above[number + above[number][0].rows]:
        number += above[number][0].rows
    label = above[number][0]
    if not row[0].lines and max(label.rows, row[0].rows) > 1 and label.columns == row[0].columns:
        row[0] = row[0]._replace(lines=label.lines)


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
    return replace(table([_joined(cell, joiner) for cell in row] for row in found.rows), page=found.page)


def _joined(cell: TableCell, joiner: Joiner) -> GridCell:
    text, runs = joiner.join(cell.lines)
    return GridCell(text, cell.rows, cell.columns, bold=all(line.style.bold for line in cell.lines), runs=runs)
