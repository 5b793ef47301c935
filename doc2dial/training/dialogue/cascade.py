"""Training the three steps in turn. Each learns from what the one before made of documents that it had not seen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from doc2dial.core.errors import InputError
from doc2dial.dialogue.shelf import SHIPPED
from doc2dial.dialogue.weighing import grounds, reading
from doc2dial.retrieval.profile import Numbers
from doc2dial.retrieval.ranker import Network, Ranker, load_ranker
from doc2dial.retrieval.ranking import Candidate, judged, reranked, shortlist, with_verdicts
from doc2dial.training.dialogue.examples import Example, examples_of
from doc2dial.training.dialogue.fitting import Group, Plan, fit
from doc2dial.training.dialogue.scripts import scripted_set
from doc2dial.training.dialogue.sets import article_sets, read_documents, read_set
from doc2dial.training.reader.turns import FOLDS

FIRST = Plan(units=96, epochs=12, decay=0.6, dropout=0.2)
SECOND = Plan(units=16, epochs=12, decay=0.3, rate=1e-2, members=2)
REFUSAL = Plan(units=16, epochs=16, decay=0.5, rate=1e-2, members=3, listwise=False)
_TURN = ("turn.follows", "turn.asks", "turn.prompted", "turn.terms", "turn.topics", "turn.focused", "turn.names")
SECOND_INPUTS = (
    *("prior", "prior-all", "verdict", "verdict-all", "verdict.best", "window.share", "foreign", "untitled", "size"),
    *("in_focus", "opening", "topic.heading", "asked.sentence", "soft.sentence", "shown.same", *_TURN),
)
REFUSAL_INPUTS = (
    *("verdict", "verdict.best", "answerable", "confidence", "probability", "prior", "foreign", "in_focus", "fact"),
    *("asked.present", "asked.sentence", "asked.passage", "asked.heading", "asked.document", "asked.title"),
    *("soft.sentence", "soft.passage", "soft.document", "soft.missing", "soft.least", "asked.cosine.sentence"),
    *("topic.heading", "topic.body", "topic.share", "topic.present", "shown.same", "turn.unseen", "turn.relation"),
    *("history.passage", "asked.mass", *_TURN),
)
_JUDGED_A_SET = 700  # turns, unless the set has questions without an answer: the judge is the slow part
_FEWEST = 20
# What answering without an answer costs, against declining with one: with a document under discussion, with none, and
# across languages, where the evidence is weak even for a right answer.
_GUESSING_COSTS = {"focused": 1.3, "open": 3.0, "foreign": 0.4}
_CAUTION = 0.25  # a logit: how much surer than even odds a refusal must be


@dataclass(frozen=True, slots=True)
class Outcome:
    """Whether the first two steps found the section, and what the third has to go on."""

    example: Example
    right: bool
    grounds: Mapping[str, Numbers]


def train_ranker(
    folders: Sequence[Path], articles: Sequence[Path], scripted: Path | None, out: Path, report: Callable[[str], None]
) -> list[dict[str, object]]:
    """Writes the ranker, and returns each set's figures by networks that had not seen the documents scored."""
    report("Reading the documents")
    sets = [*map(read_set, folders), *(one for path in articles for one in article_sets(path))]
    sets += [scripted_set(read_documents(scripted))] if scripted else []
    report("Learning to order sections")
    examples = [example for labelled in sets for example in examples_of(labelled)]
    firsts = fit_first(examples)
    report("Judging the close calls")
    chosen = judged_share(examples)
    close = [close_calls(example, firsts[example.fold]) for example in chosen]
    seconds = fit_second(chosen, close)
    report("Learning when to decline")
    outcomes = [outcome_of(one, calls, seconds[one.fold]) for one, calls in zip(chosen, close, strict=True)]
    refusals = fit_refusal(outcomes)
    Ranker(firsts[-1], seconds[-1], refusals[-1]).save(out)
    return list(cross_validated(outcomes, refusals))


