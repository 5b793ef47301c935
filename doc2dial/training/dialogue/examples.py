"""A labelled turn as the ranker meets it: the features of its candidate sections, and which of them are right."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.answer import Message
from doc2dial.dialogue.memory import MemoryCorpus
from doc2dial.dialogue.search import Search, search
from doc2dial.dialogue.shelf import Shelf
from doc2dial.dialogue.state import read_turn
from doc2dial.evaluation.dialogue import Gold, Question
from doc2dial.extraction.facts import load_schemas
from doc2dial.retrieval.probe import Query
from doc2dial.training.dialogue.sets import LabelledSet, changes_of_topic
from doc2dial.training.reader.turns import fold_of

ROWS = 40
CHANGES = "changes of topic"
_AT_RANDOM = 6
# The other wrong sections kept for training are those that look best by these.
_PLAUSIBLE = {
    **{"asked.passage/all": 2, "asked.heading": 2, "soft.passage/all": 3, "topic.heading": 1, "topic.body": 1},
    **{"history.passage/all": 1.5, "history.best/all": 1, "shown.same": 1, "shown.next": 1, "in_focus": 1, "fact": 1},
}


@dataclass(frozen=True, slots=True)
class Example:
    """`right` has a flag for each row of the features. None may be set, though the question has an answer."""

    origin: str
    weight: float
    fold: int
    question: Question
    query: Query
    history: tuple[Message, ...]
    found: Search
    right: NDArray[np.bool_]


def _fold(question: Question) -> int:
    """By the document that answers, so that no document is both trained and scored on."""
    return fold_of(question.gold.documents[0] if question.gold else question.messages[-1].content)


def examples_of(labelled: LabelledSet) -> Iterator[Example]:
    chance = np.random.default_rng(0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shelf = Shelf(MemoryCorpus(labelled.documents, Path(folder), load_schemas(())))
        changes = [(CHANGES, question) for question in changes_of_topic(labelled)]
        for origin, question in [*((labelled.name, question) for question in labelled.questions), *changes]:
            turn = read_turn(shelf, question.messages)
            found = search(shelf, turn.query)
            kept = _sampled(found, _right(found, question.gold), chance)
            right = _right(kept, question.gold)
            yield Example(origin, labelled.weight, _fold(question), question, turn.query, turn.history, kept, right)


def _right(found: Search, gold: Gold | None) -> NDArray[np.bool_]:
    places = [
        (found.profiles[number].document, found.profiles[number].sections[at]) for number, at in found.features.places
    ]
    return np.array([bool(gold and gold.holds(document.source, one.path, one.text)) for document, one in places])


def _sampled(found: Search, right: NDArray[np.bool_], chance: np.random.Generator) -> Search:
    features = found.features
    columns = features.of()
    plausible = sum(weight * columns[name] for name, weight in _PLAUSIBLE.items())
    order = np.argsort(-(plausible + 100 * right), kind="stable")
    likeliest, others = order[: ROWS - _AT_RANDOM], order[ROWS - _AT_RANDOM :]
    rows = np.sort([*likeliest, *chance.permutation(others)[:_AT_RANDOM]])
    kept = replace(features, values=features.values[rows], places=[features.places[row] for row in rows])
    return replace(found, features=kept)
