"""The label files of two public sets, DocHieNet and HRDoc. They hold their documents' text and boxes too."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Annotated

import msgspec

from doc2dial.core.blocks import Block, Bookmark, Box, Kind, Page, Reading, Run, Style
from doc2dial.core.text import is_chinese
from doc2dial.evaluation.labelled import LabelledDocument
from doc2dial.extraction.readers.flow import joint

Corners = tuple[float, float, float, float]
Extent = Annotated[float, msgspec.Meta(gt=0)]
A4 = Page(595.0, 842.0)
# The area that a character and its share of the leading take, in square ems.
_CHARACTER_AREA = {True: 1.5, False: 0.6}  # by whether the text is Chinese

# Titles and section titles are left as text: they are what a model must find.
_KINDS = {
    **dict.fromkeys(("table", "tab"), Kind.TABLE),
    **dict.fromkeys(("figure", "fig"), Kind.FIGURE),
    **dict.fromkeys(("figure-title", "figure-caption", "table-title", "table-caption"), Kind.CAPTION),
    **dict.fromkeys(("figcap", "tabcap"), Kind.CAPTION),
    **dict.fromkeys(("footnote", "endnote", "fnote"), Kind.FOOTNOTE),
    **dict.fromkeys(("footer", "foot"), Kind.FOOTER),
    "header": Kind.HEADER,
    "page-number": Kind.PAGE_NUMBER,
    "table-of-content": Kind.CONTENTS_ENTRY,
    "sidebar": Kind.SIDEBAR,
}


class Element(msgspec.Struct):
    """`linking` is `[[parent's id, own id]]`, where the root is 0 or -1. Pages count from 1."""

    id: int
    label: str
    box: Corners
    page: Annotated[int, msgspec.Meta(ge=1)]
    order: int
    linking: list[tuple[int, int]]
    text: str | None = None


class PageSize(msgspec.Struct):
    width: Extent
    height: Extent


class DocHieNet(msgspec.Struct):
    """Boxes are in pixels of the page images, whose sizes are under `page1`, `page2`, ..."""

    pages: dict[str, PageSize]
    contents: list[Element]


class HRDocLine(msgspec.Struct):
    """A line in points. `parent_id` is the position of the line that it continues, equals or belongs to."""

    text: str
    box: Corners
    label: str = msgspec.field(name="class")
    page: Annotated[int, msgspec.Meta(ge=0)] = 0
    parent_id: int = -1
    relation: str = "contain"


@dataclass
class _Unit:
    label: str
    level: int  # of a heading; 0 for the rest
    pieces: list[tuple[str, Box, float]] = field(default_factory=list)  # text, box, type size


def _block(unit: _Unit) -> Block:
    text, runs = "", []
    for words, box, size in unit.pieces:
        text += joint(text, words) if text else ""
        runs.append(Run(len(text), len(text) + len(words), Style(size=round(size * 2) / 2), box))
        text += words
    return Block(text, _KINDS.get(unit.label, Kind.TEXT), unit.pieces[0][1].page, tuple(runs))


def _labelled(name: str, units: Sequence[_Unit], pages: Sequence[Page]) -> LabelledDocument:
    kept = [(unit, _block(unit)) for unit in units if unit.pieces]
    headings = [Bookmark(block.text, unit.level, block.page) for unit, block in kept if unit.level]
    titles = [block for unit, block in kept if unit.label == "title"]
    title = " ".join(block.text for block in titles if block.page == titles[0].page)
    return LabelledDocument(Reading(name, tuple(block for _, block in kept), tuple(pages)), headings, title)


def from_dochienet(name: str, labels: DocHieNet) -> LabelledDocument:
    """Pages are scaled to the width of A4. Type sizes are estimated from how much text a box holds."""
    last = max((element.page for element in labels.contents), default=0)
    sizes = [labels.pages.get(f"page{number}", PageSize(*A4[:2])) for number in range(1, last + 1)]
    units, depths = [], dict[int, int]()
    for element in sorted(labels.contents, key=lambda element: (element.page, element.order)):
        is_heading = element.label in ("section-title", "toc-title")
        depths[element.id] = depths.get(element.linking[0][0] if element.linking else 0, 0) + is_heading
        box = Box(element.page, *(value * A4.width / sizes[element.page - 1].width for value in element.box))
        if text := " ".join((element.text or "").split()):
            height, width = abs(box.bottom - box.top), abs(box.right - box.left)
            size = min(height, sqrt(height * width / len(text) / _CHARACTER_AREA[is_chinese(text)]))
            units.append(_Unit(element.label, depths[element.id] * is_heading, [(text, box, max(size, 1))]))
    return _labelled(name, units, [Page(A4.width, size.height * A4.width / size.width) for size in sizes])


def from_hrdoc(name: str, lines: Sequence[HRDocLine]) -> LabelledDocument:
    """Connected lines make one block. The files do not give their pages' size, so A4 is assumed."""
    units, unit_of = [], dict[int, _Unit]()
    for position, line in enumerate(lines):
        unit = unit_of.get(line.parent_id) if line.relation == "connect" else None
        if unit is None:
            units.append(unit := _Unit(line.label, {"sec1": 1, "sec2": 2, "sec3": 3}.get(line.label, 0)))
        unit_of[position] = unit
        if text := " ".join(line.text.split()):
            unit.pieces.append((text, Box(line.page + 1, *line.box), max(line.box[3] - line.box[1], 1)))
    return _labelled(name, units, [A4] * (1 + max((line.page for line in lines), default=0)))
