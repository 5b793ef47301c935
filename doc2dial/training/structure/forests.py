"""Training the boosted trees that find headings and choose their parents."""

from collections.abc import Sequence
from pathlib import Path

import lightgbm
import numpy as np

from doc2dial.extraction.models.forest import export_forest
from doc2dial.extraction.structure.agreement import agreement
from doc2dial.extraction.structure.columns import Column, Matrix, matrix
from doc2dial.extraction.structure.decoding import Forests
from doc2dial.extraction.structure.nesting import Nest
from doc2dial.extraction.structure.outline import parents_of
from doc2dial.training.structure.examples import Example

_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.08,
    "num_leaves": 31,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.25,
    "lambda_l2": 10.0,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "use_missing": False,
    "verbose": -1,
}
_ROUNDS = {"guess": 200, "agree": 150, "nest": 300}
_FURTHER_ROUNDS = 40
_FOLDS = 3
_PLAIN_KEPT = 0.25
_MISSED = 0.1  # the share of headings left out
_WITH_MISSES = 0.3  # the share of documents that lose some
_FALSE_ODDS = 0.0
_LEAF = 1000

Boosters = dict[str, lightgbm.Booster]


def train_forests(examples: Sequence[Example], seed: int, start: Boosters | None = None) -> Boosters:
    """With `start`, a few more trees are added to those."""
    random = np.random.default_rng(seed)

    def boost(name: str, features: Matrix, labels: Column, weights: Column) -> lightgbm.Booster:
        rows = lightgbm.Dataset(features, labels, weight=weights, params=_SETTINGS)
        rounds = _FURTHER_ROUNDS if start else _ROUNDS[name]
        return lightgbm.train(_SETTINGS | {"seed": seed}, rows, rounds, init_model=start[name] if start else None)

    own = [matrix(example.description.columns) for example in examples]
    labels = np.concatenate([_labels(example) for example in examples])
    weights = np.concatenate([_weights(example, random) for example in examples])
    folds = np.repeat([example.source % _FOLDS for example in examples], [len(rows) for rows in own])
    features, kept = np.vstack(own), weights > 0
    boosters = {"guess": boost("guess", features[kept], labels[kept], weights[kept])}
    # The second forest learns from the first one's scores on held-out documents, which have realistic mistakes.
    guesses = np.zeros(len(labels))
    for fold in np.unique(folds):
        others = kept & (folds != fold)
        guesser = (
            boost("guess", features[others], labels[others], weights[others]) if others.any() else boosters["guess"]
        )
        guesses[folds == fold] = guesser.predict(features[folds == fold], raw_score=True)
    by_example = np.split(guesses, np.cumsum([len(rows) for rows in own]))[:-1]
    agreed = np.vstack([matrix(agreement(e.description, guess)) for e, guess in zip(examples, by_example, strict=True)])
    boosters["agree"] = boost("agree", np.hstack([features, agreed])[kept], labels[kept], weights[kept])
    boosters["nest"] = boost("nest", *_nesting_rows(examples, by_example, random))
    return boosters


def save_forests(boosters: Boosters, folder: Path) -> None:
    for name, booster in boosters.items():
        (folder / f"{name}.txt").write_text(booster.model_to_string(), encoding="utf-8")
        export_forest(booster.dump_model(), folder / f"{name}.onnx")


def load_forests(folder: Path) -> Boosters:
    texts = {name: (folder / f"{name}.txt").read_text(encoding="utf-8") for name in Forests._fields}
    return {name: lightgbm.Booster(model_str=text) for name, text in texts.items()}


def _nesting_rows(
    examples: Sequence[Example], guesses: Sequence[Column], random: np.random.Generator
) -> tuple[Matrix, Column, Column]:
    """A row for each heading and each open heading."""
    rows, labels, weights = [], [], []
    for example, guess in zip(examples, guesses, strict=True):
        levels = _as_found(example, guess, random)
        nest = Nest(example.description, list(levels), guess)
        for heading, parent in enumerate(parents_of(list(levels.values()))):
            places, place = nest.places(), nest.open.index(parent)
            rows.append(nest.features(heading, nest.places()))
            labels += [other == place for other in places]
            weights += [example.weight] * len(places)
            nest.attach(heading, place)
    return np.vstack(rows), np.array(labels), np.array(weights)


def _as_found(example: Example, guess: Column, random: np.random.Generator) -> dict[int, int]:
    """Levels by block, with the mistakes that decoding meets: some headings missed, and false ones, as leaves."""
    missed = _MISSED * (random.random() < _WITH_MISSES)
    false = np.flatnonzero((guess + random.logistic(size=len(guess)) > _FALSE_ODDS) & (example.trust > 0))
    levels = dict.fromkeys(false.tolist(), _LEAF) | {heading.block: heading.level for heading in example.headings}
    return {block: level for block, level in sorted(levels.items()) if level and random.random() >= missed}


def _labels(example: Example) -> Column:
    labels = np.zeros(len(example.trust), bool)
    labels[[heading.block for heading in example.sections]] = True
    return labels


def _weights(example: Example, random: np.random.Generator) -> Column:
    """Each block's weight. Plain paragraphs are sampled, and those kept weigh more to make up for the rest."""
    columns = example.description.columns
    plain = columns["is_body"] & (columns["depth"] == 0) & ~columns["titled"] & ~_labels(example)
    sampled = np.where(plain, (random.random(len(plain)) < _PLAIN_KEPT) / _PLAIN_KEPT, 1)
    weights: Column = example.weight * example.trust * sampled
    return weights
