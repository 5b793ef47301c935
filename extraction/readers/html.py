"""HTML as a browser shows it: no scripts or hidden text, with list numbers, and headings from `h1` to `h6`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import TypeAlias

from cssselect2 import ElementWrapper
from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from doc2dial.core.blocks import Block, Kind, Metadata, Reading, Style
from doc2dial.core.errors import NoTextError, UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.css import (
    BODY_SIZE,
    Cascade,
    Declarations,
    Paint,
    is_hidden,
    linked_sheet,
    on_screen,
    repainted,
    restyled,
)
from doc2dial.extraction.readers.embedded import inline_picture_text
from doc2dial.extraction.readers.flow import decode, joint
from doc2dial.extraction.readers.formulas import apart, linear
from doc2dial.extraction.readers.markup import (
    LINE_BREAK,
    Compartment,
    StyledPiece,
    blocks_of,
    blocks_of_table,
    is_bold,
    raised,
    with_title,
)
from doc2dial.extraction.readers.numerals import numeral
from doc2dial.extraction.readers.symbols import check_box, symbols_of
from doc2dial.extraction.readers.text import paragraphs

# Each step yields the steps for its children, so that old pages' thousand unclosed tags need no deep recursion.
Step: TypeAlias = Iterator["Step"]

_KINDS = {"nav": Kind.HEADER, "navigation": Kind.HEADER, "caption": Kind.CAPTION, "figcaption": Kind.CAPTION}
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LIST_FORMS = {
    **dict.fromkeys(("1", "decimal"), "decimal"),
    **dict.fromkeys(("a", "lower-alpha", "lower-latin"), "lowerLetter"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin"), "upperLetter"),
    **dict.fromkeys(("i", "lower-roman"), "lowerRoman"),
    **dict.fromkeys(("I", "upper-roman"), "upperRoman"),
    **dict.fromkeys(("cjk-ideographic", "simp-chinese-informal", "trad-chinese-informal"), "chineseCountingThousand"),
    "decimal-leading-zero": "decimalZero",
}
_SOURCE_BREAK = re.compile(r"(?<![ \t])[ \t]*[\r\n][ \t\r\n]*")
_END_TAGS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)  # browsers read on past them; libxml2 does not
_CONTROLS = ("input", "select", "math")  # elements that show something other than their text
_UNREAD_INPUTS = ("hidden", "password", "submit", "reset", "button", "image", "file", "search", "color", "range")
_PANEL_IDS = """//@aria-controls | //*[@role='tabpanel']/@id
    | //*[@data-toggle or @data-bs-toggle]/@*[name()='href' or name()='data-target' or name()='data-bs-target']"""
_PERMALINKS = ("#", "¶", "🔗")  # shown beside a heading only under the pointer
WIDEST_CELL = 1000  # the HTML standard's limit on `colspan`


@dataclass
class _List:
    form: str
    numbers: Iterator[int]
    step: int = 1


@dataclass(frozen=True)
class _Context:
    """What an element inherits."""

    style: Style
    kind: Kind = Kind.TEXT
    level: int | None = None
    items: _List | None = None
    rows: list[list[Compartment]] | None = None
    preformatted: bool = False
    is_raised: bool = False
    paint: Paint = field(default_factory=Paint)


def _integer(element: etree._Element, name: str, default: int) -> int:
    digits = re.match(r"\s*(-?\d{1,9})", element.get(name, ""))
    return int(digits[1]) if digits else default


def _joint(gap: re.Match[str]) -> str:
    return joint(gap.string[max(gap.start() - 2, 0) : gap.start()], gap.string[gap.end() : gap.end() + 1])


