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


def _result_type(function: Any) -> Any:
    return ctypes.c_size_t if hasattr(function.restype, "contents") else function.restype


def _bare(function: Any) -> Callable[..., Any]:
    """The same function, taking and returning pointers as plain integers."""

    def plain(kind: Any) -> Any:
        return ctypes.c_void_p if hasattr(kind, "contents") else kind

    return ctypes.PYFUNCTYPE(_result_type(function), *map(plain, function.argtypes))(address(function))


def _unchecked(function: Any) -> Callable[..., Any]:
    """The same function with no argument types, which halves the cost of a call.

    It would take a handle for a 32-bit number, so call it only through `at_indexes`, `structs` or `outputs`.
    """
    return ctypes.PYFUNCTYPE(_result_type(function))(address(function))


char_unicode = _unchecked(raw.FPDFText_GetUnicode)
char_box = _unchecked(raw.FPDFText_GetLooseCharBox)
char_object = _unchecked(raw.FPDFText_GetTextObject)
char_matrix = _unchecked(raw.FPDFText_GetMatrix)
char_size = _unchecked(raw.FPDFText_GetFontSize)
char_is_generated = _unchecked(raw.FPDFText_IsGenerated)
char_is_unmapped = _unchecked(raw.FPDFText_HasUnicodeMapError)
page_object = _unchecked(raw.FPDFPage_GetObject)
form_object = _unchecked(raw.FPDFFormObj_GetObject)
object_bounds = _unchecked(raw.FPDFPageObj_GetBounds)
object_fill = _unchecked(raw.FPDFPageObj_GetFillColor)
object_stroke = _unchecked(raw.FPDFPageObj_GetStrokeColor)
object_width = _unchecked(raw.FPDFPageObj_GetStrokeWidth)
image_size = _unchecked(raw.FPDFImageObj_GetImagePixelSize)
path_mode = _unchecked(raw.FPDFPath_GetDrawMode)
segment_point = _unchecked(raw.FPDFPathSegment_GetPoint)

text_font = _bare(raw.FPDFTextObj_GetFont)
text_mode = _bare(raw.FPDFTextObj_GetTextRenderMode)
font_name = _bare(raw.FPDFFont_GetBaseFontName)
font_flags = _bare(raw.FPDFFont_GetFlags)
font_weight = _bare(raw.FPDFFont_GetWeight)
font_data = _bare(raw.FPDFFont_GetFontData)
form_count = _bare(raw.FPDFFormObj_CountObjects)
object_type = _bare(raw.FPDFPageObj_GetType)
object_matrix = _bare(raw.FPDFPageObj_GetMatrix)
object_clip = _bare(raw.FPDFPageObj_GetClipPath)
object_activate = _bare(raw.FPDFPageObj_SetIsActive)
object_transform = _bare(raw.FPDFPageObj_Transform)
mark_count = _bare(raw.FPDFPageObj_CountMarks)
clip_count = _bare(raw.FPDFClipPath_CountPaths)
clip_length = _bare(raw.FPDFClipPath_CountPathSegments)
clip_segment = _bare(raw.FPDFClipPath_GetPathSegment)
path_count = _bare(raw.FPDFPath_CountSegments)
path_segment = _bare(raw.FPDFPath_GetPathSegment)
segment_type = _bare(raw.FPDFPathSegment_GetType)

# Where PDFium writes its results, under the lock, and a ready pointer to each 32-bit value there.
_RESULTS = (ctypes.c_uint32 * 6144)()
_POINTERS = [ctypes.byref(_RESULTS, 4 * place) for place in range(len(_RESULTS))]


def _pointer(handle: int) -> Any:
    return ctypes.byref(ctypes.c_char.from_address(handle))


def each(function: Callable[..., int], handles: Iterable[int]) -> Integers:
    """The function's result for each handle; a null pointer is 0."""
    return np.fromiter(map(function, handles), np.int64)


def at_indexes(
    function: Callable[..., Any], handle: int, indexes: Iterable[int], kind: type[np.generic] = np.int64
) -> NDArray[Any]:
    """The results of a function that takes a handle and an index."""
    return np.fromiter(map(function, repeat(_pointer(handle)), indexes), kind)


def structs(function: Callable[..., int], fields: int, handle: int, indexes: list[int]) -> Floats:
    """A row for each call of a function that takes a handle, an index and a struct of floats to fill."""

    def call(batch: list[int]) -> int:
        return sum(map(function, repeat(_pointer(handle)), batch, _POINTERS[: fields * len(batch) : fields]))

    return _written(call, indexes, fields, np.float32).astype(np.float64)


def outputs(function: Callable[..., int], fields: int, kind: type[np.generic], handles: list[int]) -> NDArray[Any]:
    """A row for each call of a function that takes a handle, and then a pointer for each 32-bit value that it gives."""

    def call(batch: list[int]) -> int:
        pointers = (_POINTERS[field : fields * len(batch) : fields] for field in range(fields))
        return sum(map(function, map(ctypes.c_void_p, batch), *pointers))

    return _written(call, handles, fields, kind)


def _written(call: Callable[[list[int]], int], items: list[int], fields: int, kind: type[np.generic]) -> NDArray[Any]:
    """A row for each item of what `call` writes to `_RESULTS`. Where PDFium fails, the row is zeros."""
    rows, results = np.empty((len(items), fields), kind), np.frombuffer(memoryview(_RESULTS), kind).reshape(-1, fields)
    for start in range(0, len(items), len(results)):
        batch = items[start : start + len(results)]
        results[: len(batch)] = 0
        call(batch)
        rows[start : start + len(batch)] = results[: len(batch)]
    return rows


def characters(text_page: pdfium.PdfTextPage) -> Integers:
    """The code of each character, at the index by which PDFium knows it."""
    count = text_page.count_chars()
    units = np.zeros(2 * count + 1, np.uint16)
    if raw.FPDFText_GetText(text_page, 0, count, units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))) == count + 1:
        return units[:count].astype(np.int64)
    return at_indexes(char_unicode, address(text_page.raw), range(count))  # the text left some out
