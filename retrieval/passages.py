"""Passages: the short pieces of a section that are searched, ranked and quoted."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.blocks import CELL_BREAK, Cell
from doc2dial.core.document import Document, Section, Span
from doc2dial.core.text import is_chinese, letters, sentences, trimmed

Vectors = NDArray[np.float32]

STORED = np.dtype("<f2")
VERSION = 4  # of `split` and `searchable`; stored vectors depend on both
ENGLISH_CHARACTERS = 340
CHINESE_CHARACTERS = 120
_LONGEST_UNCUT = 1.35  # times the usual size: a sentence that is a little too long stays whole
_ROW_SHARE = 0.4  # of the usual size: only table rows shorter than this share a passage
_CONTEXT_SHARE = 0.3  # of the usual size, for each of a heading, a lead-in and the column names
_LEAD_IN_REACH = 12  # times the usual size
_CONTENTS_SHARE = 0.6  # of a passage's lines
_BREAKS = tuple(map(re.compile, (r"[;；]\s*|\s(?=[•▪●] )", r"[,，:：、]\s*(?!\d)|\s\|\s", r"\s+", r"(?s).")))
# Dots that lead to a page or to clauses' numbers. Those of a price list lead to an amount.
_CLAUSE = r"[1-9]\d?(?:\.[1-9]\d?){1,2}"
_PLACE = rf"(?:{_CLAUSE}[;；、,，]? ?){{1,9}}|[A-Z]?-?\d{{1,4}}|(?i:[ivxl]{{1,5}})|[一二三四五六七八九十]{{1,3}}"
_LEADERS = re.compile(rf"(?:(?:[.…·_] ?){{4}}|…)[\s|(（-]{{0,3}}第?(?:{_PLACE})[条页頁章]?[\s.)）-]?$")
_CONTENTS_HEADINGS = frozenset({"contents", "tableofcontents", "目录", "目次", "条款目录"})
_BULLET = r"[^\w\s(（\"“‘'《$£€¥]|[①-⑳]"
_ITEM_NUMBER = r"[(（]?(?:\w|\d\d|[ivx]{2,4}|[一二三四五六七八九十]{2})[)）.、．]"
_ITEM = re.compile(rf"\s*(?:{_BULLET}|{_ITEM_NUMBER}|[a-z])")
_ENDS_IN_PAGE = re.compile(r"\d\W?$")


class Passage(NamedTuple):
    """`text[start:end]` of the section with this index. A section with no text has one empty passage."""

    section: int
    start: int
    end: int


class Embedding(NamedTuple):
    """A passage's vectors, as they are stored.

    `vector` is the whole text's unit vector in float16. `tokens` has the signs of each token's vector, as bits.
    `chinese` says which encoder made them.
    """

    vector: bytes
    tokens: bytes = b""
    chinese: bool = False


@dataclass(frozen=True)
class Passages:
    """A document's passages, and the embedding of each."""

    spans: tuple[Passage, ...]
    embeddings: Sequence[Embedding]

    @cached_property
    def vectors(self) -> Vectors:
        joined = np.frombuffer(b"".join(one.vector for one in self.embeddings), STORED)
        return joined.astype(np.float32).reshape(len(self.spans), -1)

    @cached_property
    def chinese(self) -> NDArray[np.bool_]:
        return np.array([one.chinese for one in self.embeddings], bool)


def split(document: Document) -> tuple[Passage, ...]:
    """The passages of a document in order, at least one. Tables of contents and the bare title have none."""
    headings = {letters(section.heading).strip("0123456789") for section in document.sections} - {""}
    passages = [
        Passage(section.index, *span)
        for section in document.sections
        for span in _split_section(section)
        if not _is_contents(section, span, headings) and (section.path or span.of(section.text) != document.title)
    ]
    return tuple(passages) or (Passage(0, 0, 0),)


def searchable(document: Document, passage: Passage) -> str:
    """A passage's words after what they depend on: its last two headings, and its column names or lead-in.

    In a document without headings, the title stands in for them.
    """
    section = document.sections[passage.section]
    longest = int(_CONTEXT_SHARE * usual_size(section))
    context = [heading[:longest] for heading in section.path[-2:]]
    if len(document.sections) == 1 and not context and document.title not in section.text[passage.start : passage.end]:
        context = [document.title[:longest]]
    if above := introduction(section, passage.start):
        context.append(above.of(section.text)[-longest:])
    return "\n".join([*context, section.text[passage.start : passage.end]])


