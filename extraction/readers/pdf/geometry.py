"""Rectangles, and the transforms between PDF space and the page as displayed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium

from doc2dial.extraction.readers.pdf.native import Floats


@dataclass(slots=True, eq=False)
class Rect:
    """In points, with y growing downwards."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, other: "Rect") -> bool:
        """Whether the other's centre is inside."""
        return (
            2 * self.top <= other.top + other.bottom < 2 * self.bottom
            and 2 * self.left <= other.left + other.right < 2 * self.right
        )


def around(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*[(r.left, r.top, r.right, r.bottom) for r in rects], strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


class Transform(NamedTuple):
    """A PDF matrix: (x, y) goes to (ax + cy + e, bx + dy + f)."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def then(self, other: "Transform") -> "Transform":
        return Transform(*pdfium.PdfMatrix(*self).multiply(pdfium.PdfMatrix(*other)).get())

    def vectors(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return self.a * x + self.c * y, self.b * x + self.d * y

    def points(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def boxes(self, corners: Floats) -> Floats:
        """Rows of two opposite corners, as rows of left, top, right and bottom."""
        a, b, c, d, e, f = self
        # Each side is kept in one piece of memory, since NumPy is slow along an axis of two or four.
        moved = np.array([[a, c, 0, 0], [b, d, 0, 0], [0, 0, a, c], [0, 0, b, d]], float) @ corners.reshape(-1, 4).T
        moved += ((e,), (f,), (e,), (f,))
        return np.concatenate((np.minimum(moved[:2], moved[2:]), np.maximum(moved[:2], moved[2:]))).T


def turned(quarters: int, width: float, height: float) -> Transform:
    """Turn a displayed page of this size clockwise."""
    turns = [(1, 0, 0, 1, 0, 0), (0, 1, -1, 0, height, 0), (-1, 0, 0, -1, width, height), (0, -1, 1, 0, 0, width)]
    return Transform(*turns[quarters % 4])


def displayed(page: pdfium.PdfPage) -> Transform:
    """From PDF space to the page as displayed: cropped, rotated, and measured from the top left."""
    left, bottom, right, top = page.get_bbox()
    return Transform(1, 0, 0, -1, -left, top).then(turned(page.get_rotation() // 90, right - left, top - bottom))
