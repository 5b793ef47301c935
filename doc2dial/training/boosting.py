"""LightGBM, run in a process of its own so that its OpenMP library never meets torch's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.processes import in_process_for

_USUAL_SETTINGS = {
    "objective": "binary",
    "lambda_l2": 10.0,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "use_missing": False,
    "verbose": -1,
}


@dataclass(frozen=True)
class BoostedTrees:
    """`text` is the model in LightGBM's own format."""

    text: str

    def scores(self, features: NDArray[Any]) -> NDArray[np.float64]:
        """The raw score of each row."""
        return in_process_for("lightgbm", _scores, self.text, features)

    def dump(self) -> dict[str, Any]:
        """LightGBM's `dump_model()`, which `export_forest` takes."""
        return in_process_for("lightgbm", _dump, self.text)


def train_trees(
    settings: Mapping[str, Any],
    features: NDArray[Any],
    labels: NDArray[Any],
    rounds: int,
    weights: NDArray[Any] | None = None,
    start: BoostedTrees | None = None,
) -> BoostedTrees:
    """A binary classifier. `settings` are LightGBM's. With `start`, the new trees are added to those."""
    settings = {**_USUAL_SETTINGS, **settings}

    def train() -> str:
        import lightgbm

        rows = lightgbm.Dataset(features, labels, weight=weights, params=dict(settings))
        earlier = _booster(start.text) if start else None
        return lightgbm.train(dict(settings), rows, rounds, init_model=earlier).model_to_string()

    return BoostedTrees(in_process_for("lightgbm", train))


def _booster(text: str) -> Any:
    import lightgbm

    return lightgbm.Booster(model_str=text)


def _scores(text: str, features: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(_booster(text).predict(features, raw_score=True))


def _dump(text: str) -> dict[str, Any]:
    return dict(_booster(text).dump_model())
