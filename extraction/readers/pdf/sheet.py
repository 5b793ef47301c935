"""A page's text before layout, from its text layer or from OCR."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from doc2dial.core.blocks import Kind, Page, Style
from doc2dial.extraction.readers.pdf.geometry import Rect, Transform
from doc2dial.extraction.readers.pdf.grids import Grid
from doc2dial.extraction.readers.pdf.native import Floats

# Scripts written without spaces, with their punctuation, as inclusive ranges of code points.
WIDE_RANGES = ((0x2E80, 0x9FFF), (0xF900, 0xFAFF), (0xFE30, 0xFE4F), (0xFF00, 0xFFEF), (0x20000, 0x2FFFF))
WIDE = "".join(f"{chr(first)}-{chr(last)}" for first, last in WIDE_RANGES)
is_wide = re.compile(f"[{WIDE}]").match
has_wide = re.compile(f"[{WIDE}]").search

# A line's box in ems about its baseline. Fonts' own metrics are too often wrong to use.
ASCENT = 0.85
DESCENT = 0.2
SCAN_SIDE = 2340  # pixels along the longer side of a page that is read by OCR: A4 at 200 dpi


class Print(NamedTuple):
    """Characters in one style on one baseline. The text may start with the space that parts it from the last."""

    text: str
    style: Style
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True, eq=False)
class Piece(Rect):
    """Text with no wide gap in it. `order` is its place in the file's drawing order."""

    baseline: float
    size: float
    text: str
    prints: list[Print]
    order: int
    kind: Kind = Kind.TEXT


@dataclass(slots=True, eq=False)
class Figure(Rect):
    """An embedded drawing, and how many texts it draws itself."""

    labels: int


@dataclass(slots=True, eq=False)
class Picture(Rect):
    """An image's box, and its size in pixels."""

    across: int
    down: int


@dataclass(slots=True)
class Sheet:
    """Everything is placed as if the page were turned to make its text upright; `back` undoes those `quarters`.

    `apart` is text outside the flow, such as furniture. `rules` has a row of left, top, right and bottom for each
    horizontal or vertical line, and `shaded` for each edge of a shaded area. `grids` are made of the rules alone,
    and `shaded_grids` of both. `sideways` has the pieces that read up or down, by the quarter turns that right them.
    """

    number: int
    page: Page
    width: float
    height: float
    pieces: list[Piece] = field(default_factory=list)
    apart: list[Piece] = field(default_factory=list)
    garbled: list[Piece] = field(default_factory=list)
    rules: Floats = field(default_factory=lambda: np.zeros((0, 4)))
    figures: list[Figure] = field(default_factory=list)
    back: Transform | None = None
    quarters: int = 0
    pictures: list[Picture] = field(default_factory=list)
    shaded: Floats = field(default_factory=lambda: np.zeros((0, 4)))
    grids: list[Grid] = field(default_factory=list)
    shaded_grids: list[Grid] = field(default_factory=list)
    sideways: dict[int, list[Piece]] = field(default_factory=dict)
    fills: Floats = field(default_factory=lambda: np.zeros((0, 10)))  # as in `Graphics`


def piece_of(prints: list[Print], order: int, kind: Kind = Kind.TEXT) -> Piece:
    """Its size and baseline are those of its longest print."""
    if len(prints) == 1:
        text, style, left, top, right, bottom = prints[0]
        return Piece(left, top, right, bottom, bottom - DESCENT * style.size, style.size, text, prints, order, kind)
    texts, _, lefts, _, rights, _ = zip(*prints, strict=True)
    _, style, _, top, _, bottom = prints[texts.index(max(texts, key=len))]
    baseline = bottom - DESCENT * style.size
    return Piece(min(lefts), top, max(rights), bottom, baseline, style.size, "".join(texts), prints, order, kind)


def moved(prints: list[Print], transform: Transform) -> list[Print]:
    boxes = transform.boxes(np.array([part[2:] for part in prints])).tolist()
    return [Print(part.text, part.style, *box) for part, box in zip(prints, boxes, strict=True)]


def em_width(character: str) -> float:
    """About how wide a character is, where the font is not known."""
    if is_wide(character):
        return 1.0
    if character in " ijlft.,;:'!|()[]Ir-":
        return 0.29
    return 0.8 if character in "mwMW%@" else 0.68 if character.isupper() else 0.51
