"""What the pair scorer learns from: each heading's candidate parents, among headings found with realistic mistakes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from doc2dial.extraction.models.chunks import counting
from doc2dial.extraction.models.dhformer import PairScorer
from doc2dial.extraction.structure.columns import Column, Matrix
from doc2dial.extraction.structure.outline import ROOT, parents_of
from doc2dial.extraction.structure.pairs import pairs_of
from doc2dial.training.loop import Batch
from doc2dial.training.structure.examples import StructureExample

_HEADINGS_A_STEP = 256
_MOST_READINGS = 5  # of one document, each with other mistakes
_NOISE = 1.5  # log-odds, as are the next three
_FOUND = -2.5
_FALSE = -0.5
_DOUBTED = (-1.0, 2.5)
_WITH_NOISE = 0.6  # shares of the readings
_WITH_DECOYS = 0.2
_DECOYS = 2
_PROMINENT = 0.3
_SHORT = np.log(150)
_NO_PARENT = -2


class Choices(NamedTuple):
    """The pairs' features, and for each heading: its first row, its count of rows, the right one, and a running
    total of the weights.
    """

    features: Matrix
    starts: Column
    counts: Column
    right: Column
    weights: Column


def choices_of(examples: Sequence[StructureExample], odds: Sequence[Column], seed: int) -> Choices:
    """`odds` are the network's for each example's blocks. Weightier examples are read more often."""
    random, parts = np.random.default_rng(seed), []
    usual = np.median([example.weight for example in examples])
    for example, own in zip(examples, odds, strict=True):
        readings = int(np.clip(example.weight / usual, 1, _MOST_READINGS))
        for _ in range(readings):
            blocks, noisy = _as_found(example, own, random)
            pairs = pairs_of(example.description, blocks, noisy[blocks])
            is_right = _true_parents(example, blocks)[pairs.children] == pairs.parents
            kept = np.isin(pairs.children, pairs.children[is_right])
            counts = np.unique(pairs.children[kept], return_counts=True)[1]
            weights = np.full(len(counts), example.weight / readings)
            parts.append((pairs.features[kept], counts, counting(counts)[is_right[kept]], weights))
    features, counts, right, weights = map(np.concatenate, zip(*parts, strict=True))
    return Choices(features, np.cumsum(counts) - counts, counts, right, np.cumsum(weights) / weights.sum())


def _as_found(example: StructureExample, odds: Column, random: np.random.Generator) -> tuple[list[int], Column]:
    """Headings and odds such as decoding meets: some missed, some false, and now and then a large line as a decoy."""
    columns, is_heading, is_labelled = example.description.columns, example.is_heading, example.trust > 0.5
    odds = odds + _NOISE * random.logistic(size=len(odds)) * (random.random() < _WITH_NOISE)
    found = np.where(is_heading, odds > _FOUND, (odds > _FALSE) & is_labelled)
    found[random.choice(np.flatnonzero(is_heading))] = True
    raised = is_heading.copy()
    if random.random() < _WITH_DECOYS:
        large = (columns["prominence"] > _PROMINENT) & (columns["length"] < _SHORT) & ~columns["entry"]
        decoys = random.permutation(np.flatnonzero(large & ~is_heading & is_labelled))[:_DECOYS]
        found[decoys] = raised[decoys] = True
    odds = np.where(raised, np.maximum(odds, random.uniform(*_DOUBTED, len(odds))), odds)
    return np.flatnonzero(found).tolist(), odds


def _true_parents(example: StructureExample, blocks: Sequence[int]) -> Column:
    """For each heading found, the place among them of its nearest true ancestor. A false one has none to learn."""
    place, sections = {block: index for index, block in enumerate(blocks)}, example.sections
    nearest: list[int] = []
    parents = np.full(len(blocks), _NO_PARENT)
    for heading, parent in zip(sections, parents_of([heading.level for heading in sections]), strict=True):
        above = ROOT if parent == ROOT else nearest[parent]
        nearest.append(place.get(heading.block, above))
        if heading.block in place:
            parents[place[heading.block]] = above
    return parents


def draw_choices(choices: Choices, random: np.random.Generator) -> Batch:
    drawn = np.searchsorted(choices.weights[:-1], random.random(_HEADINGS_A_STEP))
    counts = choices.counts[drawn]
    rows = np.repeat(choices.starts[drawn], counts) + counting(counts)
    offered = np.arange(counts.max()) < counts[:, None]
    return {"features": choices.features[rows], "offered": offered, "right": choices.right[drawn]}


def choice_loss(scorer: PairScorer, batch: dict[str, Tensor]) -> Tensor:
    scores = scorer(batch["features"]).float()
    table = scores.new_full(batch["offered"].shape, -torch.inf).masked_scatter(batch["offered"], scores)
    return functional.cross_entropy(table, batch["right"])
