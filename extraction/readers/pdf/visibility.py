"""Leaving out the text that a page does not show: invisible, white, covered, clipped or switched off.

A suspect glyph is hidden if the page looks the same there when its text object is not drawn.
"""

import ctypes
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.geometry import displayed
from doc2dial.extraction.readers.pdf.glyphs import (
    UPRIGHT,
    Glyphs,
    Omission,
    glyphs_of,
    omissions_of,
    whole_words,
    without,
)
from doc2dial.extraction.readers.pdf.graphics import graphics_of
from doc2dial.extraction.readers.pdf.layers import layers_of
from doc2dial.extraction.readers.pdf.legibility import OUTLINED_SHAPES, SCAN_SHARE
from doc2dial.extraction.readers.pdf.native import Flags, Floats
from doc2dial.extraction.readers.pdf.suspects import Suspects, centres_of, inside, suspects_of
from doc2dial.extraction.readers.pdf.undrawn import give_extent

_SCALE = 1.5  # pixels a point
_MOST_PIXELS = 8_000_000
_CHANGE = 10  # of 255: less is not seen
_CHANGED_SHARE = 0.01  # of a glyph's box
_EDGE = 20  # of 255, between neighbouring pixels
_DARK = 70  # of 255
_SMALLEST = 0.8  # points: nobody can read smaller text
_FIRST_UNSHIPPED = 0x2E80  # PDFium has no font of its own for Chinese
_MOST_LAYERS = 16
_PASSES = 3
_SEGMENTS_A_GLYPH = 8  # in its outline, at the least
_NUDGE = 0.13  # of a text's height: enough that PDFium does not take another text at its place for a twin


def shown_glyphs(page: pdfium.PdfPage, has_layers: bool) -> tuple[pdfium.PdfTextPage, Glyphs | None]:
    """Return the page's glyphs that show, and the text page that must outlive them.

    PDFium leaves out a character that repeats another at the same place, as retyped text often does. So the text is
    loaded again with the hidden objects switched off, and with the partly hidden ones moved a little.
    """
    removed: set[int] = set()
    moved: set[int] = set()
    omissions: list[Omission] = []
    text_page, glyphs = _loaded(page, removed, moved)
    if give_extent(glyphs.graphics if glyphs else graphics_of(page, displayed(page))):
        text_page, glyphs = _loaded(page, removed, moved)
    for number in range(_PASSES):
        if number:
            text_page, glyphs = _loaded(page, removed, moved)
        if glyphs is None:
            return text_page, None
        hidden = _hidden(page, glyphs, has_layers)
        glyphs.omissions = omissions = [*omissions, *omissions_of(glyphs, hidden)]
        affected = set(glyphs.owners[hidden].tolist())
        if affected <= moved:
            break
        moved = affected.intersection(glyphs.owners[~hidden].tolist())
        removed |= affected - moved
        _activate(removed, False)
    return text_page, without(glyphs, whole_words(glyphs, hidden)) if glyphs else None


def _loaded(page: pdfium.PdfPage, removed: set[int], moved: set[int]) -> tuple[pdfium.PdfTextPage, Glyphs | None]:
    with _nudged(moved):
        text_page = page.get_textpage()
    return text_page, glyphs_of(page, text_page, removed)


@contextmanager
def _nudged(handles: Collection[int]) -> Iterator[None]:
    if not handles:
        yield
        return
    bounds = native.outputs(native.object_bounds, 4, np.float32, list(handles))
    steps = (_NUDGE * (bounds[:, 2:] - bounds[:, :2]).min(axis=1)).tolist()
    for handle, step in zip(handles, steps, strict=True):
        native.object_transform(handle, 1, 0, 0, 1, 0, step)
    yield
    for handle, step in zip(handles, steps, strict=True):
        native.object_transform(handle, 1, 0, 0, 1, 0, -step)


