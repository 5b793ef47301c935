"""The stance model: a logistic regression over a clause's features."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("weights")
_WEIGHTS_FILE = "weights.json"


@dataclass(frozen=True)
class StanceModel:
    bias: float
    weights: Mapping[str, float]

    def logit(self, features: Mapping[str, float]) -> float:
        """The log-odds that a clause with these features excludes."""
        return self.bias + sum(self.weights.get(name, 0.0) * value for name, value in features.items())

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        table = json.dumps({"bias": self.bias, "weights": dict(self.weights)}, ensure_ascii=False, indent=0)
        (folder / _WEIGHTS_FILE).write_text(f"{table}\n", encoding="utf-8")


@cache
def load_stance_model(folder: Path = SHIPPED) -> StanceModel:
    return StanceModel(**json.loads((folder / _WEIGHTS_FILE).read_text("utf-8")))
