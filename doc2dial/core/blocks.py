"""What every reader produces: a file's text as blocks in reading order."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle in points, from the top left of the page as displayed (cropped and rotated). Pages count from 1."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Style(NamedTuple):
    font: str = ""
    size: float = 10.0
    bold: bool = False
    italic: bool = False
    colour: int = 0  # 0xRRGGBB
    underline: bool = False


class Run(NamedTuple):
    """`text[start:end]` of its owner: part of one printed line, in one style. Formats without pages have no box."""

    start: int
    end: int
    style: Style
    box: Box | None = None


class Cell(NamedTuple):
    """`text[start:end]` of its owner, and its place in a table. Rows and columns count from 0."""

    start: int
    end: int
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    header: bool = False


class Backdrop(NamedTuple):
    """What a page draws at a block, in points: the shape that its first line stands on, and the widths of rules.

    A picture counts as a grey shape.
    """

    colour: int = 0xFFFFFF
    width: float = 0.0
    height: float = 0.0
    rule_above: float = 0.0
    rule_below: float = 0.0


class Kind(StrEnum):
    """DocHieNet's element types."""

    TITLE = "title"
    SECTION_TITLE = "section_title"
    TEXT = "text"
    TABLE = "table"
    FIGURE = "figure"
    CAPTION = "caption"
    HEADER = "header"
    FOOTER = "footer"
    PAGE_NUMBER = "page_number"
    FOOTNOTE = "footnote"
    CONTENTS_ENTRY = "contents_entry"
    SIDEBAR = "sidebar"
    WATERMARK = "watermark"


FURNITURE = frozenset({Kind.HEADER, Kind.FOOTER, Kind.PAGE_NUMBER, Kind.WATERMARK})
CELL_BREAK = " | "


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, heading, list item or table. It may run over columns and pages; `page` is where it starts.

    Wrapped lines are already joined. A table's text has one line a row, with `CELL_BREAK` between cells.
    `level` is set where the file itself declares a heading (a Word style, `<h2>`, `##`), counting from 1.
    """

    text: str
    kind: Kind = Kind.TEXT
    page: int = 1
    runs: tuple[Run, ...] = ()
    cells: tuple[Cell, ...] = ()
    level: int | None = None
    backdrop: Backdrop | None = None


class Page(NamedTuple):
    """A page's displayed size in points, and whether its text came from OCR."""

    width: float
    height: float
    scanned: bool = False


class Bookmark(NamedTuple):
    """A heading claimed by a PDF's outline or tags: evidence, to be checked against the page."""

    text: str
    level: int
    page: int


@dataclass(frozen=True, slots=True)
class Metadata:
    """What a file's properties say of it. They are often left over from a template, so they are only evidence."""

    title: str = ""
    author: str = ""
    company: str = ""


@dataclass(frozen=True, slots=True)
class Reading:
    """A file as read. `pages` is empty for formats that have none; their blocks are all on page 1."""

    source: str
    blocks: tuple[Block, ...]
    pages: tuple[Page, ...] = ()
    bookmarks: tuple[Bookmark, ...] = ()
    metadata: Metadata = Metadata()
