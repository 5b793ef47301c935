"""The lines that are drawn along text: underlines, and those that strike it through."""

import numpy as np

from doc2dial.extraction.readers.pdf.glyphs import UPRIGHT, Glyphs, whole_words
from doc2dial.extraction.readers.pdf.graphics import THIN
from doc2dial.extraction.readers.pdf.native import Flags, Floats

# In ems below the baseline.
_UNDERLINE = (0, 0.3)
_STRIKE = (-0.52, -0.14)

_OVERSHOOT = 1.0  # ems by which a line may be longer than its letters
_LEAST_OVERSHOOT = 0.3  # of an em and the letters' width together
_MOST_LINES = 3000  # with more, the page is a map or a plan


def underlined(glyphs: Glyphs, rules: Floats) -> Flags:
    return _along(glyphs, rules, *_UNDERLINE)


def struck(glyphs: Glyphs, rules: Floats) -> Flags:
    found = _along(glyphs, rules, *_STRIKE)
    if not found.any():
        return found
    in_formula = np.array(["math" in style.font.lower() for style in glyphs.styles])[glyphs.style]
    return whole_words(glyphs, found & ~in_formula)


def _along(glyphs: Glyphs, rules: Floats, highest: float, lowest: float) -> Flags:
    """Find the glyphs that a line runs along. It starts and ends with its letters, which a table's border does not."""
    along = np.zeros(len(glyphs.places), bool)
    lines = rules[rules[:, 3] - rules[:, 1] <= THIN]
    if not 0 < len(lines) <= _MOST_LINES:
        return along
    left, _, right, _ = glyphs.boxes.T
    tops, bottoms = glyphs.baseline + highest * glyphs.size, glyphs.baseline + lowest * glyphs.size
    ys = (lines[:, 1] + lines[:, 3]) / 2
    is_near = np.searchsorted(np.sort(tops), ys) > np.searchsorted(np.sort(bottoms), ys, "right")
    for (start, _, end, _), y in zip(lines[is_near].tolist(), ys[is_near].tolist(), strict=True):
        over = (tops < y) & (y < bottoms) & (left + right > 2 * start) & (left + right < 2 * end)
        over &= glyphs.posture == UPRIGHT
        if not over.any():
            continue
        width, em = right[over].max() - left[over].min(), glyphs.size[over].max()
        # An arrow that passes behind a short label in a diagram is longer than a strike would be.
        allowed = min(_OVERSHOOT * em, _LEAST_OVERSHOOT * (em + width)) if lowest < 0 else _OVERSHOOT * em
        if end - start - width < allowed:
            along |= over
    return along
