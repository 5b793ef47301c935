"""Which kinds of fact a question asks for, going by the schemas' labels and ways of asking."""

from collections.abc import Iterator
from functools import lru_cache

from doc2dial.core.schema import Relation
from doc2dial.dialogue.shelf import Shelf
from doc2dial.retrieval.terms import phrase
from doc2dial.retrieval.wording import Topic, content, topics_of

EXACT = 1.0  # the question has no other words than one way of asking
MENTIONED = 0.6  # and above: it has all the words of one, and others too
SAME_TOPIC = 0.4
_HINTED = 0.05  # a word of one, as "signed" is of "when was it signed?"


def relations_of(shelf: Shelf) -> Iterator[tuple[str, Relation]]:
    """Every relation of the schemas in use, with its schema's name."""
    for name, schema in shelf.corpus.schemas.items():
        if name in shelf.catalogue.by_schema:
            yield from ((name, relation) for relation in schema.relations)


def relations_asked(shelf: Shelf, question: str) -> dict[str, float]:
    """By name, from the likeliest down."""
    spelled, words, topics = phrase(question), _telling(question), topics_of(question)
    scores: dict[str, float] = {}
    for _, relation in relations_of(shelf):
        ways, own_topics = _ways(relation)
        held = [(exact in spelled or _apart(way), way) for exact, way in ways if way <= words]
        shares = [len(way) / len(words) for sure, way in held if sure]
        hint = SAME_TOPIC if any(topic in topics for topic in own_topics) else _HINTED * bool(held)
        score = MENTIONED + (EXACT - MENTIONED) * max(shares) if shares else hint
        if score > scores.get(relation.name, 0):
            scores[relation.name] = score
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


@lru_cache(maxsize=2048)
def _ways(relation: Relation) -> tuple[list[tuple[str, frozenset[str]]], tuple[Topic, ...]]:
    short = relation.label.removesuffix(" period")  # "free look"
    labels = relation.label, relation.label_zh, short if len(_telling(short)) > 1 else ""
    ways = [(phrase(way), _telling(way)) for way in (*labels, *relation.asks)]
    return [way for way in ways if way[1]], topics_of(relation.label) + topics_of(relation.label_zh)


def _telling(text: str) -> frozenset[str]:
    return frozenset(phrase(content(text)).split())


def _apart(words: frozenset[str]) -> bool:
    """Whether these words still mean the same when others come between them."""
    return len(words) >= (2 if all(map(str.isascii, words)) else 4)
