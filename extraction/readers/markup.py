"""What Word and HTML share: line breaks that part paragraphs, headings that run on, and tables used for layout."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from doc2dial.core.blocks import Block, Kind, Run, Style
from doc2dial.extraction.readers.flow import RAISED, joint, paragraph
from doc2dial.extraction.readers.tables import GridCell, is_bilingual, table

LINE_BREAK = "\n"
LONGEST_HEADING = 200
LONGEST_LEAD = 100
PROSE_BYTES = 100  # in UTF-8: about 18 English words, or 33 Chinese characters
SENTENCE_BYTES = 40
_PARTING = " .:。：–—-"  # between a run-in heading and its body
_SENTENCE_END = re.compile(r"[.;:。；：]$")
_MARKER = re.compile(
    r"[•·▪●◦o§*-]|[(（]?(?:\d{1,3}|[A-Za-z]|[ivxIVX]{1,5}|[一二三四五六七八九十]+)[.)）、．]|\d+(?:\.\d+)+\.?"
    r"|第.{1,6}[条條章节節]|(?i:section|article) [\d.IVX]+"
)
_CLAUSE_NUMBER = re.compile(r"\d{1,2}\.\d{1,2}\.? |第.{1,6}[条條]|(?i:section|article|clause) [\dIVX]")
_SPACES = re.compile(r"[ \t\r\n\f\xa0]+")

_NUMERATOR = re.compile(rf"{re.escape(RAISED)}\d+[/⁄]\d")


class StyledPiece(NamedTuple):
    """Text in one style, or `LINE_BREAK`."""

    text: str
    style: Style


class Compartment(NamedTuple):
    """A table's cell, before it is known whether the table holds data or only lays out text."""

    blocks: Sequence[Block]
    rows: int = 1
    columns: int = 1
    header: bool = False

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)


def raised(before: Sequence[StyledPiece], text: str) -> str:
    """A superscript, as it is written after these pieces."""
    return RAISED + text if text[:1].isdigit() and before and before[-1].text[-1:].isdigit() else text


def unstyled(runs: Iterable[tuple[str, bool]]) -> list[StyledPiece]:
    """Pieces in one style, from texts that are each a superscript or not."""
    pieces: list[StyledPiece] = []
    for text, is_raised in runs:
        if text:
            pieces.append(StyledPiece(raised(pieces, text) if is_raised else text, Style()))
    return pieces


def line_of(runs: Iterable[tuple[str, bool]]) -> str:
    """One line, from texts that are each a superscript or not."""
    return _block(unstyled(runs)).text


def _block(pieces: Sequence[StyledPiece], kind: Kind = Kind.TEXT, level: int | None = None) -> Block:
    """White space collapses, and neighbours of one style make one run."""
    kept: list[tuple[str, Style]] = []
    for index, (text, style) in enumerate(pieces):
        if text.startswith(RAISED) and _NUMERATOR.match("".join(piece.text for piece in pieces[index : index + 3])):
            text = " " + text.removeprefix(RAISED)  # 66 2/3
        if text == LINE_BREAK and kept and index + 1 < len(pieces):
            text = joint(kept[-1][0], pieces[index + 1].text)
        text = _SPACES.sub(" ", text)
        if text := text.lstrip(" ") if kept and kept[-1][0].endswith(" ") else text:
            kept.append((text, style))
    runs = groupby(kept, key=lambda piece: piece[1])
    return paragraph([("".join(text for text, _ in run), style) for style, run in runs], kind, level)


def _lines(pieces: Sequence[StyledPiece]) -> Iterator[list[StyledPiece]]:
    """A line break starts a paragraph, unless the sentence plainly goes on."""
    line: list[StyledPiece] = []
    for index, piece in enumerate(pieces):
        following = "".join(after.text for after in pieces[index + 1 : index + 3]) if piece.text == LINE_BREAK else ""
        if piece.text == LINE_BREAK and not re.match(r" *[a-z]{2,}\b(?![.)])", following):
            yield line
            line = []
        else:
            line.append(piece)
    yield line


def _lead(pieces: Sequence[StyledPiece]) -> int:
    """How many pieces make up a number and an emphasised phrase before plain text; 0 if there is no such lead."""
    plain = [
        not (p.style.bold or p.style.italic or p.style.underline) and any(map(str.isalnum, p.text)) for p in pieces
    ]
    start = next((at for at, piece in enumerate(pieces) if not plain[at] and any(map(str.isalpha, piece.text))), None)
    if start is None or True not in plain[start:]:
        return 0
    end, number = plain.index(True, start), _block(pieces[:start]).text
    return end * (len(_block(pieces[:end]).text) <= LONGEST_LEAD and bool(not number or _MARKER.fullmatch(number)))


