"""Building a table's block from its cells, for every format."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from doc2dial.core.blocks import CELL_BREAK, Block, Cell, Kind, Run, Style
from doc2dial.core.text import is_chinese

_LONGEST_REPEAT = 200  # characters: a longer merged cell is written only once
_LONGEST_NAME = 100  # characters in a column's header
_DEEPEST_HEADER = 3  # rows
_VALUE = re.compile(r"(?:[A-Z]{0,2}[$£€¥₹]|Rs\.?|INR|USD)? ?[\d,.]+ ?[%元]?")
_AMOUNT = re.compile(r"[$£€¥₹] ?\d|\d ?[%元]")
_SHORTEST_TRANSLATION = 30  # Latin characters: shorter pairs are the terms of a glossary
_TRANSLATED_SHARE = 0.8


class GridCell(NamedTuple):
    """A cell before it is placed. `runs` index its own text, where the format has pages."""

    text: str
    rows: int = 1
    columns: int = 1
    header: bool = False
    bold: bool = False
    runs: Sequence[Run] = ()


def table(rows: Iterable[Sequence[GridCell]]) -> Block:
    """Build a table from rows as HTML gives them: a merged cell is listed once, in the row where it starts.

    Each line of the text can be read alone, since a short merged cell is repeated in each place that it covers.
    """
    lines: list[str] = []
    cells: list[Cell] = []
    runs: list[Run] = []
    position = 0
    for number, row in enumerate(_placed(_with_header(list(rows)))):
        texts, start = list[str](), position
        for column, cell in sorted(row.items()):
            texts.append("" if cell is None else cell.text if cell.runs else " ".join(cell.text.split()))
            if cell is not None:
                cells.append(Cell(start, start + len(texts[-1]), number, column, cell.rows, cell.columns, cell.header))
                runs += [run._replace(start=run.start + start, end=run.end + start) for run in cell.runs]
            start += len(texts[-1]) + len(CELL_BREAK)
        lines.append(CELL_BREAK.join(texts))
        position += len(lines[-1]) + 1
    text = "\n".join(lines)
    return Block(text, Kind.TABLE, runs=tuple(runs) or (Run(0, len(text), Style()),), cells=tuple(cells))


def is_bilingual(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether these texts, from a left and a right column, are sentences in English beside the same in Chinese."""
    pairs = [pair for pair in pairs if all(any(map(str.isalpha, text)) for text in pair)]
    scripts = [(is_chinese(left), is_chinese(right)) for left, right in pairs]
    translated = max(scripts.count((True, False)), scripts.count((False, True)))
    long = sum(max(map(len, pair)) > _SHORTEST_TRANSLATION and min(map(len, pair)) > 10 for pair in pairs)
    return bool(pairs) and translated >= _TRANSLATED_SHARE * len(pairs) and long >= len(pairs) / 3


def _placed(rows: Sequence[Sequence[GridCell]]) -> list[dict[int, GridCell | None]]:
    """Map each row's columns to their cells. None is a blank that stands for a merged cell written elsewhere."""
    placed: list[dict[int, GridCell | None]] = [{} for _ in rows]
    busy_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while busy_until.get(column, 0) > number:
                column += 1
            covered = placed[number : number + cell.rows]
            repeats = len(cell.text) <= _LONGEST_REPEAT and not cell.header
            for each in covered:
                each[column] = cell._replace(rows=1) if repeats else None
            placed[number][column] = cell._replace(rows=1 if repeats else len(covered))
            busy_until.update(dict.fromkeys(range(column, column + cell.columns), number + cell.rows))
            column += cell.columns
    for each in placed:
        _spread(each)
    return placed


def _spread(row: dict[int, GridCell | None]) -> None:
    """Repeat a cell that spans columns in the middle of a row, so that the cells after it do not shift left."""
    for column in sorted(row)[1:-1]:
        if (cell := row[column]) and cell.columns > 1 and cell.rows == 1 and 0 < len(cell.text) <= _LONGEST_REPEAT:
            row.update(dict.fromkeys(range(column, column + cell.columns), cell._replace(columns=1)))


def _with_header(rows: Sequence[Sequence[GridCell]]) -> Sequence[Sequence[GridCell]]:
    """Mark the rows that name the columns, unless the file has done so."""
    if len(rows) < 2 or not rows[0] or all(cell.header for cell in rows[0] if cell.text):
        return rows
    depth = _header_depth(rows)
    return [[cell._replace(header=True) for cell in row] if n < depth else row for n, row in enumerate(rows)]


def _header_depth(rows: Sequence[Sequence[GridCell]]) -> int:
    names = [cell.text for cell in rows[0]]
    later = [cell for row in rows[1:] for cell in row if cell.text]
    stands_out = all(cell.bold for cell in rows[0] if cell.text) and not all(cell.bold for cell in later)
    if max(map(len, names)) > _LONGEST_NAME or not (stands_out or _are_names(names, later)):
        return 0
    has_subheads = any(cell.columns > 1 for cell in rows[0][1:]) and len(rows) > 2 and _names_only(rows[1])
    depth = max(*(cell.rows for cell in rows[0]), 2 if has_subheads else 1)
    return depth if depth <= _DEEPEST_HEADER and depth < len(rows) else 1


def _names_only(row: Sequence[GridCell]) -> bool:
    return not any(_AMOUNT.search(cell.text) or len(cell.text) > _LONGEST_NAME for cell in row)


def _are_names(first: Sequence[str], later: Sequence[GridCell]) -> bool:
    """Whether a plain first row names the columns, and is not the first row of data."""
    if len(first) == 2:
        figures = sum(any(map(str.isdigit, cell.text)) for cell in later)
        return not any(map(str.isdigit, first[1])) and figures > 0
    is_priced = bool(first[0]) and all(_AMOUNT.search(name) for name in first[1:])
    return not is_priced and not (_VALUE.fullmatch(first[-1]) and first[0][:1].isdigit())
