"""LIE's tagging schemes: a span is marked by B on its first token and E on its last, and all else is O."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

OUTSIDE = 0


class Tagged(NamedTuple):
    """The tokens from `first` to `last`, both included."""

    label: str
    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Scheme:
    labels: tuple[str, ...]

    @property
    def tags(self) -> tuple[str, ...]:
        return ("O", *(f"{edge}-{label}" for label in self.labels for edge in "BE"))

    def begin(self, label: str) -> int:
        return 1 + 2 * self.labels.index(label)

    def end(self, label: str) -> int:
        return self.begin(label) + 1

    def encode(self, spans: Iterable[Tagged], length: int) -> NDArray[np.int64]:
        """One tag a token. A span of one token has only its B."""
        tags = np.full(length, OUTSIDE, np.int64)
        for span in spans:
            tags[span.last] = self.end(span.label)
            tags[span.first] = self.begin(span.label)
        return tags

    def decode(self, tags: Sequence[int] | NDArray[np.int64]) -> list[Tagged]:
        """Nearest-boundary matching: each B takes the first E of its label before the next such B, or stands alone."""
        spans: list[Tagged] = []
        waiting: dict[str, int] = {}
        for position in np.flatnonzero(tags).tolist():
            which, is_end = divmod(int(tags[position]) - 1, 2)
            label = self.labels[which]
            if not is_end:
                waiting[label] = len(spans)
                spans.append(Tagged(label, position, position))
            elif (index := waiting.pop(label, None)) is not None:
                spans[index] = spans[index]._replace(last=position)
        return spans


HIERARCHY = Scheme(("L0", "L1", "L2", "L3"))
SECTIONS = Scheme(("H", "B"))


def relation_scheme(relations: Iterable[str]) -> Scheme:
    """B-S and E-S for subjects, and B-O-Rel and E-O-Rel for the objects of each relation."""
    return Scheme(("S", *(f"O-{relation}" for relation in relations)))
