"""Blocks recut so that each heading starts one block and ends in it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from doc2dial.core.blocks import Block
from doc2dial.core.numbering import number_of
from doc2dial.extraction.structure.heuristic import LONGEST_HEADING, PROSE
from doc2dial.extraction.structure.outline import Heading, Outline
from doc2dial.extraction.structure.sections import join, part

_CAPITALISED = r"[A-Z][\w’'/&-]*[,;]?\s+(?:[a-z]{1,5}\s+){0,2}"
# A titled clause after the end of a sentence, as in "11. General. (a) Governing Law. This ...".
_INNER_CLAUSE = re.compile(
    r"[.:;](?<=[a-zA-Z)”\"][.:;])(?<!No\.)(?<!Sec\.)[”\"]?\s+(?="
    rf"(?:(?:Section\s+)?\d{{1,2}}(?:\.|(?:\.\d{{1,2}}){{1,3}}\.?)|\([a-z]{{1,3}}\))\s+(?:{_CAPITALISED}){{0,9}}[A-Z][\w’'/-]+[.:]\s"
    r"|ARTICLE\s+[IVX\d]+\b)"
)
_FILING_LABEL = re.compile(r"(?:(?:exhibit\s*|ex-)\d+\.\d+\S*(?: .{0,40}?\.(?:htm|txt))?\s*)+", re.IGNORECASE)
_CAPTION = re.compile("【[^【】]{1,40}】")
_ARTICLE = re.compile(r"第.{1,8}[条條]")
_OPENING_BLOCKS = 4
_SENTENCE = re.compile(r"[。；;：:，,]$|[a-z]{2} [a-z]+\.$|\b(?:is|are|shall|will|must|may) .*\.$")


def segmented(blocks: Sequence[Block]) -> tuple[Block, ...]:
    result: list[Block] = []
    if (
        blocks
        and not blocks[0].level
        and (label := _FILING_LABEL.match(blocks[0].text))
        and label.end() < len(blocks[0].text)
    ):
        blocks = [part(blocks[0], 0, label.end()), part(blocks[0], label.end(), len(blocks[0].text)), *blocks[1:]]
    for block in (clause for whole in blocks for clause in _clauses(whole)):
        if result and not is_filing_label(result, len(result) - 1) and _names(result[-1], block):
            result[-1] = _joined(result[-1], block)
        else:
            result.append(block)
    return tuple(result)


def with_captions(outline: Outline) -> Outline:
    """A caption in brackets above a numbered article, as Taiwanese policies print it, joins the article's heading."""
    by_block = {heading.block: heading for heading in outline.headings}
    blocks: list[Block] = []
    headings: dict[int, Heading] = {}
    for index, block in enumerate(outline.blocks):
        heading = by_block.get(index)
        if heading and blocks and _CAPTION.fullmatch(blocks[-1].text) and _ARTICLE.match(block.text):
            heading = heading._replace(end=len(blocks[-1].text) + 1 + heading.end)
            block = _joined(blocks.pop(), block)
        if heading:
            headings[len(blocks)] = heading._replace(block=len(blocks))
        blocks.append(block)
    return replace(outline, blocks=tuple(blocks), headings=tuple(headings.values()))


def _joined(first: Block, second: Block) -> Block:
    joined = join([first, second], " ")
    return replace(first, text=joined.text, runs=joined.runs, level=first.level or second.level)


def is_filing_label(blocks: Sequence[Block], index: int) -> bool:
    """Whether the block is only a label such as "Exhibit 10.5", which a filed contract bears above its title."""
    return index < _OPENING_BLOCKS and bool(_FILING_LABEL.fullmatch(blocks[index].text))


def _names(before: Block, block: Block) -> bool:
    """Whether the block is the title of a number that stands alone before it, as "DEFINITIONS" under "ARTICLE I"."""
    if len(before.text) > LONGEST_HEADING // 4 or len(block.text) > LONGEST_HEADING or before.page != block.page:
        return False
    number = number_of(before.text)
    alone = number and number.values and not before.text[number.end :].strip(" .:：-–—")
    prose = before.kind in PROSE and block.kind in PROSE
    if before.level or block.level:  # under a declared heading, a plain short line is text
        stands_out = block.text.isupper() or (block.runs and all(run.style.bold for run in block.runs))
        prose = prose and (not before.level or before.level == block.level or bool(stands_out and not block.level))
    return bool(alone and prose and not number_of(block.text) and not _SENTENCE.search(block.text))


def _clauses(block: Block) -> list[Block]:
    """On a page, a clause must also start a line or follow a short heading."""
    starts = (
        [match.end() for match in _INNER_CLAUSE.finditer(block.text)] if block.kind in PROSE and not block.level else []
    )
    if starts and block.runs and block.runs[0].box:
        lines = {run.start for run in block.runs}
        starts = [start for start in starts if start in lines or (start < LONGEST_HEADING and number_of(block.text))]
    return [part(block, *ends) for ends in pairwise([0, *starts, len(block.text)])]
