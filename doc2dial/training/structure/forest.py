"""Training the boosted trees that judge, beside the network, whether each block is a heading."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from doc2dial.extraction.models.forest import export_forest
from doc2dial.extraction.structure.columns import Column, matrix
from doc2dial.extraction.structure.model import FOREST
from doc2dial.training.boosting import BoostedTrees, train_trees
from doc2dial.training.structure.examples import StructureExample

_SETTINGS = {
    "learning_rate": 0.07,
    "num_leaves": 31,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.2,
}
_ROUNDS = 260
_FURTHER_ROUNDS = 40
_PLAIN_KEPT = 0.25
_TREES = "forest.txt"


def train_forest(examples: Sequence[StructureExample], seed: int, start: Path | None, out: Path) -> None:
    """Write the trees to the folder `out`. With `start`, a few more are added to those of the model there."""
    random = np.random.default_rng(seed)
    weights = [_weights(example, random) for example in examples]
    kept = [(example, weight > 0) for example, weight in zip(examples, weights, strict=True)]
    trees = train_trees(
        _SETTINGS | {"seed": seed},
        np.vstack([matrix(example.description.columns)[blocks] for example, blocks in kept]),
        np.concatenate([example.is_heading[blocks] for example, blocks in kept]),
        _FURTHER_ROUNDS if start else _ROUNDS,
        np.concatenate([weight[weight > 0] for weight in weights]),
        BoostedTrees((start / _TREES).read_text(encoding="utf-8")) if start else None,
    )
    (out / _TREES).write_text(trees.text, encoding="utf-8")
    export_forest(trees.dump(), out / FOREST)


def _weights(example: StructureExample, random: np.random.Generator) -> Column:
    """Each block's weight. Plain paragraphs are sampled, and those kept weigh more to make up for the rest."""
    columns = example.description.columns
    plain = columns["is_body"] & (columns["depth"] == 0) & ~columns["titled"] & ~example.is_heading
    sampled = np.where(plain, (random.random(len(plain)) < _PLAIN_KEPT) / _PLAIN_KEPT, 1)
    weights: Column = example.weight * example.trust * sampled
    return weights
