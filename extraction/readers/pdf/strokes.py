"""The lines that are drawn along text: underlines, and those that strike it through."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pypdfium2.raw as raw

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.glyphs import UPRIGHT, Glyphs, omissions_of, whole_words, without
from doc2dial.extraction.readers.pdf.graphics import ALPHA, OPAQUE, RANK, THIN, Graphics, points_of
from doc2dial.extraction.readers.pdf.native import Flags, Floats
from doc2dial.extraction.readers.pdf.suspects import inside

# In ems below the baseline.
_UNDERLINE = (0, 0.3)
_STRIKE = (-0.52, -0.14)

_OVERSHOOT = 1.0  # ems by which a line may be longer than its letters
_LEAST_OVERSHOOT = 0.3  # of an em and the letters' width together
_MOST_LINES = 3000  # with more, the page is a map or a plan
_TALLEST_SLASH = 2.0  # ems
_MOST_SLASH_POINTS = 64  # a pen's stroke has many
_LEAST_SLASHED = 2  # letters: a single one with a slash is a sign, or a choice that was ticked


def underlined(glyphs: Glyphs, rules: Floats) -> Flags:
    found = np.zeros(len(glyphs.places), bool)
    for _, over in _along(glyphs, _level(rules), *_UNDERLINE):
        found |= over
    return found


def unstruck(glyphs: Glyphs, rules: Floats) -> Glyphs | None:
    """Return the glyphs that are not struck through, or None if all are."""
    lines = [*_along(glyphs, _level(rules), *_STRIKE), *_slashes(glyphs)]
    if not (strikes := [over for line, over in lines if _shows(line, glyphs.graphics)]):
        return glyphs
    struck, codes = np.any(strikes, axis=0), glyphs.codes.copy()
    # Where a font has no euro sign, TeX draws two bars across a C.
    bars = sum(over * (over.sum() == 1) for over in strikes)
    is_euro = (bars == 2) & (codes[glyphs.places] == ord("C"))
    codes[glyphs.places[is_euro]] = ord("€")
    in_formula = np.array(["math" in style.font.lower() for style in glyphs.styles])[glyphs.style]
    struck = whole_words(glyphs, struck & ~in_formula & ~is_euro)
    omissions = [*glyphs.omissions, *omissions_of(glyphs, struck, is_struck=True)]
    return without(replace(glyphs, codes=codes, omissions=omissions), struck)


def _level(rules: Floats) -> Floats:
    return rules[rules[:, 3] - rules[:, 1] <= THIN]


def _slashes(glyphs: Glyphs) -> Iterator[tuple[Floats, Flags]]:
    """Yield the box of each slanted line or cross that is drawn over words, with their glyphs."""
    tallest = _TALLEST_SLASH * glyphs.size.max()
    for container in glyphs.graphics.containers:
        width, height = (container.boxes[:, 2:] - container.boxes[:, :2]).T
        is_flat = (height > THIN) & (height < np.minimum(width, tallest))
        chosen = (container.types == raw.FPDF_PAGEOBJ_PATH) & is_flat
        handles, boxes = container.handles[chosen], container.boxes[chosen]
        for box, over in _along(glyphs, boxes, *_STRIKE):
            letters = sum(chr(code).isalnum() for code in glyphs.codes[glyphs.places[over]].clip(max=0x10FFFF).tolist())
            if letters < _LEAST_SLASHED or box[3] - box[1] > _TALLEST_SLASH * glyphs.size[over].max():
                continue
            paths = handles[(boxes == box).all(axis=1)].tolist()
            simple = (path for path in paths if 2 <= native.path_count(path) <= _MOST_SLASH_POINTS)
            if any(_is_slash(points_of(path, container.transform), box) for path in simple):
                yield box, over


def _is_slash(points: Floats, box: Floats) -> bool:
    """Whether the points make one thin line from corner to corner of their box, or two that cross."""
    for stroke in (points[:2], points[2:]) if len(points) == 4 else (points,):
        centred = stroke - stroke.mean(axis=0)
        across = np.linalg.svd(centred, full_matrices=False)[2][1]
        rise = abs(stroke[stroke[:, 0].argmax(), 1] - stroke[stroke[:, 0].argmin(), 1])
        if np.ptp(centred @ across) > THIN / 2 or 2 * rise < box[3] - box[1]:
            return False
    return True


def _shows(line: Floats, graphics: Graphics) -> bool:
    """False for a line that is painted over, as an arrow in a diagram is by its label."""
    ranks = np.concatenate([each.ranks[(each.boxes == line).all(axis=1)] for each in graphics.containers])
    covers = graphics.fills[(graphics.fills[:, ALPHA] >= OPAQUE) & (graphics.fills[:, RANK] > ranks.max(initial=0))]
    return not (len(ranks) and inside((line[None, :2] + line[None, 2:]) / 2, covers).any())


def _along(glyphs: Glyphs, lines: Floats, highest: float, lowest: float) -> Iterator[tuple[Floats, Flags]]:
    """Yield each line with the glyphs that it runs along. Unlike a table's border, it starts and ends with them."""
    if not 0 < len(lines) <= _MOST_LINES:
        return
    left, _, right, _ = glyphs.boxes.T
    tops, bottoms = glyphs.baseline + highest * glyphs.size, glyphs.baseline + lowest * glyphs.size
    ys = (lines[:, 1] + lines[:, 3]) / 2
    is_near = np.searchsorted(np.sort(tops), ys) > np.searchsorted(np.sort(bottoms), ys, "right")
    for line, y in zip(lines[is_near], ys[is_near].tolist(), strict=True):
        start, _, end, _ = line.tolist()
        over = (tops < y) & (y < bottoms) & (left + right > 2 * start) & (left + right < 2 * end)
        over &= glyphs.posture == UPRIGHT
        if not over.any():
            continue
        width, em = right[over].max() - left[over].min(), glyphs.size[over].max()
        # An arrow that passes behind a short label in a diagram is longer than a strike would be.
        allowed = min(_OVERSHOOT * em, _LEAST_OVERSHOOT * (em + width)) if lowest < 0 else _OVERSHOOT * em
        if end - start - width < allowed:
            yield line, over
