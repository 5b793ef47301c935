"""From a page's characters to pieces of text, and whether the page needs OCR instead."""

import re
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium

from doc2dial.core.blocks import Kind, Page
from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.geometry import displayed, turned
from doc2dial.extraction.readers.pdf.glyphs import SIDEWAYS, SLANTED, SPACE, UPRIGHT, WIDE, Glyphs, glyphs_of
from doc2dial.extraction.readers.pdf.graphics import THIN, Graphics, graphics_of
from doc2dial.extraction.readers.pdf.native import Flags, Floats, Integers
from doc2dial.extraction.readers.pdf.sheet import ASCENT, DESCENT, Piece, Print, Sheet, piece_of

# Distances in ems.
_WIDE_GAP, _WIDE_GAP_IN_CHINESE = 0.7, 0.42
_STEP_BACK = 0.9
_OTHER_LINE = 0.55
_RAISED = 0.15
_UNDERLINE_DROP = 0.3

_LINE_END_HYPHENS = (0x2, 0xFFFE)  # how PDFium reports them
_SYMBOL_PAGE = 0xF0  # Word stores the bullets of Symbol and Wingdings at these private code points
_BULLETS = np.zeros(256, bool)
_BULLETS[[0x6C, 0x6E, 0x75, 0x76, 0x77, 0x9F, 0xA7, 0xA8, 0xB2, 0xB7, 0xD8, 0xFC]] = True
_KINDS = {UPRIGHT: Kind.TEXT, SIDEWAYS: Kind.SIDEBAR, SLANTED: Kind.WATERMARK}
_SPACES = re.compile("  +")
_MOST_UNDERLINES = 300
_LARGEST_FIGURE = 0.6  # of the page: a larger form is the page itself

_GARBAGE_SHARE = 0.25
_COMMON_WORDS = re.compile(r"\b(?:the|of|and|to|in|is|for|or|be|by|with)\b", re.IGNORECASE)
_COMMON_SHARE = 0.05
_PICTURE_SHARE, _SCAN_SHARE = 0.1, 0.7  # of the page
_OUTLINED_SHAPES = 200  # so many shapes on a page without text are its letters, drawn as outlines
_STAMP_EDGE = 0.12


def read_layer(page: pdfium.PdfPage, number: int) -> Sheet | None:
    """None if the page must be read by OCR."""
    width, height = page.get_size()
    sheet = Sheet(number, Page(width, height), width, height)
    text_page = page.get_textpage()  # must outlive the glyphs, which hold its bare handle
    glyphs = glyphs_of(page, text_page)
    if glyphs is None:
        return None if _is_scan(sheet, graphics_of(page, displayed(page))) else sheet
    if glyphs.quarters:
        sheet.width, sheet.height = (height, width) if glyphs.quarters % 2 else (width, height)
        sheet.back = turned(-glyphs.quarters, sheet.width, sheet.height)
    sheet.rules = np.concatenate(glyphs.graphics.rules)
    sheet.figures = [f for f in glyphs.graphics.figures if f.width * f.height < _LARGEST_FIGURE * width * height]
    for piece in _pieces(glyphs, sheet.rules):
        if piece.right > 0 and piece.bottom > 0 and piece.left < sheet.width and piece.top < sheet.height:
            (sheet.pieces if piece.kind is Kind.TEXT else sheet.apart).append(piece)
    return None if _is_garbage(glyphs, sheet) or _is_scan(sheet, glyphs.graphics) else sheet


def _is_scan(sheet: Sheet, graphics: Graphics) -> bool:
    """Whether the words are in a picture. A scan may have a line of real text stamped on its edge."""
    if any(_STAMP_EDGE < piece.baseline / sheet.height < 1 - _STAMP_EDGE for piece in sheet.pieces):
        return False
    covered = sum(picture.width * picture.height for picture in graphics.pictures) / (sheet.width * sheet.height)
    return covered > _SCAN_SHARE if sheet.pieces else covered > _PICTURE_SHARE or graphics.shapes > _OUTLINED_SHAPES


