"""PDFium: opening a file, the lock around every call, and calls made for a whole array of arguments at once.

A call through pypdfium2 costs more than the work it asks for. Mapping a bare function pointer over integers, with
results written straight into an array, leaves no Python code in the loop.
"""

import ctypes
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray
from PIL import Image

from doc2dial.core.errors import UnreadableFileError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

LOCK = RLock()  # PDFium is not thread-safe, even across documents

_CAUSES = {
    raw.FPDF_ERR_PASSWORD: "The PDF needs a password to open. Save a copy without the password.",
    raw.FPDF_ERR_SECURITY: "The PDF is encrypted in a way that cannot be read. Save a copy without the protection.",
}
_DAMAGED = "The file is damaged, cut short or not a PDF. Download or save it again."


@contextmanager
def opened(source: bytes | Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with LOCK:
            document = pdfium.PdfDocument(source)
            if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:  # else filled fields may be drawn blank
                document.init_forms()
                raw.FPDF_SetFormFieldHighlightAlpha(document.formenv, 0)
    except pdfium.PdfiumError as error:
        raise UnreadableFileError(_CAUSES.get(error.err_code, _DAMAGED)) from error
    try:
        yield document
    except pdfium.PdfiumError as error:
        raise UnreadableFileError(_DAMAGED) from error
    finally:
        with LOCK:
            document.close()


@contextmanager
def loaded(document: pdfium.PdfDocument, index: int) -> Iterator[pdfium.PdfPage]:
    """A page, with the lock held until it is closed."""
    with LOCK:
        page = document[index]
        try:
            yield page
        finally:
            page.close()


def rendered(page: pdfium.PdfPage, scale: float) -> Image.Image:
    bitmap = page.render(scale)
    try:
        picture: Image.Image = bitmap.to_pil().convert("RGB")
        return picture
    finally:
        bitmap.close()


def pixels(page: pdfium.PdfPage, box: Sequence[float], scale: float, quarters: int = 0) -> NDArray[np.uint8]:
    """Render a box of the page, as displayed and then turned clockwise. The array is [down, across, colour]."""
    left, top, right, bottom = (round(side * scale) for side in box)
    width, height = (round(side * scale) for side in page.get_size()[:: -1 if quarters % 2 else 1])
    bitmap = pdfium.PdfBitmap.new_native(max(right - left, 1), max(bottom - top, 1), raw.FPDFBitmap_BGR)
    try:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, bitmap.width, bitmap.height)
        raw.FPDF_RenderPageBitmap(bitmap, page, -left, -top, width, height, quarters, 0)
        return np.array(bitmap.to_numpy())
    finally:
        bitmap.close()


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def _bare(function: Any) -> Callable[..., Any]:
    """The same function, taking and returning pointers as plain integers."""

    def plain(kind: Any) -> Any:
        return ctypes.c_void_p if hasattr(kind, "contents") else kind

    result = ctypes.c_size_t if hasattr(function.restype, "contents") else function.restype
    return ctypes.PYFUNCTYPE(result, *map(plain, function.argtypes))(address(function))


char_unicode = _bare(raw.FPDFText_GetUnicode)
char_box = _bare(raw.FPDFText_GetLooseCharBox)
char_object = _bare(raw.FPDFText_GetTextObject)
char_matrix = _bare(raw.FPDFText_GetMatrix)
char_size = _bare(raw.FPDFText_GetFontSize)
char_is_generated = _bare(raw.FPDFText_IsGenerated)
char_is_unmapped = _bare(raw.FPDFText_HasUnicodeMapError)
text_font = _bare(raw.FPDFTextObj_GetFont)
text_mode = _bare(raw.FPDFTextObj_GetTextRenderMode)
font_name = _bare(raw.FPDFFont_GetBaseFontName)
font_flags = _bare(raw.FPDFFont_GetFlags)
font_weight = _bare(raw.FPDFFont_GetWeight)
font_data = _bare(raw.FPDFFont_GetFontData)
page_object = _bare(raw.FPDFPage_GetObject)
form_count = _bare(raw.FPDFFormObj_CountObjects)
form_object = _bare(raw.FPDFFormObj_GetObject)
object_type = _bare(raw.FPDFPageObj_GetType)
object_bounds = _bare(raw.FPDFPageObj_GetBounds)
object_matrix = _bare(raw.FPDFPageObj_GetMatrix)
object_fill = _bare(raw.FPDFPageObj_GetFillColor)
object_stroke = _bare(raw.FPDFPageObj_GetStrokeColor)
object_width = _bare(raw.FPDFPageObj_GetStrokeWidth)
object_clip = _bare(raw.FPDFPageObj_GetClipPath)
object_activate = _bare(raw.FPDFPageObj_SetIsActive)
object_transform = _bare(raw.FPDFPageObj_Transform)
image_size = _bare(raw.FPDFImageObj_GetImagePixelSize)
mark_count = _bare(raw.FPDFPageObj_CountMarks)
clip_count = _bare(raw.FPDFClipPath_CountPaths)
clip_length = _bare(raw.FPDFClipPath_CountPathSegments)
clip_segment = _bare(raw.FPDFClipPath_GetPathSegment)
path_mode = _bare(raw.FPDFPath_GetDrawMode)
path_count = _bare(raw.FPDFPath_CountSegments)
path_segment = _bare(raw.FPDFPath_GetPathSegment)
segment_type = _bare(raw.FPDFPathSegment_GetType)
segment_point = _bare(raw.FPDFPathSegment_GetPoint)


def each(function: Callable[..., int], *arguments: Iterable[int]) -> Integers:
    """The function's results; a null pointer is 0."""
    return np.fromiter(map(function, *arguments), np.int64)


def structs(function: Callable[..., int], fields: int, count: int, *arguments: Iterable[int]) -> Floats:
    """A row for each call of a function whose last argument is a struct of floats to fill."""
    out = np.zeros((count, fields), np.float32)
    start = out.ctypes.data
    sum(map(function, *arguments, range(start, start + out.nbytes, 4 * fields)))
    return out.astype(np.float64)


def outputs(function: Callable[..., int], fields: int, kind: type[np.generic], handles: list[int]) -> NDArray[Any]:
    """A row for each call of a function that takes a handle, and then a pointer for each value that it gives."""
    out = np.zeros((len(handles), fields), kind)
    start, size = out.ctypes.data, out.itemsize
    sum(map(function, handles, *(range(start + size * n, start + out.nbytes, size * fields) for n in range(fields))))
    return out


def characters(text_page: pdfium.PdfTextPage) -> Integers:
    """The code of each character, at the index by which PDFium knows it."""
    count = text_page.count_chars()
    units = (ctypes.c_ushort * (2 * count + 1))()
    if raw.FPDFText_GetText(text_page, 0, count, units) == count + 1:
        return np.frombuffer(units, np.uint16, count).astype(np.int64)
    return each(char_unicode, repeat(address(text_page.raw)), range(count))  # the text left some out
