"""As much CSS as reading needs: what is hidden, what is a block, and how text looks. Nothing is fetched."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list
from tinycss2.color3 import RGBA, parse_color

from doc2dial.core.blocks import Style
from doc2dial.extraction.readers.colours import BLACK, WHITE, Colour, blends_in
from doc2dial.extraction.readers.embedded import inline_data

Declarations = dict[str, str]

BODY_SIZE = 12.0
_BROWSER = """
    title, script, style, template, noscript, iframe, object, svg, canvas, video, audio, datalist, button, rp,
    rt, [hidden], dialog:not([open]) { display: none }
    [hidden=until-found], address, article, aside, blockquote, body, caption, center, dd, details, div, dl, dt,
    fieldset, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, legend, li, main, menu, nav,
    ol, p, pre, section, summary, table, td, th, tr, ul { display: block }
    :is(h1, h2, h3, h4, h5, h6, dt, [role=heading]) button, button[aria-controls] { display: inline }
    b, strong, th, h1, h2, h3, h4, h5, h6 { font-weight: bold }
    i, em, cite, dfn { font-style: italic }
    u, ins { text-decoration: underline }
    del, s, strike { text-decoration: line-through }
    mark { background-color: yellow }
    h1 { font-size: 2em } h2 { font-size: 1.5em } h3 { font-size: 1.17em }
    small, font[size='2'] { font-size: 10pt } font[size='1'] { font-size: 7.5pt }
    big, font[size='4'] { font-size: 13.5pt } font[size='5'] { font-size: 18pt } font[size='6'] { font-size: 24pt }
    ul, menu { list-style-type: disc } ol { list-style-type: decimal }
"""
# The properties that are read, and those that they stand for.
_READ = (
    *("display", "visibility", "font", "text-decoration", "list-style", "color", "background", "opacity", "position"),
    *("left", "top", "text-indent", "clip", "overflow", "height", "max-height", "width", "transition", "animation"),
    "transform",
)
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background", "face": "font-family"}  # older than CSS
_ZERO = re.compile(r"0*\.?0+[a-z%]*|1px")
_FAR_OFF = re.compile(r"-\d{3,}r?em|-(?:\d{4,}|999)p[xt]")
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)")
_SIZE = re.compile(r"(\d*\.?\d+)(pt|px|rem|em|%)")
_WIDTH = re.compile(r"\((min|max)-width:(\d*\.?\d+)(px|r?em)\)")
_IMPORTED = re.compile(r"""\s*(?:url\(\s*)?["']?([^"')]*)["']?\s*\)?""")
_WINDOW_PIXELS = 1280
_PIXELS_AN_EM = 16
_DEEPEST_RULE = 8
_BOLD = re.compile(r"\b(?:bold|bolder|[6-9]00)\b(?!%)")


def _declarations(source: object) -> list[tuple[str, str, bool]]:
    return [
        (item.lower_name, tinycss2.serialize(item.value).strip().lower(), item.important)
        for item in tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True)
        if item.type == "declaration" and item.lower_name.startswith(_READ)
    ]


def on_screen(media: str) -> bool:
    """Whether a list of media queries holds in a laptop's window. One that is not understood does not."""
    return any(all(map(_holds, query.split(" and "))) for query in " ".join(media.lower().split()).split(","))


def _holds(condition: str) -> bool:
    if width := _WIDTH.fullmatch(condition.replace(" ", "")):
        bound = float(width[2]) * (1 if width[3] == "px" else _PIXELS_AN_EM)
        return bound <= _WINDOW_PIXELS if width[1] == "min" else bound >= _WINDOW_PIXELS
    return condition.strip().removeprefix("only ") in ("", "all", "screen")


def linked_sheet(address: str) -> str | None:
    """The style sheet in a `data:` address, as `content_of` writes it. Any other address gives None."""
    if (data := inline_data(address)) is None:
        return None
    return data.decode("utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig", "replace")


