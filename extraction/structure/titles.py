"""The document's title, and the titles of the articles in a file that bundles several."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from doc2dial.core.blocks import Block, Kind
from doc2dial.core.text import is_chinese, letters
from doc2dial.extraction.structure.columns import Column, shifted
from doc2dial.extraction.structure.declared import is_declared
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.heuristic import PROSE
from doc2dial.extraction.structure.outline import Heading, Outline
from doc2dial.extraction.structure.segments import is_filing_label

_OPENING_BLOCKS = 25
_SHORTEST = 2
_LONGEST = 250
_LEAST_ODDS = -5.0
_ARTICLE_ODDS = 0.0
_STYLED_AS_TITLE = 6.0
_PER_SIZE = 2.0
_LARGER = 0.3
_SURE_ODDS = 2.0
_MOST_LINES = 3
_FEW_NAMES = 2
_NAMES_ITS_KIND = 5.0
_TAIL = 12  # characters
_COMPANY = re.compile(r"(?:公司|[局厅府室委部会]文件|\b(?:Ltd|Limited|Inc|LLC|plc|Company))\.?$", re.IGNORECASE)
_KIND = re.compile(
    r"(?:条款|條款|合同|协议|通知|意见|办法|条例|规定|\b(?:policy|rider|agreement|contract|act|regulations))$",
    re.IGNORECASE,
)


def title_of(description: Description, headings: Sequence[int], odds: Column) -> list[int]:
    """The likeliest block before the first numbered heading, with its neighbours in the same style.

    `odds` are each block's log-odds of the tag L0.
    """
    blocks, looks, columns = description.blocks, description.looks, description.columns
    if declared := [index for index, block in enumerate(blocks) if block.kind is Kind.TITLE]:
        return declared[:1]
    numbered = next((block for block in headings if columns["depth"][block]), len(blocks))
    names: dict[int, set[str]] = defaultdict(set)
    for block in headings:
        names[description.peers["role"][block]].add(looks[block].lead)
    siblings = {block for block in headings if len(names[description.peers["role"][block]]) > _FEW_NAMES}
    opening = np.flatnonzero(_could_be_title(description)[: min(numbered, _OPENING_BLOCKS)]).tolist()
    rivals = [index for index in opening if index not in siblings or odds[index] > _SURE_ODDS]
    rivals = [index for index in rivals if blocks[index].page == blocks[0].page or odds[index] > _ARTICLE_ODDS]
    scores = odds + _PER_SIZE * columns["size"]
    for index in rivals:
        scores[index] += _NAMES_ITS_KIND * _names_its_kind(blocks[index])
        if index and _is_letterhead(blocks, index - 1):  # which is often taken for the title's first line
            scores[index] += max(odds[index - 1] - odds[index], 0)
    if not rivals or scores[best := max(rivals, key=scores.__getitem__)] < _LEAST_ODDS:
        return []
    title = [best]
    for step in (-1, 1):
        index = best + step
        while index in rivals and index not in headings and len(title) < _MOST_LINES:
            apart = looks[index].style != looks[best].style or blocks[index].page != blocks[best].page
            apart = apart or (step > 0 and _names_its_kind(blocks[index - 1]))
            if apart or (columns["size"][index] < _LARGER and odds[index] < _ARTICLE_ODDS):
                break
            title.append(index)
            index += step
    return sorted(title)


def title_among_declared(
    description: Description, headings: Sequence[int], title: list[int], marked: Column
) -> list[int]:
    """In a file that declares headings, `title` stands only if it is marked out and above them all.

    A top heading that opens the file and is the only one declared is the title of the clauses found under it.
    """
    blocks = description.blocks
    declared = [block for block in headings if is_declared(blocks[block])]
    if title and (blocks[title[0]].kind is Kind.TITLE or (title[-1] < declared[0] and marked[title].all())):
        return title
    opens = declared == [0] and len(headings) > 1 and blocks[0].level == 1 and _could_be_title(description)[0]
    return declared if opens and not description.looks[0].number else []


def repeats_title(description: Description, block: int, title: Sequence[int]) -> bool:
    """Whether the block is the title, or prints it again, as on the first page after the cover."""
    text = description.blocks[block].text
    return block in title or bool(
        title and not description.looks[block].number and letters(text) == letters(title_text(description, title))
    )


def with_titles(description: Description, headings: Sequence[Heading], odds: Column, title: Sequence[int]) -> Outline:
    """The title is no heading, unless it heads the first of several articles."""
    blocks = description.blocks
    by_block = {heading.block: heading for heading in headings}
    by_block |= {
        block: Heading(block, len(blocks[block].text), 0) for block in _articles(description, headings, odds, title)
    }
    return Outline(blocks, tuple(sorted(by_block.values())), title_text(description, title))


def _could_be_title(description: Description) -> Column:
    """Not a sentence, a numbered part, a usual heading or a company's name."""
    blocks, columns = description.blocks, description.columns
    sentence = (columns["verb"] > 0) & (columns["ends_period"] + columns["ends_colon"] > 0)
    runs_on = columns["styled_as_next"] & (shifted(columns["lower_start"] * columns["verb"], 1) > 0)
    numbered = columns["division"] | columns["dotted"] | (columns["to_after"] > 0)
    usual = columns["contents"] | columns["front_matter"] | columns["back_matter"] | columns["usual_name"]
    short = [
        block.kind in PROSE and _SHORTEST <= len(block.text) <= _LONGEST and not _is_letterhead(blocks, index)
        for index, block in enumerate(blocks)
    ]
    possible: Column = np.array(short) & ~(sentence | runs_on | numbered | usual)
    return possible


def _names_its_kind(block: Block) -> bool:
    return bool(_KIND.search(block.text[-_TAIL:]))


def _is_letterhead(blocks: Sequence[Block], index: int) -> bool:
    return bool(_COMPANY.search(blocks[index].text[-_TAIL:])) or is_filing_label(blocks, index)


def title_text(description: Description, title: Sequence[int]) -> str:
    texts = [description.blocks[block].text for block in title]
    return ("" if is_chinese("".join(texts)) else " ").join(texts)


def _articles(description: Description, headings: Sequence[Heading], odds: Column, title: Sequence[int]) -> list[int]:
    """The titles of a bundle's articles, after each of which the numbering starts again. None unless there are two."""
    blocks, looks = description.blocks, description.looks
    numbered = [(h.block, number) for h in headings if (number := looks[h.block].number) and number.values]
    if title and not description.columns["is_body"][title[0]]:
        style = description.peers["style"]
        odds = odds + _STYLED_AS_TITLE * (style == style[title[0]])
    odds = odds + _NAMES_ITS_KIND * np.array([_names_its_kind(block) for block in blocks])
    likely = np.flatnonzero((odds > _ARTICLE_ODDS) & _could_be_title(description))
    articles: dict[str, int] = {}
    seen: set[tuple[str, int]] = set()
    previous = -1
    for block, number in numbered:
        between = likely[np.searchsorted(likely, previous, "right") : np.searchsorted(likely, block)].tolist()
        if not seen:
            between = [*title[:1], *between][:1]
        if between and (not seen or (number.scheme in seen and set(number.values) == {1})):
            best = max(between, key=odds.__getitem__)
            articles.setdefault(letters(blocks[best].text), best)
        seen.add(number.scheme)
        previous = block
    return list(articles.values()) if len(articles) > 1 else []
