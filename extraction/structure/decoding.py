"""Combining the network's scores, the forests' and the file's bookmarks into one tree of headings."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from doc2dial.core.blocks import Block, Bookmark, Kind
from doc2dial.extraction.structure.agreement import agreement
from doc2dial.extraction.structure.claims import located
from doc2dial.extraction.structure.columns import Column, Matrix, matrix
from doc2dial.extraction.structure.conventions import HeadingConventions
from doc2dial.extraction.structure.declared import Ranks, declared_outline, marked_out, uses_heading_styles
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.heuristic import LONGEST_HEADING
from doc2dial.extraction.structure.looks import LONGEST_LEAD
from doc2dial.extraction.structure.nesting import Nest
from doc2dial.extraction.structure.opinion import Opinion
from doc2dial.extraction.structure.outline import ROOT, Heading, Outline
from doc2dial.extraction.structure.revision import revised
from doc2dial.extraction.structure.segments import is_filing_label
from doc2dial.extraction.structure.titles import repeats_title, title_among_declared, title_of, title_text, with_titles

Forest = Callable[[Matrix], Column]

_NEVER_HEADINGS = frozenset({Kind.CONTENTS_ENTRY, Kind.TABLE, Kind.FIGURE, Kind.FOOTNOTE})
_NETWORK_SHARE = 0.4  # of a heading's odds; the trees have the rest
_NETWORK_SHARE_OF_PARENTS = 0.3
_LEAST_ODDS = -0.5  # log-odds, as are the next two
_BOOKMARKED = 6.0
_ARTICLE_OF_LAW = 5.0
_RARE_STYLE = -0.6
_PAUSE = re.compile(r"[.:：。)）]|.\s*[.:：。(（—–]|. -")
_TRUSTED_BOOKMARKS = 0.6  # the share that must be found on their pages
_FEWEST_BOOKMARKS = 3


class Forests(NamedTuple):
    """Boosted trees that score each block as a heading, score it again given its lookalikes, and score its parents."""

    guess: Forest
    agree: Forest
    nest: Forest


def decode(
    description: Description, opinion: Opinion, forests: Forests | None, bookmarks: Sequence[Bookmark] = ()
) -> Outline:
    """Choose the headings, set the title aside, nest the rest and find where each ends."""
    blocks = description.blocks
    styled = uses_heading_styles(blocks)
    allowed = marked_out(blocks, description.looks) if styled else np.ones(len(blocks), bool)
    declared, claimed = declared_outline(blocks), _trusted(bookmarks, description)
    sure = {heading.block: heading for heading in declared.headings}
    guess, odds = _heading_odds(description, opinion, forests)
    chosen = sorted({*_likely(description, odds, claimed, allowed), *sure})
    title = title_of(description, chosen, opinion.title)
    title = title_among_declared(description, chosen, title, allowed) if styled else title
    chosen = [b for b in chosen if b not in title and (b in sure or not repeats_title(description, b, title))]
    levels = _levels(description, chosen, guess, opinion, forests, claimed)
    ends = {block: heading.end for block, heading in (claimed | sure).items()}
    headings = [
        Heading(block, end, 0 if block in sure and sure[block].level == 0 else level)
        for block, level in zip(chosen, levels, strict=True)
        if (end := ends.get(block) or _end(description, block, int(opinion.ends[block])))
    ]
    if styled:
        return Outline(blocks, tuple(headings), declared.title or title_text(description, title))
    return with_titles(description, headings, opinion.title, title)


def _likely(description: Description, odds: Column, claimed: Collection[int], allowed: Column) -> list[int]:
    """The blocks that are headings by the models' odds, the bookmarks and the conventions of laws."""
    odds = revised(description, odds)
    odds[list(claimed)] += _BOOKMARKED
    odds[_articles_of_law(description)] += _ARTICLE_OF_LAW
    likely = np.flatnonzero((odds > _LEAST_ODDS) & allowed).tolist()
    return [index for index in likely if _may_head(description.blocks, index)]