def _within(context: _Context, element: etree._Element, css: Declarations) -> _Context:
    tag, role = element.tag, element.get("role", "")
    level = _LEVELS.get(tag) or (max(1, _integer(element, "aria-level", 2)) if role == "heading" else context.level)
    kind = _KINDS.get(tag) or _KINDS.get(role, context.kind)
    if tag == "footer" and next(element.iterancestors("article", "section", "main", "blockquote"), None) is None:
        kind = Kind.FOOTER
    items = context.items
    if tag in ("ol", "ul", "menu"):
        step = -1 if "reversed" in element.attrib else 1
        start = _integer(element, "start", 1 if step > 0 else len(element.findall("li")))
        form = next((word for word in css.get("list-style", "").split() if word in (*_LIST_FORMS, "none")), "")
        form = form or css["list-style-type"]
        items = _List(element.get("type", form) if form == "decimal" else form, count(start, step), step)
    rows = [] if tag == "table" else context.rows
    level = level if kind is Kind.TEXT else None
    preformatted, is_raised = context.preformatted or tag == "pre", context.is_raised or tag == "sup"
    return _Context(
        restyled(context.style, css), kind, level, items, rows, preformatted, is_raised, repainted(context.paint, css)
    )


def _shown_by(control: etree._Element) -> str:
    """Return what a form control shows: its value, its chosen options, or the state of its box."""
    if control.tag == "select":
        options = list(control.iter("option"))
        chosen = [option for option in options if "selected" in option.attrib] or options[
            : "multiple" not in control.attrib
        ]
        return ", ".join("".join(option.itertext()).strip() for option in chosen)
    kind = control.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return f" {check_box('checked' in control.attrib)} "
    return "" if kind in _UNREAD_INPUTS else str(control.get("value", ""))


def _is_whole_cell(picture: etree._Element) -> bool:
    """Whether a picture is all that a table's cell holds, as a tick or a cross often is."""
    cell = next(picture.iterancestors("td"), None)
    return cell is not None and cell.getprevious() is not None and not "".join(cell.itertext()).strip()


class _Walk:
    def __init__(self, cascade: Cascade, panels: set[str], limits: Limits) -> None:
        self.limits = limits
        self.cascade = cascade
        self.panels = panels  # ids of what a tab or an accordion's button unfolds
        self.blocks: list[Block] = []
        self.pieces: list[StyledPiece] = []
        self.marker = ""  # of a list item whose text is still to come

    def visit(self, node: ElementWrapper, outer: _Context) -> Step:
        element, css = node.etree_element, self.cascade.of(node)
        display = css.get("display", "inline")
        if element.get("id") in self.panels:
            display = "block"
        # Some pages hide their body until a script has run.
        elif is_hidden(css) and element.tag not in ("html", "body"):
            return
        if outer.level and element.tag == "a" and "".join(element.itertext()).strip() in _PERMALINKS:
            return
        context = _within(outer, element, css)
        if element.tag in _CONTROLS:
            before = self.pieces[-1].text if self.pieces else ""
            self.add(apart(before, linear(element)) if element.tag == "math" else _shown_by(element), context)
            return
        if element.tag == "img" and (picture := inline_picture_text(element.get("src", ""), self.limits)):
            self.end_paragraph(outer)
            self.blocks += picture
        elif element.tag == "img" and _is_whole_cell(element):
            self.add(element.get("alt"), context)
        stands_alone = not outer.level and (context.level or not display.startswith("inline"))
        is_block = stands_alone or element.tag in ("td", "th", "tr", "table")
        if is_block:
            self.end_paragraph(outer)
        start = len(self.blocks)
        self.open(element, context)
        self.add(element.text, context)
        for child in node.iter_children():
            yield self.visit(child, context)
            self.add(child.etree_element.tail, context)
        if is_block:
            self.end_paragraph(context)
            self.close(element, context, start)

    def open(self, element: etree._Element, context: _Context) -> None:
        if element.tag == "br" or (context.level and element.tag in ("div", "p")):
            self.pieces.append(StyledPiece(LINE_BREAK, context.style))
        elif element.tag == "tr" and context.rows is not None:
            context.rows.append([])
        elif element.tag == "li" and (items := context.items):
            number = _integer(element, "value", next(items.numbers))
            items.numbers = count(number + items.step, items.step)
            form = _LIST_FORMS.get(items.form)
            stop = "、" if form == "chineseCountingThousand" else ". "
            self.marker = numeral(number, form) + stop if form else "• " * (items.form != "none")

    def close(self, element: etree._Element, context: _Context, start: int) -> None:
        if element.tag == "li":
            self.marker = ""
        elif element.tag in ("td", "th") and context.rows:
            blocks, self.blocks[start:] = self.blocks[start:], []
            header = element.tag == "th" or next(element.iterancestors("thead", "table")).tag == "thead"
            columns = min(max(_integer(element, "colspan", 1), 1), WIDEST_CELL)
            context.rows[-1].append(Compartment(blocks, max(_integer(element, "rowspan", 1), 1), columns, header))
        elif element.tag == "table" and (rows := context.rows):
            if all(is_bold(cell.blocks) for cell in rows[0]):
                rows[0] = [cell._replace(header=True) for cell in rows[0]]
            self.blocks += blocks_of_table(rows)

    def add(self, text: str | None, context: _Context) -> None:
        if not text or not (context.paint.shows or text.isspace()):
            return
        text = text.translate(symbols_of(context.paint.font))
        if self.marker and text.strip():
            self.pieces.append(StyledPiece(self.marker, context.style))
            self.marker = ""
        if not context.preformatted:
            text = _SOURCE_BREAK.sub(_joint, text)
        self.pieces.append(StyledPiece(raised(self.pieces, text) if context.is_raised else text, context.style))

    def end_paragraph(self, context: _Context) -> None:
        if context.preformatted:
            for text in paragraphs("".join(piece.text for piece in self.pieces)):
                self.blocks += blocks_of([StyledPiece(text, context.style)], context.kind)
        elif self.pieces:
            self.blocks += blocks_of(self.pieces, context.kind, context.level)
        self.pieces = []


