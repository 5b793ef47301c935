"""Plain text: one block a paragraph, whether or not its lines were wrapped."""

import re
from collections.abc import Iterator

from doc2dial.core.blocks import Reading, Style
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.flow import decode, joint, paragraph

_ITEM = re.compile(
    r"[•·▪●*-]\s|[(（]\w{1,4}[)）]|\d+(\.\d+)*[.)、．]|\d+(\.\d+)+\s|[A-Za-z][.)]\s|[一二三四五六七八九十]+、"
    r"|第\s*[\d一二三四五六七八九十百零〇]+\s*(部分|[编章节節条條])|(ARTICLE|Article|SECTION|Section)\s+[\dIVX]"
)
_ENDED = re.compile(r"""[.!?:;。！？：；]["”’)）]*$""")
_FULL_LINE = 0.7  # of the wrapping width
_LEAST_WIDTH, _MOST_WIDTH = 40, 260  # in half-width columns; wider text was never wrapped


def read_text(name: str, data: bytes, limits: Limits) -> Reading:
    return Reading(name, tuple(paragraph([(text, Style())]) for text in paragraphs(decode(data, limits))))


def _width(line: str) -> int:
    return (len(line) + len(line.encode())) // 2  # a Han character takes two columns, and three bytes


def paragraphs(text: str) -> Iterator[str]:
    lines = [line.strip() for line in text.replace("\xa0", " ").splitlines()]
    widths = sorted(_width(line) for line in lines if line)
    wrap = max(widths[len(widths) * 9 // 10] if widths else 0, _LEAST_WIDTH)
    parts: list[str] = []
    for line in [*lines, ""]:
        if parts and line and _continues(parts[-1], line, wrap):
            parts += [joint(parts[-1], line), line]
            continue
        if parts:
            yield "".join(parts)
        parts = [line] if line else []


def _continues(before: str, line: str, wrap: int) -> bool:
    full = wrap <= _MOST_WIDTH and _width(before) >= _FULL_LINE * wrap
    if _ITEM.match(line):
        return full and before[-1].islower() and not re.search(r"\b(and|or)$", before) and line[0] == "("
    if _ENDED.search(before):
        return full and _width(before) + _width(line.split()[0][:12]) >= wrap and not line.isupper()
    return full or line[0].islower() or before[-1] in ",，、"
