"""Rules of typesetting, such as "3.2 is a sibling of 3.1", added to the models' score of each possible parent."""

from collections.abc import Mapping, Sequence

import numpy as np

from doc2dial.extraction.structure.columns import Column
from doc2dial.extraction.structure.contents import listed_levels
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.outline import ROOT, parents_of
from doc2dial.extraction.structure.sequences import sequences_of

_BESIDE_PREDECESSOR = 10.0
_INSIDE_SEQUENCE = 10.0
_UNDER_CONTENTS = 3.0
_UNDER_PLAINER = 4.0
_AS_LISTED = 15.0
_AS_BOOKMARKED = 60.0
_LARGER = 0.3


class HeadingConventions:
    """The rules for one document, whose headings are at `blocks`. `bookmarked` gives bookmarks' levels by block."""

    def __init__(self, description: Description, blocks: Sequence[int], bookmarked: Mapping[int, int]) -> None:
        columns = description.columns
        self._sequences = sequences_of(description, blocks)
        self._bookmarked = _parents(blocks, bookmarked)
        listed = listed_levels(description, blocks)
        # A number says more than an entry's indent, and so does the page where the entry above was not found.
        self._listed = {
            heading: parent
            for heading, parent in _parents(blocks, listed).items()
            if not columns["depth"][blocks[heading]] and (parent != ROOT or listed[blocks[heading]] == 1)
        }
        # Each ends with a row for `ROOT`. A scan's sizes are rough, and heavy Han faces are often not marked bold.
        self._is_contents = np.append(columns["contents"][blocks], False)
        self._is_division = np.append(columns["division"][blocks], False)
        self._size = np.append((columns["size"] * (columns["scanned"] == 0))[blocks], np.inf)
        self._bold = np.append(np.where(columns["han"], np.nan, columns["bold"])[blocks], np.inf)

    def scores(self, heading: int, path: Sequence[int], places: Sequence[int]) -> Column:
        """The log-odds to add to each of these places in the open path, which starts with `ROOT`."""
        parents, depths = np.array([path[place] for place in places]), np.array(places)
        larger, bolder = self._size[heading] - self._size[parents], self._bold[heading] > self._bold[parents]
        outranks = ((larger > _LARGER) | (bolder & (larger > -_LARGER))) & ~self._is_division[parents]
        scores: Column = -_UNDER_CONTENTS * self._is_contents[parents] - _UNDER_PLAINER * outranks
        before, around = (links.get(heading) for links in self._sequences)
        if before in path:
            scores += _BESIDE_PREDECESSOR * (depths == path.index(before) - 1)
        if around in path and self._size[heading] - self._size[around] < _LARGER:
            scores += _INSIDE_SEQUENCE * (depths >= path.index(around))
        scores += _AS_LISTED * (parents == self._listed.get(heading))
        scores += _AS_BOOKMARKED * (parents == self._bookmarked.get(heading))
        return scores


def _parents(blocks: Sequence[int], levels: Mapping[int, int]) -> dict[int, int]:
    """By heading, the parent that some blocks' levels imply. Levels that are all one say nothing of nesting."""
    marked = [heading for heading, block in enumerate(blocks) if block in levels]
    parents = parents_of([levels[blocks[heading]] for heading in marked])
    if all(parent == ROOT for parent in parents):
        return {}
    return {child: ROOT if parent == ROOT else marked[parent] for child, parent in zip(marked, parents, strict=True)}