def _parse(text: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_END_TAGS.sub("", text).encode(), parser)
    if root is None:
        raise NoTextError("The file holds no text.")
    if parser.error_log.filter_from_fatals():
        raise UnreadableFileError(
            "This HTML is too broken to read whole. Print it to PDF from a browser, and add that."
        )
    return root


def html_blocks(text: str, limits: Limits) -> list[Block]:
    return _blocks(_parse(text), limits)


def _sheets(root: etree._Element) -> Iterator[str | None]:
    for element in root.iter("style", "link"):
        if on_screen(element.get("media", "")) and next(element.iterancestors("noscript", "template"), None) is None:
            if element.tag == "style":
                yield element.text or ""
            elif element.get("rel", "").lower().split() == ["stylesheet"]:
                yield linked_sheet(element.get("href", ""))


def _blocks(root: etree._Element, limits: Limits) -> list[Block]:
    cascade = Cascade(_sheets(root))
    panels = {name.removeprefix("#") for names in root.xpath(_PANEL_IDS) for name in names.split()}
    # A style sheet that is not at hand may give any colour to the text and what is behind it.
    paint = Paint() if cascade.is_whole else Paint(None, None)
    walk, context = _Walk(cascade, panels, limits), _Context(Style(size=BODY_SIZE), paint=paint)
    steps = [walk.visit(ElementWrapper.from_html_root(root), context)]
    while steps:
        if (step := next(steps[-1], None)) is None:
            steps.pop()
        else:
            steps.append(step)
    walk.end_paragraph(context)
    blocks = with_title(walk.blocks)
    # Without headings, the heading model finds a better title than most such pages declare.
    if any(block.level for block in blocks) and all(block.kind is not Kind.TITLE for block in blocks):
        blocks[:0] = blocks_of([StyledPiece(root.findtext("head/title", ""), context.style)], Kind.TITLE)
    return blocks


def read_html(name: str, data: bytes, limits: Limits) -> Reading:
    root = _parse(decode(data, limits, html_body_declared_encoding(data)))
    metas = {meta.get("name") or meta.get("property"): meta.get("content", "") for meta in root.iterfind("head/meta")}
    metadata = Metadata(root.findtext("head/title", ""), metas.get("author", ""), metas.get("og:site_name", ""))
    return Reading(name, tuple(_blocks(root, limits)), metadata=metadata)
