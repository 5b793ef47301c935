"""What the ink of a scan says besides its words: ruling lines, and each line's size, weight and gaps."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from doc2dial.extraction.readers.pdf.native import Floats
from doc2dial.extraction.readers.pdf.sheet import em_width, is_wide

Pixels = NDArray[np.uint8]

_SHORTEST_FLOOR = 1 / 22  # of the page's width
_SHORTEST_WALL = 1 / 30  # of the page's width
_THICKEST_RULE = 1 / 200
_CONTRAST = 25  # grey levels below the surroundings
# Heights and gaps in ems.
_HAN_HEIGHT = 0.92
_HAN_DEPTH = 0.1
_ASCENDER = 0.7
_X_HEIGHT = 0.48
_WIDE_GAP = 0.85
_WIDE_GAP_IN_CHINESE = 0.6
_GAP_AT_PUNCTUATION = 1.7
_STRAY_GAP = 0.4
_LEAST_GAP = 0.12
_LIKE_A_SPACE = 0.8  # of the usual gap between the words of a line
_FEWEST_SPACES = 3
_OPEN_MARKS = "（“《【"
_CLOSE_MARKS = "，。、；：）”》】！？"
_TALL = frozenset("bdfhijklt([/")


class InkedWord(NamedTuple):
    """In pixels. `stroke` is the thickness of its strokes, and `parted` says that a wide gap comes before it."""

    text: str
    left: float
    right: float
    stroke: float
    parted: bool


class Inked(NamedTuple):
    """A line of a scan, in pixels."""

    words: list[InkedWord]
    baseline: float
    size: float


def rules_of(grey: Pixels) -> Floats:
    """Long thin marks, as rows of left, top, right and bottom."""
    width = grey.shape[1]
    dark = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 21, _CONTRAST)
    rules = []
    for shape, across in (((1, int(width * _SHORTEST_FLOOR) | 1), 1), ((int(width * _SHORTEST_WALL) | 1, 1), 0)):
        lines = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for outline in cv2.findContours(lines, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, *extent = cv2.boundingRect(outline)
            if extent[across] <= width * _THICKEST_RULE:
                rules.append((left, top, left + extent[0], top + extent[1]))
    return np.array(rules, np.float64).reshape(-1, 4)


def without_rules(grey: Pixels, rules: Floats) -> Pixels:
    clean, paper = grey.copy(), int(np.median(grey[::8, ::8]))
    for left, top, right, bottom in rules.astype(int).tolist():
        clean[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1] = paper
    return clean


def measure(crop: Pixels, left: int, top: int, text: str, centres: Sequence[float]) -> Inked | None:
    """`centres` has the x in the crop of each character but spaces, as the recogniser placed it."""
    threshold, _ = cv2.threshold(crop, 0, 1, cv2.THRESH_BINARY + cv2.THRESH_OTSU)
    ink = crop <= threshold
    if ink.mean() > 0.5:  # light on dark
        ink, crop = ~ink, 255 - crop
    rows = ink.sum(axis=1)
    if not rows.any():
        return None
    first, last = _own_rows(rows)
    ink, crop = ink[first:last], crop[first:last]
    baseline, size = _metrics(rows[first:last], text)
    darkness = np.clip((int(np.median(crop[~ink])) if (~ink).any() else 255) - crop.astype(np.float32), 0, None)
    words = [
        word._replace(left=left + word.left, right=left + word.right)
        for word in _words(text, centres, np.flatnonzero(ink.any(axis=0)).tolist(), size, darkness)
    ]
    return Inked(words, top + first + baseline, size)


def _own_rows(rows: NDArray[np.int64]) -> tuple[int, int]:
    """Without what reaches in from the lines above and below."""
    quarter, faint = len(rows) // 4, np.flatnonzero(rows <= rows.max() / 100)
    inked = np.flatnonzero(rows > rows.max() / 100)
    first = max(faint[faint <= quarter], default=0)
    last = min(faint[faint >= len(rows) - 1 - quarter], default=len(rows))
    own = inked[(inked >= first) & (inked < last)]
    own = own if len(own) else inked
    return int(own[0]), int(own[-1]) + 1


def _metrics(rows: NDArray[np.int64], text: str) -> tuple[float, float]:
    """The baseline and the size, from the ink in each row of pixels."""
    if any(is_wide(character) and character.isalpha() for character in text):
        size = len(rows) / _HAN_HEIGHT
        return len(rows) - _HAN_DEPTH * size, size
    baseline = int(np.flatnonzero(rows >= 0.3 * rows.max())[-1]) + 1
    is_tall = any(character in _TALL or character.isupper() or character.isdigit() for character in text)
    return baseline, baseline / (_ASCENDER if is_tall else _X_HEIGHT)


def _words(
    text: str, centres: Sequence[float], inked: list[int], size: float, darkness: NDArray[np.float32]
) -> list[InkedWord]:
    """The line, cut at its spaces, after Chinese punctuation, and wherever the ink has a wide gap."""
    gaps = [(end + 1, start) for end, start in pairwise(inked) if start - end > _LEAST_GAP * size]
    strays = [gap for gap in gaps if gap[1] - gap[0] > _STRAY_GAP * size]  # a crop may catch its neighbour's edge
    opening = max((start for _, start in strays if start < centres[0]), default=inked[0])
    closing = min((end for end, _ in strays if end > centres[-1]), default=inked[-1] + 1)
    blanks = [_blank(gaps, x, next_x) for x, next_x in pairwise(centres)]
    text = _with_lost_spaces(text, [start - end for end, start in blanks])
    cuts: list[tuple[int, float, float, bool]] = [(0, opening, opening, True)]
    for (before, after), (end, start) in zip(_neighbours(text), blanks, strict=True):
        parted = start - end > _widest_gap(text[before], text[after]) * size
        if parted or after > before + 1 or text[before] in _CLOSE_MARKS:
            if text[before] in _CLOSE_MARKS:  # its ink fills only the first part of its width
                end = min(start, end + size / 2)
            cuts.append((before + 1, end, start, parted))
    tail = size / 2 if text[-1] in _CLOSE_MARKS else 0
    cuts.append((len(text), closing + tail, 0, True))
    return [
        InkedWord(
            text[first:last],
            left,
            max(right, left + em_width(text[first])),
            _stroke(darkness[:, int(left) : int(right) + 1]),
            parted,
        )
        for (first, _, left, parted), (last, right, _, _) in pairwise(cuts)
    ]


def _neighbours(text: str) -> list[tuple[int, int]]:
    """The places of each two successive characters, not counting spaces."""
    return list(pairwise(place for place, character in enumerate(text) if not character.isspace()))


def _blank(gaps: Sequence[tuple[int, int]], x: float, next_x: float) -> tuple[float, float]:
    """The widest gap between two characters' centres, or an empty one halfway."""
    between = [gap for gap in gaps if x < (gap[0] + gap[1]) / 2 <= next_x]
    return max(between, key=lambda gap: gap[1] - gap[0], default=((x + next_x) / 2,) * 2)


