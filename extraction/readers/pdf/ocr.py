"""A picture of a page, read by OCR into the same pieces that a text layer gives."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from threading import Lock

import cv2
import numpy as np
from PIL import Image

from doc2dial.core.blocks import Style
from doc2dial.extraction.readers.pdf.geometry import Transform, turned
from doc2dial.extraction.readers.pdf.grids import grids_of
from doc2dial.extraction.readers.pdf.ink import Inked, InkedWord, Pixels, measure, rules_of, without_rules
from doc2dial.extraction.readers.pdf.native import Floats
from doc2dial.extraction.readers.pdf.recognition import detect, recognise
from doc2dial.extraction.readers.pdf.sheet import ASCENT, DESCENT, SCAN_SIDE, Piece, Print, Sheet, has_wide, piece_of

_SURE = 0.85  # the recogniser's confidence
_GUESS = 0.5  # the recogniser's confidence
_SKEW = 0.1  # degrees
_SLANT = 8  # degrees
_PADDING = 0.1  # ems
_WOBBLE = 12  # pixels
_SPECK = 3  # pixels
_WATERMARK = 3  # times the usual height of a line
_BOLD = 1.24  # times the usual stroke
_SHORT_WORD = 3  # characters: too few to weigh
_LOCK = Lock()


def read_scan(picture: Image.Image, sheet: Sheet) -> Sheet:
    """`picture` shows the whole page as displayed. Its text may be skewed, on its side or upside down."""
    grey = _grey(picture)
    scale = sheet.page.width / grey.shape[1]
    with _LOCK:
        grey, outlines, back = _upright(grey)
        rules = rules_of(grey)
        pieces = _read(grey, outlines, rules, scale)
    height, width = grey.shape
    turn = None if back == Transform() else back._replace(e=back.e * scale, f=back.f * scale)
    size, rules = (width * scale, height * scale), rules * scale
    return Sheet(sheet.number, sheet.page, *size, pieces, rules=rules, back=turn, grids=grids_of(rules))


def mended(picture: Image.Image, sheet: Sheet) -> Sheet:
    """The sheet with the words of its garbled pieces read from the picture. Their places and styles are kept."""
    grey = _grey(picture)
    scale = sheet.width / grey.shape[1]
    lefts, crops = [], []
    for piece in sheet.garbled:
        pad = _PADDING * piece.size
        edges = piece.left - pad, piece.top - pad, piece.right + pad, piece.bottom + pad
        left, top, right, bottom = (max(int(edge / scale), 0) for edge in edges)
        lefts.append(left)
        crops.append(grey[min(top, len(grey) - 1) : bottom + 1, min(left, grey.shape[1] - 1) : right + 1])
    with _LOCK:
        reads = recognise(crops)
    for piece, left, read in zip(sheet.garbled, lefts, reads, strict=True):
        if read.centres and read.confidence >= _GUESS:
            sheet.pieces.append(_reworded(piece, read.text, [(left + x) * scale for x in read.centres]))
    return sheet


def _reworded(piece: Piece, text: str, centres: list[float]) -> Piece:
    """Each character, with any space before it, goes to the print in whose place it stands."""
    starts, texts, owner = [part.left for part in piece.prints], [""] * len(piece.prints), 0
    for character, x in zip(re.findall(r" ?\S", text), centres, strict=True):
        owner = max(owner, bisect_right(starts, x) - 1)
        texts[owner] += character
    return piece_of(
        [part._replace(text=words) for part, words in zip(piece.prints, texts, strict=True) if words], piece.order
    )


def _grey(picture: Image.Image) -> Pixels:
    fit, picture = SCAN_SIDE / max(picture.size), picture.convert("L")
    if not math.isclose(fit, 1, rel_tol=0.1):
        picture = picture.resize((max(round(picture.width * fit), 1), max(round(picture.height * fit), 1)))
    return np.asarray(picture)


def _read(grey: Pixels, outlines: Floats, rules: Floats, scale: float) -> list[Piece]:
    boxes, clean = _boxes(outlines, grey), without_rules(grey, rules)
    reads = recognise([grey[top:bottom, left:right] for left, top, right, bottom in boxes])
    lines = [
        line
        for (left, top, right, bottom), read in zip(boxes, reads, strict=True)
        if read.centres and read.confidence >= _GUESS
        if (line := measure(clean[top:bottom, left:right], left, top, read.text, read.centres))
    ]
    return list(_pieces(lines, scale))


def _upright(grey: Pixels) -> tuple[Pixels, Floats, Transform]:
    """The picture with its lines level and the right way up, their outlines, and the way back."""
    outlines, back = detect(grey), Transform()
    extents = np.ptp(outlines, axis=1).sum(axis=0)
    if extents[1] > extents[0]:
        grey, outlines, back = _turn(grey, outlines, back, 1)
    grey, outlines, back = _level(grey, outlines, back)
    longest = sorted(_boxes(outlines, grey), key=lambda box: box[0] - box[2])[:3]
    samples = [grey[top:bottom, left : min(right, left + 10 * (bottom - top))] for left, top, right, bottom in longest]
    confidence = sum(read.confidence for read in recognise(samples))
    if confidence < _SURE * len(samples):
        flipped = recognise([np.ascontiguousarray(sample[::-1, ::-1]) for sample in samples])
        if sum(read.confidence for read in flipped) > confidence:
            return _turn(grey, outlines, back, 2)
    return grey, outlines, back


def _turn(grey: Pixels, outlines: Floats, back: Transform, quarters: int) -> tuple[Pixels, Floats, Transform]:
    moved = np.stack(turned(quarters, *grey.shape[::-1]).points(outlines[..., 0], outlines[..., 1]), axis=-1)
    grey = np.ascontiguousarray(np.rot90(grey, -quarters))
    return grey, np.roll(moved, quarters, axis=1), turned(-quarters, *grey.shape[::-1]).then(back)


def _level(grey: Pixels, outlines: Floats, back: Transform) -> tuple[Pixels, Floats, Transform]:
    along = outlines[:, 1] - outlines[:, 0]
    long = along[along[:, 0] > along[:, 0].max(initial=0) / 2]
    skew = math.degrees(float(np.median(np.arctan2(long[:, 1], long[:, 0])))) if len(long) else 0
    if abs(skew) < _SKEW:
        return grey, outlines, back
    height, width = grey.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    level = cv2.warpAffine(grey, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    undo = Transform(*cv2.invertAffineTransform(matrix).T.ravel().tolist())
    return np.asarray(level, np.uint8), outlines @ matrix[:, :2].T + matrix[:, 2], undo.then(back)


def _boxes(outlines: Floats, grey: Pixels) -> list[list[int]]:
    """Left, top, right and bottom of each line, from the top. A watermark is slanted, or large and behind others."""
    along = np.abs(outlines[:, 1] - outlines[:, 0])
    corners = outlines[along[:, 1] <= np.maximum(math.tan(math.radians(_SLANT)) * along[:, 0], _WOBBLE)]
    corners = corners.clip(0, grey.shape[::-1]).round().astype(int)
    starts, ends = corners.min(axis=1), corners.max(axis=1)
    extents = ends - starts
    overlaps = ((starts[:, None] < ends) & (ends[:, None] > starts)).all(axis=2).sum(axis=1) - 1
    behind = (overlaps > 0) & (extents[:, 1] > _WATERMARK * np.median(extents[:, 1]) if len(extents) else False)
    boxes = np.hstack((starts, ends))[~behind & (extents > _SPECK).all(axis=1)]
    return sorted(boxes.tolist(), key=lambda box: box[1])


def _pieces(lines: Sequence[Inked], scale: float) -> Iterator[Piece]:
    usual = {chinese: _usual_weight(lines, chinese) for chinese in (False, True)}
    for order, line in enumerate(lines):
        size = max(round(line.size * scale, 1), 0.1)
        top, bottom = line.baseline * scale - ASCENT * size, line.baseline * scale + DESCENT * size
        starts = [place for place, word in enumerate(line.words) if word.parted]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            words, prints = line.words[start:end], list[Print]()
            for bold, pairs in groupby(
                zip(words, _boldness(words, line.size, usual), strict=True), lambda pair: pair[1]
            ):
                run = [word for word, _ in pairs]
                text = "".join(word.text for word in run)
                box = run[0].left * scale, top, run[-1].right * scale, bottom
                prints.append(Print(text if prints else text.lstrip(), Style("", size, bold), *box))
            yield piece_of(prints, order)


def _weight(word: InkedWord, size: float) -> float:
    """Blur thickens small print more than large, so strokes grow slower than the size."""
    return float(word.stroke / size**0.7)


def _usual_weight(lines: Sequence[Inked], chinese: bool) -> float:
    weights = [
        _weight(word, line.size)
        for line in lines
        for word in line.words
        if bool(has_wide(word.text)) == chinese
        for _ in word.text
    ]
    return float(np.quantile(weights, 0.35)) if weights else 1.0


def _boldness(words: Sequence[InkedWord], size: float, usual: dict[bool, float]) -> list[bool]:
    """A short word is weighed together with the next."""
    weights = [_weight(word, size) / usual[bool(has_wide(word.text))] for word in words]
    for place in reversed(range(len(words) - 1)):
        if len(words[place].text.strip()) <= _SHORT_WORD and not has_wide(words[place].text):
            weights[place] = (weights[place] + 2 * weights[place + 1]) / 3
    return [weight > _BOLD for weight in weights]
