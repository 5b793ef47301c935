"""Word's styles: what a paragraph or a run inherits, and which paragraphs are headings."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from doc2dial.core.blocks import Kind, Style
from doc2dial.extraction.readers.archive import Element
from doc2dial.extraction.readers.colours import BLACK, WHITE, Colour, blends_in, from_hex
from doc2dial.extraction.readers.docx.package import W, integer, is_on, value

Properties = dict[str, str]

# Word stores built-in styles under their English names; other programs store the translated ones.
_HEADING = re.compile(r"(?:heading|标题|標題|見出し|überschrift|titre|título|titolo|kop|заголовок) ?([1-9])")
_KINDS = {
    Kind.TITLE: re.compile("title|标题|標題"),
    Kind.CAPTION: re.compile("caption|题注|標號"),
    Kind.CONTENTS_ENTRY: re.compile("(?:toc|目录|目錄) ?[1-9]|table of figures"),
}
_BODY_LEVEL = 9  # the outline level of text that is no heading
_TINY = 2  # half points
_COLOUR = re.compile("[0-9A-Fa-f]{6}")


class Inherited(NamedTuple):
    paragraph: Properties
    run: Properties
    kind: Kind = Kind.TEXT


def properties(element: Element | None) -> Properties:
    """Flatten a `w:pPr`, `w:rPr` or the like into a table with one value for each property."""
    found = Properties()
    for child in () if element is None else element:
        name = child.tag.removeprefix(W)
        if name == "numPr":
            found |= properties(child)
        elif name == "rFonts":
            fonts = {name: child.get(f"{W}eastAsia") or child.get(f"{W}ascii"), "latinFont": child.get(f"{W}ascii")}
            found |= {key: font for key, font in fonts.items() if font}
        elif name == "shd":
            found[name] = child.get(f"{W}color" if child.get(f"{W}val") == "solid" else f"{W}fill", "")
        else:
            found[name] = child.get(f"{W}dropCap" if name == "framePr" else f"{W}val", "")
    return found


def look(run: Properties) -> Style:
    colour = run.get("color", "")
    return Style(
        run.get("rFonts", ""),
        integer(run.get("sz"), 20) / 2,
        is_on(run.get("b")),
        is_on(run.get("i")),
        int(colour, 16) if _COLOUR.fullmatch(colour) else 0,
        is_on(run.get("u")),
    )


def is_shown(run: Properties, ground: Colour | None) -> bool:
    """Whether a run is in force and can be seen. `ground` is the colour behind it, where that is known."""
    if any(is_on(run.get(name)) for name in ("vanish", "strike", "dstrike")) or integer(run.get("sz"), 20) <= _TINY:
        return False
    colour = from_hex(run.get("color"))
    if is_on(highlight := run.get("highlight")):  # unlike shading, it does not turn automatic text white
        return not blends_in(colour or BLACK, {"black": BLACK, "white": WHITE}.get(highlight or ""))
    return not blends_in(colour, from_hex(run.get("shd")) or ground)


def heading_level(paragraph: Properties) -> int | None:
    level = integer(paragraph.get("outlineLvl"), _BODY_LEVEL)
    return level + 1 if level < _BODY_LEVEL else None


class Styles:
    def __init__(self, parts: Sequence[Element]) -> None:
        self._styles = {style.get(f"{W}styleId"): style for part in parts for style in part.iter(f"{W}style")}
        self._resolved: dict[str | None, Inherited] = {}
        defaults = (element for part in parts for element in part.iterfind(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
        self.default_run = properties(next(defaults, None))
        self.default_paragraph = next(
            (
                name
                for name, style in self._styles.items()
                if style.get(f"{W}type") == "paragraph" and is_on(style.get(f"{W}default"))
            ),
            None,
        )

    def _ancestry(self, name: str | None) -> Iterable[Element]:
        """From the furthest ancestor down to the style itself."""
        chain: dict[str, Element] = {}
        while name and name in self._styles and name not in chain:
            chain[name] = self._styles[name]
            name = value(chain[name], "basedOn")
        return reversed(chain.values())

    def __getitem__(self, name: str | None) -> Inherited:
        if name not in self._resolved:
            paragraph, run, kind = Properties(), Properties(), Kind.TEXT
            for style in self._ancestry(name):
                title = (value(style, "name") or "").lower()
                if heading := _HEADING.fullmatch(title):
                    paragraph["outlineLvl"] = str(int(heading[1]) - 1)
                paragraph |= properties(style.find(f"{W}pPr"))
                run |= properties(style.find(f"{W}rPr"))
                kind = next((named for named, pattern in _KINDS.items() if pattern.fullmatch(title)), Kind.TEXT)
            self._resolved[name] = Inherited(paragraph, run, kind)
        return self._resolved[name]

    def shades_table(self, name: str | None) -> bool:
        return any(style.find(f".//{W}shd") is not None for style in self._ancestry(name))

    def sets_first_row(self, name: str | None) -> bool:
        """Whether a table style gives the first row a look of its own."""
        return any(style.find(f"{W}tblStylePr[@{W}type='firstRow']") is not None for style in self._ancestry(name))
