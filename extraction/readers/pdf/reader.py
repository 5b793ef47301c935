"""A PDF or an image, page by page: its text layer where that can be trusted, or else OCR."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import pypdfium2 as pdfium
from PIL import Image

from doc2dial.core.blocks import Bookmark, Metadata, Reading
from doc2dial.core.errors import LimitError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.pdf.assembly import blocks_of
from doc2dial.extraction.readers.pdf.bookmarks import is_tagged, outline_of, tagged_headings
from doc2dial.extraction.readers.pdf.images import count_frames, frame, opened_image
from doc2dial.extraction.readers.pdf.legibility import is_blank
from doc2dial.extraction.readers.pdf.native import LOCK, loaded, opened, rendered
from doc2dial.extraction.readers.pdf.sheet import SCAN_SIDE, Sheet
from doc2dial.extraction.readers.pdf.textlayer import read_layer

_GLANCE_SIDE = 800  # pixels: enough to see whether a page is blank


def read_pdf(name: str, data: bytes, limits: Limits = Limits()) -> Reading:
    with opened(data) as document:
        with _collector_paused():
            sheets, bookmarks = _layers(document, limits)
        sheets = [_scanned(document, sheet, limits) if sheet.page.scanned else sheet for sheet in sheets]
        metadata = Metadata(_property(document, "Title"), _property(document, "Author"), _property(document, "Company"))
    with _collector_paused():
        return Reading(name, blocks_of(sheets), tuple(sheet.page for sheet in sheets), tuple(bookmarks), metadata)


def read_image(name: str, data: bytes, limits: Limits = Limits()) -> Reading:
    with opened_image(data) as image:
        frames = count_frames(image)
        _check_pages(frames, limits)
        sheets = []
        for index in range(frames):
            image.seek(index)
            _check_pixels(image.size, limits)
            picture, page = frame(image, index)
            sheets.append(_by_ocr(picture, Sheet(index + 1, page, page.width, page.height)))
    return Reading(name, blocks_of(sheets), tuple(sheet.page for sheet in sheets))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many small objects and no cycles, so looking for cycles among them only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _property(document: pdfium.PdfDocument, key: str) -> str:
    try:
        with LOCK:
            return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _layers(document: pdfium.PdfDocument, limits: Limits) -> tuple[list[Sheet], list[Bookmark]]:
    with LOCK:
        pages = len(document)
    _check_pages(pages, limits)
    sheets, bookmarks = [], outline_of(document)
    use_tags = not bookmarks and is_tagged(document)
    for index in range(pages):
        with loaded(document, index) as page:
            sheets.append(read_layer(page, index + 1))
            bookmarks += tagged_headings(page, index + 1) if use_tags else []
    return sheets, bookmarks


def _scanned(document: pdfium.PdfDocument, sheet: Sheet, limits: Limits) -> Sheet:
    longer = max(sheet.width, sheet.height)
    with loaded(document, sheet.number - 1) as page:
        for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
            _check_pixels(picture.get_px_size(), limits)
        if not sheet.garbled and is_blank(rendered(page, _GLANCE_SIDE / longer)):
            sheet.page = sheet.page._replace(scanned=False)
            return sheet
        picture = rendered(page, SCAN_SIDE / longer)
    return _by_ocr(picture, sheet)


def _by_ocr(picture: Image.Image, sheet: Sheet) -> Sheet:
    from doc2dial.extraction.readers.pdf import ocr  # slow to import, and most files never need it

    return ocr.mended(picture, sheet) if sheet.garbled and not sheet.back else ocr.read_scan(picture, sheet)


def _check_pages(pages: int, limits: Limits) -> None:
    if pages > limits.pages:
        raise LimitError(f"It has {pages} pages, over the limit of {limits.pages}. Split it, or raise the limit.")


def _check_pixels(size: tuple[int, int], limits: Limits) -> None:
    if size[0] * size[1] > limits.image_megapixels * 1e6:
        raise LimitError(
            f"An image of {size[0]} by {size[1]} pixels is over the limit of {limits.image_megapixels} megapixels. "
            "Scan it at 300 dpi or less."
        )
