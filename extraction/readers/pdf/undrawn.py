"""Chinese text in a font that neither the file nor the machine has, which PDFium can read but not draw."""

import ctypes

import pypdfium2.raw as raw

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.graphics import Graphics

_HAN = ord("一")
_FULL_WIDTH = 0.9  # ems
_NO_EXTENT = 0.01  # points


def give_extent(graphics: Graphics) -> bool:
    """Give a box to each text object of one such character, and return whether there were any.

    PDFium measures an object by its ink, and leaves one with no width out of the page's text. A stroke widens it.
    """
    found = False
    for handles, types, boxes, *_ in graphics.containers:
        is_empty = (boxes[:, 2] - boxes[:, 0] < _NO_EXTENT) & (types == raw.FPDF_PAGEOBJ_TEXT)
        empty = handles[is_empty & (boxes[:, 3] - boxes[:, 1] < _NO_EXTENT)].tolist()
        fonts = list(map(native.text_font, empty))
        missing = set(filter(_is_missing, set(fonts)))
        for handle in (handle for handle, font in zip(empty, fonts, strict=True) if font in missing):
            item, mode, found = ctypes.cast(handle, raw.FPDF_PAGEOBJECT), native.text_mode(handle), True
            raw.FPDFPageObj_SetStrokeWidth(item, 1)
            raw.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_STROKE)
            native.object_transform(handle, 1, 0, 0, 1, 0, 0)  # measures it again
            raw.FPDFTextObj_SetTextRenderMode(item, mode)
    return found


def _is_missing(handle: int) -> bool:
    """Whether a font is meant for Chinese, and PDFium has no glyphs for it."""
    font, width = ctypes.cast(handle, raw.FPDF_FONT), ctypes.c_float()
    if raw.FPDFFont_GetIsEmbedded(font) or not raw.FPDFFont_GetGlyphWidth(font, _HAN, 1, width):
        return False
    return width.value > _FULL_WIDTH and not raw.FPDFFont_GetGlyphPath(font, _HAN, 1)