class Cascade:
    """`is_whole` is false if a sheet is missing, which is given as None."""

    def __init__(self, sheets: Iterable[str | None]) -> None:
        self._matchers, self.is_whole = [Matcher(), Matcher()], True
        self._add(self._matchers[0], _BROWSER)
        for sheet in sheets:
            self._add(self._matchers[1], sheet)

    def _add(self, matcher: Matcher, sheet: Any, depth: int = 0) -> None:
        if sheet is None or depth > _DEEPEST_RULE:
            self.is_whole = False
            return
        for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
                with suppress(SelectorError):  # as a browser drops a rule that it cannot parse
                    for selector in compile_selector_list(rule.prelude):
                        matcher.add_selector(selector, declarations)
            elif rule.type == "at-rule":
                keyword, prelude = rule.lower_at_keyword, tinycss2.serialize(rule.prelude)
                if keyword == "import" and (found := _IMPORTED.match(prelude)) and on_screen(prelude[found.end() :]):
                    self._add(matcher, linked_sheet(found[1]), depth + 1)
                elif rule.content and (keyword == "layer" or (keyword == "media" and on_screen(prelude))):
                    self._add(matcher, rule.content, depth + 1)

    def of(self, element: ElementWrapper) -> Declarations:
        matches = (match for matcher in self._matchers for match in matcher.match(element))
        attributes = element.etree_element.attrib
        found = [
            (meaning, attributes[name].lower(), False) for name, meaning in _ATTRIBUTES.items() if name in attributes
        ]
        found += [item for _, _, pseudo_element, items in matches if pseudo_element is None for item in items]
        if inline := element.etree_element.get("style"):
            found += _declarations(inline)
        return {name: text for name, text, _ in sorted(found, key=lambda item: item[2])}


class Paint(NamedTuple):
    """What decides whether an element's own text can be seen. A colour is None where it is not known."""

    colour: Colour | None = BLACK
    ground: Colour | None = WHITE
    is_tiny: bool = False
    font: str = ""

    @property
    def shows(self) -> bool:
        return not self.is_tiny and not blends_in(self.colour, self.ground)


def is_hidden(css: Declarations) -> bool:
    """Whether an element is struck through, or kept out of sight with all that it holds."""
    if css.get("display") == "none" or css.get("visibility") in ("hidden", "collapse"):
        return True
    if "line-through" in css.get("text-decoration", "") + css.get("text-decoration-line", ""):
        return True
    if any(name.startswith(("transition", "animation")) for name in css):  # it fades in or unfolds
        return False
    is_shut = css.get("overflow") == "hidden" and any(
        _ZERO.fullmatch(css.get(side, "")) for side in ("height", "width")
    )
    is_moved = css.get("position", "static") != "static"
    is_away = any(_FAR_OFF.fullmatch(css.get(name, "")) for name in ("text-indent", *("left", "top") * is_moved))
    is_clipped = any(_CLIPPED.fullmatch(css.get(name, "")) for name in ("clip", "clip-path"))
    is_shrunk = css.get("transform", "").replace(" ", "") in ("scale(0)", "scale(0,0)", "scalex(0)", "scaley(0)")
    return is_shut or is_away or is_clipped or is_shrunk or _ZERO.fullmatch(css.get("opacity", "")) is not None


def repainted(paint: Paint, css: Declarations) -> Paint:
    """Return the paint of an element, given its parent's."""
    colour, ground, is_tiny, font = paint
    if (name := css.get("color", "inherit")) != "inherit":
        is_clear = isinstance(found := parse_color(name), RGBA) and found.alpha == 0
        colour = ground if is_clear and "background-clip" not in css else _colour(name)
    if css.get("position") in ("absolute", "fixed") or css.get("background-image", "none") != "none":
        ground = None
    elif (name := css.get("background-color", css.get("background", "none"))) not in ("none", "transparent"):
        ground = _colour(name)
    if size := css.get("font-size"):
        is_tiny = bool(_ZERO.fullmatch(size)) or (is_tiny and size.endswith(("em", "%")) and "rem" not in size)
    return Paint(colour, ground, is_tiny, css.get("font-family", font).partition(",")[0])


def _colour(name: str) -> Colour | None:
    found = parse_color(name)
    if not isinstance(found, RGBA) or found.alpha < 1:
        return None
    return round(255 * found.red), round(255 * found.green), round(255 * found.blue)


def restyled(style: Style, declarations: Declarations) -> Style:
    """The style of an element, given its parent's."""
    font = declarations.get("font", "")
    if weight := declarations.get("font-weight", font).replace("inherit", ""):
        style = style._replace(bold=bool(_BOLD.search(weight)))
    if slant := declarations.get("font-style", font).replace("inherit", ""):
        style = style._replace(italic="italic" in slant or "oblique" in slant)
    if "underline" in declarations.get("text-decoration", ""):
        style = style._replace(underline=True)
    if size := _SIZE.search(declarations.get("font-size", font)):
        unit = {"pt": 1, "px": 0.75, "rem": BODY_SIZE, "em": style.size, "%": style.size / 100}[size[2]]
        style = style._replace(size=round(float(size[1]) * unit, 1) or style.size)
    return style
