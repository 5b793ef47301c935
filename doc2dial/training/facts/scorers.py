"""Training the n-gram models, the trees and the thresholds, each on cross-validated scores of the one before."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from doc2dial.evaluation.facts import Label
from doc2dial.extraction.facts.candidates import UNREAD, FactCandidate
from doc2dial.extraction.facts.features import candidate_features
from doc2dial.extraction.facts.model import confidence
from doc2dial.extraction.facts.ngrams import Bag, NgramModel, bag_of
from doc2dial.extraction.facts.selection import select
from doc2dial.extraction.facts.tokens import Array
from doc2dial.training.boosting import BoostedTrees, train_trees
from doc2dial.training.facts.examples import FactsExample, is_relevant, is_right

Weighed = list[list[tuple[FactCandidate, float]]]  # each example's candidates, with their logits
_LEAST_USES = 2
_MOST_FEATURES = 10_000
_LOOSENESS = 6.0  # scikit-learn's C
_NGRAM_FOLDS = 8
_NOTHING_LEARNED = NgramModel(np.zeros(1, np.uint32), np.full(1, -1, np.float16))
_TREES = {
    "learning_rate": 0.04,
    "num_leaves": 16,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.4,
}
_ROUNDS = 300
_THRESHOLDS = np.arange(-15, 11) / 10
_USUAL_THRESHOLD = -0.5
_PULL_TO_USUAL = 3.0  # right facts that a threshold one logit from the usual must gain


def train_ngram_model(examples: Sequence[FactsExample], key: str) -> tuple[NgramModel, dict[int, Array]]:
    """Fit a relation's n-gram model. Also return held-out logits for its candidates, by the example's position."""
    having = {n: example for n, example in enumerate(examples) if key in example.searches}
    bags, truths, owners = [], [], []
    for n, example in having.items():
        search = example.searches[key]
        labels = example.labelled(search)
        bags += [bag_of(example.clauses, candidate) for candidate in search.candidates]
        truths += [is_relevant(candidate, labels) for candidate in search.candidates]
        owners += [n] * len(search.candidates)
    truth, owner = np.array(truths), np.array(owners)
    keys, rows = _matrix(bags)
    logits = np.zeros(len(bags))
    for fold in range(_NGRAM_FOLDS):
        if (held := owner % _NGRAM_FOLDS == fold).any():
            logits[held] = rows[held] @ _weights(rows[~held], truth[~held])
    weights = _weights(rows, truth)
    model = NgramModel(keys[weights != 0], weights[weights != 0].astype(np.float16))
    return model if weights.any() else _NOTHING_LEARNED, {n: logits[owner == n] for n in having}


def _matrix(bags: Sequence[Bag]) -> tuple[Array, csr_matrix]:
    keys, columns, uses = np.unique(np.concatenate([bag.keys for bag in bags]), return_inverse=True, return_counts=True)
    starts = np.cumsum([0, *(len(bag.keys) for bag in bags)])
    rows = csr_matrix((np.concatenate([bag.weights for bag in bags]), columns, starts), dtype=np.float64)
    return keys[uses >= _LEAST_USES], rows[:, uses >= _LEAST_USES]


def _weights(rows: csr_matrix, truth: Array) -> Array:
    """Logistic regression, with all but the weights that matter most set to zero."""
    if truth.all() or not truth.any():
        return np.zeros(rows.shape[1])
    regression = LogisticRegression(
        C=_LOOSENESS, solver="liblinear", dual=True, fit_intercept=False, tol=0.1, random_state=0
    )
    weights: Array = regression.fit(rows, truth).coef_[0]
    weights[np.argsort(-np.abs(weights))[_MOST_FEATURES:]] = 0
    return weights


def train_forest(
    examples: Sequence[FactsExample], logits: Mapping[str, Mapping[int, Array]], folds: int, seed: int
) -> tuple[BoostedTrees, Weighed]:
    """Fit the trees on the n-gram models' `logits`. Also return each example's candidates with held-out logits."""
    numbers = {key: number for number, key in enumerate(logits)}
    kept, tables, truths = [], [], []
    for n, example in enumerate(examples):
        named = {search.relation.name: key for key, search in example.searches.items()}
        own = {name: logits[key][n] for name, key in named.items()}
        searches = list(example.searches.values())
        candidates, table = candidate_features(
            example.clauses, searches, own, {name: numbers[named[name]] for name in named}
        )
        labels = {search.relation.name: example.labelled(search) for search in searches}
        kept.append(candidates)
        tables += list(table)
        truths += [is_right(candidate, labels[candidate.relation.name]) for candidate in candidates]
    rows, truth = np.array(tables), np.array(truths)
    owner = np.repeat(np.arange(len(examples)), [len(candidates) for candidates in kept])

    def boost(chosen: Array) -> BoostedTrees:
        return train_trees(_TREES | {"seed": seed}, rows[chosen], truth[chosen], _ROUNDS)

    weighed = np.zeros(len(rows))
    for fold in range(folds):
        if (held := owner % folds == fold).any() and not held.all():
            weighed[held] = boost(~held).scores(rows[held])
    by_example = [list(zip(own, weighed[owner == n].tolist(), strict=True)) for n, own in enumerate(kept)]
    return boost(owner >= 0), by_example


@contextmanager
def untagged(examples: Sequence[FactsExample], keys: Container[str]) -> Iterator[None]:
    """Hide the tagger's logits from these relations' candidates, until the `with` block ends."""
    searches = [search for example in examples for search in example.only(keys).searches.values()]
    edges = {candidate: candidate.edges for search in searches for candidate in search.candidates}
    for candidate in edges:
        candidate.edges = UNREAD, UNREAD
    yield
    for candidate, own in edges.items():
        candidate.edges = own


def thresholds_for(
    examples: Sequence[FactsExample], weighed: Weighed
) -> tuple[dict[str, float], dict[str, Counter[str]]]:
    """Each relation's threshold, and how many facts are wanted, found and right at it."""
    results: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example, scored in zip(examples, weighed, strict=True):
        for key, search in example.searches.items():
            labels = example.labelled(search)
            results[key] += outcomes([one for one in scored if one[0].relation is search.relation], labels)
            counts[key]["wanted"] += len(labels)
    thresholds = {key: best_threshold(results[key]) for key in sorted(results)}
    for key, threshold in thresholds.items():
        stated = [right for logit, right in results[key] if logit >= threshold]
        counts[key].update(found=len(stated), right=sum(stated))
    return thresholds, {key: counts[key] for key in thresholds}


def outcomes(weighed: Sequence[tuple[FactCandidate, float]], labels: Sequence[Label]) -> list[tuple[float, bool]]:
    """Select one relation's facts at the lowest threshold. Return each one's logit, and whether it is right."""
    lowest = _THRESHOLDS[0]
    logit_of = {replace(c, score=float(confidence(logit - lowest))): logit for c, logit in weighed if logit >= lowest}
    unmatched, results = list(labels), []
    for candidate in sorted(select(list(logit_of)), key=lambda candidate: -candidate.score):
        matched = next((label for label in unmatched if is_right(candidate, [label])), None)
        if matched:
            unmatched.remove(matched)
        results.append((logit_of[candidate], matched is not None))
    return results


def best_threshold(results: Sequence[tuple[float, bool]]) -> float:
    """Choose the logit that a fact must reach. F1 is highest where a fact's chance of being right is half of F1."""
    cost = float(confidence(np.array(_USUAL_THRESHOLD)))
    gains = [
        sum(right - cost for logit, right in results if logit >= threshold)
        - _PULL_TO_USUAL * (threshold - _USUAL_THRESHOLD) ** 2
        for threshold in _THRESHOLDS
    ]
    return float(_THRESHOLDS[np.argmax(gains)])
