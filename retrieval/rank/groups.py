"""Greatest values and sums over the candidates of one document or section."""

from collections.abc import Sequence

import numpy as np

from doc2dial.retrieval.rank.network import Numbers


class Groups:
    """Which candidates share a document or a section. Those that do are neighbours in the list."""

    def __init__(self, labels: Sequence[object]) -> None:
        opens = np.array([at == 0 or label != labels[at - 1] for at, label in enumerate(labels)])
        self._starts = np.flatnonzero(opens)
        self._numbers = np.cumsum(opens) - 1

    def best(self, values: Numbers) -> Numbers:
        """For each candidate, the greatest value in its group, along the last axis."""
        best: Numbers = np.maximum.reduceat(values, self._starts, axis=-1)[..., self._numbers]
        return best

    def total(self, values: Numbers) -> Numbers:
        total: Numbers = np.add.reduceat(values, self._starts, axis=-1)[..., self._numbers]
        return total
