"""Pieces that share a baseline become a line."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from doc2dial.core.blocks import Kind, Style
from doc2dial.core.numbering import Number, number_of
from doc2dial.extraction.readers.pdf.geometry import Rect
from doc2dial.extraction.readers.pdf.sheet import WIDE, Piece, Print, is_wide

_SAME_LINE = 0.55  # ems between baselines
_WORD_GAP = 0.15
_OVERPRINT_SHIFT = 0.15
_SENTENCE_END = re.compile(r"""(?:[.!?;:。！？；：…]|[;,] (?:and|or|and/or)|；[或和及且])["'”’)）\]」]*$""")
LEADER = re.compile(r"(?:[.·．] ?){5}|[.…]…")
LEADER_END = re.compile(rf"(?:{LEADER.pattern})\s*[(（\-]?\s?(?:[A-Z]-)?[\dIVXivx][\d.、IVXivx]*\s?[)）\-]?$")
_NUMBER_ROOM = 24  # characters
_number_of = lru_cache(maxsize=4096)(number_of)  # a line is put together several times
_FIRST_WORD = re.compile(rf"[{WIDE}][，。、；：）”]*|[^\s{WIDE}]+")


@dataclass(slots=True, eq=False)
class Line(Rect):
    """`style` is that of most of its text. `frame` is the column or cell that it stands in.

    `opens` is set where the layout shows that a new block starts here.
    """

    baseline: float
    size: float
    style: Style
    text: str
    prints: list[Print]
    pieces: list[Piece]
    number: Number | None
    page: int
    kind: Kind = Kind.TEXT
    frame: Rect = field(default_factory=lambda: Rect(0, 0, 0, 0))
    opens: bool = False

    @property
    def indent(self) -> float:
        """In ems, like `room`."""
        return (self.left - self.frame.left) / self.size

    @property
    def room(self) -> float:
        """What is left of the column to its right."""
        return (self.frame.right - self.right) / self.size

    @property
    def is_number(self) -> bool:
        """Whether it is a number or bullet and nothing more."""
        return self.number is not None and len(self.text[self.number.end :].strip(" .:：、-–—")) == 0

    @property
    def ends_sentence(self) -> bool:
        return ends_sentence(self.text)

    @property
    def first_word_width(self) -> float:
        word = _FIRST_WORD.match(self.text)
        return self.size * len(word[0]) * (1 if is_wide(self.text) else 0.55) if word else 0


class TableCell(NamedTuple):
    lines: list[Line]
    rows: int = 1
    columns: int = 1


@dataclass(slots=True, eq=False)
class Table(Rect):
    """A merged cell is listed once, in the row where it starts. `walls` are the x of the columns' edges.

    `is_part` is set on the rows of a table that stand above or below a table nested in it.
    """

    rows: list[list[TableCell]]
    walls: list[float]
    page: int
    is_part: bool = False


Flow = list[Line | Table]
Paragraph = list[Line]


@dataclass(slots=True, eq=False)
class Inset(Piece):
    """Something already laid out, such as a table, which takes its place among the pieces as a whole."""

    flow: Flow = field(default_factory=list)


def ends_sentence(text: str) -> bool:
    """Whether a paragraph or list item could end here."""
    return _SENTENCE_END.search(text[-12:]) is not None


def rows_of(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """From top to bottom, and each from left to right."""
    rows: list[list[Piece]] = []
    anchor = None
    for piece in sorted(pieces, key=attrgetter("baseline")):
        if anchor and piece.baseline - anchor.baseline <= _SAME_LINE * max(
            min(piece.size, 1.5 * anchor.size), min(anchor.size, 1.5 * piece.size)
        ):
            rows[-1].append(piece)
            if piece.size > anchor.size:
                anchor = piece
        else:
            rows.append([piece])
            anchor = piece
    for row in rows:
        if len(row) > 1:
            row.sort(key=attrgetter("left"))
    return rows


def lines_of(pieces: Iterable[Piece], page: int) -> list[Line]:
    return [line_of(row, page) for row in rows_of(pieces)]


def line_of(row: list[Piece], page: int) -> Line:
    main = row[0]
    prints, text, right = main.prints, main.text, main.right
    if len(row) > 1:
        prints, main = _joined(row), max(row, key=lambda piece: len(piece.text))
        text, right = "".join([part.text for part in prints]), max([piece.right for piece in row])
    style = prints[0].style if len(prints) == 1 else commonest_style(prints)
    return Line(
        row[0].left,
        main.top,
        right,
        main.bottom,
        main.baseline,
        style.size,
        style,
        text,
        prints,
        row,
        _number_of(text[:_NUMBER_ROOM]),
        page,
        main.kind,
    )


def commonest_style(prints: Iterable[Print]) -> Style:
    widths: dict[Style, float] = {}
    for part in prints:
        widths[part.style] = widths.get(part.style, 0) + part.right - part.left
    return max(widths, key=widths.__getitem__)


def _joined(row: Sequence[Piece]) -> list[Print]:
    prints, last = list(row[0].prints), row[0]
    for piece in row[1:]:
        if piece.text == last.text and piece.left - last.left < _OVERPRINT_SHIFT * piece.size:
            prints[-len(last.prints) :] = [_bold(part) for part in prints[-len(last.prints) :]]
            continue
        first, before = piece.prints[0], prints[-1]
        if _is_spaced(last, piece, prints):
            prints.append(first._replace(text=" " + first.text))
        elif first.style == before.style:
            prints[-1] = before._replace(text=before.text + first.text, right=max(first.right, before.right))
        else:
            prints.append(first)
        prints += piece.prints[1:]
        last = piece
    return prints


def _bold(part: Print) -> Print:
    return part._replace(style=part.style._replace(bold=True))


def _is_spaced(last: Piece, piece: Piece, so_far: list[Print]) -> bool:
    """Chinese that is spread out to fill its line has no spaces, except after its number."""
    gap = (piece.left - last.right) / piece.size
    if gap < _WORD_GAP:
        return gap < -1
    if not (is_wide(last.text[-1]) or is_wide(piece.text)) or min(len(last.text), len(piece.text)) > 2:
        return True
    if gap > 3:
        return True
    text = "".join([part.text for part in so_far])
    number = number_of(text)
    return number is not None and number.end >= len(text)
