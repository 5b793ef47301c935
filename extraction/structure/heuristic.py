"""Headings by numbering and typography alone: the "potential headings" of pre-training, and the baseline."""

import re
from collections import Counter
from collections.abc import Sequence

from doc2dial.core.blocks import Block, Kind, Style
from doc2dial.core.numbering import CLAUSE_FAMILIES, FAMILIES, Number, numbers_of
from doc2dial.extraction.structure.outline import Heading, Outline

LONGEST_HEADING = 90
LARGER = 1.12
PROSE = frozenset({Kind.TEXT, Kind.SECTION_TITLE, Kind.TITLE, Kind.SIDEBAR, Kind.CAPTION})
_SENTENCE_END = tuple("。；;，,.：:")
_LEAD_PHRASE = re.compile(r"\s*(?:[A-Z][\w’'/&-]*[,;]?(?: (?:[a-z]{1,4} )*)?){1,10}(?=[.:]\s)")


def body_style(blocks: Sequence[Block]) -> Style:
    """The style that most characters are set in."""
    characters: Counter[Style] = Counter()
    for block in blocks:
        for run in block.runs:
            characters[run.style] += run.end - run.start
    return max(characters, key=characters.__getitem__, default=Style())


def heuristic_outline(blocks: tuple[Block, ...]) -> Outline:
    """Short blocks that stand out, and numbered clauses; levels go by size, then by the kind of number."""
    body = body_style(blocks)
    found: dict[int, tuple[int, tuple[float, int, int]]] = {}
    for index, (block, number) in enumerate(zip(blocks, numbers_of([block.text for block in blocks]), strict=True)):
        if block.kind in PROSE and (end := _heading_end(block, number, body)):
            size = block.runs[0].style.size if block.runs else body.size
            rank = (len(number.values), min(FAMILIES.index(number.family), FAMILIES.index("1.1"))) if number else (1, 0)
            found[index] = end, (-round(size), *rank)
    ranks = sorted({rank for _, rank in found.values()})
    headings = [Heading(index, end, ranks.index(rank) + 1) for index, (end, rank) in found.items()]
    top = [heading for heading in headings if heading.level == 1]
    if len(top) == 1 and blocks[top[0].block].page == 1:
        return Outline(blocks, tuple(heading for heading in headings if heading.level > 1), blocks[top[0].block].text)
    return Outline(blocks, tuple(headings))


def _heading_end(block: Block, number: Number | None, body: Style) -> int:
    """Where the block's heading ends; 0 if it has none."""
    text, style = block.text, block.runs[0].style if block.runs else body
    if number and not number.values:
        return 0
    stands_out = style.size >= LARGER * body.size or (style.bold and not body.bold)
    clause = number is not None and number.family in CLAUSE_FAMILIES
    if number and number.family == "条" and text.endswith(_SENTENCE_END):
        return number.end
    if (stands_out or clause) and 1 < len(text) <= LONGEST_HEADING and not text.endswith(_SENTENCE_END):
        return len(text)
    phrase = _LEAD_PHRASE.match(text[:LONGEST_HEADING], number.end) if number else None
    return phrase.end() if phrase else 0
