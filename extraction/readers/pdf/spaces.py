"""The spaces that PDFium adds wherever glyphs stand apart, and that are not between words."""

import re

import numpy as np

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.glyphs import LETTER, SPACE, Glyphs
from doc2dial.extraction.readers.pdf.native import Flags, Integers

_NARROW = 0.16  # ems: less than any word space
_SAME = 0.05  # ems: as good as no gap
_LONE_LETTERS = re.compile(b"\x01{4,}")  # in flags as bytes: a space after every letter


def invented_spaces(glyphs: Glyphs, chinese: Flags) -> Integers:
    """Their places among the characters. `chinese` says of each glyph but the last that it or the next is Chinese."""
    places = glyphs.places
    steps = places[1:] - places[:-1]
    spaces = np.concatenate(
        (
            places[:-1][chinese & (steps > 1)] + 1,
            places[:-1][chinese & (steps > 2)] + 2,
            _in_spread_words(glyphs, steps),
        )
    )
    return spaces.compress(native.at_indexes(native.char_is_generated, glyphs.handle, spaces.tolist()) == 1)


def _in_spread_words(glyphs: Glyphs, steps: Integers) -> Integers:
    """Spaces between letters that stand no further apart than their neighbours do."""
    places, letter = glyphs.places, glyphs.classes[glyphs.places] == LETTER
    gaps = (glyphs.boxes[1:, 0] - glyphs.boxes[:-1, 2]) / glyphs.size[1:]
    spaced = (steps == 2) & (glyphs.classes[places[1:] - 1] == SPACE) & letter[1:] & letter[:-1] & (gaps > _SAME)
    lone = [n for run in _LONE_LETTERS.finditer(spaced.tobytes()) for n in range(*run.span())]
    suspects = {*lone, *np.flatnonzero(spaced & (gaps < _NARROW)).tolist()}
    return np.array(
        [places[n] + 1 for n in suspects if _is_letter_gap(glyphs, int(places[n]), glyphs.size[n])], np.int64
    )


def _is_letter_gap(glyphs: Glyphs, place: int, size: float) -> bool:
    """Whether the gap after the character at `place` is no wider than those before and after it."""
    near = [n for n in range(max(place - 2, 0), min(place + 5, len(glyphs.codes))) if glyphs.classes[n] != SPACE]
    corners = native.structs(native.char_box, 4, glyphs.handle, near)
    gaps = (corners[1:, 0] - corners[:-1, 2]) / size
    own = near.index(place)
    others = [gap for gap in np.delete(gaps, own).tolist() if gap > -1]  # but for the step back to a new line
    return bool(others) and gaps[own] < min(others) + _SAME and min(others) > 0
