"""Train the model that tells which document a turn names."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp

from doc2dial.dialogue.names.features import features_of
from doc2dial.dialogue.names.forms import forms_of, tokens_of
from doc2dial.dialogue.names.model import FEWEST_DOCUMENTS, NamingModel
from doc2dial.dialogue.names.overlap import Matcher
from doc2dial.retrieval.corpus import Corpus

_PENALTY = 0.3  # on the squared weights
_CHARACTERS_READ = 30_000
_CAPITALISED = re.compile(r"\b[A-Z][A-Za-z]*")

Numbers = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class NamingExample:
    """A turn about one of the `gold` documents, asked while the conversation is in the `current` ones.

    If it is `named`, the model must pick a gold document, and if not, none. Where that is not known, either will do.
    """

    corpus: Corpus
    text: str
    gold: frozenset[int]
    named: bool | None
    current: tuple[int, ...] = ()


def everyday_words(texts: Iterable[str]) -> dict[str, int]:
    """How many of these texts use each word in lower case, or each pair of Chinese characters."""
    counts: Counter[str] = Counter()
    for text in texts:
        forms = forms_of(tokens_of(_CAPITALISED.sub(".", text[:_CHARACTERS_READ])))
        counts.update({form.text for form in forms if form.first == form.last or not any(map(str.isascii, form.text))})
    return {word: count for word, count in counts.items() if count >= FEWEST_DOCUMENTS}


def train_naming(examples: Iterable[NamingExample], everyday: dict[str, int]) -> NamingModel:
    """Fit a softmax over each turn's candidate documents and "none"."""
    untrained = NamingModel(everyday, {})
    groups = [group for example in examples if (group := _described(example, untrained))]
    names = sorted({name for rows, _ in groups for row in rows for name in row})
    widest = max(len(rows) for rows, _ in groups)
    features = np.zeros((len(groups), widest, len(names)))
    present = np.zeros((len(groups), widest), bool)
    right = np.zeros((len(groups), widest), bool)
    for number, (rows, accepted) in enumerate(groups):
        features[number, : len(rows)] = [[row.get(name, 0.0) for name in names] for row in rows]
        present[number, : len(rows)] = True
        right[number, : len(rows)] = accepted

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        logits = features @ weights
        totals, shares = [], []
        for mask in (present, right):
            masked = np.where(mask, logits, -np.inf)
            totals.append(logsumexp(masked, axis=1, keepdims=True))
            shares.append(np.exp(masked - totals[-1]))
        gradient = np.einsum("gc,gcf->f", shares[0] - shares[1], features) + _PENALTY * weights
        return float((totals[0] - totals[1]).sum() + _PENALTY * weights @ weights / 2), gradient

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return NamingModel(everyday, {name: round(float(weight), 3) for name, weight in zip(names, fitted, strict=True)})


def _described(example: NamingExample, model: NamingModel) -> tuple[list[dict[str, float]], list[bool]] | None:
    """The features of "none" and of each candidate, and which of them are right."""
    matcher = Matcher(example.corpus, example.text, model)
    overlaps = matcher.overlaps(example.current)
    if not overlaps:
        return None
    right = [one.key in example.gold and (example.named is not False or one.key in example.current) for one in overlaps]
    return [{}, *features_of(matcher, overlaps, example.current)], [not (example.named and any(right)), *right]
