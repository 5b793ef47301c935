"""Typefaces that need no font files: PDF's standard Latin fonts, and Chinese fonts that a viewer supplies."""

import json
from functools import cache
from typing import Any, NamedTuple

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import CIDFontInfo, UnicodeCIDFont, structToPDF

_LATIN = {  # regular, bold, italic, bold italic
    "serif": ("Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"),
    "sans": ("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique"),
    "mono": ("Courier", "Courier-Bold", "Courier-Oblique", "Courier-BoldOblique"),
}
_STANDARD_HAN = "STSong-Light"


class TextFace(NamedTuple):
    """How text looks. With no `latin` family, the Chinese font sets digits and letters too."""

    latin: str = "serif"
    han: str = "SimSun"
    size: float = 10.0
    bold: bool = False
    italic: bool = False
    underline: bool = False
    shaded: bool = False
    colour: int = 0
    bold_han: str = ""  # without one, Chinese bold is faked

    def font(self, han: bool) -> str:
        if han or not self.latin:
            return _han_font(self.bold_han if self.bold and self.bold_han else self.han)
        return _LATIN[self.latin][self.bold + 2 * self.italic]


class _NamedHanFont(UnicodeCIDFont):  # type: ignore[misc]
    """The standard Chinese font under another name, as in a PDF that does not embed SimHei or KaiTi."""

    def __init__(self, name: str) -> None:
        super().__init__(_STANDARD_HAN)
        self.name = self.fontName = name

    def addObjects(self, doc: Any) -> None:
        key = f"F{len(doc.fontMapping) + 1}"
        description = json.dumps(CIDFontInfo[_STANDARD_HAN]).replace("STSongStd-Light", self.name)
        font = json.loads(description.replace(_STANDARD_HAN, self.name))
        font |= {"Name": f"/{key}", "Encoding": f"/{self.encodingName}"}
        doc.idToObject["BasicFonts"].dict[key] = doc.Reference(structToPDF(font), key)
        doc.fontMapping[self.name] = f"/{key}"


@cache
def _han_font(name: str) -> str:
    if name not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(_NamedHanFont(name))
    return name


def needs_installed_font(font: str) -> bool:
    return isinstance(pdfmetrics.getFont(font), _NamedHanFont)


@cache
def em_width(text: str, font: str) -> float:
    """The width of a word at size 1."""
    return float(pdfmetrics.stringWidth(text, font, 1))
