"""What the readers of formats without pages share: decoding, joining wrapped lines, and building blocks."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from charset_normalizer import from_bytes

from doc2dial.core.blocks import CELL_BREAK, Block, Cell, Kind, Run, Style
from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.core.text import HAN

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp950", "big5hkscs", "cp1252"]
_CHARACTERS_A_PAGE = 5000
_UNSPACED = re.compile(rf"[{HAN}\u3000-\u303f\uff00-\uffef]")


class GridCell(NamedTuple):
    text: str
    rows: int = 1
    columns: int = 1
    header: bool = False


def decode(data: bytes, limits: Limits) -> str:
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if match is None or "\0" in (text := str(match)):
        raise UnreadableFileError("This is not a text file in UTF-8, UTF-16, GB18030, Big5 or Windows-1252.")
    if len(text) > limits.pages * _CHARACTERS_A_PAGE:
        raise LimitError(f"The text is longer than the limit of {limits.pages} pages. Split it, or raise the limit.")
    return text.removeprefix("\ufeff")


def joint(before: str, after: str) -> str:
    """What stands between two wrapped lines: a space, except in Chinese."""
    return "" if _UNSPACED.match(before[-1:]) or _UNSPACED.match(after[:1]) else " "


def paragraph(pieces: Iterable[tuple[str, Style]], kind: Kind = Kind.TEXT, level: int | None = None) -> Block:
    """A block of these styled pieces, without white space at its ends."""
    pieces = list(pieces)
    whole = "".join(text for text, _ in pieces)
    kept, position = whole.strip(), len(whole.lstrip()) - len(whole)
    runs = []
    for text, style in pieces:
        start, end = max(position, 0), min(position + len(text), len(kept))
        position += len(text)
        if start < end:
            runs.append(Run(start, end, style))
    return Block(kept, Kind.SECTION_TITLE if level else kind, runs=tuple(runs), level=level)


def table(rows: Iterable[Sequence[GridCell]]) -> Block:
    """A table from rows as HTML gives them: a merged cell is listed once, in the row where it starts."""
    lines: list[str] = []
    cells: list[Cell] = []
    position, busy_until = 0, dict[int, int]()
    for number, row in enumerate(rows):
        texts = [" ".join(cell.text.split()) for cell in row]
        column, start = 0, position
        for text, cell in zip(texts, row, strict=True):
            while busy_until.get(column, 0) > number:
                column += 1
            cells.append(Cell(start, start + len(text), number, column, cell.rows, cell.columns, cell.header))
            busy_until.update(dict.fromkeys(range(column, column + cell.columns), number + cell.rows))
            column, start = column + cell.columns, start + len(text) + len(CELL_BREAK)
        lines.append(CELL_BREAK.join(texts))
        position += len(lines[-1]) + 1
    text = "\n".join(lines)
    return Block(text, Kind.TABLE, runs=(Run(0, len(text), Style()),), cells=tuple(cells))