def _is_garbage(glyphs: Glyphs, sheet: Sheet) -> bool:
    """Fonts without a Unicode map give glyph numbers, though old English fonts number their glyphs as ASCII does."""
    places = glyphs.places[:: len(glyphs.places) // 64 + 1]
    codes = glyphs.codes[places]
    unmapped = native.each(native.char_is_unmapped, repeat(glyphs.handle), places.tolist()) == 1
    meaningless = (codes < 32) | (codes == 0xFFFD) | ((codes >= 0xE000) & (codes < 0xF000))
    if (unmapped | meaningless).mean() < _GARBAGE_SHARE:
        return False
    text = " ".join(piece.text for piece in sheet.pieces)
    return len(_COMMON_WORDS.findall(text)) < _COMMON_SHARE * max(len(text) / 6, 1)


def _pieces(glyphs: Glyphs, rules: Floats) -> list[Piece]:
    left, top, right, bottom = glyphs.boxes.T
    size, posture = glyphs.size, glyphs.posture
    wide = glyphs.classes[glyphs.places] == WIDE
    chinese, em = wide[1:] | wide[:-1], np.maximum(size[1:], size[:-1])
    gap = (left[1:] - right[:-1]) / em
    rise = np.abs(np.diff(glyphs.baseline)) / em
    in_word = (np.diff(glyphs.places) > 1) & (glyphs.classes[glyphs.places[1:] - 1] != SPACE)

    parted = (gap > np.where(chinese, _WIDE_GAP_IN_CHINESE, _WIDE_GAP)) | _ruled_between(glyphs.boxes, rules)
    parted = (parted & ~in_word) | (left[1:] < left[:-1] - _STEP_BACK * em) | (rise > _OTHER_LINE)
    far = np.hypot(np.diff(left), np.diff(top)) > em * (np.diff(glyphs.places) + 1)
    parted = np.where(posture[1:] == UPRIGHT, parted, far) | (posture[1:] != posture[:-1])

    look = 2 * glyphs.style + _underlined(glyphs, rules)
    changed = (look[1:] != look[:-1]) | ((rise > _RAISED) & (posture[1:] == UPRIGHT))
    starts = np.flatnonzero(np.append(True, parted | (changed & ~in_word)))
    text = _text(glyphs, chinese)
    ends = np.append(glyphs.places[starts[1:] - 1], glyphs.places[-1]) + 1
    ends[:-1] = np.where(in_word[starts[1:] - 1], glyphs.places[starts[1:]], ends[:-1])

    upright, baseline, points = posture[starts] == UPRIGHT, glyphs.baseline[starts], size[starts]
    boxes = np.column_stack(
        (
            np.minimum.reduceat(left, starts),
            np.where(upright, baseline - ASCENT * points, np.minimum.reduceat(top, starts)),
            np.maximum.reduceat(right, starts),
            np.where(upright, baseline + DESCENT * points, np.maximum.reduceat(bottom, starts)),
        )
    )
    styles = {n: glyphs.styles[n // 2]._replace(underline=bool(n % 2)) for n in set(look[starts].tolist())}
    groups: list[tuple[list[Print], int]] = []
    columns = ends, np.append(True, parted)[starts], look[starts], posture[starts], boxes.round(2)
    start = 0
    for end, opens, number, stance, box in zip(*(column.tolist() for column in columns), strict=True):
        words = text[start:end].replace("\0", "")
        start = end
        if "  " in words:
            words = _SPACES.sub(" ", words)
        if not words.isprintable():
            words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if opens:
            groups.append(([Print(words.lstrip(), styles[number], *box)], stance))
        else:
            groups[-1][0].append(Print(words, styles[number], *box))
    pieces = [piece_of(prints, order, _KINDS[stance]) for order, (prints, stance) in enumerate(groups)]
    return [piece for piece in pieces if piece.text]


def _text(glyphs: Glyphs, chinese: Flags) -> str:
    """The page's characters, with a null for each to leave out, such as a space that PDFium invented in Chinese."""
    codes = np.where(glyphs.classes == SPACE, 32, glyphs.codes)
    codes[(codes == _LINE_END_HYPHENS[0]) | (codes == _LINE_END_HYPHENS[1])] = ord("-")
    codes[(codes >> 8 == _SYMBOL_PAGE) & _BULLETS[codes & 0xFF]] = ord("•")
    codes[(codes < 32) | (codes > 0x10FFFF)] = 0xFFFD
    for step in (1, 2):
        spaces: Integers = glyphs.places[:-1][chinese & (np.diff(glyphs.places) > step)] + step
        codes[spaces[native.each(native.char_is_generated, repeat(glyphs.handle), spaces.tolist()) == 1]] = 0
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _ruled_between(boxes: Floats, rules: Floats) -> Flags:
    """For each glyph but the last, whether an upright rule stands in the gap after it."""
    between = np.zeros(len(boxes) - 1, bool)
    walls = rules[rules[:, 3] - rules[:, 1] > THIN]
    if len(walls):
        xs = np.sort(walls[:, 0] + walls[:, 2]) / 2
        gaps = np.flatnonzero(np.searchsorted(xs, boxes[:-1, 2]) < np.searchsorted(xs, boxes[1:, 0]))
        x, y = (walls[:, 0] + walls[:, 2]) / 2, (boxes[gaps, 1, None] + boxes[gaps, 3, None]) / 2
        inside = (boxes[gaps, 2, None] <= x) & (x <= boxes[gaps + 1, 0, None]) & (walls[:, 1] < y) & (y < walls[:, 3])
        between[gaps] = inside.any(axis=1)
    return between


def _underlined(glyphs: Glyphs, rules: Floats) -> Flags:
    """An underline starts and ends with its letters, which a table's border does not."""
    under = np.zeros(len(glyphs.places), bool)
    lines = rules[rules[:, 3] - rules[:, 1] <= THIN]
    if 0 < len(lines) <= _MOST_UNDERLINES:
        left, _, right, _ = glyphs.boxes.T
        drop = ((lines[:, 1, None] + lines[:, 3, None]) / 2 - glyphs.baseline) / glyphs.size
        for line in np.flatnonzero(((drop > 0) & (drop < _UNDERLINE_DROP)).any(axis=1)).tolist():
            start, _, end, _ = lines[line].tolist()
            over = (drop[line] > 0) & (drop[line] < _UNDERLINE_DROP) & (left + right > 2 * start)
            over &= left + right < 2 * end
            if over.any() and (end - start) - (right[over].max() - left[over].min()) < glyphs.size[over].max():
                under |= over
    return under
