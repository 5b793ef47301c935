"""From a file's bytes to blocks in reading order."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import PurePath

from doc2dial.core.blocks import FURNITURE, Kind, Reading
from doc2dial.core.errors import LimitError, NoTextError, UnreadableFileError
from doc2dial.core.limits import MEGABYTE, Limits
from doc2dial.extraction.readers.office import CONVERSIONS, libreoffice

READER_VERSION = "5"  # raise it when blocks change, so that `reindex` reads files again

# Suffix to module and function; a reader is imported when a file needs it.
_READERS = {
    ".pdf": ("pdf", "read_pdf"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"), ("pdf", "read_image")),
    ".docx": ("docx", "read_docx"),
    **dict.fromkeys((".html", ".htm"), ("html", "read_html")),
    **dict.fromkeys((".md", ".markdown"), ("markdown", "read_markdown")),
    ".txt": ("text", "read_text"),
    ".odt": ("odt", "read_odt"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), ("sheets", "read_workbook")),
    **dict.fromkeys((".csv", ".tsv"), ("sheets", "read_csv")),
    ".pptx": ("slides", "read_pptx"),
    ".eml": ("mail", "read_eml"),
    **dict.fromkeys(CONVERSIONS, ("converted", "read_converted")),
}
SUFFIXES = frozenset(_READERS.keys() - (() if libreoffice() else CONVERSIONS))  # those that this machine can read


def can_read(name: str) -> bool:
    return PurePath(name).suffix.lower() in SUFFIXES


def why_unreadable(name: str) -> str:
    """Say why a file of this name cannot be read, and what to do about it."""
    suffix = PurePath(name).suffix.lower()
    if suffix in CONVERSIONS:
        return f"Reading {suffix} files needs LibreOffice. Install it, or save the file as {CONVERSIONS[suffix]}."
    return "This kind of file cannot be read. Save it as PDF, DOCX, XLSX, PPTX, HTML, Markdown, text or an image."


def check_file(name: str, size: int, limits: Limits) -> None:
    """Refuse a file by its name and size alone, before it is loaded."""
    if not can_read(name):
        raise UnreadableFileError(why_unreadable(name))
    if size == 0:
        raise NoTextError("The file is empty.")
    if size > limits.file_megabytes * MEGABYTE:
        raise LimitError(f"The file is over the limit of {limits.file_megabytes} MB. Split it, or raise the limit.")


def read(name: str, data: bytes, limits: Limits = Limits()) -> Reading:
    check_file(name, len(data), limits)
    module, function = _READERS[PurePath(name).suffix.lower()]
    reader: Callable[[str, bytes, Limits], Reading] = getattr(import_module(f"{__name__}.{module}"), function)
    reading = reader(name, data, limits)
    kinds = {block.kind for block in reading.blocks if block.text.strip()}
    if not kinds:
        raise NoTextError("The file holds no text.")
    if kinds <= FURNITURE:  # with no body, what looked like its trimmings is the document
        return replace(reading, blocks=tuple(replace(block, kind=Kind.TEXT) for block in reading.blocks))
    return reading
