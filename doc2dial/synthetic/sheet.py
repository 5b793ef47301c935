"""Pages being filled: a cursor that flows down columns, and the marks that it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from doc2dial.synthetic.fonts import TextFace
from doc2dial.synthetic.house import House
from doc2dial.synthetic.lines import Phrase, TypesetLine, break_lines

GUTTER = 22.0
WIDEST_STRETCH = 0.25  # of the measure; a shorter line stays ragged
NARROWEST_MEASURE = 0.4  # of the column, however deep the indent


@dataclass(slots=True)
class Ink:
    """Text at a baseline, in points from the top left. `late` text is stored after the rest of its page."""

    x: float
    y: float
    text: str
    face: TextFace
    font: str
    width: float
    word_space: float = 0.0
    letter_space: float = 0.0
    late: bool = False


class DrawnShape(NamedTuple):
    """A filled or outlined rectangle; a thin one is a rule."""

    left: float
    top: float
    right: float
    bottom: float
    colour: int = 0
    filled: bool = True


@dataclass(slots=True)
class Leaf:
    inks: list[Ink] = field(default_factory=list)
    shapes: list[DrawnShape] = field(default_factory=list)
    footnotes: int = 0
    columns: int = 1


class Cursor(NamedTuple):
    """A place in the flow. Later places compare greater."""

    page: int
    column: int
    y: float


class TypesetSheet:
    """Horizontal positions are measured from the left edge of the current column."""

    def __init__(self, house: House) -> None:
        self.house = house
        self.leaves = [Leaf()]
        self.cursor = self._columns_start = Cursor(0, 0, house.top)
        self.columns = 1
        self.facing = False

    @property
    def width(self) -> float:
        return (self.house.width - 2 * self.house.side - GUTTER * (self.columns - 1)) / self.columns

    @property
    def origin(self) -> float:
        return self.house.side + self.cursor.column * (self.width + GUTTER)

    @property
    def leaf(self) -> Leaf:
        return self.leaves[self.cursor.page]

    @property
    def bottom(self) -> float:
        return self.house.height - self.house.bottom - self.leaf.footnotes * self.house.size * 1.2

    def skip(self, points: float, at_top: bool = False) -> None:
        if at_top or self.cursor.y > self.house.top:
            self.cursor = self.cursor._replace(y=self.cursor.y + points)

    def new_page(self) -> None:
        if self.leaf.inks:
            self._turn()

    def _turn(self) -> None:
        self.cursor = Cursor(self.cursor.page + 1, self.cursor.column * self.facing, self.house.top)
        if self.cursor.page == len(self.leaves):
            self.leaves.append(Leaf(columns=self.columns))

    def set_columns(self, count: int, facing: bool = False) -> None:
        """Text flows from one column to the next, unless they are `facing`: then each goes on to the next page."""
        if self.cursor.column:
            self._turn()
        self.columns, self.facing, self._columns_start = count, facing, self.cursor

    def need(self, points: float) -> None:
        """Move to the next column or page unless this one has the room."""
        if self.cursor.y + points > self.bottom and self.cursor.y > self.house.top:
            self.next_column(points)

    def next_column(self, points: float = 0.0) -> None:
        page, column, _ = self.cursor
        top = self._columns_start.y if page == self._columns_start.page else self.house.top
        if column + 1 < self.columns and not self.facing and top + points <= self.bottom:
            self.cursor = Cursor(page, column + 1, top)
        else:
            self._turn()

    def shape(self, left: float, top: float, right: float, bottom: float, colour: int = 0, filled: bool = True) -> None:
        self.leaf.shapes.append(DrawnShape(self.origin + left, top, self.origin + right, bottom, colour, filled))

    def rule(self, left: float = 0.0, colour: int = 0) -> None:
        self.shape(left, self.cursor.y + 1, self.width, self.cursor.y + 1.7, colour)

    def lines(self, phrases: Sequence[Phrase], width: float, first: float = 0.0) -> list[TypesetLine]:
        if self.house.plain:
            phrases = [Phrase(phrase.text, self.house.face) for phrase in phrases]
        return break_lines(phrases, self.house.language, width - first, width)

    def put(self, line: TypesetLine, x: float, y: float, slack: float = 0.0) -> list[Ink]:
        """Ink one line at a place on the page, stretched by `slack` points."""
        chinese = self.house.language == "zh"
        counts = [len(word.text) if chinese else word.text.count(" ") for word in line.words]
        stretch = slack / max(1, sum(counts) - chinese)
        inks = []
        for (text, face, font, width), count in zip(line.words, counts, strict=True):
            spaces = (0.0, stretch) if chinese else (stretch, 0.0)
            inks.append(Ink(x, y, text, face, font, width + stretch * count, *spaces))
            x += inks[-1].width
        self.leaf.inks += inks
        return inks

    def write(
        self,
        phrases: Sequence[Phrase],
        left: float = 0.0,
        first: float = 0.0,
        align: str = "left",
        width: float | None = None,
        leading: float | None = None,
    ) -> list[Ink]:
        """Flow a paragraph whose first line is indented by `first` more than the rest."""
        if width is None:
            left = min(left, self.width * (1 - NARROWEST_MEASURE))
            width = self.width - left
        lines, inks = self.lines(phrases, width, first), []
        for number, line in enumerate(lines):
            height = line.size * (leading or self.house.leading)
            self.need(height)
            indent = first if number == 0 else 0.0
            slack = width - indent - line.width
            justified = align == "justify" and number < len(lines) - 1 and 0 < slack < width * WIDEST_STRETCH
            x = self.origin + left + indent + slack * {"centre": 0.5, "right": 1.0}.get(align, 0.0)
            inks += self.put(line, x, self.cursor.y + height / 2 + line.size * 0.3, slack * justified)
            self.cursor = self.cursor._replace(y=self.cursor.y + height)
        return inks

    def write_beside(
        self, phrases: Sequence[Phrase], left: float, width: float | None = None, align: str = "left"
    ) -> tuple[list[Ink], Cursor]:
        """Write and leave the cursor where it was, so that more can stand on the same line. Returns the end too."""
        start = self.cursor
        inks = self.write(phrases, left, width=width, align=align)
        end, self.cursor = self.cursor, start
        return inks, end