def _with_lost_spaces(text: str, widths: Sequence[float]) -> str:
    """The recogniser drops a space now and then. Two Latin letters as far apart as the line's words get one."""
    pairs = list(zip(_neighbours(text), widths, strict=True))
    spaces = [width for (before, after), width in pairs if after > before + 1 and width]
    if len(spaces) < _FEWEST_SPACES:
        return text
    least = _LIKE_A_SPACE * median(spaces)
    for (before, after), width in reversed(pairs):
        both = text[before : after + 1]
        if width >= least and both.isascii() and both.isalpha():
            text = f"{text[:after]} {text[after:]}"
    return text


def _widest_gap(before: str, after: str) -> float:
    if before in _CLOSE_MARKS or after in _OPEN_MARKS:
        return _GAP_AT_PUNCTUATION if before in _CLOSE_MARKS and after in _OPEN_MARKS else _WIDE_GAP + 0.4
    return _WIDE_GAP_IN_CHINESE if is_wide(before) or is_wide(after) else _WIDE_GAP


def _stroke(darkness: NDArray[np.float32]) -> float:
    """A stroke's thickness is twice its area over the length of its outline."""
    outline = np.abs(np.diff(darkness, axis=0)).sum() + np.abs(np.diff(darkness, axis=1)).sum()
    return float(2 * darkness.sum() / outline) if outline else 0.0
