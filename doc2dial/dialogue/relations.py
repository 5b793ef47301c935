"""Which kinds of fact a question asks for, going by the schemas' labels and `asks`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from doc2dial.core.document import Listing
from doc2dial.core.schema import Relation
from doc2dial.core.values import QUANTITIES
from doc2dial.dialogue.language import content_words, heard, without
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.recent import by_identity
from doc2dial.retrieval.terms import phrase

# So many words of a way of asking still mean the same when others come between them.
_ENGLISH_WORDS_APART = 2
_CHINESE_CHARACTERS_APART = 4


@dataclass(frozen=True, slots=True)
class AskedRelation:
    """A relation that a question mentions. `qualifier` holds the question's other words, as in "for dental care"."""

    relation: Relation
    qualifier: frozenset[str]
    share: float  # of the question's words that ask for the relation
    by_label: bool
    verbatim: bool

    @property
    def exactly(self) -> bool:
        return not self.qualifier


def relations_of(corpus: Corpus, keys: Collection[int] | None = None) -> list[Relation]:
    """The relations of these documents' schemas, or of every schema in use."""
    used = _schemas_in_use(corpus.listings) if keys is None else {corpus.listings[key].schema for key in keys}
    return [relation for name, schema in corpus.schemas.items() if name in used for relation in schema.relations]


def relation_asked(
    corpus: Corpus, question: str, keys: Collection[int] | None = None, of_value: bool = False
) -> AskedRelation | None:
    """The relation that the question asks for: the one whose label or `asks` covers most of its words.

    With `of_value` it is known to be a quantity, and one word is enough, as "signed" is for "when was it signed?".
    """
    spelled, words, negated = phrase(question), content_words(question), bool(heard("negation", question))
    narrowing = content_words(without("measure", question))
    found = [
        AskedRelation(relation, narrowing - way_words, len(way_words) / len(words), is_label, way in spelled)
        for relation in relations_of(corpus, keys)
        if not of_value or relation.type in QUANTITIES
        for way, way_words, way_negated, is_label in _ways(relation)
        if way_words <= words
        and (is_label or way_negated == negated)
        and (way in spelled or of_value or _hold_apart(way_words))
    ]
    return max(found, key=lambda asked: (asked.share, asked.by_label), default=None)


@by_identity(16)
def _schemas_in_use(listings: Mapping[int, Listing]) -> set[str | None]:
    return {listing.schema for listing in listings.values()}


@lru_cache(maxsize=2048)
def _ways(relation: Relation) -> list[tuple[str, frozenset[str], bool, bool]]:
    """Each way to ask for it: as a phrase, as words, whether it is negated, and whether it is a label."""
    short = relation.label.removesuffix(" period")  # "free look"
    labels = relation.label, relation.label_zh, short if len(content_words(short)) > 1 else ""
    ways = [way for way in (*labels, *relation.asks) if content_words(way)]
    return [(phrase(way), content_words(way), bool(heard("negation", way)), way in labels) for way in ways]


def _hold_apart(words: frozenset[str]) -> bool:
    return len(words) >= (_ENGLISH_WORDS_APART if all(map(str.isascii, words)) else _CHINESE_CHARACTERS_APART)
