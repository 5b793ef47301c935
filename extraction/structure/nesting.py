"""Growing the tree one heading at a time. Only an open heading can be the parent, so it is always a valid tree."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from doc2dial.extraction.structure.columns import Column, Matrix, at, group_sum, groups
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.outline import ROOT

_COMPARED = (
    *("size", "bold", "italic", "underlined", "coloured", "capitals", "depth", "family", "left", "indent"),
    *("off_centre", "gap_above", "rest_length", "listed", "listed_indent", "opens_page", "role_gap_above"),
)
_STATED = (
    *("depth", "family", "value", "front_matter", "back_matter", "contents", "usual_name", "page", "repeats"),
    *("ends_colon", "chain_count", "division"),
)
_OF_DOCUMENT = ("placed", "scanned", "styles", "document_legal")
_NOTHING = -50
# Only the outermost and innermost open headings can be the parent, which keeps the cost linear at any depth.
_OUTERMOST = 4
_INNERMOST = 8


class Nest:
    """The tree so far over the headings at some blocks. `open` holds `ROOT` and the path to the latest heading.

    Headings have one role if they share style and numbering scheme. Each table ends with a row for `ROOT`.
    """

    def __init__(self, description: Description, blocks: Sequence[int], guess: Column) -> None:
        """`guess` is each block's log-odds of being a heading: a doubtful one does least harm as a leaf."""
        rows, columns, chains = np.array(blocks, np.int64), description.columns, description.chains
        looks, order = [description.looks[block] for block in blocks], np.arange(len(blocks))
        style, scheme = (description.peers[name][rows] for name in ("style", "scheme"))
        role, chain = groups(zip(style.tolist(), scheme.tolist(), strict=True)), groups(chains.head[rows].tolist())
        heading_at = np.full(len(description.blocks), ROOT)
        heading_at[rows] = order
        before, prefix = (at(heading_at, link[rows]).astype(int) for link in (chains.before, chains.prefix))
        fonts, colours = groups(look.style.font for look in looks), groups(look.style.colour for look in looks)
        size, shared, first = columns["size"][rows], np.log(group_sum(role)), np.unique(role, True)[1][role]
        own = [shared, size - size.max(initial=_NOTHING), guess[rows], first == order]
        last_child = np.full(len(rows) + 1, ROOT)
        last_child[prefix] = order
        self._same = _with_root([style, scheme, role, fonts, colours, chain])
        self._compared = _with_root([*(columns[name][rows] for name in _COMPARED), shared, rows, first])
        self._stated = _with_root([*(columns[name][rows] for name in _STATED), *own])
        self._lasts = _with_root([_last_of(chain), last_child[:-1], _last_of(role)])
        self._links = np.array([before, prefix]).T
        self._document = [columns[name][0] for name in _OF_DOCUMENT]
        self._roles: list[int] = [*role.tolist(), ROOT]
        self._values = [*(look.number.values if look.number else () for look in looks), ()]
        # How often one role leads another: with no text between them, or with the other's numbers starting again.
        self._leads = Counter(
            (self._roles[led - 1], self._roles[led])
            for led in range(1, len(blocks))
            if blocks[led] == blocks[led - 1] + 1 or self._values[led][-1:] == (1,)
        )
        self._latest: dict[int, tuple[int, int]] = {}
        self.open = [ROOT]

    def places(self) -> list[int]:
        """The positions in `open` that may be the next heading's parent."""
        count = len(self.open)
        return [*range(min(count, _OUTERMOST)), *range(max(_OUTERMOST, count - _INNERMOST), count)]

    def features(self, heading: int, places: Sequence[int]) -> Matrix:
        """For each place, the heading beside that parent and beside the sibling that it would follow."""
        path = [*self.open, ROOT]
        parents, count = [path[place] for place in places], len(places)
        both = [*parents, *(path[place + 1] for place in places)]
        same, goes_on = self._same[both] == self._same[heading], self._lasts[both] > heading
        relations = [self._relation(heading, other) for other in both]
        pairs = np.hstack(
            [same, goes_on, self._compared[heading] - self._compared[both], self._stated[both], relations]
        )
        # How deep in the open path the heading's predecessor, prefix and lookalikes stand, and what goes on later.
        marks = np.hstack([np.array(parents)[:, None] == self._links[heading], same[:count, :3], goes_on[:count]])
        depths = np.array(places)[:, None]
        deepest = (marks * depths).max(0)
        depth, parent_role = self._latest.get(self._roles[heading], (-_NOTHING, _NOTHING))
        own = [min(heading, _OUTERMOST), *self._stated[heading].tolist(), *self._document]
        state = [
            (place, len(self.open) - place, place - depth, self._roles[parent] == parent_role, *own)
            for place, parent in zip(places, parents, strict=True)
        ]
        offsets = np.where(deepest > 0, depths - deepest, _NOTHING)
        return np.hstack([pairs[:count], pairs[count:], offsets, state], dtype=np.float32)

    def attach(self, heading: int, place: int) -> None:
        self._latest[self._roles[heading]] = place, self._roles[self.open[place]]
        self.open[place + 1 :] = [heading]

    def _relation(self, heading: int, other: int) -> tuple[int, int, int]:
        """How much more often the other's role leads this one's; where their numbers first differ, and by how much."""
        roles = self._roles[other], self._roles[heading]
        lead = self._leads.get(roles, 0) - self._leads.get(roles[::-1], 0)
        mine, theirs = self._values[heading], self._values[other]
        if not mine or not theirs:
            return lead, _NOTHING, _NOTHING
        parting = next((index for index, (a, b) in enumerate(zip(mine, theirs, strict=False)) if a != b), None)
        return (lead, 0, 0) if parting is None else (lead, parting - len(theirs), mine[parting] - theirs[parting])


def _last_of(group: Column) -> Column:
    """For each row, the last row of its group."""
    lasts = np.zeros(len(group), np.int64)
    np.maximum.at(lasts, group, np.arange(len(group)))
    return lasts[group]


def _with_root(columns: Sequence[Column]) -> Matrix:
    return np.vstack([np.array(columns, np.float32).T, np.full((1, len(columns)), _NOTHING, np.float32)])
