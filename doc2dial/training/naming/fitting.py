"""Fit the weights of the naming model: a softmax over each turn's candidate documents and "none"."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp

from doc2dial.dialogue.names.features import features_of
from doc2dial.dialogue.names.model import NamingModel
from doc2dial.dialogue.names.overlap import Matcher
from doc2dial.training.naming.examples import NamingExample

_PENALTY = 0.3  # on the squared weights

Numbers = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class CandidateRows:
    """The features of "none" and of each candidate for one example, and which of them are right."""

    example: NamingExample
    rows: list[dict[str, float]]
    right: list[bool]


def choices_of(examples: Iterable[NamingExample], everyday: Mapping[str, int]) -> list[CandidateRows]:
    untrained = NamingModel(everyday, {})
    choices = []
    for example in examples:
        matcher = Matcher(example.corpus, example.text, untrained)
        overlaps = matcher.overlaps(example.current)
        allowed = example.gold.intersection(example.current) if example.named is False else example.gold
        right = [overlap.key in allowed for overlap in overlaps]
        rows = features_of(matcher, overlaps, example.current)
        choices.append(CandidateRows(example, [{}, *rows], [not (example.named and any(right)), *right]))
    return choices


def fit(choices: Sequence[CandidateRows], everyday: Mapping[str, int]) -> NamingModel:
    choices = [choice for choice in choices if len(choice.rows) > 1]
    names = sorted({name for choice in choices for row in choice.rows for name in row})
    shape = len(choices), max((len(choice.rows) for choice in choices), default=1)
    features = np.zeros((*shape, len(names)))
    present = np.zeros(shape, bool)
    right = np.zeros(shape, bool)
    for number, choice in enumerate(choices):
        count = len(choice.rows)
        features[number, :count] = [[row.get(name, 0.0) for name in names] for row in choice.rows]
        present[number, :count] = True
        right[number, :count] = choice.right

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        """Minus the log of the probability that falls on right rows, and its gradient."""
        logits = [np.where(mask, features @ weights, -np.inf) for mask in (present, right)]
        totals = [logsumexp(one, axis=1, keepdims=True) for one in logits]
        errors = np.exp(logits[0] - totals[0]) - np.exp(logits[1] - totals[1])
        gradient = np.tensordot(errors, features, 2) + _PENALTY * weights
        return float((totals[0] - totals[1]).sum() + _PENALTY * weights @ weights / 2), gradient

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return NamingModel(everyday, {name: round(float(weight), 3) for name, weight in zip(names, fitted, strict=True)})


def figures(model: NamingModel, choices: Sequence[CandidateRows]) -> dict[str, float]:
    """In per cent: named turns whose likeliest choice is their document, and other turns taken to name another."""
    picks = [(one, int(np.argmax([model.logit(row) for row in one.rows]))) for one in choices]
    named = [pick > 0 and one.right[pick] for one, pick in picks if one.example.named]
    unnamed = [not one.right[pick] for one, pick in picks if not one.example.named]
    shares = {"named_right": named, "falsely_named": unnamed}
    return {name: round(100 * sum(values) / max(len(values), 1), 1) for name, values in shares.items()}
