"""Growing the tree one heading at a time. Only an open heading can be the parent, so it is always a valid tree."""

from collections.abc import Sequence

import numpy as np

from doc2dial.extraction.structure.columns import Column, Matrix, at, group_sum, groups
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.outline import ROOT

_COMPARED = (
    *(
        "size",
        "bold",
        "italic",
        "underlined",
        "coloured",
        "capitals",
        "depth",
        "family",
        "left",
        "indent",
        "off_centre",
    ),
    *("gap_above", "rest_length", "listed", "listed_indent", "opens_page", "role_gap_above", "capitalised"),
)
_STATED = (
    "depth",
    "family",
    "value",
    "front_matter",
    "back_matter",
    "contents",
    "usual_name",
    "page",
    "repeats",
    "ends_colon",
    "chain_count",
)
_NOTHING = -50.0
# Only the outermost and innermost open headings can be the parent, which keeps the cost linear at any depth.
_OUTERMOST, _INNERMOST = 4, 8


class Nest:
    """The tree so far over the headings at these blocks. `open` holds `ROOT` and the path to the latest heading."""

    def __init__(self, description: Description, blocks: Sequence[int], guess: Column) -> None:
        """`guess` is each block's log-odds of being a heading: a doubtful one does least harm as a leaf."""
        rows, columns, chains = np.array(blocks, np.int64), description.columns, description.chains
        looks = [description.looks[block] for block in blocks]
        style, scheme = (description.peers[name][rows] for name in ("style", "scheme"))
        heading_at = np.full(len(description.blocks), -1)
        heading_at[rows] = np.arange(len(rows))
        self._role = groups(zip(style.tolist(), scheme.tolist(), strict=True))
        self._values = [look.number.values if look.number else () for look in looks]
        self._before, self._prefix = (at(heading_at, link[rows]).astype(int) for link in (chains.before, chains.prefix))
        size = columns["size"][rows]
        fonts, colours = groups(look.style.font for look in looks), groups(look.style.colour for look in looks)
        shared = np.log(group_sum(self._role))
        # Each table ends with a row for ROOT, or for no heading at all.
        self._same = _with_root([style, scheme, self._role, fonts, colours, chains.head[rows]])
        self._compared = _with_root([*(columns[name][rows] for name in _COMPARED), shared, rows])
        self._stated = _with_root(
            [*(columns[name][rows] for name in _STATED), shared, size - size.max(initial=-9), guess[rows]]
        )
        # The last heading of each one's chain, and the last whose number extends its own.
        self._goes_on, self._owns = np.full((2, len(rows) + 1), -1)
        np.maximum.at(self._goes_on, chain := groups(chains.head[rows].tolist()), np.arange(len(rows)))
        self._goes_on[:-1] = self._goes_on[chain]
        self._owns[self._prefix], self._owns[ROOT] = np.arange(len(rows)), -1
        self._document = [columns[name][0] for name in ("placed", "scanned", "styles", "document_legal")]
        self._latest: dict[int, tuple[int, int]] = {}
        self.open = [ROOT]

    def places(self) -> list[int]:
        """The positions in `open` that may be the next heading's parent."""
        count = len(self.open)
        return [*range(min(count, _OUTERMOST)), *range(max(_OUTERMOST, count - _INNERMOST), count)]

    def features(self, heading: int) -> Matrix:
        """For each place, the heading beside that parent and beside the sibling that it would follow."""
        places = self.places()
        parents = np.array([self.open[place] for place in places])
        siblings = np.array([self.open[place + 1] if place + 1 < len(self.open) else ROOT for place in places])
        both = np.concatenate([parents, siblings])
        pairs = np.column_stack(
            [
                self._same[both] == self._same[heading],
                self._compared[heading] - self._compared[both],
                self._stated[both],
                self._goes_on[both] > heading,
                self._owns[both] > heading,
                [self._relation(heading, other) for other in both.tolist()],
            ]
        )
        depth, parent_role = self._latest.get(self._role[heading], (-_NOTHING, -2))
        marks = [
            *(parents == link[heading] for link in (self._before, self._prefix)),
            *(pairs[: len(places), which] > 0 for which in range(3)),
            self._goes_on[parents] > heading,
            self._owns[parents] > heading,
        ]
        # Where in the open path the heading's predecessor, prefix and lookalikes stand; 0, the root, is nowhere.
        deepest = (np.array(marks) * places).max(1)
        offsets = np.where(deepest > 0, np.array(places)[:, None] - deepest, _NOTHING)
        state = [
            (place, len(self.open) - place, place - depth, self._same[parent, 2] == parent_role, min(heading, 5))
            for place, parent in zip(places, parents, strict=True)
        ]
        own = np.broadcast_to([*self._stated[heading], *self._document], (len(places), len(_STATED) + 7))
        return np.hstack([pairs[: len(places)], pairs[len(places) :], offsets, state, own], dtype=np.float32)

    def attach(self, heading: int, place: int) -> None:
        self._latest[self._role[heading]] = place, int(self._same[self.open[place], 2])
        self.open[place + 1 :] = [heading]

    def _relation(self, heading: int, other: int) -> tuple[float, float]:
        """How many leading values the two numbers share, less the other's count; and the step between the last ones."""
        mine, theirs = self._values[heading], self._values[other] if other != ROOT else ()
        if not mine or not theirs:
            return _NOTHING, _NOTHING
        shared = next((at for at, (a, b) in enumerate(zip(mine, theirs, strict=False)) if a != b), None)
        return (0, 0) if shared is None else (shared - len(theirs), mine[shared] - theirs[shared])


def _with_root(columns: Sequence[Column]) -> Matrix:
    table = np.array(columns, np.float32).T
    return np.vstack([table, np.full((1, len(columns)), _NOTHING, np.float32)])
