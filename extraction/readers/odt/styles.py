"""OpenDocument's styles: how text looks, whether it shows, and how lists and headings are numbered."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from doc2dial.core.blocks import Kind, Style
from doc2dial.extraction.readers.archive import Element
from doc2dial.extraction.readers.colours import Colour, blends_in, from_hex
from doc2dial.extraction.readers.numerals import numeral
from doc2dial.extraction.readers.symbols import BULLET, MARKS, symbols_of

OUTLINE = "Outline"  # the list style that numbers headings
_KINDS = {"Title": Kind.TITLE, "Caption": Kind.CAPTION}
_FORMS = {
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "一": "chineseCountingThousand",
    "①": "decimalEnclosedCircle",
    "0": "decimalZero",
}


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """Return an attribute, whatever its namespace. It is empty if there is none."""
    found = () if element is None else element.attrib.items()
    return next((str(value) for key, value in found if key.endswith(f"}}{name}")), "")


def count(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 9 else default


class TextLook(NamedTuple):
    """`ground` is the colour behind the text. Either colour is None where it is not known."""

    style: Style = Style(size=12)
    colour: Colour | None = None
    ground: Colour | None = None
    is_struck: bool = False
    is_hidden: bool = False
    is_raised: bool = False

    @property
    def shows(self) -> bool:
        return not (self.is_struck or self.is_hidden or blends_in(self.colour, self.ground))


class Styles:
    def __init__(self, roots: Sequence[Element]) -> None:
        self._styles = {attribute(each, "name"): each for root in roots for each in root.iter("{*}style")}
        self._lists = {attribute(each, "name"): each for root in roots for each in root.iter("{*}list-style")}
        self._lists.update((OUTLINE, each) for root in roots for each in root.iter("{*}outline-style"))
        self._settings: dict[str, dict[str, str]] = {}

    def _ancestry(self, name: str) -> Iterator[Element]:
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = attribute(self._styles[name], "parent-style-name")

    def setting(self, style: str, name: str) -> str:
        if style not in self._settings:
            groups = [group for each in reversed(list(self._ancestry(style))) for group in each]
            self._settings[style] = {key.rpartition("}")[2]: value for group in groups for key, value in group.items()}
        return self._settings[style].get(name, "")

    def kind(self, style: str) -> Kind:
        return next(
            (_KINDS[name] for each in self._ancestry(style) if (name := attribute(each, "name")) in _KINDS), Kind.TEXT
        )

    def is_outlined(self, style: str) -> bool:
        """Whether a heading takes the outline's number. An empty list style switches that off."""
        lists = (
            value for each in self._ancestry(style) for key, value in each.items() if key.endswith("}list-style-name")
        )
        return next(lists, OUTLINE) != ""

    def restyled(self, look: TextLook, name: str) -> TextLook:
        """Return the look of text in a style, given that of the text around it."""
        style = look.style
        if weight := self.setting(name, "font-weight"):
            style = style._replace(bold=weight == "bold" or count(weight, 0) >= 600)
        if slant := self.setting(name, "font-style"):
            style = style._replace(italic=slant != "normal")
        if underline := self.setting(name, "text-underline-style"):
            style = style._replace(underline=underline != "none")
        if size := re.fullmatch(r"(\d+\.?\d*)(pt|%)", self.setting(name, "font-size")):
            style = style._replace(size=round(float(size[1]) * (1 if size[2] == "pt" else style.size / 100), 1) or 1)
        strike, position = self.setting(name, "text-line-through-style"), self.setting(name, "text-position")
        return TextLook(
            style._replace(font=self.setting(name, "font-name") or style.font),
            from_hex(self.setting(name, "color")) or look.colour,
            from_hex(self.setting(name, "background-color")) or look.ground,
            strike != "none" if strike else look.is_struck,
            look.is_hidden or self.setting(name, "display") == "none",
            bool(re.match("super|[1-9]", position)) if position else look.is_raised,
        )

    def _level(self, style: str, level: int) -> Element | None:
        return next((each for each in self._lists.get(style, ()) if attribute(each, "level") == str(level)), None)

    def start(self, style: str, level: int) -> int:
        return count(attribute(self._level(style, level), "start-value"), 1)

    def label(self, style: str, counts: Sequence[int]) -> str:
        """Return the number or bullet of a list's item, with the space after it."""
        level = self._level(style, len(counts))
        if level is not None and name_of(level) in ("list-level-style-bullet", "list-level-style-image"):
            font = attribute(level.find("{*}text-properties"), "font-name")
            symbol = attribute(level, "bullet-char").translate(symbols_of(font))
            return f"{symbol if symbol and symbol in MARKS else BULLET} "
        forms = [attribute(self._level(style, at), "num-format") for at in range(1, len(counts) + 1)]
        numbers = [
            numeral(n, _FORMS.get(form[0], "decimal")) if form else "" for n, form in zip(counts, forms, strict=True)
        ]
        if pattern := attribute(level, "num-list-format"):
            label = re.sub(r"%(\d+)%", lambda place: "".join(numbers[int(place[1]) - 1 :][:1]), pattern)
        else:
            shown = ".".join(filter(None, numbers[-count(attribute(level, "display-levels"), 1) :]))
            label = attribute(level, "num-prefix") + shown + attribute(level, "num-suffix")
        return f"{label} " if forms[-1] else ""