def fit_first(examples: Sequence[Example]) -> list[Network]:
    usable = [example for example in examples if example.right.any()]
    groups = [Group(one.found.features.of(), one.right, one.weight) for one in usable]
    return _by_fold(usable, groups, examples[0].found.features.names, FIRST)


def judged_share(examples: Sequence[Example]) -> list[Example]:
    chosen = []
    for origin in dict.fromkeys(example.origin for example in examples):
        own = [example for example in examples if example.origin == origin]
        step = 1 if any(example.question.gold is None for example in own) else -(-len(own) // _JUDGED_A_SET)
        chosen += own[::step]
    return chosen


def close_calls(example: Example, first: Network) -> list[Candidate]:
    return judged(example.query, shortlist(example.found.features, example.found.profiles, first))


def fit_second(examples: Sequence[Example], close: Sequence[Sequence[Candidate]]) -> list[Network]:
    pairs = [
        (example, Group(with_verdicts(example.found.features, calls), right, example.weight))
        for example, calls in zip(examples, close, strict=True)
        if (right := example.right[[one.row for one in calls]]).any()
    ]
    return _by_fold([example for example, _ in pairs], [group for _, group in pairs], SECOND_INPUTS, SECOND)


def outcome_of(example: Example, close: Sequence[Candidate], second: Network) -> Outcome:
    best = reranked(close, with_verdicts(example.found.features, close), second)[0]
    finding = reading(example.query, example.history, best, SHIPPED)
    return Outcome(example, bool(example.right[best.row]), grounds(example.found, close, best, finding))


def fit_refusal(outcomes: Sequence[Outcome]) -> list[Network]:
    """Questions that all have an answer cannot teach when to decline, so the shipped network is kept then."""
    if sum(outcome.example.question.gold is None for outcome in outcomes) < _FEWEST:
        return [load_ranker().refusal] * (FOLDS + 1)
    groups = [Group(one.grounds, np.array([one.example.question.gold is None]), _stake(one)) for one in outcomes]
    networks = _by_fold([outcome.example for outcome in outcomes], groups, REFUSAL_INPUTS, REFUSAL)
    return [replace(one, direct=np.append(one.direct[:-1], one.direct[-1] - _CAUTION)) for one in networks]


def _stake(outcome: Outcome) -> float:
    example = outcome.example
    if example.question.gold:
        return example.weight
    situation = "foreign" if outcome.grounds["foreign"][0] else "focused" if example.query.focus else "open"
    return example.weight * _GUESSING_COSTS[situation]


def cross_validated(outcomes: Sequence[Outcome], refusals: Sequence[Network]) -> Iterator[dict[str, object]]:
    for origin in dict.fromkeys(outcome.example.origin for outcome in outcomes):
        own = [outcome for outcome in outcomes if outcome.example.origin == origin]
        known = np.array([outcome.example.question.gold is not None for outcome in own])
        refused = np.array([refusals[outcome.example.fold](outcome.grounds)[0] > 0 for outcome in own])
        figures = {
            "section_at_1": np.array([outcome.right for outcome in own])[known],
            "wrongly_refused": refused[known],
            "rightly_refused": refused[~known],
        }
        shares = {name: round(100 * float(flags.mean()), 1) for name, flags in figures.items() if len(flags)}
        yield {"set": origin, "turns": len(own), **shares}


def _by_fold(examples: Sequence[Example], groups: Sequence[Group], inputs: Sequence[str], plan: Plan) -> list[Network]:
    """A network for each fold held out, and last one with none held out."""
    parts = [[group for one, group in zip(examples, groups, strict=True) if one.fold != n] for n in range(FOLDS + 1)]
    if min(map(len, parts)) < _FEWEST:
        raise InputError(
            f"There are too few questions to train on: at least {_FEWEST} whose section is found must remain "
            "when any fifth of the documents is held out. Label more questions, over more documents."
        )
    plans = [plan] * FOLDS + [replace(plan, members=plan.members + 1)]
    return [fit(part, inputs, one) for part, one in zip(parts, plans, strict=True)]
