"""An original file's pages as images, and the boxes on them of a span of text. Safe to call from any thread."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from doc2dial.core.blocks import Box, Run
from doc2dial.core.document import Span
from doc2dial.core.errors import NotFoundError
from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.geometry import displayed
from doc2dial.extraction.readers.pdf.glyphs import SPACE, boxes_at, classes_of
from doc2dial.extraction.readers.pdf.images import count_frames, frame, opened_image
from doc2dial.extraction.readers.pdf.sheet import em_width

_LONGEST_SIDE = 6000  # pixels
_CUT_SLACK = 2.5  # ems
_JOINING_GAP = 1.5  # line heights


class _Letters(NamedTuple):
    """A page's characters but for white space, with a row of left, top, right and bottom for each."""

    codes: native.Integers
    boxes: native.Floats


def render_page(original: Path, page: int, scale: float) -> Image.Image:
    """The page as displayed, at `scale` pixels a point (less for a poster). Pages count from 1."""
    if _is_pdf(original):
        with native.opened(original) as document:
            _check_page(page, len(document))
            with native.loaded(document, page - 1) as loaded:
                return native.rendered(loaded, min(scale, _LONGEST_SIDE / max(loaded.get_size())))
    with opened_image(original) as image:
        _check_page(page, count_frames(image))
        picture, (width, height, _) = frame(image, page - 1)
    scale = min(scale, _LONGEST_SIDE / max(width, height))
    return picture.resize((max(round(width * scale), 1), max(round(height * scale), 1)), reducing_gap=3)


def boxes_of(original: Path, text: str, runs: Sequence[Run], span: Span) -> list[Box]:
    """A box for each printed line of the span, exact to the character. On a scan, the ends are estimated."""
    touched = [(run, run.box) for run in runs if run.box and run.start < span.end and run.end > span.start]
    boxes = []
    for page, on_page in groupby(touched, lambda pair: pair[1].page):
        letters = None
        for run, box in on_page:
            was_cut = run.start == 0 or run.end == len(text)  # from a run-in heading or its body, so its box is a guess
            if span.start > run.start or span.end < run.end or was_cut:
                letters = letters or _letters(original, page)
                words = text[run.start : run.end]
                part = Span(max(span.start - run.start, 0), min(span.end - run.start, len(words)))
                if not part.of(words).strip():
                    continue
                slack = _CUT_SLACK * run.style.size
                wider = box._replace(
                    left=box.left - slack * (run.start == 0), right=box.right + slack * (run.end == len(text))
                )
                box = _measured(box if _reads_down(box, words) else wider, words, part, letters) or _estimated(
                    box, words, part
                )
            boxes.append(box)
    return _by_line(boxes)


def _is_pdf(original: Path) -> bool:
    return original.suffix.lower() == ".pdf"


def _check_page(page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise NotFoundError(f"There is no page {page}: the document has {pages}.")


def _letters(original: Path, number: int) -> _Letters:
    if not _is_pdf(original):
        return _Letters(np.zeros(0, np.int64), np.zeros((0, 4)))
    with native.opened(original) as document, native.loaded(document, number - 1) as page:
        text_page = page.get_textpage()
        codes = native.characters(text_page)
        places = np.flatnonzero(classes_of(codes) != SPACE)
        return _Letters(codes[places], boxes_at(native.address(text_page.raw), places, displayed(page)))


def _measured(box: Box, words: str, part: Span, letters: _Letters) -> Box | None:
    """The box of `words[part]`, from the characters printed in the run's box. None if they are not these words."""
    centres = (letters.boxes[:, :2] + letters.boxes[:, 2:]) / 2
    inside = np.flatnonzero(((centres >= box[1:3]) & (centres <= box[3:5])).all(axis=1))
    places = [place for place, character in enumerate(words) if not character.isspace()]
    wanted, printed = [ord(words[place]) for place in places], letters.codes[inside].tolist()
    pairs = {
        places[match.a + step]: inside[match.b + step]
        for match in SequenceMatcher(None, wanted, printed, autojunk=False).get_matching_blocks()
        for step in range(match.size)
    }
    marked = [place for place in places if part.start <= place < part.end]
    if len(pairs) < len(places) / 2 or marked[0] not in pairs or marked[-1] not in pairs:
        return None
    chosen = letters.boxes[[pairs[place] for place in marked if place in pairs]]
    (left, top), (right, bottom) = chosen[:, :2].min(axis=0).tolist(), chosen[:, 2:].max(axis=0).tolist()
    return Box(box.page, left, top, right, bottom) if _reads_down(box, words) else box._replace(left=left, right=right)


def _estimated(box: Box, words: str, part: Span) -> Box:
    if _reads_down(box, words):
        return box
    edges = [0.0, *accumulate(map(em_width, words))]
    start, end = edges[part.start] / edges[-1], edges[part.end] / edges[-1]
    return box._replace(left=box.left + start * (box.right - box.left), right=box.left + end * (box.right - box.left))


def _reads_down(box: Box, words: str) -> bool:
    return len(words) > 3 and box.bottom - box.top > 1.5 * (box.right - box.left)


def _by_line(boxes: Sequence[Box]) -> list[Box]:
    lines: list[Box] = []
    for box in boxes:
        last = lines[-1] if lines else None
        if last and last.page == box.page and _adjoins(last, box):
            lines[-1] = Box(box.page, last.left, min(last.top, box.top), box.right, max(last.bottom, box.bottom))
        else:
            lines.append(box)
    return lines


def _adjoins(last: Box, box: Box) -> bool:
    height = min(last.bottom - last.top, box.bottom - box.top)
    level = min(last.bottom, box.bottom) - max(last.top, box.top) > height / 2
    return level and box.right > last.right and -height < box.left - last.right < _JOINING_GAP * height
