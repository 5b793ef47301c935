"""Form fields and markup, which a PDF keeps apart from a page's content."""

from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from doc2dial.extraction.readers.pdf.native import Floats, rendered
from doc2dial.extraction.readers.symbols import check_box

_WRITTEN = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
# Markup that may strike or cover text.
_DRAWN = (
    raw.FPDF_ANNOT_STRIKEOUT,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_LINE,
    raw.FPDF_ANNOT_INK,
    raw.FPDF_ANNOT_HIGHLIGHT,
    raw.FPDF_ANNOT_STAMP,
)
_CHOICES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class AnnotationField(NamedTuple):
    """Where an annotation stands, in PDF space. `mark` is a check box's state, and empty for anything else."""

    corners: Floats
    is_written: bool
    mark: str = ""


def flatten(page: pdfium.PdfPage) -> list[AnnotationField]:
    """Draw the page's annotations into its content, in memory only. If any are returned, load the page again."""
    annotations = [each for n in range(raw.FPDFPage_GetAnnotCount(page)) if (each := raw.FPDFPage_GetAnnot(page, n))]
    fields = [_field(page, annotation) for annotation in annotations]
    is_needed = any(fields)
    for annotation, field in zip(annotations, fields, strict=True):
        if is_needed and (not field or field.mark):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        raw.FPDFPage_CloseAnnot(annotation)
    if is_needed:
        rendered(page, 4 / min(page.get_size()))  # PDFium makes missing appearances only when it draws
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return [field for field in fields if field]


def _field(page: pdfium.PdfPage, annotation: Any) -> AnnotationField | None:
    """Return None for what is no part of the text: links, notes, buttons and hidden fields."""
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype not in (*_WRITTEN, *_DRAWN) or raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
        return None
    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    field = AnnotationField(np.array([box.left, box.top, box.right, box.bottom]), subtype in _WRITTEN)
    if subtype != raw.FPDF_ANNOT_WIDGET or not page.formenv:
        return field
    kind = raw.FPDFAnnot_GetFormFieldType(page.formenv, annotation)
    if kind in _CHOICES:
        return field._replace(mark=check_box(raw.FPDFAnnot_IsChecked(page.formenv, annotation)))
    return None if kind == raw.FPDF_FORMFIELD_PUSHBUTTON else field
