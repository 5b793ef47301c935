"""Turns that do and do not name their document, in libraries of several sizes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from random import Random

import numpy as np

from doc2dial.core.document import Document
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.passages import STORED, Embedding, Passages, split
from doc2dial.training.dialogue.corpus import MemoryCorpus
from doc2dial.training.dialogue.sets import LabelledSet, LabelledTurn

_SMALLER_LIBRARIES = (44, 8)
_UNLABELLED_TURNS = 750
# The shares of the turns that are used in each way.
_AS_A_SWITCH = 0.2
_FOLLOW_UPS = 0.6
_FOLLOW_UPS_IN_THEIR_DOCUMENT = 0.75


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
    held_out: bool = False


class WordCorpus(MemoryCorpus):
    """Naming looks words up and needs no vectors, so none are made."""

    def _embedded(self, document: Document) -> Passages:
        spans = split(document)
        return Passages(spans, [Embedding(np.ones(1, STORED).tobytes())] * len(spans))


def conversation_examples(labelled: LabelledSet, corpus: MemoryCorpus, chance: Random) -> Iterator[NamingExample]:
    """From conversations that each keep to one document, in the whole library and in random parts of it."""
    keys = {listing.name: key for key, listing in corpus.listings.items()}
    turns = defaultdict(list)
    for turn in labelled.turns:
        turns[keys[turn.about]].append(turn)
    for size in (len(keys), *(size for size in _SMALLER_LIBRARIES if size < len(keys))):
        shuffled = chance.sample(sorted(corpus.listings), len(keys))
        for part in (shuffled[at : at + size] for at in range(0, len(shuffled), size)):
            library = copy(corpus)
            library.listings = {key: corpus.listings[key] for key in part}
            for key in part:
                marked = any(map(_is_named, turns[key]))
                yield from (one for turn in turns[key] for one in _uses_of(turn, library, key, marked, chance))
            # A turn may name a document that the library lacks.
            absent = [key for key in shuffled if key not in part and turns[key]]
            for key in chance.sample(absent, min(len(absent), size // 3)):
                turn = chance.choice(turns[key])
                yield NamingExample(library, turn.asked[0], frozenset(), False, held_out=turn.held_out)


def unlabelled_examples(labelled: LabelledSet, corpus: MemoryCorpus, chance: Random) -> Iterator[NamingExample]:
    """From a set that says which document answers, but not whether the turn names it."""
    answered: Sequence[LabelledTurn] = [turn for turn in labelled.turns if turn.gold]
    for turn in chance.sample(answered, min(len(answered), _UNLABELLED_TURNS)):
        gold = frozenset(key for key, one in corpus.listings.items() if turn.gold and turn.gold.names(one.name))
        yield NamingExample(corpus, turn.asked[-1], gold, None, held_out=turn.held_out)


def _is_named(turn: LabelledTurn) -> bool:
    """In a set without braces around names, each conversation's first turn has one."""
    return turn.bare[-1] != " ".join(turn.asked[-1].split()) if turn.bare else len(turn.asked) == 1


def _uses_of(
    turn: LabelledTurn, library: MemoryCorpus, key: int, marked: bool, chance: Random
) -> Iterator[NamingExample]:
    """If no name is `marked` in any turn about the document, the labels do not say whether this one names it."""
    text, first = turn.asked[-1], len(turn.asked) == 1
    named = _is_named(turn) if marked else None
    others = [other for other in library.listings if other != key]
    currents: list[tuple[int, ...]] = [()] if first else []
    if first and named and others and chance.random() < _AS_A_SWITCH:
        currents.append((chance.choice(others),))
    if not first and chance.random() < _FOLLOW_UPS:
        currents.append((key,) if chance.random() < _FOLLOW_UPS_IN_THEIR_DOCUMENT else ())
    return (NamingExample(library, text, frozenset([key]), named, current, turn.held_out) for current in currents)
