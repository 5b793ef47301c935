"""Combining the network's scores, the trees' and the file's bookmarks into one tree of headings."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from doc2dial.core.blocks import Bookmark, Kind
from doc2dial.extraction.structure.claims import located
from doc2dial.extraction.structure.columns import Column, Matrix, matrix, shifted
from doc2dial.extraction.structure.declared import Ranks, declared_outline, marked_out, uses_heading_styles
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.heuristic import LONGEST_HEADING
from doc2dial.extraction.structure.looks import LONGEST_LEAD
from doc2dial.extraction.structure.opinion import Opinion
from doc2dial.extraction.structure.outline import ROOT, Heading, Outline, parents_of
from doc2dial.extraction.structure.pairs import pairs_of
from doc2dial.extraction.structure.segments import is_filing_label
from doc2dial.extraction.structure.titles import repeats_title, title_among_declared, title_of, title_text, with_titles
from doc2dial.extraction.structure.tree import best_levels, gains_of

Scorer = Callable[[Matrix], Column]

_NEVER_HEADINGS = frozenset({Kind.CONTENTS_ENTRY, Kind.TABLE, Kind.FIGURE, Kind.FOOTNOTE})
_NETWORK_SHARE = 0.5  # of a heading's odds; the trees have the rest
_BILINEAR_SHARE = 0.3  # what the bilinear head's score counts for, beside the pair scorer's
_AS_BOOKMARKED = 2.0  # the gain of a parent that bookmarks name, where a model's is at most 1
_LEAST_ODDS = -1.1  # log-odds, as are the next four. A missed heading misplaces more than a false one does.
_COLUMN_HEAD = -12.0
_PLAIN_SENTENCE = -1.5
_BOOKMARKED = 6.0
_ARTICLE_OF_LAW = 5.0
_MORE_THAN_TWICE = np.log(2.5)
_RARE_STYLE = -0.6
_PAUSE = re.compile(r"[.:：。)）]|.\s*[.:：。(（—–]|. -")
_TRUSTED_BOOKMARKS = 0.6  # the share that must be found on their pages
_FEWEST_BOOKMARKS = 3


class Scorers(NamedTuple):
    """From rows of features to logits: of a heading and its candidate parent, and by boosted trees of a block."""

    pairs: Scorer
    forest: Scorer | None = None


def decode(description: Description, opinion: Opinion, scorers: Scorers, bookmarks: Sequence[Bookmark] = ()) -> Outline:
    """Choose the headings, set the title aside, nest the rest and find where each ends."""
    blocks = description.blocks
    styled = uses_heading_styles(blocks)
    allowed = marked_out(blocks, description.looks) if styled else np.ones(len(blocks), bool)
    declared, claimed = declared_outline(blocks), _trusted(bookmarks, description)
    sure = {heading.block: heading for heading in declared.headings}
    odds = _heading_odds(description, opinion, scorers.forest, [*claimed, *sure])
    likely = np.flatnonzero((odds > _LEAST_ODDS) & allowed).tolist()
    chosen = sorted({*(index for index in likely if _may_head(description, index)), *sure})
    title = title_of(description, chosen, opinion.title)
    title = title_among_declared(description, chosen, title, allowed) if styled else title
    chosen = [b for b in chosen if b not in title and (b in sure or not repeats_title(description, b, title))]
    levels = _levels(description, chosen, odds, opinion, scorers.pairs, claimed) if chosen else []
    ends = {block: heading.end for block, heading in (claimed | sure).items()}
    headings = [
        Heading(block, end, 0 if block in sure and sure[block].level == 0 else level)
        for block, level in zip(chosen, levels, strict=True)
        if (end := ends.get(block) or _end(description, block, int(opinion.ends[block])))
    ]
    if styled:
        return Outline(blocks, tuple(headings), declared.title or title_text(description, title))
    return with_titles(description, headings, opinion.title, title)


def _heading_odds(description: Description, opinion: Opinion, forest: Scorer | None, marked: list[int]) -> Column:
    """Each block's log-odds of being a heading. The file itself marks some, by bookmarks or styles."""
    odds = opinion.heading.copy()
    if forest is not None:
        odds = _NETWORK_SHARE * odds + (1 - _NETWORK_SHARE) * forest(matrix(description.columns))
    odds[marked] += _BOOKMARKED
    odds[_articles_of_law(description)] += _ARTICLE_OF_LAW
    odds[_column_heads(description)] += _COLUMN_HEAD
    odds[_plain_sentences(description)] += _PLAIN_SENTENCE
    return odds


def _plain_sentences(description: Description) -> Column:
    """Sentences with no number, type or place to mark them. The models expect every text to have some headings."""
    columns = description.columns
    unmarked = columns["is_body"] & ~columns["placed"] & (columns["depth"] == 0) & (columns["capitals"] == 0)
    plain: Column = unmarked & (columns["ends_period"] > 0)
    return plain


def _column_heads(description: Description) -> Column:
    """Labels that stand side by side in one style, again and again, such as "Covered" and "Not covered"."""
    columns = description.columns
    label = (columns["repeats"] > _MORE_THAN_TWICE) & (columns["depth"] == 0)
    left = label & columns["beside_next"] & columns["styled_as_next"] & (shifted(label, 1) > 0)
    heads: Column = left | (shifted(left, -1) > 0)
    return heads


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


def _may_head(description: Description, index: int) -> bool:
    """Not a table or the like, the label of a filing, or a bare label such as "Figure 3"."""
    block, number = description.blocks[index], description.looks[index].number
    is_figure_label = number is not None and number.family == "figure" and not block.text[number.end :].strip()
    return block.kind not in _NEVER_HEADINGS and not is_figure_label and not is_filing_label(description.blocks, index)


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
    if look.number and look.lead.endswith("】"):
        return look.end
    breaks = (look.start, look.style_end, look.stop, len(text))
    if any(abs(tagged - offset) <= 1 for offset in breaks) or _PAUSE.match(text, max(tagged - 1, 0)):
        return tagged
    return look.end if look.end < LONGEST_LEAD else tagged


def _trusted(bookmarks: Sequence[Bookmark], description: Description) -> dict[int, Heading]:
    """The bookmarks found on their pages, by block; none if most of them name something else."""
    found = located(bookmarks, description.blocks, description.looks) if bookmarks else []
    trusted = len(found) >= max(_FEWEST_BOOKMARKS, _TRUSTED_BOOKMARKS * len(bookmarks))
    return {heading.block: heading for heading in found if trusted}


def _levels(
    description: Description,
    blocks: list[int],
    odds: Column,
    opinion: Opinion,
    scorer: Scorer,
    claimed: Mapping[int, Heading],
) -> list[int]:
    pairs, rows = pairs_of(description, blocks, odds[blocks]), np.array([*blocks, ROOT])
    bilinear = (opinion.as_child[rows[pairs.children]] * opinion.as_parent[rows[pairs.parents]]).sum(1)
    gains = gains_of(pairs, scorer(pairs.features) + _BILINEAR_SHARE * bilinear, odds[blocks])
    marked = [heading for heading, block in enumerate(blocks) if block in claimed]
    parents = parents_of([claimed[blocks[heading]].level for heading in marked])
    if any(parent != ROOT for parent in parents):  # bookmarks that are all of one level say nothing of nesting
        for heading, parent in zip(marked, parents, strict=True):
            gains[heading][ROOT if parent == ROOT else marked[parent]] = _AS_BOOKMARKED
    return best_levels(gains, Ranks(description.blocks, description.looks, blocks).places)