def _activate(handles: Collection[int], is_active: bool) -> None:
    for handle in handles:
        native.object_activate(handle, is_active)


def _hidden(page: pdfium.PdfPage, glyphs: Glyphs, has_layers: bool) -> Flags:
    suspects = suspects_of(glyphs)
    if (is_tiny := glyphs.size < _SMALLEST).any():
        is_tiny &= (glyphs.boxes[:, 2:] - glyphs.boxes[:, :2]).max(axis=1) < 2 * _SMALLEST
    certain = glyphs.unpainted | is_tiny
    layers = layers_of(glyphs.graphics.containers)[:_MOST_LAYERS] if has_layers else []
    likely = [suspects.camouflaged, suspects.clipped, suspects.under_shape]
    possible = [suspects.under_picture, *(np.isin(glyphs.owners, layer) for layer in layers)]
    hidden, judged = certain.copy(), certain.copy()
    for number, group in enumerate([*likely, *possible]):
        if group.any() and (chosen := group & ~judged).any():
            unseen = _unseen(page, glyphs, chosen)
            hidden |= unseen if number < len(likely) else unseen & _can_be_drawn(glyphs, unseen)
            judged |= chosen
    if not hidden.any():
        return hidden
    hidden &= ~_in_text_layer(page, glyphs, hidden, suspects)
    return hidden & (certain | _beside_hidden(glyphs, hidden))


def _cores(glyphs: Glyphs, chosen: Flags) -> Floats:
    """Return the middle parts of the glyphs' boxes, which their neighbours' ink does not reach."""
    boxes, size, baseline = glyphs.boxes[chosen], glyphs.size[chosen], glyphs.baseline[chosen]
    inset = 0.22 * (boxes[:, 2:] - boxes[:, :2])
    cores, upright = np.hstack((boxes[:, :2] + inset, boxes[:, 2:] - inset)), glyphs.posture[chosen] == UPRIGHT
    cores[upright, 1], cores[upright, 3] = (baseline - 0.62 * size)[upright], baseline[upright]
    return cores


class _View:
    """The part of a page around some boxes, as pixels."""

    def __init__(self, page: pdfium.PdfPage, quarters: int, boxes: Floats) -> None:
        size = np.array(page.get_size()[:: -1 if quarters % 2 else 1])
        start, end = boxes[:, :2].min(axis=0).clip(0, size), boxes[:, 2:].max(axis=0).clip(0, size)
        self._scale = min(_SCALE, float(_MOST_PIXELS / np.prod(end - start + 2)) ** 0.5)
        self._page, self._quarters, self._box = page, quarters, np.append(start - 1, end + 1)

    def render(self) -> NDArray[np.uint8]:
        return native.pixels(self._page, self._box.tolist(), self._scale, self._quarters)

    def shares(self, flags: Flags, boxes: Floats) -> Floats:
        """Return the share of flagged pixels in each box."""
        corners = (boxes * self._scale - np.tile((self._box[:2] * self._scale).round(), 2)).astype(np.int64)
        parts = (flags[top : bottom + 1, left : right + 1] for left, top, right, bottom in corners.clip(0).tolist())
        return np.array([np.count_nonzero(part) / max(part.size, 1) for part in parts])


def _unseen(page: pdfium.PdfPage, glyphs: Glyphs, chosen: Flags) -> Flags:
    """Which of the chosen glyphs change nothing on the page."""
    cores, owners = _cores(glyphs, chosen), set(glyphs.owners[chosen].tolist())
    view = _View(page, glyphs.quarters, cores)
    drawn = view.render()
    _activate(owners, False)
    bare = view.render()
    changes = np.maximum(drawn, bare) - np.minimum(drawn, bare) > _CHANGE
    _activate(owners, True)
    unseen = chosen.copy()
    unseen[chosen] = view.shares(changes, cores) < _CHANGED_SHARE
    return unseen


