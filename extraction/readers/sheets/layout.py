"""From a sheet's cells to its tables, and the titles and notes around them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from doc2dial.core.blocks import CELL_BREAK, Block, Kind, Style
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.flow import check_length, paragraph
from doc2dial.extraction.readers.tables import GridCell, table


class SheetCell(NamedTuple):
    row: int
    column: int
    text: str
    bold: bool = False
    rows: int = 1
    columns: int = 1


Row = list[SheetCell]


def sheet_blocks(cells: Iterable[SheetCell], limits: Limits) -> list[Block]:
    """Empty rows and columns are dropped. Rows above a table's header, and lone cells below it, are paragraphs."""
    filled = sorted(cell for cell in cells if cell.text.strip())
    rows = [list(row) for _, row in groupby(filled, lambda cell: cell.row)]
    blanks = len(rows) * len({cell.column for cell in filled}) * len(CELL_BREAK)
    check_length(sum(len(cell.text) for cell in filled) + blanks, limits)
    blocks: list[Block] = []
    for part in _parts(rows):
        first, last = _table_rows(part)
        blocks += _paragraphs(part[:first], Kind.CAPTION if first < last else Kind.TEXT)
        blocks += [table(_grid(part[first:last]))] if first < last else []
        blocks += _paragraphs(part[last:], Kind.TEXT)
    return blocks


def _parts(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """Start another table at each bold header that comes after a gap and a plain row."""
    start, gap, has_body = 0, None, False
    for place, row in enumerate(rows):
        if has_body and gap is None and row[0].row > rows[place - 1][0].row + 1:
            gap = place
        if len(row) > 1:
            is_header = all(cell.bold for cell in row) and not any(cell.text[-1].isdigit() for cell in row[1:])
            if is_header and gap is not None:
                yield rows[start:gap]
                start = gap
            gap, has_body = None, not is_header
    yield rows[start:]


def _table_rows(rows: Sequence[Row]) -> tuple[int, int]:
    """Return the table's first row, and the row after its last."""
    widths = [sum(cell.columns for cell in row) if len(row) > 1 else 1 for row in rows]
    several = sorted(width for width in widths if width > 1)
    if not several:
        return len(rows), len(rows)
    usual = several[len(several) // 2]
    first = next(place for place, width in enumerate(widths) if width >= usual or _is_header(rows, place, usual))
    last = max(place for place, width in enumerate(widths) if width > 1)
    reach = max(cell.row + cell.rows for row in rows[first : last + 1] for cell in row)
    return first, sum(row[0].row < reach for row in rows)


def _is_header(rows: Sequence[Row], place: int, width: int) -> bool:
    """Whether a row with fewer cells than the table's `width` belongs to it, and is not a title or a note."""
    row, below = rows[place], rows[place + 1]
    if len(row) > 1 and row[0].column > below[0].column:  # nothing stands over the rows' labels
        return True
    has_figures = any(cell.text[-1].isdigit() for cell in below)
    return len(row) > 1 and 2 * len(row) > width and has_figures and not row[0].text.rstrip().endswith((":", "："))


def _paragraphs(rows: Sequence[Row], kind: Kind) -> list[Block]:
    return [paragraph([(" ".join(word for cell in row for word in cell.text.split()), Style())], kind) for row in rows]


def _grid(rows: Sequence[Row]) -> Iterator[list[GridCell]]:
    numbers = [row[0].row for row in rows]
    columns = sorted({cell.column for row in rows for cell in row})
    busy_until: dict[int, int] = {}
    for place, row in enumerate(rows):
        cells, starts = [], {cell.column: cell for cell in row}
        for column in columns:
            if busy_until.get(column, 0) <= place:
                cell = starts.get(column) or SheetCell(numbers[place], column, "")
                down = bisect_left(numbers, cell.row + cell.rows) - place
                across = columns[bisect_left(columns, column) : bisect_left(columns, column + cell.columns)]
                busy_until.update(dict.fromkeys(across, place + down))
                cells.append(GridCell(cell.text, down, len(across), bold=cell.bold))
        yield cells
