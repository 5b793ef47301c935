"""Which blocks are headings, and at what level: what the model, the heuristic, the file and a person can each say."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from doc2dial.core.blocks import FURNITURE, Block, Kind
from doc2dial.core.corrections import HeadingCorrection
from doc2dial.core.numbering import number_of

ROOT = -1
_MOST_TEXT = 0.8


class Heading(NamedTuple):
    """`text[:end]` of a block, whose rest is body. `shown`, if given, stands in place of the printed words.

    Level 0 heads one of several articles in a file. Only the order of the other levels matters.
    """

    block: int
    end: int
    level: int
    shown: str | None = None


@dataclass(frozen=True, slots=True)
class Outline:
    """A file's blocks without page furniture, and its headings in reading order."""

    blocks: tuple[Block, ...]
    headings: tuple[Heading, ...] = ()
    title: str = ""


def content(blocks: Sequence[Block]) -> tuple[Block, ...]:
    return tuple(block for block in blocks if block.kind not in FURNITURE and block.text.strip())


def parents_of(levels: Sequence[int]) -> list[int]:
    """For each heading, the position of the nearest earlier one of a lower level, or `ROOT`."""
    parents: list[int] = []
    for index, level in enumerate(levels):
        parent = index - 1
        while parent != ROOT and levels[parent] >= level:
            parent = parents[parent]
        parents.append(parent)
    return parents


def at_depths(headings: Sequence[Heading]) -> list[Heading]:
    """The same tree, with each level one more than its parent's."""
    result: list[Heading] = []
    for heading, parent in zip(headings, parents_of([heading.level for heading in headings]), strict=True):
        result.append(heading._replace(level=min(heading.level, 1) if parent == ROOT else result[parent].level + 1))
    return result


def declared_outline(blocks: tuple[Block, ...]) -> Outline:
    """The headings that the file itself declares, by Word styles, HTML tags or Markdown marks.

    None if they begin only after most of the text, as where a page's footer has the only one.
    """
    title = next((block.text for block in blocks if block.kind is Kind.TITLE), "")
    headings = [
        Heading(index, len(block.text), block.level)
        for index, block in enumerate(blocks)
        if block.level is not None and block.kind is not Kind.TITLE
    ]
    lengths = [len(block.text) for block in blocks]
    if not headings or sum(lengths[: headings[0].block]) > _MOST_TEXT * sum(lengths):
        return Outline(blocks, (), title)
    if _is_bundle(blocks, headings):
        top = headings[0].level
        headings = [heading._replace(level=heading.level - top) for heading in headings]
        title = title or blocks[headings[0].block].text
    return Outline(blocks, tuple(headings), title)


def _is_bundle(blocks: Sequence[Block], headings: Sequence[Heading]) -> bool:
    """Whether the file opens with one of several unnumbered top headings, and the numbering starts anew under each."""
    numbers = [*(number_of(blocks[heading.block].text) for heading in headings), None]
    tops = [index for index, heading in enumerate(headings) if heading.level <= headings[0].level]
    restarts = (
        headings[top].level == headings[0].level and not numbers[top] and (n := numbers[top + 1]) and n.values == (1,)
        for top in tops
    )
    return headings[0].block == 0 and len(tops) > 1 and all(restarts)


def corrected(outline: Outline, corrections: Sequence[HeadingCorrection]) -> Outline:
    """The outline as a person wants it. A correction whose words are gone is passed over."""
    headings = {heading.block: heading for heading in at_depths(outline.headings)}
    texts = [(block.text, block.page) for block in outline.blocks]
    for correction in corrections:
        if place := correction.locate(texts):
            block, end = place
            headings.pop(block, None)
            if correction.level is not None:
                headings[block] = Heading(block, end, correction.level, correction.title)
    return replace(outline, headings=tuple(at_depths(sorted(headings.values()))))