def blocks_of(pieces: Sequence[StyledPiece], kind: Kind = Kind.TEXT, level: int | None = None) -> list[Block]:
    """One paragraph of the file, which may be several blocks or none.

    Contracts often give a heading style to a whole clause, for its numbering. Only its lead phrase is then a heading.
    """
    if level or kind is Kind.TITLE:
        whole = _block(pieces, kind, level)
        text, lead = whole.text, _lead(pieces)
        longest = PROSE_BYTES if is_bold([whole]) else SENTENCE_BYTES
        is_prose = _SENTENCE_END.search(text) and (lead or len(text.encode()) > longest)
        if not is_prose and len(text) <= LONGEST_HEADING:
            return [whole] if text else []
        if lead and level:
            *heading, last = pieces[:lead]
            while not last.text.strip(_PARTING):
                last = heading.pop()
            first, *rest = pieces[lead:]
            heading.append(last._replace(text=last.text.rstrip(_PARTING)))
            return [_block(heading, kind, level), *blocks_of([first._replace(text=first.text.lstrip(_PARTING)), *rest])]
    return [block for line in _lines(pieces) if (block := _block(line, kind)).text]


def _is_layout(rows: Sequence[Sequence[Compartment]]) -> bool:
    """Whether a table only arranges headings or numbered clauses on the page."""
    filled = [cells for row in rows if (cells := [cell for cell in row if cell.blocks])]
    inner = (block for cells in filled[1:] or filled for cell in cells if not cell.header for block in cell.blocks)
    if not filled or max(map(len, filled)) < 2 or any(block.level or block.cells for block in inner):
        return True
    numbered = [cells for cells in filled if len(cells) <= 3 and _MARKER.fullmatch(cells[0].text)]
    clauses = [cells for cells in filled if cells in numbered or _is_titled_clause(cells)]
    is_prose = sum(len(cells[-1].text.encode()) for cells in clauses) > PROSE_BYTES * len(clauses)
    is_prose |= all(map(_is_titled_clause, clauses))
    has_header = filled[0] not in clauses and len(filled[0]) > 1 and all(cell.header for cell in filled[0])
    is_list = len(numbered) == len(filled) and max(map(len, filled)) == 2
    return is_list or (2 * len(clauses) >= len(filled) and is_prose and not has_header)


def _is_titled_clause(cells: Sequence[Compartment]) -> bool:
    """Whether a row starts with a clause's number and ends with a sentence."""
    last = cells[-1].text
    is_sentence = len(last.encode()) > SENTENCE_BYTES and last.endswith((".", "。"))
    return len(cells) <= 3 and is_sentence and _CLAUSE_NUMBER.match(f"{cells[0].text} ") is not None


def _numbered(number: Block, block: Block) -> Block:
    shift = len(number.text) + 1
    runs = (*number.runs, *(Run(run.start + shift, run.end + shift, run.style) for run in block.runs))
    return replace(block, text=f"{number.text} {block.text}", runs=runs)


def blocks_of_table(rows: Sequence[Sequence[Compartment]]) -> list[Block]:
    """Read a table as one block or, where it only lays out text, as the blocks in its cells.

    A row that holds another table is read cell by cell, between the rows above it and the rows below.
    """
    pairs = [row for row in rows if len(row) == 2]
    if len(pairs) == len(rows) and is_bilingual([(left.text, right.text) for left, right in pairs]):
        return [block for column in zip(*pairs, strict=True) for cell in column for block in cell.blocks]
    blocks: list[Block] = []
    has_headings = any(block.level for row in rows for cell in row for block in cell.blocks)
    for is_nest, group in groupby(rows, lambda row: any(block.cells for cell in row for block in cell.blocks)):
        part = list(group)
        filled = [row for row in part if any(cell.blocks for cell in row)]
        is_short = all(len(cell.text.encode()) <= SENTENCE_BYTES for row in filled for cell in row)
        is_banner = len(filled) < 2 and (has_headings or not is_short or len(part) == len(rows))
        if is_nest or is_banner or _is_layout(part):
            blocks += [block for row in part for block in _blocks_of_row(row)]
        else:
            blocks.append(table([GridCell(cell.text, *cell[1:], is_bold(cell.blocks)) for cell in row] for row in part))
    return blocks


def _blocks_of_row(row: Sequence[Compartment]) -> list[Block]:
    blocks = [block for cell in row for block in cell.blocks]
    if len(blocks) > 1 and _MARKER.fullmatch(blocks[0].text) and not blocks[1].cells:
        blocks[:2] = [_numbered(*blocks[:2])]
    return blocks


def is_bold(blocks: Sequence[Block]) -> bool:
    return all(run.style.bold for block in blocks for run in block.runs if block.text[run.start : run.end].strip())


def with_title(blocks: Sequence[Block]) -> list[Block]:
    """A first heading that is the only one of the top level is the title, and the others move up."""
    headings = [block for block in blocks if block.level]
    if not headings or headings[0].level != 1 or any(block.level == 1 for block in headings[1:]):
        return list(blocks)
    return [
        replace(block, kind=Kind.TITLE if block.level == 1 else block.kind, level=block.level - 1 or None)
        if block.level
        else block
        for block in blocks
    ]
