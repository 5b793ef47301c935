"""The headings that a PDF claims, in its outline or, if it has none, in its structure tags."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from doc2dial.core.blocks import Bookmark
from doc2dial.extraction.readers.pdf.native import LOCK

_HEADING_TAG = re.compile(r"H([1-9])?")
_LEAF_TAGS = frozenset({"P", "L", "Table", "Figure", "TOC"})
_DEEPEST = 30


def outline_of(document: pdfium.PdfDocument) -> list[Bookmark]:
    with LOCK:
        found = [(_title(item), item.level + 1, _page_index(document, item)) for item in document.get_toc()]
    return [
        Bookmark(" ".join(title.split()), level, index + 1)
        for title, level, index in found
        if title.strip() and index >= 0
    ]


def _title(item: pdfium.PdfBookmark) -> str:
    """Read a bookmark's title, leaving out whatever is not valid UTF-16."""
    buffer = ctypes.create_string_buffer(raw.FPDFBookmark_GetTitle(item, None, 0))
    raw.FPDFBookmark_GetTitle(item, buffer, len(buffer))
    return buffer.raw.decode("utf-16-le", "ignore").replace("\0", "")


def _page_index(document: pdfium.PdfDocument, item: pdfium.PdfBookmark) -> int:
    """Negative if the bookmark leads nowhere in this file."""
    destination = raw.FPDFBookmark_GetDest(document, item)
    return int(raw.FPDFDest_GetDestPageIndex(document, destination)) if destination else -1


def is_tagged(document: pdfium.PdfDocument) -> bool:
    with LOCK:
        return bool(document.is_tagged())


def tagged_headings(page: pdfium.PdfPage, number: int) -> list[Bookmark]:
    tree = raw.FPDF_StructTree_GetForPage(page)
    if not tree:
        return []
    try:
        roots = [raw.FPDF_StructTree_GetChildAtIndex(tree, n) for n in range(raw.FPDF_StructTree_CountChildren(tree))]
        headings = [heading for root in roots if root for heading in _headings(root, 0, 0)]
    finally:
        raw.FPDF_StructTree_Close(tree)
    texts = _marked_texts(page, {mark for _, marks in headings for mark in marks}) if headings else {}
    titles = [(" ".join("".join(texts.get(mark, "") for mark in marks).split()), level) for level, marks in headings]
    return [Bookmark(title, level, number) for title, level in titles if title]


def _headings(element: Any, sections: int, depth: int) -> Iterator[tuple[int, list[int]]]:
    """Each heading's level and the numbers of its marked content. A plain `H` is as deep as its sections."""
    buffer = ctypes.create_string_buffer(64)
    length = raw.FPDF_StructElement_GetType(element, buffer, len(buffer))
    tag = buffer.raw[: max(length - 2, 0)].decode("utf-16-le", "replace")
    if heading := _HEADING_TAG.fullmatch(tag):
        yield int(heading[1] or max(sections, 1)), sorted(_marks(element, depth))
    elif tag not in _LEAF_TAGS:
        for child in _children(element, depth):
            yield from _headings(child, sections + (tag == "Sect"), depth + 1)


def _children(element: Any, depth: int) -> list[Any]:
    """Those on this page."""
    count = raw.FPDF_StructElement_CountChildren(element) if depth < _DEEPEST else 0
    return [child for n in range(count) if (child := raw.FPDF_StructElement_GetChildAtIndex(element, n))]


def _marks(element: Any, depth: int) -> Iterator[int]:
    for n in range(raw.FPDF_StructElement_CountChildren(element)):
        if (mark := raw.FPDF_StructElement_GetChildMarkedContentID(element, n)) >= 0:
            yield mark
    for child in _children(element, depth):
        yield from _marks(child, depth + 1)


def _marked_texts(page: pdfium.PdfPage, marks: set[int]) -> dict[int, str]:
    texts: defaultdict[int, str] = defaultdict(str)
    text_page = page.get_textpage()
    buffer = (ctypes.c_ushort * 1024)()
    for index in range(raw.FPDFPage_CountObjects(page)):
        item = raw.FPDFPage_GetObject(page, index)
        if (mark := raw.FPDFPageObj_GetMarkedContentID(item)) in marks:
            length = raw.FPDFTextObj_GetText(item, text_page, buffer, ctypes.sizeof(buffer))
            if 0 < length <= ctypes.sizeof(buffer):
                texts[mark] += bytes(buffer)[: length - 2].decode("utf-16-le", "replace")
    return texts
