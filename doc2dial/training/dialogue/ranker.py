"""Fitting the ranker's three networks in turn. Each learns from what the one before made of unseen documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np

from doc2dial.core.errors import InputError
from doc2dial.retrieval.evidence import SURE, grounds, is_quoted, read_best
from doc2dial.retrieval.options import Options
from doc2dial.retrieval.rank.network import Columns, Network, Ranker, load_ranker, probability
from doc2dial.retrieval.search import cross_encoded, ordered, reranked
from doc2dial.retrieval.spans.quoting import quote
from doc2dial.training.dialogue.examples import Example
from doc2dial.training.dialogue.fitting import FitOptions, Group, fit

FIRST = FitOptions(units=48, epochs=8, decay=0.6, dropout=0.15)
SECOND = FitOptions(units=12, epochs=12, decay=0.3, rate=1e-2, members=2)
CONFIDENCE = FitOptions(units=16, epochs=16, decay=0.6, rate=1e-2, members=3, listwise=False)
_TURN = ("turn.follows", "turn.asks", "turn.prompted", "turn.terms", "turn.chinese", "foreign", "in_focus")
SECOND_INPUTS = (
    *("prior", "prior-best", "prior.section", "logit", "logit-best", "logit.section", "logit.best"),
    *("turn.late-best", "followed.late-best", "turn.passage", "size", "empty", "row", "shown.same", *_TURN),
)
CONFIDENCE_INPUTS = (
    *("odds.passage", "odds.section", "odds.quoted", "odds.document", "entropy", "reader.answerable"),
    *("reader.confidence", "logit", "logit.best", "logit.expected", "turn.late", "turn.late.expected"),
    *("followed.late.expected", "turn.late.document", "turn.late.weakest", "turn.late.missing"),
    *("followed.late.weakest", "turn.cosine-usual", "turn.passage", "turn.section", "turn.document"),
    *("turn.missing", "turn.unseen", "turn.mass", "new.section", "shown.same", "quoted", "passages", *_TURN),
)
_FOLDS = 4
_FEWEST = 20  # turns with an answer; and without, to fit the confidence


@dataclass(frozen=True, slots=True)
class Trial:
    """How the cascade did on a turn whose document its networks had not seen."""

    example: Example
    first: bool  # the first section holds the answer
    quoted: bool  # the quotations do
    grounds: Columns
    confidence: float = 0.0


def fit_ranker(
    examples: Sequence[Example], options: Options, report: Callable[[str], None]
) -> tuple[Ranker, list[Trial]]:
    """The networks trained on everything, and the cross-validated trial of each example that `is_read`."""
    if sum(one.relevant.any() for one in examples) < _FEWEST:
        raise InputError(f"Fewer than {_FEWEST} questions have an answer in the documents. Check their `gold`.")
    report("Fitting the first network")
    first, folds = _fit_folds(examples, _whole, tuple(examples[0].ranking.columns), FIRST)
    report("Running the cross-encoder")
    read = [
        replace(one, ranking=cross_encoded(one.query, ordered(one.ranking, folds[_fold(one)]), options.cross_encoder))
        for one in examples
        if one.is_read
    ]
    second, folds = _fit_folds(read, _shortlisted, SECOND_INPUTS, SECOND)
    report("Running the reader")
    trials = [_trial(replace(one, ranking=reranked(one.ranking, folds[_fold(one)])), options) for one in read]
    if sum(one.turn.gold is None for one in read) < _FEWEST:
        confidence = load_ranker().confidence
        folds = [confidence] * _FOLDS
    else:
        groups = {id(one.example): Group(one.grounds, np.array([one.quoted]), one.example.weight) for one in trials}
        examples = [one.example for one in trials]
        confidence, folds = _fit_folds(examples, lambda one: groups[id(one)], CONFIDENCE_INPUTS, CONFIDENCE)
    trials = [replace(one, confidence=probability(folds[_fold(one.example)](one.grounds)[0])) for one in trials]
    return Ranker(first, second, confidence), trials


def figures(trials: Sequence[Trial]) -> dict[str, float]:
    """Percentages, near to those of the conversation benchmark. The last is the expected calibration error."""
    answerable = np.array([one.example.turn.gold is not None for one in trials])
    first, quoted = np.array([(one.first, one.quoted) for one in trials]).T
    confidences = np.array([one.confidence for one in trials])
    sure, bins = confidences >= SURE, (confidences * 10).astype(int)
    shares = {
        "section_at_1": first[answerable],
        "quoted": quoted[answerable],
        "right": np.where(answerable, sure & quoted, ~sure),
        "wrong": sure & ~quoted & ~first,
        "wrongly_refused": ~sure[answerable],
        "rightly_refused": ~sure[~answerable],
        "calibration_error": np.abs(np.bincount(bins, confidences - quoted)).sum(keepdims=True) / len(trials),
    }
    found = {name: round(100 * float(values.mean()), 1) for name, values in shares.items() if len(values)}
    return {"turns": len(trials), **found}


def _fit_folds(
    examples: Sequence[Example], group_of: Callable[[Example], Group | None], inputs: Sequence[str], plan: FitOptions
) -> tuple[Network, list[Network]]:
    """A network trained on all the examples, and for each fold one trained without it."""
    groups = [(_fold(one), group) for one in examples if (group := group_of(one))]
    everything = [group for _, group in groups]
    others = ([group for own, group in groups if own != fold] or everything for fold in range(_FOLDS))
    return fit(everything, inputs, plan), [fit(some, inputs, plan) for some in others]


def _fold(example: Example) -> int:
    return crc32(example.turn.about.encode()) // 256 % _FOLDS  # other bits than those that hold documents out


def _whole(example: Example) -> Group | None:
    return Group(example.ranking.columns, example.relevant, example.weight) if example.relevant.any() else None


def _shortlisted(example: Example) -> Group | None:
    right = example.relevant[list(example.ranking.shortlist)]
    return Group(example.ranking.of_shortlist(), right, example.weight) if right.any() else None


def _trial(example: Example, options: Options) -> Trial:
    ranking = example.ranking
    best, quotations = ranking.candidates[ranking.order[0]], quote(ranking)
    first = any(ranking.candidates[row].section is best.section for row in np.flatnonzero(example.relevant).tolist())
    quoted = bool((example.relevant & is_quoted(ranking, quotations)).any())
    finding = read_best(example.query, ranking, quotations, options)
    return Trial(example, first, quoted, grounds(ranking, quotations, finding))
