"""What is drawn behind and around each paragraph: a band, a box, a picture, or a rule above or below it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from doc2dial.core.blocks import Backdrop
from doc2dial.extraction.readers.pdf.graphics import ALPHA, COLOUR, RANK, THIN
from doc2dial.extraction.readers.pdf.lines import Paragraph
from doc2dial.extraction.readers.pdf.native import Floats
from doc2dial.extraction.readers.pdf.sheet import Sheet

_REACH = 1.3  # ems between a rule and the text that it belongs to
_MOST_SHAPES = 1500  # more than this are a drawing
_PICTURE_GREY = 128
_NO_FILL = (0, 0, 0, 0, 255, 255, 255)


def backdrops_of(paragraphs: Sequence[Paragraph], sheets: Sequence[Sheet]) -> list[Backdrop | None]:
    """For each paragraph its backdrop, or None if nothing is drawn there."""
    on_page: dict[int, list[int]] = defaultdict(list)
    for index, paragraph in enumerate(paragraphs):
        on_page[paragraph[0].page].append(index)
    backdrops: list[Backdrop | None] = [None] * len(paragraphs)
    for sheet in sheets:
        rows = on_page[sheet.number]
        if rows and not sheet.page.scanned and (len(sheet.fills) or len(sheet.rules) or sheet.pictures):
            for index, backdrop in zip(rows, _on_sheet([paragraphs[row] for row in rows], sheet), strict=True):
                backdrops[index] = backdrop if backdrop != Backdrop() else None
    return backdrops


def _on_sheet(paragraphs: Sequence[Paragraph], sheet: Sheet) -> list[Backdrop]:
    places = [((p[0].left + p[0].right) / 2, p[0].top, p[0].baseline, p[-1].baseline, p[0].size) for p in paragraphs]
    x, top, first, last, size = np.array(places).T[:, :, None]
    fills = _fills(sheet)
    behind = (fills[:, 0] < x) & (x < fills[:, 2]) & (fills[:, 1] < top + size / 4) & (first < fills[:, 3])
    fill = fills[(behind * np.arange(len(fills))).max(axis=1)]
    colours = fill[:, COLOUR].astype(int) @ (1 << 16, 1 << 8, 1)
    filled = colours != Backdrop().colour
    sizes = (fill[:, 2:4] - fill[:, :2]) * filled[:, None]
    rules = sheet.rules[sheet.rules[:, 3] - sheet.rules[:, 1] <= THIN][:_MOST_SHAPES]
    widths = (rules[:, 2] - rules[:, 0]) * ((rules[:, 0] < x) & (x < rules[:, 2]))
    above, below = (
        (widths * ((gap > 0) & (gap < _REACH * size))).max(axis=1, initial=0)
        for gap in (top - rules[:, 1], rules[:, 1] - last)
    )
    measures = np.column_stack((sizes, above, below)).round().tolist()
    return [Backdrop(colour, *row) for colour, row in zip(colours.tolist(), measures, strict=True)]


def _fills(sheet: Sheet) -> Floats:
    """Rows of a box and its red, green and blue, from the bottom of the page's layers up. The first is no fill."""
    shapes = sheet.fills[sheet.fills[:, ALPHA] > 0][:_MOST_SHAPES]
    pictures = [(p.left, p.top, p.right, p.bottom, *[_PICTURE_GREY] * 3) for p in sheet.pictures[:_MOST_SHAPES]]
    return np.vstack((_NO_FILL, *pictures, shapes[shapes[:, RANK].argsort(), :ALPHA]))
