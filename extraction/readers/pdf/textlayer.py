"""From a page's characters to pieces of text."""

import re
from collections.abc import Sequence
from itertools import pairwise, repeat

import numpy as np
import pypdfium2 as pdfium

from doc2dial.core.blocks import Kind, Page
from doc2dial.extraction.readers.pdf.annotations import AnnotationField
from doc2dial.extraction.readers.pdf.gaps import with_gaps_closed
from doc2dial.extraction.readers.pdf.geometry import Rect, Transform, displayed, turned
from doc2dial.extraction.readers.pdf.glyphs import (
    GONE,
    SIDEWAYS,
    SLANTED,
    SPACE,
    UPRIGHT,
    WIDE,
    Glyphs,
)
from doc2dial.extraction.readers.pdf.graphics import THIN, graphics_of
from doc2dial.extraction.readers.pdf.grids import grids_of
from doc2dial.extraction.readers.pdf.inline import with_drop_caps_joined, with_fractions
from doc2dial.extraction.readers.pdf.legibility import are_labels, garbled, is_scan, readable
from doc2dial.extraction.readers.pdf.marks import add_drawn_marks, add_in_turn, add_mark
from doc2dial.extraction.readers.pdf.native import Flags, Floats, Integers
from doc2dial.extraction.readers.pdf.shading import shaded_edges
from doc2dial.extraction.readers.pdf.sheet import ASCENT, DESCENT, Piece, Print, Sheet, piece_of
from doc2dial.extraction.readers.pdf.spaces import invented_spaces
from doc2dial.extraction.readers.pdf.strokes import underlined, unstruck
from doc2dial.extraction.readers.pdf.visibility import shown_glyphs
from doc2dial.extraction.readers.symbols import UNTICKED, symbols_of

# Distances in ems.
_WIDE_GAP = 0.7
_WIDE_GAP_IN_CHINESE = 0.42
_STEP_BACK = 0.9
_OTHER_LINE = 0.55
_RAISED = 0.15

_LINE_END_HYPHENS = (0x2, 0xFFFE)  # how PDFium reports them
_KINDS = {UPRIGHT: Kind.TEXT, SIDEWAYS: Kind.SIDEBAR, SLANTED: Kind.WATERMARK}
_SPACES = re.compile("  +")
_MOST_PAIRS = 20_000_000  # of a rule and a glyph
_LARGEST_FIGURE = 0.6  # of the page: a larger form is the page itself


def read_layer(
    page: pdfium.PdfPage, number: int, fields: Sequence[AnnotationField] = (), has_layers: bool = False
) -> Sheet:
    """Read the text that a page shows. `fields` are its flattened annotations.

    If the sheet's page is marked as scanned, OCR must supply its `garbled` pieces or, without any, all of it.
    """
    width, height = page.get_size()
    sheet = Sheet(number, Page(width, height), width, height)
    _text_page, glyphs = shown_glyphs(page, has_layers)  # the text page must outlive the glyphs
    graphics = glyphs.graphics if glyphs else graphics_of(page, displayed(page))
    if glyphs and (glyphs := unstruck(glyphs, np.concatenate(graphics.rules))):
        _fill(sheet, glyphs)
        if fields:
            _add_fields(sheet, fields, displayed(page).then(turned(glyphs.quarters, width, height)))
        add_drawn_marks(sheet, graphics.icons)
    sheet.pictures = graphics.pictures
    sheet.page = Page(width, height, scanned=bool(sheet.garbled) or is_scan(sheet, graphics))
    return sheet


def _add_fields(sheet: Sheet, fields: Sequence[AnnotationField], transform: Transform) -> None:
    """Put each field's value in its place, though it is drawn last. The flattened fields are not a figure."""
    boxes = [(Rect(*transform.boxes(field.corners)[0].tolist()), field) for field in fields]
    values = [piece for piece in sheet.pieces if any(field.is_written and box.holds(piece) for box, field in boxes)]
    sheet.pieces = [piece for piece in sheet.pieces if piece not in values]
    add_in_turn(sheet, values)
    if sheet.figures and any(sheet.figures[-1].holds(box) for box, _ in boxes):
        sheet.figures.pop()
    for box, field in boxes:
        if field.mark:
            sheet.pieces = [piece for piece in sheet.pieces if not (piece.text == UNTICKED and box.holds(piece))]
            add_mark(sheet, box, field.mark)


