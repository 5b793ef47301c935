"""From the network's opinion, the trees' and the file's bookmarks to one tree of headings."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from doc2dial.core.blocks import Bookmark, Kind
from doc2dial.extraction.structure.agreement import agreement
from doc2dial.extraction.structure.claims import located
from doc2dial.extraction.structure.columns import Column, Matrix, matrix
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.nesting import Nest
from doc2dial.extraction.structure.opinion import Opinion
from doc2dial.extraction.structure.outline import ROOT, Heading, Outline, parents_of
from doc2dial.extraction.structure.titles import repeats_title, title_of, with_titles

Forest = Callable[[Matrix], Column]

_NEVER_HEADINGS = frozenset({Kind.CONTENTS_ENTRY, Kind.TABLE, Kind.FIGURE, Kind.FOOTNOTE})
_NETWORK_SHARE, _NETWORK_SHARE_OF_PARENTS = 0.4, 0.3
_BOOKMARKED = 6.0  # log-odds
_TRUSTED_BOOKMARKS, _FEWEST_BOOKMARKS = 0.6, 3


class Forests(NamedTuple):
    """Boosted trees that guess at headings, make siblings agree, and score a heading's possible parents."""

    guess: Forest
    agree: Forest
    nest: Forest


def decode(
    description: Description, opinion: Opinion, forests: Forests | None, bookmarks: Sequence[Bookmark] = ()
) -> Outline:
    blocks = description.blocks
    claimed = _trusted(bookmarks, description)
    guess, odds = _heading_odds(description, opinion, forests)
    odds[list(claimed)] += _BOOKMARKED
    chosen = [index for index in np.flatnonzero(odds > 0).tolist() if blocks[index].kind not in _NEVER_HEADINGS]
    title = title_of(description, chosen, opinion.title)
    chosen = [block for block in chosen if not repeats_title(description, block, title)]
    levels = _levels(Nest(description, chosen, guess), chosen, opinion, forests, claimed)
    headings = [
        Heading(block, claimed[block].end if block in claimed else int(opinion.ends[block]), level)
        for block, level in zip(chosen, levels, strict=True)
    ]
    return with_titles(description, [heading for heading in headings if heading.end], opinion.title, title)


def _trusted(bookmarks: Sequence[Bookmark], description: Description) -> dict[int, Heading]:
    """The bookmarks found on their pages, by block; none if most of them name something else."""
    found = located(bookmarks, description.blocks, description.looks) if bookmarks else []
    trusted = len(found) >= max(_FEWEST_BOOKMARKS, _TRUSTED_BOOKMARKS * len(bookmarks))
    return {heading.block: heading for heading in found if trusted}


def _heading_odds(description: Description, opinion: Opinion, forests: Forests | None) -> tuple[Column, Column]:
    """Each block's log-odds of being a heading: the first guess, and after its peers have had their say."""
    if forests is None:
        return opinion.heading, opinion.heading.copy()

    def with_network(odds: Column) -> Column:
        return _NETWORK_SHARE * opinion.heading + (1 - _NETWORK_SHARE) * odds

    own = matrix(description.columns)
    guess = with_network(forests.guess(own))
    return guess, with_network(forests.agree(np.hstack([own, matrix(agreement(description, guess))])))


def _levels(
    nest: Nest, blocks: list[int], opinion: Opinion, forests: Forests | None, claimed: dict[int, Heading]
) -> list[int]:
    marked = [position for position, block in enumerate(blocks) if block in claimed]
    claimed_parents = parents_of([claimed[blocks[position]].level for position in marked])
    # Bookmarks all at one level say nothing of nesting.
    nested = any(parent != ROOT for parent in claimed_parents)
    wanted = {child: [*marked, ROOT][parent] for child, parent in zip(marked, claimed_parents, strict=True) if nested}
    as_parent = opinion.as_parent[[*blocks, ROOT]]
    levels = []
    for heading, block in enumerate(blocks):
        places = nest.places()
        parents = np.array([nest.open[place] for place in places])
        scores = as_parent[parents] @ opinion.as_child[block]
        if forests is not None:
            scores = _NETWORK_SHARE_OF_PARENTS * scores + forests.nest(nest.features(heading))
        if heading in wanted:
            scores += _BOOKMARKED * (parents == wanted[heading])
        nest.attach(heading, place := places[scores.argmax()])
        levels.append(place + 1)
    return levels
