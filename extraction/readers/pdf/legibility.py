"""Where a page's text layer is missing or is garbage, so that OCR must stand in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import median

import numpy as np
from PIL import Image

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.glyphs import Glyphs
from doc2dial.extraction.readers.pdf.graphics import Graphics
from doc2dial.extraction.readers.pdf.native import Flags, Integers
from doc2dial.extraction.readers.pdf.sheet import Piece, Sheet, has_wide

_PROBE = 4  # one character in so many is tried first
_SHORTEST_GARBAGE = 4  # characters in a piece; fewer are symbols in a formula
_LEAST_GARBAGE = 20  # bytes on a page
_WELL_FORMED = re.compile(
    r"""[("']*(?:(?:[A-Z]?[a-z]+|[A-Z]+|[\d$]+)[-.,/'%]?)(?:(?<=\W)\w+[-.,/']?)*[)"'.,;:?!]*""", re.ASCII
)
_WELL_FORMED_SHARE = 0.75
_SMALL_WORD = re.compile("[a-z]{3}")
_SUSPECT_SHARE = 0.4  # of a piece's glyphs
_DRAWING_SHAPES = 10
_SMALL = 0.95
_LONGEST_LABEL = 12  # ems
_PICTURE_SHARE = 0.1  # of the page
SCAN_SHARE = 0.6  # of the page
OUTLINED_SHAPES = 200  # so many shapes on a page without text are its letters, drawn as outlines
_STAMP_EDGE = 0.12
_EDGE_CONTRAST = 24
_EDGES_IN_A_WORD = 6
_TONE = 16  # grey levels that count as one
_GROUND_SHARE = 0.5  # of a picture's pixels
_INK_CONTRAST = 80  # grey levels from the ground
_LEAST_STROKES = 8  # in a row of pixels through a line of text
_LINE_HEIGHTS = (5, 90)  # pixels
_LEAST_TEXT = 36  # strokes across all lines: about twenty letters
_TEXT_SHARE = 0.7  # of the strokes


def is_scan(sheet: Sheet, graphics: Graphics) -> bool:
    """Whether the words are in a picture. A scan may have a line of real text stamped on its edge."""
    if any(_STAMP_EDGE < piece.baseline / sheet.height < 1 - _STAMP_EDGE for piece in sheet.pieces):
        return False
    covered = sum(picture.width * picture.height for picture in graphics.pictures) / (sheet.width * sheet.height)
    return covered > SCAN_SHARE if sheet.pieces else covered > _PICTURE_SHARE or graphics.shapes > OUTLINED_SHAPES


def is_blank(picture: Image.Image) -> bool:
    """Whether no row or column of pixels crosses enough edges for a word."""
    grey = np.asarray(picture.convert("L"), np.int16)
    edges = [(np.abs(np.diff(grey, axis=axis)) > _EDGE_CONTRAST).sum(axis=axis).max(initial=0) for axis in (0, 1)]
    return bool(max(edges) <= _EDGES_IN_A_WORD * 2)


def looks_like_text(picture: Image.Image) -> bool:
    """Whether a picture is mostly lines of text on a plain ground, as against a photograph, a drawing or a logo."""
    grey = np.asarray(picture.convert("L"), np.int16)
    ground = int(np.bincount(grey.ravel() // _TONE).argmax()) * _TONE + _TONE // 2
    if (np.abs(grey - ground) < 2 * _TONE).mean() < _GROUND_SHARE:
        return False
    strokes = np.diff(np.abs(grey - ground) > _INK_CONTRAST, axis=1).sum(axis=1) // 2  # crossed by each row of pixels
    is_busy = strokes >= np.median(strokes[strokes <= np.quantile(strokes, 0.2)]) + _LEAST_STROKES
    edges = np.flatnonzero(np.diff(is_busy, prepend=False, append=False)).reshape(-1, 2).tolist()
    lines = [strokes[top:end] for top, end in edges if _LINE_HEIGHTS[0] <= end - top <= _LINE_HEIGHTS[1]]
    in_lines = sum(int(line.sum()) for line in lines)
    return sum(int(line.max()) for line in lines) >= _LEAST_TEXT and in_lines > _TEXT_SHARE * strokes[is_busy].sum()


def garbled(glyphs: Glyphs, firsts: Integers, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces whose font has no Unicode map, or holes in it, and gives the numbers of its glyphs instead."""
    codes = glyphs.codes[glyphs.places]
    meaningless = ((codes < 32) & (codes != 2)) | (codes == 0xFFFD) | ((codes >= 0xE000) & (codes < 0xF000))
    unmapped = _unmapped(glyphs)
    if not (meaningless | unmapped).any():
        return []
    shares = np.add.reduceat(meaningless | unmapped, firsts, dtype=np.int64) / np.diff(firsts, append=len(codes))
    holes = np.logical_or.reduceat(unmapped & (codes > 0xFF) & (codes < 0xE000), firsts)
    suspects = [
        piece
        for piece, share, has_hole in zip(pieces, shares.tolist(), holes.tolist(), strict=True)
        if share > _SUSPECT_SHARE or (has_hole and has_wide(piece.text))
    ]
    return suspects if _is_garbage(suspects) else []


def are_labels(garbage: Sequence[Piece], sheet: Sheet, graphics: Graphics) -> bool:
    """Whether the garbage is only the small print in a drawing, on a page that otherwise reads well."""
    if not garbage or not sheet.pieces or graphics.shapes < _DRAWING_SHAPES:
        return False
    is_small = median(piece.size for piece in garbage) < _SMALL * median(piece.size for piece in sheet.pieces)
    return is_small and median(piece.width / piece.size for piece in garbage) < _LONGEST_LABEL


def readable(labels: Sequence[Piece]) -> list[Piece]:
    """Those in a font that numbers its glyphs as ASCII does: it spells small letters, and nothing unprintable."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for label in labels:
        texts[label.prints[0].style.font].append(label.text)
    spelled = {font: " ".join(own) for font, own in texts.items()}
    sound = {font for font, text in spelled.items() if text.isascii() and _SMALL_WORD.search(text)}
    return [label for label in labels if label.prints[0].style.font in sound]


def _unmapped(glyphs: Glyphs) -> Flags:
    if 1 not in native.at_indexes(native.char_is_unmapped, glyphs.handle, glyphs.places[::_PROBE].tolist()):
        return np.zeros(len(glyphs.places), bool)
    return np.asarray(native.at_indexes(native.char_is_unmapped, glyphs.handle, glyphs.places.tolist()) == 1)


def _is_garbage(suspects: Sequence[Piece]) -> bool:
    """Old English fonts have no map either, but number their glyphs as ASCII does."""
    texts = [piece.text for piece in suspects if len(set(piece.text)) + piece.text.count("\ufffd") >= _SHORTEST_GARBAGE]
    if sum(len(text.encode()) for text in texts) < _LEAST_GARBAGE:
        return False
    words = " ".join(texts).split()
    well_formed = sum(len(word) for word in words if _WELL_FORMED.fullmatch(word[:40]))
    return well_formed < _WELL_FORMED_SHARE * sum(map(len, words))
