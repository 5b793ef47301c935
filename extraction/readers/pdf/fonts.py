"""What a font's name and descriptor say about its face."""

import ctypes
import re
from functools import lru_cache
from typing import NamedTuple

from doc2dial.extraction.readers.pdf import native

_SUBSET = re.compile(r"^(?:[A-Z]{6}\+)+")
_BOLD = re.compile(r"(?i:bold|black|heavy|demi)|-Medi(?:Ital)?$|^(?:CM|SF|EC)\w*?(?:BX|SX)|^CMB\d|[-.]B(?:d|I|dIt)?$")
_ITALIC = re.compile(r"(?i:ital|obli|slant)|^(?:CM|SF|EC)\w*?(?:TI|SL)\d|[-.](?:B|Bd|Bold)?It?$")
_ANONYMOUS = re.compile(r"^(?:CIDFont\+)?(?:F|T|TT|MSTT|Font)[\w-]*\d\w*$")
_ITALIC_FLAG = 1 << 6
_FORCE_BOLD_FLAG = 1 << 18
_BOLD_WEIGHT = 600
_HEAD_MAGIC = bytes.fromhex("5f0f3cf5")  # in a TrueType `head` table, 33 bytes before the low byte of `macStyle`


class Face(NamedTuple):
    """Type 3 fonts have no name."""

    name: str
    bold: bool
    italic: bool


def face_of(font: int) -> Face:
    buffer = ctypes.create_string_buffer(256)
    native.font_name(font, buffer, len(buffer))
    face = _named(buffer.value, max(native.font_flags(font), 0))
    if _ANONYMOUS.match(face.name) and not face.bold:
        return face._replace(bold=_is_bold_inside(font))
    return face


@lru_cache(maxsize=1024)
def _named(stored: bytes, flags: int) -> Face:
    name = _SUBSET.sub("", stored.decode("gb18030", "replace"))
    return Face(
        name, bool(flags & _FORCE_BOLD_FLAG or _BOLD.search(name)), bool(flags & _ITALIC_FLAG or _ITALIC.search(name))
    )


def _is_bold_inside(font: int) -> bool:
    """The font program's own style bit, or else the weight that PDFium guesses from the stems."""
    size = ctypes.c_size_t()
    native.font_data(font, None, 0, ctypes.byref(size))
    program = ctypes.create_string_buffer(size.value)
    native.font_data(font, program, size.value, ctypes.byref(size))
    _, found, head = program.raw.partition(_HEAD_MAGIC)
    return bool(head[29] & 1) if found and len(head) > 29 else bool(native.font_weight(font) >= _BOLD_WEIGHT)
