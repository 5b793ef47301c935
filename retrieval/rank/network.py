"""The ranker's three small networks: one orders all candidates, one the shortlist, and one gives the confidence."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from doc2dial.core.errors import ModelError

Numbers = NDArray[np.float32]
Columns = dict[str, Numbers]

SHIPPED = Path(__file__).parents[1] / "weights" / "search"
_STAGES = ("first", "second", "confidence")
_TENSORS = ("hidden", "bias", "output", "direct")


@dataclass(frozen=True, slots=True)
class Network:
    """One hidden layer beside a linear model. It takes its `inputs` by name, and gives a logit for each row."""

    inputs: tuple[str, ...]
    hidden: Numbers  # (inputs, units)
    bias: Numbers  # (units,)
    output: Numbers  # (units,)
    direct: Numbers  # (inputs + 1,), the last being a constant

    def __call__(self, columns: Mapping[str, Numbers]) -> Numbers:
        values = np.column_stack([columns[name] for name in self.inputs])
        layer = (values @ self.hidden + self.bias).clip(min=0)
        scores: Numbers = layer @ self.output + values @ self.direct[:-1] + self.direct[-1]
        return scores


@dataclass(frozen=True, slots=True)
class Ranker:
    """`confidence` gives the logit that the quotations hold the answer."""

    first: Network
    second: Network
    confidence: Network

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        stages: dict[str, Network] = {stage: getattr(self, stage) for stage in _STAGES}
        tensors = {
            f"{stage}.{name}": np.ascontiguousarray(getattr(network, name), np.float32)
            for stage, network in stages.items()
            for name in _TENSORS
        }
        (folder / "model.safetensors").write_bytes(save(tensors))
        inputs = {stage: network.inputs for stage, network in stages.items()}
        (folder / "config.json").write_text(json.dumps(inputs, indent=1) + "\n", encoding="utf-8")


@cache
def load_ranker(folder: Path | None = None) -> Ranker:
    """The ranker in this folder, or the shipped one."""
    folder = folder or SHIPPED
    try:
        inputs = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        tensors = load_file(folder / "model.safetensors")
        return Ranker(
            *(Network(tuple(inputs[stage]), *(tensors[f"{stage}.{name}"] for name in _TENSORS)) for stage in _STAGES)
        )
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ModelError(
            f"{folder} does not hold a ranker of this release ({error!r}). "
            "Train one with `doc2dial train dialogue`, or unset ranker_model."
        ) from error


def softmax(scores: Numbers) -> Numbers:
    powers = np.exp(scores - scores.max())
    shares: Numbers = powers / powers.sum()
    return shares


def probability(logit: float) -> float:
    return float((1 + np.tanh(logit / 2)) / 2)
