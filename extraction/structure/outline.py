"""An outline says which blocks are headings, and at what level."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from doc2dial.core.blocks import FURNITURE, Block

ROOT = -1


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
