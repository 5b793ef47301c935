"""The characters of a page's text layer, with their places and styles, as arrays.

Only the first and last letter of an English word are looked up: the letters between them go with the first.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from doc2dial.core.blocks import Style
from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.fonts import face_of
from doc2dial.extraction.readers.pdf.geometry import Transform, displayed, turned
from doc2dial.extraction.readers.pdf.graphics import Graphics, graphics_of
from doc2dial.extraction.readers.pdf.native import Flags, Floats, Integers
from doc2dial.extraction.readers.pdf.sheet import WIDE_RANGES

OTHER, SPACE, LETTER, WIDE = range(4)
UPRIGHT, SIDEWAYS, SLANTED = range(3)
GONE = -1  # the code given to a character that the page does not show

_CLASSES = np.zeros(0x30001, np.int8)
_CLASSES[ord("a") : ord("z") + 1] = _CLASSES[ord("A") : ord("Z") + 1] = LETTER
for _first, _last in WIDE_RANGES:
    _CLASSES[_first : _last + 1] = WIDE
_CLASSES[
    [0, 9, 10, 11, 12, 13, 32, 0x85, 0xA0, *range(0x2000, 0x200C), 0x2028, 0x2029, 0x202F, 0x3000, 0xF020, 0xFEFF]
] = SPACE

_LEVEL = 0.1  # of a quarter turn: text within this of an axis is not slanted
_FAKE_ITALIC = 0.15  # the shear of the text's matrix
_FAINTEST = 8  # of 255: a lower opacity does not show
_STROKED = raw.FPDF_TEXTRENDERMODE_FILL_STROKE


class Omission(NamedTuple):
    """A stretch of a line that is left out of the text."""

    left: float
    right: float
    baseline: float
    size: float
    is_struck: bool


@dataclass(slots=True)
class Glyphs:
    """`codes` and `classes` cover every character; the other arrays, those at `places`. `style` indexes `styles`.

    `turn` counts the clockwise quarter turns that would make a glyph upright. `owners` are their text objects.
    """

    handle: int
    codes: Integers
    classes: Integers
    places: Integers
    boxes: Floats
    baseline: Floats
    size: Floats
    posture: Integers
    turn: Integers
    owners: Integers
    unpainted: Flags
    style: Integers
    styles: list[Style]
    graphics: Graphics
    quarters: int
    omissions: list[Omission] = field(default_factory=list)


def without(glyphs: Glyphs, gone: Flags) -> Glyphs | None:
    """Return the glyphs with these ones turned into spaces, or None if none is left."""
    if not gone.any() or gone.all():
        return None if gone.any() else glyphs
    codes, classes = glyphs.codes.copy(), glyphs.classes.copy()
    # The letters inside a word go with its first.
    first = np.searchsorted(glyphs.places, np.arange(len(codes)), "right") - 1
    blank = gone[first] & (first >= 0) & (classes != SPACE)
    codes[blank], classes[blank] = GONE, SPACE
    names = ("places", "boxes", "baseline", "size", "posture", "turn", "owners", "unpainted", "style")
    return replace(glyphs, codes=codes, classes=classes, **{name: getattr(glyphs, name)[~gone] for name in names})


def omissions_of(glyphs: Glyphs, gone: Flags, is_struck: bool = False) -> list[Omission]:
    """One for each upright glyph that is to go. That of a word's first letter reaches to its last."""
    if not gone.any():
        return []
    right, firsts = glyphs.boxes[:, 2].copy(), _word_starts(glyphs)
    right[firsts] = np.maximum(right[firsts], right[firsts + 1])
    rows = np.column_stack((glyphs.boxes[:, 0], right, glyphs.baseline, glyphs.size))
    return [Omission._make((*row, is_struck)) for row in rows[gone & (glyphs.posture == UPRIGHT)].tolist()]


def _word_starts(glyphs: Glyphs) -> Integers:
    """The glyphs after which letters were not looked up."""
    places = glyphs.places
    return np.flatnonzero((places[1:] > places[:-1] + 1) & (glyphs.classes[places[1:] - 1] != SPACE))


def whole_words(glyphs: Glyphs, flags: Flags) -> Flags:
    """Keep a flag on a word's first or last letter only if the other has it too."""
    firsts, both = _word_starts(glyphs), flags.copy()
    both[firsts] = both[firsts + 1] = flags[firsts] & flags[firsts + 1]
    return both


def classes_of(codes: Integers) -> Integers:
    return _CLASSES.take(codes, mode="clip").astype(np.int64)


