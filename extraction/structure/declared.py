"""Files that declare headings by Word styles, HTML tags or Markdown marks, and the headings that they leave out.

Declared headings are sure, and keep their order of rank. The model may add only blocks that are marked out by a
clause number or by their type, since an author who uses heading styles means a plain short line to be text.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from doc2dial.core.blocks import Block, Kind, Style
from doc2dial.core.numbering import CLAUSE_FAMILIES, FAMILIES, Number, number_of
from doc2dial.extraction.structure.columns import Column
from doc2dial.extraction.structure.heuristic import LARGER, LONGEST_HEADING, PROSE, body_style
from doc2dial.extraction.structure.looks import Look
from doc2dial.extraction.structure.outline import ROOT, Heading, Outline, parents_of

_MOST_TEXT = 0.8
_APPENDICES = ("appendix", "附录")
_DIVISIONS = ("part", "部分", "chapter", "章", "节")
_SHORTEST_CAPITALS = 4
_LONGEST_SMALL_WORD = 4


def is_declared(block: Block) -> bool:
    return block.level is not None and block.kind is not Kind.TITLE


def declared_outline(blocks: tuple[Block, ...]) -> Outline:
    """The title and headings that the file itself declares."""
    title = next((block.text for block in blocks if block.kind is Kind.TITLE), "")
    headings = [Heading(at, len(block.text), block.level or 0) for at, block in enumerate(blocks) if is_declared(block)]
    if headings and _is_bundle(blocks, headings):
        top = headings[0].level
        headings = [heading._replace(level=heading.level - top) for heading in headings]
        title = title or blocks[headings[0].block].text
    return Outline(blocks, tuple(headings), title)


def uses_heading_styles(blocks: Sequence[Block]) -> bool:
    """False also if the first declared heading comes after most of the text, as in a web page's footer."""
    first = next((index for index, block in enumerate(blocks) if is_declared(block)), None)
    lengths = [len(block.text) for block in blocks]
    return first is not None and sum(lengths[:first]) <= _MOST_TEXT * sum(lengths)


def marked_out(blocks: Sequence[Block], looks: Sequence[Look]) -> Column:
    """For each block, whether it could be a heading that the file does not declare."""
    body = body_style(blocks)
    schemes = Counter(
        scheme for scheme, _ in {(look.number.scheme, look.number.values) for look in looks if look.number}
    )
    marked = np.zeros(len(blocks), bool)
    for index, (block, look) in enumerate(zip(blocks, looks, strict=True)):
        if block.kind in PROSE and not block.level:
            in_sequence = look.number is not None and schemes[look.number.scheme] > 1
            marked[index] = _stands_out(look, body) or (in_sequence and _opens_clause(blocks, looks, index))
    return marked


class Ranks:
    """Where each heading may stand in the tree, given that the declared ones keep their nesting.

    A found heading goes under the latest declared one, unless their numbers show that it is its equal or above it.
    """

    def __init__(self, blocks: Sequence[Block], looks: Sequence[Look], headings: Sequence[int]) -> None:
        declared = [heading for heading, block in enumerate(headings) if is_declared(blocks[block])]
        parents = parents_of([blocks[headings[heading]].level or 0 for heading in declared])
        self._numbers = [looks[block].number for block in headings]
        self._parent = {
            child: ROOT if at == ROOT else declared[at] for child, at in zip(declared, parents, strict=True)
        }
        self._last_child = {parent: child for child, parent in self._parent.items()}

    def places(self, heading: int, path: Sequence[int], usual: list[int]) -> list[int]:
        """The positions in the open path that may be the heading's parent. `usual` are those of any other file."""
        if not self._parent:
            return usual
        if heading in self._parent:
            place = path.index(self._parent[heading])
            for found in takewhile(lambda above: above not in self._parent, path[place + 1 :]):
                if not _contains(self._numbers[found], self._numbers[heading]):
                    break
                place += 1
            return [place]
        first = max(place for place, above in enumerate(path) if above == ROOT or self._stays_open(above, heading))
        return [place for place in usual if place >= first] or [first]

    def _stays_open(self, above: int, heading: int) -> bool:
        has_more_children = self._last_child.get(above, ROOT) > heading
        return above in self._parent and (has_more_children or not _ends(self._numbers[heading], self._numbers[above]))


def _contains(outer: Number | None, inner: Number | None) -> bool:
    """Whether one heading holds the other by their numbers, as "Chapter 2" holds "Article 9" and "4" holds "4.2"."""
    if not (outer and outer.values and inner):
        return False
    if outer.family in _DIVISIONS:
        return FAMILIES.index(outer.family) < FAMILIES.index(inner.family)
    return len(outer.values) < len(inner.values) and inner.values[: len(outer.values)] == outer.values


def _ends(number: Number | None, earlier: Number | None) -> bool:
    """Whether the number may end an earlier section, as "5" ends "4" and "4.2", and an appendix any clause."""
    if number and number.family in _APPENDICES:
        return True
    if not (number and earlier):
        return False
    comparable = number.scheme == earlier.scheme or len(number.values) < len(earlier.values)
    outranks = number.family in _DIVISIONS and _contains(number, earlier)
    return outranks or (comparable and number.values > earlier.values)


def _stands_out(look: Look, body: Style) -> bool:
    if look.number and not look.number.values:
        return False
    capitals = look.lead.isupper() and look.lead.isascii() and len(look.lead) >= _SHORTEST_CAPITALS
    emphasised = (look.style.bold and not body.bold) or (look.style.underline and not body.underline)
    return capitals or emphasised or look.style.size >= LARGER * body.size


def _opens_clause(blocks: Sequence[Block], looks: Sequence[Look], index: int) -> bool:
    """Whether the block has a clause's number, or a list's number with a title and some text under that."""
    look, length = looks[index], len(blocks[index].text)
    if not look.number or look.number.family in CLAUSE_FAMILIES:
        return bool(look.number)
    if not look.lead or len(look.lead.encode(errors="replace")) > LONGEST_HEADING:
        return False
    if look.end + 1 < length:
        main_words = (word for word in look.lead.split() if len(word) > _LONGEST_SMALL_WORD)
        return all(word[0].isupper() for word in (look.lead, *main_words))
    if look.end < length or index + 1 == len(blocks) or blocks[index + 1].level:
        return False
    following = looks[index + 1].number
    return not following or following.scheme != look.number.scheme


def _is_bundle(blocks: Sequence[Block], headings: Sequence[Heading]) -> bool:
    """Whether the file opens with one of several unnumbered top headings, and the numbering starts anew under each."""
    numbers = [*(number_of(blocks[heading.block].text) for heading in headings), None]
    tops = [index for index, heading in enumerate(headings) if heading.level <= headings[0].level]
    restarts = (
        headings[top].level == headings[0].level and not numbers[top] and (n := numbers[top + 1]) and n.values == (1,)
        for top in tops
    )
    return headings[0].block == 0 and len(tops) > 1 and all(restarts)
