"""Training the shipped model on the benchmarks' data folder, and scoring a model on our own labels there."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from doc2dial.evaluation.facts import evaluate
from doc2dial.extraction.recipe import Recipe
from doc2dial.training.facts.label_sets import write_set
from doc2dial.training.facts.tagger import TaggerPlan
from doc2dial.training.facts.train import train

FOLDERS = ("facts/cuad/train", "facts/insurance-zh/train", "facts/nda/train", "text", "unlabelled")
TRAINING_SETS = ("benefits-train", "policies")
NOT_LEARNED = ("liability_cap",)  # CUAD's labels for it also take in exclusions of damages and sole remedies
_SCORED_SETS = {"benefits-test": "insurance", "official-train": "official", "official-test": "official"}


def train_on_benchmarks(data: Path, out: Path, recipe: Recipe, plan: TaggerPlan) -> dict[str, Any]:
    with TemporaryDirectory() as scratch:
        own = [write_set(name, data, Path(scratch)) for name in TRAINING_SETS]
        return train([*(data / folder for folder in FOLDERS), *own], out, recipe, plan, NOT_LEARNED)


def evaluate_on_benchmarks(data: Path, recipe: Recipe) -> Iterator[dict[str, Any]]:
    """The figures of each set of our labels that the shipped model was not trained on."""
    with TemporaryDirectory() as scratch:
        for name, schema in _SCORED_SETS.items():
            yield {"set": name} | evaluate([write_set(name, data, Path(scratch))], replace(recipe, schema=schema))