def boxes_at(handle: int, places: Integers, transform: Transform) -> Floats:
    return transform.boxes(native.structs(native.char_box, 4, handle, places.tolist()))


def glyphs_of(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, hidden: Collection[int] = ()) -> Glyphs | None:
    """Placed on the page as displayed, then turned by `quarters` so that most are upright. None if there is no text."""
    handle, codes = native.address(text_page.raw), native.characters(text_page)
    classes = classes_of(codes)
    classes[_posing_as_space(handle, codes)] = OTHER
    places = np.flatnonzero(_telling(classes))
    owners = native.at_indexes(native.char_object, handle, places.tolist())
    places, owners = places[owners != 0], owners[owners != 0]
    if not len(places):
        return None
    opens = np.append(True, owners[1:] != owners[:-1])
    objects, firsts, owner = owners[opens].tolist(), places[opens].tolist(), np.cumsum(opens) - 1

    matrices = native.structs(native.char_matrix, 6, handle, firsts)
    nominal = native.at_indexes(native.char_size, handle, firsts, np.float64)
    a, b, c, d = (matrices[:, :4] * nominal[:, None]).T
    advance = np.maximum(np.hypot(a, b), 1e-6)
    size = np.maximum(np.abs(a * d - b * c) / advance, 1e-3)
    sheared = np.abs(a * c + b * d) > _FAKE_ITALIC * advance * size

    transform = displayed(page)
    across, down = transform.vectors(a, b)
    angle = np.arctan2(-down, across) / (np.pi / 2)
    quarter, level = np.rint(angle).astype(np.int64) % 4, np.abs(angle - np.rint(angle)) < _LEVEL
    quarters = int(np.bincount(quarter[owner], level[owner]).argmax())
    transform = transform.then(turned(quarters, *page.get_size()))
    posture = np.where(level, np.where(quarter == quarters, UPRIGHT, SIDEWAYS), SLANTED)

    boxes, graphics = boxes_at(handle, places, transform), graphics_of(page, transform, hidden)
    baseline = transform.points(matrices[:, 4], matrices[:, 5])[1]
    fonts = native.each(native.text_font, objects)
    faces = {font: face_of(font) for font in set(fonts.tolist())}
    for font in [font for font, face in faces.items() if not face.name]:
        _size_by_height(size, fonts == font, boxes[(fonts == font)[owner]])
    size = size.round(1).clip(0.1)

    modes = native.each(native.text_mode, objects)
    heavy = modes == _STROKED
    if graphics.overprinted:
        heavy |= np.isin(objects, list(graphics.overprinted))
    paints = native.outputs(native.object_fill, 4, np.uint32, objects)
    unpainted = (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (modes == raw.FPDF_TEXTRENDERMODE_FILL) & (
        paints[:, 3] < _FAINTEST
    )
    colour = paints[:, :3] @ np.array([1 << 16, 1 << 8, 1])
    numbers: dict[tuple[int, float, bool, bool, int], int] = {}
    looks = zip(fonts.tolist(), size.tolist(), heavy.tolist(), sheared.tolist(), colour.tolist(), strict=True)
    style = np.array([numbers.setdefault(look, len(numbers)) for look in looks])
    styles = [
        Style(faces[font].name, points, bold or faces[font].bold, italic or faces[font].italic, rgb)
        for font, points, bold, italic, rgb in numbers
    ]
    by_glyph = (
        baseline[owner],
        size[owner],
        posture[owner],
        ((quarter - quarters) % 4)[owner],
        owners,
        unpainted[owner],
        style[owner],
    )
    return Glyphs(handle, codes, classes, places, boxes, *by_glyph, styles, graphics, quarters)


def _posing_as_space(handle: int, codes: Integers) -> Integers:
    """Glyphs of a font without a Unicode map whose numbers happen to be those of a tab or a line break."""
    places = np.flatnonzero((codes >= ord("\t")) & (codes <= ord("\r")))
    return places.compress(native.at_indexes(native.char_is_unmapped, handle, places.tolist()) == 1)


def _telling(classes: Integers) -> Flags:
    letter, telling = classes == LETTER, classes != SPACE
    telling[1:-1] &= ~(letter[:-2] & letter[1:-1] & letter[2:])
    return np.asarray(telling)


def _size_by_height(size: Floats, of_font: Flags, boxes: Floats) -> None:
    """A Type 3 font has a scale of its own, so its nominal size may say nothing."""
    height = float(np.quantile(boxes[:, 3] - boxes[:, 1], 0.9))
    nominal = float(np.median(size[of_font]))
    if not 0.4 < height / nominal < 2.5:
        size[of_font] *= height / nominal
