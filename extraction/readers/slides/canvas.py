"""What lies behind and over the text on a slide, and so whether the text can be seen.

A colour is None where it is not known, as on a picture or a gradient. Text is left out only where all is known.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn

from doc2dial.extraction.readers.archive import Archive, Element
from doc2dial.extraction.readers.colours import BLACK, WHITE, Colour, blends_in, from_hex

_FILLS = tuple(qn(f"a:{kind}Fill") for kind in ("no", "solid", "grad", "blip", "patt", "grp"))
_NO_FILL, _SOLID_FILL = _FILLS[:2]
_PRESETS = {"white": WHITE, "black": BLACK}
_PLAIN_BACKGROUND = "1001"  # the theme's first background style
_IS_RECTANGLE = "./p:spPr[a:prstGeom/@prst='rect' and not(a:xfrm/@rot != 0)]"


class TextPaint(NamedTuple):
    """The colour of a shape's text where a run gives none, and what is behind it."""

    colour: Colour | None = None
    ground: Colour | None = None


class _Patch(NamedTuple):
    """A shape that paints its box, or some of it. `colour` is None unless it paints all of it in one."""

    element: Element
    box: tuple[int, int, int, int]
    colour: Colour | None


class SlideCanvas:
    def __init__(self, slide: Any, archive: Archive) -> None:
        layout = slide.slide_layout
        sheets = layout.slide_master, layout, slide
        links = sheets[0].part.rels.values()
        themes = (link.target_part.blob for link in links if link.reltype == RELATIONSHIP_TYPE.THEME)
        self._theme = archive.parse(next(themes, b""))
        maps = [each for sheet in sheets for each in sheet.element.iter(qn("p:clrMap"), qn("a:overrideClrMapping"))]
        self._roles = dict(maps[-1].attrib) if maps else {}
        grounds = [each for sheet in sheets for each in sheet.element.iter(qn("p:bg"))]
        self._background = self._background_of(grounds[-1]) if grounds else WHITE
        self._animated = set(slide.element.xpath(".//p:spTgt/@spid"))
        # The master's and the layout's shapes may be switched off, so their colours count as unknown.
        inherited = (shape for sheet in sheets[:2] for shape in sheet.shapes if not shape.is_placeholder)
        self._inherited = [patch._replace(colour=None) for patch in self._patches(inherited)]
        self._own = list(self._patches(slide.shapes))
        self._order = {shape.element: place for place, shape in enumerate(slide.shapes)}

    def paint_of(self, shape: Any) -> TextPaint:
        is_plain = not shape.is_placeholder and not shape.element.xpath("./p:style | .//a:lstStyle/* | .//a:defRPr")
        return TextPaint(self._scheme("tx1") if is_plain else None, self._ground_of(shape))

    def paint_of_cell(self, cell: Element) -> TextPaint:
        """Without a fill of its own, a cell has that of the table's style, which is not read."""
        return TextPaint(None, self._colour(cell.find(f"{qn('a:tcPr')}/{_SOLID_FILL}")))

    def is_covered(self, shape: Any) -> bool:
        """Whether an opaque rectangle lies over the whole shape, and no animation takes it away."""
        place, box = self._order.get(shape.element), _box(shape)
        if place is None or box is None or shape.element.xpath("./*/a:xfrm[@rot != 0]"):
            return False
        over = (patch for patch in self._own if self._order[patch.element] > place and patch.colour)
        return any(
            _holds(patch.box, box) and self._animated.isdisjoint(patch.element.xpath("./*/p:cNvPr/@id"))
            for patch in over
        )

    def shows(self, settings: Element | None, paint: TextPaint) -> bool:
        """Whether a run with these properties can be seen."""
        colour, ground = paint
        if settings is None:
            return not blends_in(colour, ground)
        if settings.xpath("./a:ln[not(a:noFill)] | ./a:effectLst/* | ./a:hlinkClick"):
            return True
        if settings.xpath("./a:noFill | ./a:solidFill/*/a:alpha[@val = 0]"):
            return False
        if (fill := _fill(settings)) is not None:
            colour = self._colour(fill) if fill.tag == _SOLID_FILL else None
        if (highlight := settings.find(qn("a:highlight"))) is not None:
            ground = self._colour(highlight)
        return not blends_in(colour, ground)

    def _ground_of(self, shape: Any) -> Colour | None:
        place, box = self._order.get(shape.element), _box(shape)
        if _is_painted(shape):
            return self._fill_of(shape.element)
        if place is None or box is None:  # it is in a group, which has coordinates of its own
            return None
        under = [*self._inherited, *(patch for patch in self._own if self._order[patch.element] < place)]
        top = next((patch for patch in reversed(under) if _overlaps(patch.box, box)), None)
        return self._background if top is None else top.colour if _holds(top.box, box) else None

    def _patches(self, shapes: Any) -> Iterator[_Patch]:
        for shape in shapes:
            if _is_painted(shape) and (box := _box(shape)) and not is_hidden(shape):
                is_rectangle = shape.element.xpath(_IS_RECTANGLE)
                yield _Patch(shape.element, box, self._fill_of(shape.element) if is_rectangle else None)

    def _fill_of(self, shape: Element) -> Colour | None:
        return self._colour(shape.find(f"{qn('p:spPr')}/{_SOLID_FILL}")) if shape.tag == qn("p:sp") else None

    def _background_of(self, background: Element) -> Colour | None:
        if (style := background.find(qn("p:bgRef"))) is None:
            return self._colour(background.find(f"{qn('p:bgPr')}/{_SOLID_FILL}"))
        first = self._theme.find(f".//{qn('a:bgFillStyleLst')}/*")
        is_plain = first is not None and first.tag == _SOLID_FILL and not any(map(len, first))
        return self._colour(style) if is_plain and style.get("idx") == _PLAIN_BACKGROUND else None

    def _colour(self, holder: Element | None) -> Colour | None:
        """A colour that is tinted, shaded or translucent counts as unknown."""
        if holder is None or len(holder) != 1 or len(colour := holder[0]):
            return None
        name = colour.get("lastClr") or colour.get("val", "")
        return self._scheme(name) if colour.tag == qn("a:schemeClr") else _PRESETS.get(name) or from_hex(name)

    def _scheme(self, role: str) -> Colour | None:
        name = self._roles.get(role, role)
        entries = self._theme.iterfind(f".//{qn('a:clrScheme')}/*")
        entry = next((each for each in entries if each.tag == qn(f"a:{name}") and len(each)), None)
        return None if entry is None else from_hex(entry[0].get("lastClr") or entry[0].get("val"))


def is_hidden(shape: Any) -> bool:
    return bool(shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"))


def _fill(properties: Element | None) -> Element | None:
    return None if properties is None else next(properties.iterchildren(*_FILLS), None)


def _is_painted(shape: Any) -> bool:
    """False for a line, and for a text box with no fill of its own, of its style or of its layout."""
    if shape.element.tag != qn("p:sp"):
        return bool(shape.element.tag != qn("p:cxnSp"))
    if (fill := _fill(shape.element.find(qn("p:spPr")))) is not None:
        return bool(fill.tag != _NO_FILL)
    base = getattr(shape, "_base_placeholder", None)
    return bool(shape.element.xpath("./p:style/a:fillRef[@idx != 0]")) or (base is not None and _is_painted(base))


def _box(shape: Any) -> tuple[int, int, int, int] | None:
    left, top, width, height = shape.left, shape.top, shape.width, shape.height
    return None if None in (left, top, width, height) else (left, top, left + width, top + height)


def _overlaps(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _holds(outer: tuple[int, ...], inner: tuple[int, ...]) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]
