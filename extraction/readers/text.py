"""Plain text: one block a paragraph, whether or not its lines were wrapped."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from doc2dial.core.blocks import Reading, Style
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.flow import decode, joint, paragraph

_ITEM = re.compile(
    r"[•·▪●*-]\s|[(（]\w{1,4}[)）]|\d+(\.\d+)*[.)、．]|\d+(\.\d+)+\s|[A-Za-z][.)]\s|[一二三四五六七八九十]+、"
    r"|第\s*[\d一二三四五六七八九十百零〇]+\s*(部分|[编章节節条條])|(ARTICLE|Article|SECTION|Section)\s+[\dIVX]"
)
_ENDED = re.compile(r"""[.!?:;。！？：；]["”’)）]*$""")
_REFERENCE = re.compile(r"\(|\d+(\.\d+)+\s[a-z]")  # how a line starts when it was wrapped before a clause's number
_ROWS = (  # of a form, and of a table set with spaces
    re.compile(r"[A-Z][\w ]{1,24}: |\w{2,8}："),
    re.compile(r"(?:\S+(?: \S+){0,5}(?:\t| {3})\s*){2}\S"),
)
_FULL_LINE = 0.7  # of the wrapping width
_LEAST_WIDTH = 40  # half-width columns
_MOST_WIDTH = 260  # wider text was never wrapped


def read_text(name: str, data: bytes, limits: Limits) -> Reading:
    return Reading(name, tuple(paragraph([(text, Style())]) for text in paragraphs(decode(data, limits))))


def _width(line: str) -> int:
    return (len(line) + len(line.encode())) // 2  # a Han character takes two columns, and three bytes


def paragraphs(text: str) -> Iterator[str]:
    lines = [line.strip() for line in text.replace("\xa0", " ").splitlines()]
    wrapping = Wrapping(lines)
    parts: list[str] = []
    for before, line in pairwise(["", *lines, ""]):
        if wrapping.continues(before, line):
            parts += [joint(before, line), line]
            continue
        if parts:
            yield "".join(parts)
        parts = [line] if line else []


class Wrapping:
    """How a file's lines were wrapped. If most of the long ones end a sentence, they were not."""

    def __init__(self, lines: Sequence[str]) -> None:
        widths = sorted(_width(line) for line in lines if line)
        self._width = max(widths[len(widths) * 9 // 10] if widths else 0, _LEAST_WIDTH)
        ends = [bool(_ENDED.search(line[-8:])) for line in lines if self._is_full(line)]
        self._is_wrapped = 2 * sum(ends) <= len(ends)

    def _is_full(self, line: str) -> bool:
        return self._width <= _MOST_WIDTH and _width(line) >= _FULL_LINE * self._width

    def continues(self, before: str, line: str) -> bool:
        """Whether a line goes on with the paragraph of the one before. Both are stripped."""
        if not (before and line) or any(row.match(before) and row.match(line) for row in _ROWS):
            return False
        full = self._is_full(before)
        if _ITEM.match(line):
            is_open = full and before[-1].islower() and not re.search(r"\b(and|or)$", before)
            return is_open and bool(_REFERENCE.match(line))
        if _ENDED.search(before[-8:]):
            had_no_room = _width(before) + _width(line.split()[0][:12]) >= self._width
            return self._is_wrapped and full and had_no_room and not line.isupper()
        return full or line[0].islower() or before[-1] in ",，、"
