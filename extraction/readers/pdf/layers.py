"""Optional content, which a file may switch off. PDFium draws a page accordingly, but reads its text regardless."""

import ctypes
import re
import zlib
from collections.abc import Sequence
from itertools import chain

import pypdfium2.raw as raw

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.graphics import Container

_LAYER_OFF = re.compile(rb"/OFF\s*(?:\[\s*)?\d+\s+\d+\s+R|/(?:Base|View)State\s*/OFF")
_OBJECT_STREAM = re.compile(rb"/ObjStm\b.{0,300}?stream\r?\n(.*?)endstream", re.DOTALL)
_LONGEST_STREAM = 4_000_000  # bytes


def may_hide_layers(data: bytes) -> bool:
    """Whether a file may have a layer that is switched off."""
    try:
        packed = (zlib.decompressobj().decompress(match[1], _LONGEST_STREAM) for match in _OBJECT_STREAM.finditer(data))
        return any(b"/OFF" in part and _LAYER_OFF.search(part) for part in chain([data], packed))
    except zlib.error:  # encrypted
        return True


def layers_of(containers: Sequence[Container]) -> list[list[int]]:
    """Group the text objects that may be optional content: those in one form, or marked with the same layers."""
    layers: dict[tuple[int, str | None], list[int]] = {}
    for container in containers:
        form = container.forms[-1][0] if container.forms else 0
        for handle in container.handles[container.types == raw.FPDF_PAGEOBJ_TEXT].tolist():
            if (name := _layer_name(handle)) is not None or form:
                layers.setdefault((form, name), []).append(handle)
    return list(layers.values())


def _layer_name(handle: int) -> str | None:
    item = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
    buffer, length = (ctypes.c_ushort * 128)(), ctypes.c_ulong()
    names = []
    for mark in (raw.FPDFPageObj_GetMark(item, place) for place in range(native.mark_count(handle))):
        raw.FPDFPageObjMark_GetName(mark, buffer, ctypes.sizeof(buffer), length)
        if buffer[:3] == [ord("O"), ord("C"), 0]:
            raw.FPDFPageObjMark_GetParamStringValue(mark, b"Name", buffer, ctypes.sizeof(buffer), length)
            names.append(bytes(buffer)[: length.value].hex())
    return " ".join(names) if names else None