def _articles_of_law(description: Description) -> Column:
    """Sentences led by 第N条 in sequence. They are headings by convention, however little else the file shows."""
    columns = description.columns
    inserted = np.array([_is_inserted(description, index) for index in range(len(description.blocks))])
    in_sequence = columns["han_article"] & ((columns["chain_count"] > 0) | inserted)
    sentence = columns["ends_period"] + columns["ends_colon"] > 0
    articles: Column = in_sequence & (columns["number_spaced"] > 0) & sentence
    return articles


def _is_inserted(description: Description, index: int) -> bool:
    """Whether the block is an article that an amendment put in, such as 第十七条之一."""
    return "之" in description.blocks[index].text[: description.looks[index].start]


def _may_head(blocks: Sequence[Block], index: int) -> bool:
    return blocks[index].kind not in _NEVER_HEADINGS and not is_filing_label(blocks, index)


def _end(description: Description, index: int, tagged: int) -> int:
    """The offset at which the heading ends: the network's, unless that would cut a short line or a phrase in two."""
    block, look, columns = description.blocks[index], description.looks[index], description.columns
    text = block.text
    sentence = columns["ends_period"][index] or columns["ends_semicolon"][index] or columns["ends_colon"][index]
    marked = look.style_end == len(text) and columns["style_usage"][index] < _RARE_STYLE
    if len(text.encode(errors="replace")) <= LONGEST_HEADING and not sentence and (marked or look.stop == len(text)):
        return len(text)
    if look.number and _is_inserted(description, index):
        return look.number.end
    breaks = (look.start, look.style_end, look.stop, len(text))
    if any(abs(tagged - offset) <= 1 for offset in breaks) or _PAUSE.match(text, max(tagged - 1, 0)):
        return tagged
    return look.end if look.end < LONGEST_LEAD else tagged


def _trusted(bookmarks: Sequence[Bookmark], description: Description) -> dict[int, Heading]:
    """The bookmarks found on their pages, by block; none if most of them name something else."""
    found = located(bookmarks, description.blocks, description.looks) if bookmarks else []
    trusted = len(found) >= max(_FEWEST_BOOKMARKS, _TRUSTED_BOOKMARKS * len(bookmarks))
    return {heading.block: heading for heading in found if trusted}


def _heading_odds(description: Description, opinion: Opinion, forests: Forests | None) -> tuple[Column, Column]:
    """Each block's log-odds of being a heading: by itself, and given the scores of the blocks like it."""
    if forests is None:
        return opinion.heading, opinion.heading.copy()

    def with_network(odds: Column) -> Column:
        return _NETWORK_SHARE * opinion.heading + (1 - _NETWORK_SHARE) * odds

    own = matrix(description.columns)
    guess = with_network(forests.guess(own))
    return guess, with_network(forests.agree(np.hstack([own, matrix(agreement(description, guess))])))


def _levels(
    description: Description,
    blocks: list[int],
    guess: Column,
    opinion: Opinion,
    forests: Forests | None,
    claimed: dict[int, Heading],
) -> list[int]:
    conventions = HeadingConventions(description, blocks, {block: heading.level for block, heading in claimed.items()})
    ranks = Ranks(description.blocks, description.looks, blocks)
    as_parent = opinion.as_parent[[*blocks, ROOT]]
    nest, levels = Nest(description, blocks, guess), []
    for heading, block in enumerate(blocks):
        places = ranks.places(heading, nest.open, nest.places())
        parents = np.array([nest.open[place] for place in places])
        scores = as_parent[parents] @ opinion.as_child[block]
        if forests is not None:
            scores = _NETWORK_SHARE_OF_PARENTS * scores + forests.nest(nest.features(heading, places))
        scores += conventions.scores(heading, nest.open, places)
        nest.attach(heading, place := places[scores.argmax()])
        levels.append(place + 1)
    return levels
