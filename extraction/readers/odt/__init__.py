"""OpenDocument text, as LibreOffice shows it with all tracked changes accepted."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from doc2dial.core.blocks import Block, Kind, Metadata, Reading
from doc2dial.core.errors import UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.archive import Archive, Element
from doc2dial.extraction.readers.colours import WHITE, Colour, from_hex
from doc2dial.extraction.readers.embedded import picture_text
from doc2dial.extraction.readers.formulas import apart, linear
from doc2dial.extraction.readers.markup import LINE_BREAK, Compartment, StyledPiece, blocks_of, blocks_of_table, raised
from doc2dial.extraction.readers.odt.styles import OUTLINE, Styles, TextLook, attribute, count, name_of
from doc2dial.extraction.readers.symbols import check_box, symbols_of

_UNSEEN = ("tracked-changes", "annotation", "forms", "title", "desc", "ruby-text", "number", "sequence-decls")
_CHARACTERS = {"s": " ", "tab": " ", "line-break": LINE_BREAK}
_MOST_REPEATS = 200  # of a row or a cell


def read_odt(name: str, data: bytes, limits: Limits) -> Reading:
    archive = Archive(data, limits, "an OpenDocument text", ".odt")
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise UnreadableFileError("This file has a password. Save a copy without the password.")
    content, shared, meta = (archive.parse(archive.read(f"{part}.xml")) for part in ("content", "styles", "meta"))
    if (body := content.find("{*}body/{*}text")) is None:
        raise archive.damaged
    blocks = _Walk(archive, Styles([shared, content]), body, limits).blocks(body, WHITE)
    return Reading(
        name, tuple(blocks), metadata=Metadata(*(meta.findtext(f".//{{*}}{key}", "") for key in ("title", "creator")))
    )


@dataclass
class _Paragraph:
    pieces: list[StyledPiece] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)  # its notes, frames and pictures


class _Walk:
    def __init__(self, archive: Archive, styles: Styles, body: Element, limits: Limits) -> None:
        self._archive, self._styles, self._limits = archive, styles, limits
        self._controls = {attribute(each, "id"): each for each in body.iterfind("{*}forms//{*}form/*")}
        self._counts: dict[str, list[int]] = {}  # by list style
        self._marker = ""  # of a list item whose text is still to come

    def blocks(self, parent: Element, ground: Colour | None, lists: tuple[str, ...] = ()) -> list[Block]:
        """`ground` is the colour behind the text, if known. `lists` are the styles of the lists that hold it."""
        blocks: list[Block] = []
        for element in parent:
            match name_of(element):
                case "p" | "h":
                    blocks += self._paragraph(element, ground, bool(lists))
                case "list":
                    blocks += self._list(element, ground, lists)
                case "table":
                    blocks += blocks_of_table(list(self._rows(element)))
                case "frame" | "custom-shape":
                    self._frame(element, TextLook(), holder := _Paragraph())
                    blocks += holder.asides
                case name if (
                    name not in _UNSEEN and not name.endswith("-source") and attribute(element, "display") != "none"
                ):
                    blocks += self.blocks(element, ground, lists)
        return blocks

    def _list(self, element: Element, ground: Colour | None, outer: tuple[str, ...]) -> Iterator[Block]:
        style = attribute(element, "style-name") or (outer[-1] if outer else "")
        goes_on = attribute(element, "continue-numbering") == "true" or attribute(element, "continue-list")
        if not outer and not goes_on:
            self._counts.pop(style, None)
        for item in element:
            if name_of(item) == "list-item" and len(item) and name_of(item[0]) != "list":
                self._marker = self._number(style, len(outer) + 1, attribute(item, "start-value"))
            yield from self.blocks(item, ground, (*outer, style))
            self._marker = ""

    def _number(self, style: str, level: int, start: str = "") -> str:
        counts = self._counts.setdefault(style, [])
        if len(counts) >= level:
            counts[level - 1 :] = [counts[level - 1] + 1]
        counts += [self._styles.start(style, at) for at in range(len(counts) + 1, level + 1)]
        counts[-1] = count(start, counts[-1])
        return self._styles.label(style, counts)

    def _paragraph(self, element: Element, ground: Colour | None, in_list: bool) -> list[Block]:
        style = attribute(element, "style-name")
        look = self._styles.restyled(TextLook(ground=ground), style)
        level = min(count(attribute(element, "outline-level"), 1), 10) if name_of(element) == "h" else None
        marker, self._marker = self._marker, ""
        if level and not in_list and attribute(element, "is-list-header") != "true" and self._styles.is_outlined(style):
            marker = self._number(OUTLINE, level)
        self._inline(element, look, current := _Paragraph())
        if any(piece.text.strip() for piece in current.pieces):
            current.pieces.insert(0, StyledPiece(marker, look.style))
        kind = Kind.CONTENTS_ENTRY if name_of(element.getparent()) == "index-body" else self._styles.kind(style)
        return [*blocks_of(current.pieces, kind, level), *current.asides]

    def _inline(self, parent: Element, look: TextLook, paragraph: _Paragraph) -> None:
        self._add(parent.text, look, paragraph)
        for element in parent:
            name = name_of(element)
            if name in _CHARACTERS:
                paragraph.pieces.append(StyledPiece(_CHARACTERS[name], look.style))
            elif name == "note":
                label = f"[{element.findtext('{*}note-citation', '')}]"
                text = " ".join([label, *(block.text for block in self.blocks(element, None))])
                self._add(label, look, paragraph)
                paragraph.asides += blocks_of([StyledPiece(text, look.style)], Kind.FOOTNOTE)
            elif name in ("frame", "custom-shape", "g", "rect"):
                self._frame(element, look, paragraph)
            elif name in ("control", "fieldmark"):
                self._add(self._form_value(element), look, paragraph)
            elif name not in _UNSEEN and attribute(element, "is-hidden") != "true":
                self._inline(element, self._styles.restyled(look, attribute(element, "style-name")), paragraph)
            self._add(element.tail, look, paragraph)

    def _add(self, text: str | None, look: TextLook, paragraph: _Paragraph) -> None:
        if text and look.shows:
            text = text.replace(LINE_BREAK, " ").translate(symbols_of(look.style.font))
            paragraph.pieces.append(StyledPiece(raised(paragraph.pieces, text) if look.is_raised else text, look.style))

    def _frame(self, frame: Element, look: TextLook, paragraph: _Paragraph) -> None:
        """Read a text box, an equation or a picture. An equation comes with a picture of itself."""
        if (embedded := frame.find("{*}object")) is not None:
            root = self._archive.parse(
                self._archive.read(f"{attribute(embedded, 'href').removeprefix('./')}/content.xml")
            )
            if name_of(root) == "math":
                self._add(apart(paragraph.pieces[-1].text if paragraph.pieces else "", linear(root)), look, paragraph)
        elif (image := frame.find("{*}image")) is not None:
            paragraph.asides += picture_text(self._archive.read(attribute(image, "href")), self._limits)
        else:
            paragraph.asides += self.blocks(frame, None)

    def _form_value(self, element: Element) -> str:
        if name_of(element) == "fieldmark":  # a form field that came from Word
            entries = [(attribute(each, "name"), attribute(each, "value")) for each in element]
            if "CHECKBOX" in attribute(element, "type"):
                return check_box(dict(entries).get("Checkbox_Checked") == "true")
            choices = [value for key, value in entries if key == "Dropdown_ListEntry"]
            return "".join(choices[count(dict(entries).get("Dropdown_Selected", ""), 0) :][:1])
        if (control := self._controls.get(attribute(element, "control"))) is None:
            return ""
        if name_of(control) in ("checkbox", "radio"):
            state = attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
            return f"{check_box(state)} {attribute(control, 'label')}"
        chosen = (attribute(option, "label") for option in control if attribute(option, "current-selected") == "true")
        return ", ".join(chosen) or attribute(control, "current-value")

    def _rows(self, parent: Element, is_header: bool = False) -> Iterator[list[Compartment]]:
        for element in parent:
            if name_of(element) != "table-row":
                yield from self._rows(element, is_header or name_of(element) == "table-header-rows")
                continue
            row: list[Compartment] = []
            for cell in element.iterfind("{*}table-cell"):
                spans = (max(count(attribute(cell, f"number-{name}-spanned"), 1), 1) for name in ("rows", "columns"))
                rows, columns = (min(span, _MOST_REPEATS) for span in spans)
                ground = from_hex(self._styles.setting(attribute(cell, "style-name"), "background-color"))
                repeats = min(count(attribute(cell, "number-columns-repeated"), 1), _MOST_REPEATS)
                row += [Compartment(self.blocks(cell, ground), rows, columns, is_header)] * repeats
            yield row
