"""Labelled turns as the served search meets them: with the dialogue's query, its candidates and their features."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.answer import Message
from doc2dial.dialogue import query_for
from doc2dial.extraction.facts import load_schemas
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.query import Query
from doc2dial.retrieval.rank.network import softmax
from doc2dial.retrieval.search import Ranking, described
from doc2dial.retrieval.spans.quoting import quote
from doc2dial.training.dialogue.corpus import MemoryCorpus
from doc2dial.training.dialogue.relevance import Split
from doc2dial.training.dialogue.sets import LabelledSet, LabelledTurn, is_held_out

_MOST_TURNS = 900  # of a set that does not fine-tune
_READ_TURNS = 250  # of those, how many the cross-encoder and the reader get: they are the slow part
# Of a set that fine-tunes they get all turns, but only every other one of our own questions.
_OTHER_WEIGHT = 0.7  # of such a turn
_CHANGES_OF_TOPIC = 0.1  # of its turns
_DRAFT_SCALE = 20.0


@dataclass(frozen=True, slots=True)
class Example:
    """`relevant` says which of the ranking's candidates hold the answer.

    Only an example that `is_read` goes on to the cross-encoder and the reader.
    """

    set_name: str
    turn: LabelledTurn
    query: Query
    ranking: Ranking
    relevant: NDArray[np.bool_]
    weight: float
    is_read: bool


def examples_of(labelled: LabelledSet, embedder: Embedder) -> Iterator[Example]:
    """The turns about documents that the transformers have not seen, asked in a library of the set's documents."""
    chance = Random(0)
    documents = labelled.documents
    if labelled.fine_tunes:
        turns = [turn for turn in labelled.turns if turn.held_out]
        if len(turns) > _MOST_TURNS:  # then the other documents are not worth their embedding as mere distractors
            documents = [document for document in documents if is_held_out(document.source)]
    else:
        turns = chance.sample(labelled.turns, min(len(labelled.turns), _MOST_TURNS))
        turns = [*turns, *_changes_of_topic(turns, chance)]
        chance.shuffle(turns)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        corpus = MemoryCorpus(documents, Path(folder), load_schemas(()), embedder)
        split = cache(lambda key: Split(corpus.document(key)))
        replied: dict[tuple[str, tuple[Message, ...]], Query] = {}
        for number, turn in enumerate(turns):
            query, within = query_for(corpus, turn.messages)
            if before := replied.get((turn.about, turn.messages[:-1])):
                query = replace(query, replies=before.replies, focus=query.focus or before.focus)
            if not (ranking := described(corpus, query, within)):
                continue
            replied[turn.about, turn.messages] = _after_draft_reply(corpus, query, ranking)
            answers = {key: split(key).relevant(turn.gold) for key in {one.key for one in ranking.candidates}}
            relevant = np.array([answers[one.key][one.number] for one in ranking.candidates])
            weight = 1.0 if labelled.fine_tunes else _OTHER_WEIGHT
            is_read = (not turn.bare or number % 2 == 0) if labelled.fine_tunes else number < _READ_TURNS
            yield Example(labelled.name, turn, query, ranking, relevant, weight, is_read)


def _after_draft_reply(corpus: MemoryCorpus, query: Query, ranking: Ranking) -> Query:
    """The context after a reply by late interaction alone, which is right or wrong about as often as ours will be."""
    columns = ranking.columns
    scores = columns["turn.late"] + columns["followed.late"] + columns["in_focus"] / 10 + columns["turn.name"] / 2
    quotations = quote(replace(ranking, probabilities=softmax((_DRAFT_SCALE * scores).astype(np.float32))))
    reply = "\n".join(span.of(corpus.document(key).sections[section].text) for key, section, span in quotations)
    return Query("", replies=(reply, *query.replies), focus=frozenset(one.key for one in quotations))


def _changes_of_topic(turns: list[LabelledTurn], chance: Random) -> Iterator[LabelledTurn]:
    """Opening questions, each asked after a conversation about another document, which should then not count."""
    openings = [turn for turn in turns if len(turn.messages) == 1]
    earlier = [(turn, turn.gold.spans[0]) for turn in turns if turn.gold and turn.gold.spans]
    for _ in range(int(_CHANGES_OF_TOPIC * len(turns)) if openings and earlier else 0):
        opening, (before, reply) = chance.choice(openings), chance.choice(earlier)
        if opening.about != before.about:
            yield replace(opening, messages=(*before.messages, Message("assistant", reply), *opening.messages))