def _fill(sheet: Sheet, glyphs: Glyphs) -> None:
    if glyphs.quarters:
        sheet.quarters = glyphs.quarters
        sheet.width, sheet.height = (sheet.height, sheet.width) if glyphs.quarters % 2 else (sheet.width, sheet.height)
        sheet.back = turned(-glyphs.quarters, sheet.width, sheet.height)
    sheet.rules = np.concatenate(glyphs.graphics.rules)
    sheet.fills = glyphs.graphics.fills
    area = sheet.width * sheet.height
    sheet.figures = [each for each in glyphs.graphics.figures if each.width * each.height < _LARGEST_FIGURE * area]
    sheet.grids = grids_of(sheet.rules)
    sheet.shaded = shaded_edges(glyphs.graphics, sheet.grids, area)
    edges = np.concatenate((sheet.rules, sheet.shaded))
    sheet.shaded_grids = grids_of(edges) if len(sheet.shaded) else []
    firsts, pieces = _pieces(glyphs, sheet.rules)
    garbage = set(garbled(glyphs, firsts, pieces))
    for piece, turn in zip(pieces, glyphs.turn[firsts].tolist(), strict=True):
        on_page = piece.right > 0 and piece.bottom > 0 and piece.left < sheet.width and piece.top < sheet.height
        if not (piece.text and on_page):
            continue
        if piece not in garbage:
            (sheet.pieces if piece.kind is Kind.TEXT else sheet.apart).append(piece)
            if piece.kind is Kind.SIDEBAR:
                sheet.sideways.setdefault(turn, []).append(piece)
        elif piece.kind is Kind.TEXT:
            sheet.garbled.append(piece)
    if are_labels(sheet.garbled, sheet, glyphs.graphics):
        sheet.pieces = sorted([*sheet.pieces, *readable(sheet.garbled)], key=lambda piece: piece.order)
        sheet.garbled = []
    sheet.pieces = with_gaps_closed(with_drop_caps_joined(with_fractions(sheet.pieces, sheet.rules)), glyphs.omissions)