def statement(document: Document, passage: Passage) -> str:
    """A passage's own words. A subheading with nothing under it, such as a peril in a list, says its heading."""
    section = document.sections[passage.section]
    following = document.sections[section.index + 1 : section.index + 2]
    if section.text or section.parent is None or any(one.parent == section.index for one in following):
        return section.text[passage.start : passage.end]
    return section.heading


def introduction(section: Section, offset: int) -> Span | None:
    """The header row of the table, or the lead-in of the list, that the text at `offset` continues."""
    if table := table_at(section, offset):
        headers = [cell for cell in table if cell.header] or [cell for cell in table if cell.row == table[0].row]
        row = Span(headers[0].start, max(cell.end for cell in headers))
        return row if row.end <= offset else None
    start = max(offset - _LEAD_IN_REACH * usual_size(section), 0)
    before = section.text[start:offset]
    lines = before.split("\n")
    end = offset
    for back, line in enumerate(reversed(lines)):
        if line.rstrip().endswith((":", "：", ":-", "—")):
            last = sentences(line)[-1]
            return Span(end - len(line) + last.start, end - len(line) + last.end)
        if back and not is_item(line) and line.rstrip().endswith((".", "。")):
            return None
        end -= len(line) + 1
    return None


def is_lead_in(text: str) -> bool:
    """Whether the text ends as the lead-in of a list does, with a colon."""
    return text.endswith((":", "："))


def is_item(line: str) -> bool:
    """Whether a line opens as a list's item does: with a bullet, a number, a letter or in lower case."""
    return bool(_ITEM.match(line))


def table_at(section: Section, offset: int) -> Sequence[Cell]:
    """The cells of the table that holds this offset; none if it is outside every table."""
    position = bisect_right(section.tables, offset, key=lambda table: table[0].start - len(CELL_BREAK) if table else 0)
    table = section.tables[position - 1] if position else ()
    return table if table and offset <= table[-1].end else ()


def usual_size(section: Section) -> int:
    """The characters that a passage of this section aims at."""
    return CHINESE_CHARACTERS if is_chinese(section.text[:200] or section.heading) else ENGLISH_CHARACTERS


def _split_section(section: Section) -> list[Span]:
    """Short lines are joined and long ones cut, so that a passage seldom holds parts of two paragraphs."""
    size = usual_size(section)
    spans: list[Span] = []
    for line in re.finditer(r".+", section.text):
        room = size * _ROW_SHARE if table_at(section, line.start()) else size
        for number, piece in enumerate(_pieces(section.text, trimmed(section.text, *line.span()), size)):
            if spans and not number and piece.end - spans[-1].start <= room:
                spans[-1] = spans[-1]._replace(end=piece.end)
            elif piece.end > piece.start:
                spans.append(piece)
    return spans or [Span(0, 0)]


def _pieces(text: str, span: Span, size: int, depth: int = -1) -> Iterator[Span]:
    """The span in parts of about equal length, cut between sentences, or else at ever weaker breaks."""
    length = span.end - span.start
    if length <= size * _LONGEST_UNCUT:
        yield span
        return
    words = span.of(text)
    ends = [one.end for one in sentences(words)] if depth < 0 else [one.end() for one in _BREAKS[depth].finditer(words)]
    aim = length / math.ceil(length / size)
    start = last = 0
    for end in [*ends, length]:
        if last > start and end - start - aim > aim - (last - start):
            yield from _pieces(text, trimmed(text, span.start + start, span.start + last), size, depth + 1)
            start = last
        last = end
    yield from _pieces(text, trimmed(text, span.start + start, span.end), size, depth + 1)


def _is_contents(section: Section, span: Span, headings: set[str]) -> bool:
    """Whether most of the span's lines point to a heading or a page."""
    lines = span.of(section.text).splitlines()
    headed = letters(section.heading) in _CONTENTS_HEADINGS
    entries = sum(
        bool(_LEADERS.search(line) or (headed and _ENDS_IN_PAGE.search(line)))
        or ((headed or len(lines) > 2) and letters(line).strip("0123456789") in headings)
        for line in lines
    )
    return entries >= _CONTENTS_SHARE * len(lines) if lines else headed
