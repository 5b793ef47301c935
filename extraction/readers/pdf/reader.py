"""A PDF or an image, page by page: its text layer where that can be trusted, or else OCR."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

import pypdfium2 as pdfium
from PIL import Image

from doc2dial.core.blocks import Block, Bookmark, Kind, Metadata, Page, Reading, Run, Style
from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.core.processes import spread
from doc2dial.extraction.collector import collector_paused
from doc2dial.extraction.readers.flow import check_pages
from doc2dial.extraction.readers.pdf.annotations import flatten
from doc2dial.extraction.readers.pdf.assembly import blocks_of
from doc2dial.extraction.readers.pdf.bookmarks import is_tagged, outline_of, tagged_headings
from doc2dial.extraction.readers.pdf.images import count_frames, frame, opened_image
from doc2dial.extraction.readers.pdf.layers import may_hide_layers
from doc2dial.extraction.readers.pdf.legibility import is_blank, looks_like_text
from doc2dial.extraction.readers.pdf.native import LOCK, loaded, opened, rendered
from doc2dial.extraction.readers.pdf.pictures import add_text, text_picture, unlabelled
from doc2dial.extraction.readers.pdf.sheet import SCAN_SIDE, Sheet
from doc2dial.extraction.readers.pdf.textlayer import read_layer

_GLANCE_SIDE = 800  # pixels: enough to see whether a page is blank


class _Plan(NamedTuple):
    """What holds for every page of a file."""

    has_layers: bool
    use_tags: bool
    limits: Limits


def read_pdf(name: str, data: bytes, limits: Limits = Limits()) -> Reading:
    with opened(data) as document, collector_paused():
        with LOCK:
            count = len(document)
        check_pages(count, limits)
        bookmarks = outline_of(document)
        plan = _Plan(may_hide_layers(data), not bookmarks and is_tagged(document), limits)
        pages = spread(partial(_pages_of_file, data, plan), range(count), partial(_pages, document, plan))
        sheets = [sheet for sheet, _ in pages]
        bookmarks += [heading for _, headings in pages for heading in headings]
        metadata = Metadata(_property(document, "Title"), _property(document, "Author"), _property(document, "Company"))
        return Reading(name, blocks_of(sheets), tuple(sheet.page for sheet in sheets), tuple(bookmarks), metadata)


def read_image(name: str, data: bytes, limits: Limits = Limits()) -> Reading:
    with opened_image(data) as image:
        count = count_frames(image)
    check_pages(count, limits)
    sheets = spread(partial(_frames, data, limits), range(count))
    return Reading(name, blocks_of(sheets), tuple(sheet.page for sheet in sheets))


def _frames(data: bytes, limits: Limits, indexes: Sequence[int]) -> list[Sheet]:
    sheets = []
    with opened_image(data) as image:
        for index in indexes:
            image.seek(index)
            _check_pixels(image.size, limits)
            picture, page = frame(image, index)
            sheets.append(_by_ocr(picture, Sheet(index + 1, page, page.width, page.height)))
    return sheets


def _property(document: pdfium.PdfDocument, key: str) -> str:
    try:
        with LOCK:
            return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _pages_of_file(data: bytes, plan: _Plan, indexes: Sequence[int]) -> list[tuple[Sheet, list[Bookmark]]]:
    with opened(data) as document, collector_paused():
        return _pages(document, plan, indexes)


def _pages(document: pdfium.PdfDocument, plan: _Plan, indexes: Sequence[int]) -> list[tuple[Sheet, list[Bookmark]]]:
    """Each page's text, and its tagged headings."""
    pages = []
    for index in indexes:
        with ExitStack() as stack:
            page = stack.enter_context(loaded(document, index))
            if fields := flatten(page):
                stack.close()
                page = stack.enter_context(loaded(document, index))
            sheet = read_layer(page, index + 1, fields, plan.has_layers)
            headings = tagged_headings(page, index + 1) if plan.use_tags else []
        complete = _scanned if sheet.page.scanned else _with_pictures
        pages.append((complete(document, sheet, plan.limits), headings))
    return pages


def _scanned(document: pdfium.PdfDocument, sheet: Sheet, limits: Limits) -> Sheet:
    longer = max(sheet.width, sheet.height)
    for each in sheet.pictures:
        _check_pixels((each.across, each.down), limits)
    with loaded(document, sheet.number - 1) as page:
        if not sheet.garbled and is_blank(rendered(page, _GLANCE_SIDE / longer)):
            sheet.page = sheet.page._replace(scanned=False)
            return sheet
        picture = rendered(page, SCAN_SIDE / longer)
    return _by_ocr(picture, sheet)


def _with_pictures(document: pdfium.PdfDocument, sheet: Sheet, limits: Limits) -> Sheet:
    """Add the text in the pictures of a page that has ordinary text too."""
    is_too_large = any(each.across * each.down > limits.image_megapixels * 1e6 for each in sheet.pictures)
    if is_too_large or not (boxes := unlabelled(sheet)):
        return sheet
    with loaded(document, sheet.number - 1) as page:
        found = [(box, picture) for box in boxes if (picture := text_picture(page, box, sheet.quarters))]
    for box, picture in found:
        add_text(sheet, box, _by_ocr(picture, Sheet(sheet.number, Page(box.width, box.height, True), 0, 0)))
    return sheet


def picture_blocks(data: bytes, limits: Limits) -> list[Block]:
    """Read a picture from a format without pages. Return nothing unless it looks like text."""
    try:
        with opened_image(data) as image:
            _check_pixels(image.size, limits)
            picture, page = frame(image, 0)
    except (UnreadableFileError, LimitError):
        return []
    if not looks_like_text(picture.reduce(max(picture.width // _GLANCE_SIDE, 1))):
        return []
    blocks = blocks_of([_by_ocr(picture, Sheet(1, page, page.width, page.height))])
    return [
        Block(block.text, Kind.TABLE if block.cells else Kind.TEXT, 1, (Run(0, len(block.text), Style()),), block.cells)
        for block in blocks
    ]


def _by_ocr(picture: Image.Image, sheet: Sheet) -> Sheet:
    from doc2dial.extraction.readers.pdf import ocr  # slow to import, and most files never need it

    return ocr.mended(picture, sheet) if sheet.garbled and not sheet.back else ocr.read_scan(picture, sheet)


def _check_pixels(size: tuple[int, int], limits: Limits) -> None:
    if size[0] * size[1] > limits.image_megapixels * 1e6:
        raise LimitError(
            f"An image of {size[0]} by {size[1]} pixels is over the limit of {limits.image_megapixels} megapixels. "
            "Scan it at 300 dpi or less."
        )