def _pieces(glyphs: Glyphs, rules: Floats) -> tuple[Integers, list[Piece]]:
    """The first glyph of each piece, and the pieces."""
    places = glyphs.places
    wide = glyphs.classes[places] == WIDE
    chinese = wide[1:] | wide[:-1]
    look = 2 * glyphs.style + underlined(glyphs, rules)
    in_word = (places[1:] > places[:-1] + 1) & (glyphs.classes[places[1:] - 1] != SPACE)
    parted, shifted = _breaks(glyphs, rules, chinese, in_word)
    starts = np.flatnonzero(np.append(True, parted | (((look[1:] != look[:-1]) | shifted) & ~in_word)))
    opens = np.append(True, parted)[starts]

    # The space before a print is its own, unless it opens a piece.
    ends = np.append(np.where(in_word, places[1:], places[:-1] + 1)[starts[1:] - 1], places[-1] + 1)
    begins = np.where(opens, places[starts], np.append(0, ends[:-1]))
    text, looks = _text(glyphs, chinese), look[starts].tolist()
    words = [_tidy(text[begin:end]) for begin, end in zip(begins.tolist(), ends.tolist(), strict=True)]
    styles = {n: glyphs.styles[n // 2]._replace(underline=True) if n % 2 else glyphs.styles[n // 2] for n in set(looks)}
    fields = zip(words, map(styles.__getitem__, looks), *_boxes(glyphs, starts).T.tolist(), strict=True)
    prints = list(map(tuple.__new__, repeat(Print), fields))  # `Print._make` takes twice as long

    bounds, postures = [*np.flatnonzero(opens).tolist(), len(prints)], glyphs.posture[starts[opens]].tolist()
    return starts[opens], [
        piece_of(prints[first:last], first, _KINDS[posture])
        for (first, last), posture in zip(pairwise(bounds), postures, strict=True)
    ]


def _breaks(glyphs: Glyphs, rules: Floats, chinese: Flags, in_word: Flags) -> tuple[Flags, Flags]:
    """For each glyph but the last, whether its piece ends there, and whether the next is raised or lowered."""
    left, top, right, bottom = glyphs.boxes.T
    em, posture = np.maximum(glyphs.size[1:], glyphs.size[:-1]), glyphs.posture
    rise, upright = np.abs(np.diff(glyphs.baseline)) / em, posture[1:] == UPRIGHT
    gap = left[1:] - right[:-1] > em * np.where(chinese, _WIDE_GAP_IN_CHINESE, _WIDE_GAP)
    parted = (gap | _ruled_between(glyphs.boxes, rules)) & ~in_word
    parted |= (left[1:] < left[:-1] - _STEP_BACK * em) | (rise > _OTHER_LINE)
    if not upright.all():
        far = np.hypot(np.diff(left), np.diff(top)) > em * (np.diff(glyphs.places) + 1)
        spaced = np.maximum(top[1:] - bottom[:-1], top[:-1] - bottom[1:]) > _WIDE_GAP * em
        beside = np.abs(np.diff(left)) > _OTHER_LINE * em
        far = np.where(posture[1:] == SIDEWAYS, (spaced & ~in_word) | beside, far)
        parted = np.where(upright, parted, far)
    return parted | (posture[1:] != posture[:-1]), (rise > _RAISED) & upright


def _boxes(glyphs: Glyphs, starts: Integers) -> Floats:
    boxes = np.hstack(
        (np.minimum.reduceat(glyphs.boxes[:, :2], starts), np.maximum.reduceat(glyphs.boxes[:, 2:], starts))
    )
    upright = glyphs.posture[starts] == UPRIGHT
    baseline, size = glyphs.baseline[starts[upright]], glyphs.size[starts[upright]]
    boxes[upright, 1], boxes[upright, 3] = baseline - ASCENT * size, baseline + DESCENT * size
    return boxes.round(2)


def _tidy(words: str) -> str:
    """Without nulls and repeated spaces, and with surrogate pairs made one character."""
    words = words.replace("\0", "")
    if "  " in words:
        words = _SPACES.sub(" ", words)
    return words if words.isprintable() else words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _text(glyphs: Glyphs, chinese: Flags) -> str:
    """The page's characters, with a null for each to leave out."""
    codes = np.where(glyphs.classes == SPACE, 32, glyphs.codes)
    codes[(codes == _LINE_END_HYPHENS[0]) | (codes == _LINE_END_HYPHENS[1])] = ord("-")
    for number, style in enumerate(glyphs.styles):
        if symbols := symbols_of(style.font):
            places = glyphs.places[glyphs.style == number]
            codes[places] = [symbols.get(code, code) for code in codes[places].tolist()]
    codes[(codes < 32) | (codes > 0x10FFFF)] = 0xFFFD
    if len(gone := np.flatnonzero(glyphs.codes == GONE)) and len(chinese):
        codes[gone[chinese[(np.searchsorted(glyphs.places, gone) - 1).clip(0, len(chinese) - 1)]]] = 0
    codes[invented_spaces(glyphs, chinese)] = 0
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _ruled_between(boxes: Floats, rules: Floats) -> Flags:
    """For each glyph but the last, whether an upright rule stands in the gap after it."""
    between = np.zeros(len(boxes) - 1, bool)
    walls = rules[rules[:, 3] - rules[:, 1] > THIN]
    if 0 < len(walls) * len(boxes) <= _MOST_PAIRS:
        xs = np.sort(walls[:, 0] + walls[:, 2]) / 2
        gaps = np.flatnonzero(np.searchsorted(xs, boxes[:-1, 2]) < np.searchsorted(xs, boxes[1:, 0]))
        x, y = (walls[:, 0] + walls[:, 2]) / 2, (boxes[gaps, 1, None] + boxes[gaps, 3, None]) / 2
        inside = (boxes[gaps, 2, None] <= x) & (x <= boxes[gaps + 1, 0, None]) & (walls[:, 1] < y) & (y < walls[:, 3])
        between[gaps] = inside.any(axis=1)
    return between
