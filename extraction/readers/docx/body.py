"""Walking a Word document's paragraphs, tables, notes and text boxes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from doc2dial.core.blocks import Block, Kind
from doc2dial.extraction.readers.docx.numbering import BULLET, Numbering
from doc2dial.extraction.readers.docx.package import Element, Package, W, integer, is_on, value
from doc2dial.extraction.readers.docx.styles import Properties, Styles, heading_level, look, properties
from doc2dial.extraction.readers.markup import (
    LINE_BREAK,
    Compartment,
    Piece,
    blocks_of,
    blocks_of_table,
    is_bold,
    raised,
)

_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_UNSEEN = {W + name for name in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "rt")}
_CHARACTERS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}br": LINE_BREAK, f"{W}cr": LINE_BREAK, f"{W}noBreakHyphen": "-"}
_NOTES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_INLINE = {f"{W}t", f"{W}fldChar", f"{W}txbxContent", f"{W}sym", f"{W}ruby", _MATH_TEXT, *_CHARACTERS, *_NOTES}
# Characters of the Symbol and Wingdings fonts that carry meaning in forms and limits.
_SYMBOLS = {
    "Symbol": {"A3": "≤", "B3": "≥", "B4": "×", "B1": "±", "B0": "°", "B7": BULLET, "2D": "−", "6D": "μ"},
    "Wingdings": {"FC": "✓", "FB": "✗", "FE": "☑", "FD": "☒", "A8": "☐", "6F": "☐"},
}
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
    pieces: list[Piece] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)  # its notes and text boxes


class Body:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._styles = Styles(package.parts("styles"))
        self._numbering = Numbering(package.parts("numbering"), self._styles)
        self._notes = {
            (kind, note.get(f"{W}id")): note
            for kind in _NOTES.values()
            for part in package.parts(f"{kind}s")
            for note in part
        }
        self._notes_seen = 0
        self._fields: list[bool] = []  # for each open field, whether its result has begun

    def read(self) -> list[Block]:
        blocks = self._blocks(self._package.body)
        for name, kind in (("header", Kind.HEADER), ("footer", Kind.FOOTER)):
            found = (block for part in self._package.parts(name) for block in self._blocks(part))
            blocks += {block.text: replace(block, kind=kind, level=None) for block in found}.values()
        return blocks

    def _blocks(self, parent: Element) -> list[Block]:
        blocks, current = [], _Paragraph()
        for element in _find(parent, {f"{W}p", f"{W}tbl"}):
            if element.tag == f"{W}tbl":
                blocks += [*blocks_of(current.pieces), *current.asides, *blocks_of_table(self._rows(element))]
                current = _Paragraph()
                continue
            own = properties(element.find(f"{W}pPr"))
            style = self._styles[own.get("pStyle", self._styles.default_paragraph)]
            run, mark = self._styles.default_run | style.run, properties(element.find(f"{W}pPr/{W}rPr"))
            self._read_runs(element, run, current)
            if "del" in mark or "moveFrom" in mark or (is_on((run | mark).get("vanish")) and "specVanish" not in mark):
                continue  # with its mark gone, the paragraph joins the next
            number = self._numbering.next(style.paragraph | own)
            if number and (current.pieces or number.text.strip() != BULLET):
                current.pieces.insert(0, _piece(number.text, run | mark | number.run))
            level = heading_level(style.paragraph | own) if style.kind is Kind.TEXT else None
            blocks += [*blocks_of(current.pieces, style.kind, level), *current.asides]
            current = _Paragraph()
        return [*blocks, *blocks_of(current.pieces), *current.asides]

    def _read_runs(self, parent: Element, inherited: Properties, paragraph: _Paragraph) -> None:
        for element in _find(parent, {f"{W}r", _MATH_TEXT}):
            own = properties(element.find(f"{W}rPr"))
            run = inherited | self._styles[own.get("rStyle")].run | own
            for child in [element] if element.tag == _MATH_TEXT else _find(element, _INLINE):
                if child.tag == f"{W}fldChar":
                    self._follow_field(child.get(f"{W}fldCharType"))
                elif all(self._fields) and not is_on(run.get("vanish")):
                    self._read_inline(child, run, paragraph)

    def _follow_field(self, event: str | None) -> None:
        if event == "begin":
            self._fields.append(False)
        elif self._fields:
            self._fields[-1:] = [True] if event == "separate" else []

    def _read_inline(self, element: Element, run: Properties, paragraph: _Paragraph) -> None:
        if element.tag == f"{W}ruby":
            self._read_runs(element, run, paragraph)
        elif element.tag == f"{W}txbxContent":
            paragraph.asides += self._blocks(element)
        elif element.tag in _NOTES:
            note = self._notes.pop((_NOTES[element.tag], element.get(f"{W}id")), None)
            if note is not None:
                self._notes_seen += 1
                label = f"[{self._notes_seen}]"
                text = " ".join([label, *(block.text for block in self._blocks(note))])
                paragraph.pieces.append(_piece(label, run))
                paragraph.asides += blocks_of([_piece(text, self._styles.default_run)], Kind.FOOTNOTE)
        elif element.tag == f"{W}sym":
            symbols = _SYMBOLS.get(element.get(f"{W}font", ""), {})
            paragraph.pieces.append(_piece(symbols.get(element.get(f"{W}char", "")[-2:].upper(), ""), run))
        elif text := _CHARACTERS.get(element.tag) or (element.text or "").replace(LINE_BREAK, " "):
            is_raised = run.get("vertAlign") == "superscript"
            paragraph.pieces.append(_piece(raised(paragraph.pieces, text) if is_raised else text, run))

    def _rows(self, table: Element) -> list[list[Compartment]]:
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
                merges, blocks = properties(cell.find(f"{W}tcPr")), self._blocks(cell)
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


def _piece(text: str, run: Properties) -> Piece:
    return Piece(text.upper() if is_on(run.get("caps")) else text, look(run))
