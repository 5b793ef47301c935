"""Walking a Word document's paragraphs, tables, notes and text boxes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from doc2dial.core.blocks import Block, Kind
from doc2dial.core.errors import NoTextError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers import can_read
from doc2dial.extraction.readers.archive import Element
from doc2dial.extraction.readers.colours import WHITE, Colour, from_hex
from doc2dial.extraction.readers.diagrams import DIAGRAM, RELATION, diagram_blocks
from doc2dial.extraction.readers.docx.fields import Field
from doc2dial.extraction.readers.docx.numbering import Numbering
from doc2dial.extraction.readers.docx.package import Package, W, integer, is_on, value
from doc2dial.extraction.readers.docx.styles import Properties, Styles, heading_level, is_shown, look, properties
from doc2dial.extraction.readers.embedded import embedded_blocks, picture_text
from doc2dial.extraction.readers.formulas import apart, linear
from doc2dial.extraction.readers.markup import (
    LINE_BREAK,
    Compartment,
    StyledPiece,
    blocks_of,
    blocks_of_table,
    is_bold,
    raised,
)
from doc2dial.extraction.readers.symbols import BULLET, PRIVATE, symbols_of

_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}oMath"
_PICTURES = {
    "{http://schemas.openxmlformats.org/drawingml/2006/main}blip": f"{RELATION}embed",
    "{urn:schemas-microsoft-com:vml}imagedata": f"{RELATION}id",
}
_UNSEEN = {W + name for name in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "rt")}
_CHARACTERS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}br": LINE_BREAK, f"{W}cr": LINE_BREAK, f"{W}noBreakHyphen": "-"}
_NOTES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_FIELD_PARTS = {f"{W}fldChar", f"{W}instrText"}
_INLINE = {f"{W}t", f"{W}txbxContent", f"{W}sym", f"{W}ruby", DIAGRAM, *_FIELD_PARTS, *_PICTURES, *_CHARACTERS, *_NOTES}
_EMBEDDED = {b"PK": ".docx", b"{\\rtf": ".rtf", b"MIME-Version": ".eml"}  # how each kind of embedded file starts
WIDEST_TABLE = 63  # Word's own limit


def _find(parent: Element, tags: set[str]) -> Iterator[Element]:
    """The outermost elements of these kinds, looking through content controls, insertions, links and the like."""
    for child in parent[:1] if parent.tag == _ALTERNATIVES else parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _find(child, tags)


@dataclass
class _Paragraph:
    pieces: list[StyledPiece] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)  # its notes, text boxes and pictures
    settings: Properties = field(default_factory=dict)
    ground: Colour | None = None  # the colour behind it, if known
    has_hidden_text: bool = False


class Body:
    def __init__(self, package: Package, limits: Limits) -> None:
        self._package = package
        self._limits = limits
        self._styles = Styles(package.parts("styles"))
        self._numbering = Numbering(package.parts("numbering"), self._styles)
        self._notes = {
            (kind, note.get(f"{W}id")): note
            for kind in _NOTES.values()
            for part in package.parts(f"{kind}s")
            for note in part
        }
        self._notes_seen = 0
        self._fields: list[Field] = []

    def read(self) -> list[Block]:
        body = self._package.body
        has_backdrop = bool(body.xpath("../*[local-name()='background'] | .//*[@behindDoc='1']"))
        blocks = self._blocks(body, None if has_backdrop else WHITE)
        for name, kind in (("header", Kind.HEADER), ("footer", Kind.FOOTER)):
            found = (block for part in self._package.parts(name) for block in self._blocks(part))
            blocks += {block.text: replace(block, kind=kind, level=None) for block in found}.values()
        return blocks

    def _blocks(self, parent: Element, ground: Colour | None = None) -> list[Block]:
        blocks, current = [], _Paragraph()
        for element in _find(parent, {f"{W}p", f"{W}tbl", f"{W}altChunk"}):
            if element.tag != f"{W}p":
                blocks += [*blocks_of(current.pieces), *current.asides, *self._insertion(element, ground)]
                current = _Paragraph()
                continue
            own = properties(element.find(f"{W}pPr"))
            style = self._styles[own.get("pStyle", self._styles.default_paragraph)]
            run, mark = self._styles.default_run | style.run, properties(element.find(f"{W}pPr/{W}rPr"))
            settings = current.settings = style.paragraph | own
            current.ground = from_hex(settings.get("shd")) or ground
            is_unmarked = (
                "del" in mark or "moveFrom" in mark or (is_on((run | mark).get("vanish")) and "specVanish" not in mark)
            )
            joins_next = is_unmarked or is_on(settings.get("framePr") or None)  # a drop cap has a frame of its own
            number = None if joins_next else self._numbering.next(settings)
            self._read_runs(element, run, current)
            if joins_next:
                current.pieces = [piece if is_unmarked else _piece(piece.text, run) for piece in current.pieces]
                continue
            if number and (current.pieces or not (current.has_hidden_text or number.text.strip() == BULLET)):
                current.pieces.insert(0, _piece(number.text, run | mark | number.run))
            level = heading_level(settings) if style.kind is Kind.TEXT else None
            blocks += [*blocks_of(current.pieces, style.kind, level), *current.asides]
            current = _Paragraph()
        return [*blocks, *blocks_of(current.pieces), *current.asides]

    def _insertion(self, element: Element, ground: Colour | None) -> list[Block]:
        """Read a table, or a whole file that Word shows at this place."""
        if element.tag == f"{W}tbl":
            return blocks_of_table(self._rows(element, ground))
        name, data = self._package.linked(element.get(f"{RELATION}id"))
        name = next((f"part{suffix}" for start, suffix in _EMBEDDED.items() if data.startswith(start)), name)
        try:
            return embedded_blocks(name if can_read(name) else "part.html", data, self._limits)
        except NoTextError:
            return []

    def _read_runs(self, parent: Element, inherited: Properties, paragraph: _Paragraph) -> None:
        for element in _find(parent, {f"{W}r", f"{W}fldSimple", _MATH}):
            if element.tag == _MATH:
                before = paragraph.pieces[-1].text if paragraph.pieces else ""
                paragraph.pieces.append(_piece(apart(before, linear(element)), inherited))
                continue
            if element.tag == f"{W}fldSimple":
                self._fields.append(Field(instruction=element.get(f"{W}instr", ""), has_result=True))
                self._read_runs(element, inherited, paragraph)
                self._close_field(inherited, paragraph)
                continue
            own = properties(element.find(f"{W}rPr"))
            run = inherited | self._styles[own.get("rStyle")].run | own
            for child in _find(element, _INLINE):
                if child.tag in _FIELD_PARTS:
                    self._follow_field(child, run, paragraph)
                elif not is_shown(run, paragraph.ground):
                    paragraph.has_hidden_text = True
                elif all(each.has_result for each in self._fields):
                    self._read_inline(child, run, paragraph)
                    if self._fields:
                        self._fields[-1].is_written = True

    def _follow_field(self, element: Element, run: Properties, paragraph: _Paragraph) -> None:
        event = element.get(f"{W}fldCharType")
        if event == "begin":
            self._fields.append(Field(element.find(f"{W}ffData")))
        elif event == "end":
            self._close_field(run, paragraph)
        elif self._fields:
            self._fields[-1].has_result |= event == "separate"
            self._fields[-1].instruction += element.text or ""

    def _close_field(self, run: Properties, paragraph: _Paragraph) -> None:
        """Write the result of a field that the file stores none for."""
        if self._fields and not (closed := self._fields.pop()).is_written:
            text = (
                self._numbering.of_field(closed.instruction, paragraph.settings)
                if closed.is_number
                else closed.form_value()
            )
            if text and is_shown(run, paragraph.ground) and all(each.has_result for each in self._fields):
                paragraph.pieces.append(_piece(text, run))

    def _read_inline(self, element: Element, run: Properties, paragraph: _Paragraph) -> None:
        if element.tag == f"{W}ruby":
            self._read_runs(element, run, paragraph)
        elif element.tag == f"{W}txbxContent":
            paragraph.asides += self._blocks(element)
        elif element.tag == DIAGRAM:
            paragraph.asides += diagram_blocks(self._package.linked_xml(element.get(f"{RELATION}dm")), look(run))
        elif element.tag in _PICTURES:
            if element.getroottree().getroot() is self._package.body.getparent():  # not a letterhead
                paragraph.asides += picture_text(
                    self._package.linked(element.get(_PICTURES[element.tag]))[1], self._limits
                )
        elif element.tag in _NOTES:
            self._read_note(element, run, paragraph)
        elif element.tag == f"{W}sym":
            with suppress(ValueError):
                code = int(element.get(f"{W}char", ""), 16)
                shown = symbols_of(element.get(f"{W}font", "")).get(code | PRIVATE, code if 0xFF < code < 0xD800 else 0)
                paragraph.pieces.append(_piece(chr(shown) if shown else "", run))
        elif text := _CHARACTERS.get(element.tag) or (element.text or "").replace(LINE_BREAK, " "):
            text = text.translate(symbols_of(run.get("latinFont", "")))
            is_raised = _is_raised(run, paragraph.pieces)
            paragraph.pieces.append(_piece(raised(paragraph.pieces, text) if is_raised else text, run))

    def _read_note(self, reference: Element, run: Properties, paragraph: _Paragraph) -> None:
        note = self._notes.pop((_NOTES[reference.tag], reference.get(f"{W}id")), None)
        if note is not None:
            self._notes_seen += 1
            label = f"[{self._notes_seen}]"
            text = " ".join([label, *(block.text for block in self._blocks(note))])
            paragraph.pieces.append(_piece(label, run))
            paragraph.asides += blocks_of([_piece(text, self._styles.default_run)], Kind.FOOTNOTE)

    def _rows(self, table: Element, ground: Colour | None) -> list[list[Compartment]]:
        own = properties(table.find(f"{W}tblPr"))
        ground = None if self._styles.shades_table(own.get("tblStyle")) else from_hex(own.get("shd")) or ground
        rows: list[list[Compartment]] = []
        tops: dict[int, tuple[int, int]] = {}  # by column, where in `rows` its vertically merged cell began
        for row in _find(table, {f"{W}tr"}):
            settings = properties(row.find(f"{W}trPr"))
            if "del" in settings:
                continue
            column = min(integer(settings.get("gridBefore")), WIDEST_TABLE)
            cells = [Compartment((), columns=column)] if column else []
            rows.append(cells)
            for cell in _find(row, {f"{W}tc"}):
                merges = properties(cell.find(f"{W}tcPr"))
                blocks = self._blocks(cell, from_hex(merges.get("shd")) or ground)
                width = min(integer(merges.get("gridSpan")) or 1, WIDEST_TABLE)
                if merges.get("vMerge") in ("", "continue") and column in tops:
                    at, position = tops[column]
                    top = rows[at][position]
                    rows[at][position] = top._replace(blocks=[*top.blocks, *blocks], rows=len(rows) - at)
                elif merges.get("hMerge") in ("", "continue") and cells:
                    left = cells[-1]
                    cells[-1] = left._replace(blocks=[*left.blocks, *blocks], columns=left.columns + width)
                else:
                    tops[column] = len(rows) - 1, len(cells)
                    cells.append(Compartment(blocks, columns=width, header=is_on(settings.get("tblHeader"))))
                column += width
        if rows and (all(is_bold(cell.blocks) for cell in rows[0]) or self._styles_first_row(table)):
            rows[0] = [cell._replace(header=True) for cell in rows[0]]
        return rows

    def _styles_first_row(self, table: Element) -> bool:
        options = table.find(f"{W}tblPr/{W}tblLook")
        wanted = options is not None and is_on(options.get(f"{W}firstRow"))
        return wanted and self._styles.sets_first_row(value(table.find(f"{W}tblPr"), "tblStyle"))


def _is_raised(run: Properties, before: list[StyledPiece]) -> bool:
    """A superscript, or text that is lifted and made smaller by hand. Converters lift whole lines too."""
    is_lifted = integer(run.get("position")) > 0 and before and look(run).size < before[-1].style.size
    return run.get("vertAlign") == "superscript" or bool(is_lifted)


def _piece(text: str, run: Properties) -> StyledPiece:
    return StyledPiece(text.upper() if is_on(run.get("caps")) else text, look(run))