def _can_be_drawn(glyphs: Glyphs, chosen: Flags) -> Flags:
    """Whether PDFium is sure to have the chosen glyphs' fonts. Where it has not, a rendering proves nothing."""
    drawable = np.ones(len(chosen), bool)
    for style in set(glyphs.style[chosen].tolist()):
        own = chosen & (glyphs.style == style)
        handle = ctypes.cast(int(glyphs.owners[own][0]), raw.FPDF_PAGEOBJECT)
        if not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(handle)):
            drawable[own] = glyphs.codes[glyphs.places[own]].max() < _FIRST_UNSHIPPED
    return drawable


def _beside_hidden(glyphs: Glyphs, hidden: Flags) -> Flags:
    """A comma or an underscore has little ink to judge by, so it is hidden only along with a neighbour."""
    is_letter = np.array([chr(code).isalnum() for code in glyphs.codes[glyphs.places].clip(max=0x10FFFF).tolist()])
    places = np.arange(len(hidden))
    before = np.maximum.accumulate(np.where(is_letter, places, 0))
    after = np.minimum.accumulate(np.where(is_letter, places, len(hidden) - 1)[::-1])[::-1]
    return np.asarray((hidden & is_letter)[before] | (hidden & is_letter)[after])


def _in_text_layer(page: pdfium.PdfPage, glyphs: Glyphs, hidden: Flags, suspects: Suspects) -> Flags:
    """Which hidden glyphs only repeat what a scan, or letters drawn as outlines, show at the same place."""
    graphics = glyphs.graphics
    pictures = np.array([[each.left, each.top, each.right, each.bottom] for each in graphics.pictures]).reshape(-1, 4)
    is_scan = sum(each.width * each.height for each in graphics.pictures) > SCAN_SHARE * np.prod(page.get_size())
    is_outlined = graphics.shapes > OUTLINED_SHAPES and glyphs.unpainted.mean() > 0.5
    layer: Flags = hidden & (glyphs.unpainted | is_scan)
    if not is_outlined:
        layer &= ~suspects.under_shape
        layer[layer] = inside(centres_of(glyphs)[layer], pictures).any(axis=1)
        layer |= _over_outlines(glyphs, hidden & glyphs.unpainted & ~layer & ~suspects.under_shape)
    if layer.any():
        cores = _cores(glyphs, layer)
        around = cores + glyphs.size[layer, None] * np.array([-2, -0.5, 2, 0.5])
        view = _View(page, glyphs.quarters, around)
        grey = view.render()[..., 1].astype(np.int16)
        is_inked = view.shares(np.abs(np.diff(grey, axis=1, prepend=grey[:, :1])) > _EDGE, around) > 0
        is_blacked_out = view.shares(grey > _DARK, cores) == 0
        layer[layer] = (is_inked | is_scan) & ~is_blacked_out
    return layer


def _over_outlines(glyphs: Glyphs, chosen: Flags) -> Flags:
    """Which of the chosen glyphs belong to a text object in whose box its letters are drawn as paths."""
    found = np.zeros(len(chosen), bool)
    if not (glyphs.graphics.shapes and chosen.any()):
        return found
    handles, types, boxes = (np.concatenate(each) for each in list(zip(*glyphs.graphics.containers, strict=True))[:3])
    handles, boxes = handles[types == raw.FPDF_PAGEOBJ_PATH], boxes[types == raw.FPDF_PAGEOBJ_PATH]
    for owner in set(glyphs.owners[chosen].tolist()):
        own = chosen & (glyphs.owners == owner)
        slack = glyphs.size[own].max() / 2
        start, end = glyphs.boxes[own, :2].min(axis=0) - slack, glyphs.boxes[own, 2:].max(axis=0) + slack
        within = handles[((boxes[:, :2] >= start) & (boxes[:, 2:] <= end)).all(axis=1)]
        found[own] = native.each(native.path_count, within.tolist()).sum() >= _SEGMENTS_A_GLYPH * own.sum()
    return found
