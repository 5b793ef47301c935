"""A turn and its context, as the ranker sees them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from doc2dial.core.text import is_chinese
from doc2dial.retrieval.embedding import static_model
from doc2dial.retrieval.passages import Vectors
from doc2dial.retrieval.profile import Numbers, unit_length
from doc2dial.retrieval.wording import content, content_terms, shapes_of, topics_of

VIEWS = ("turn", "asked", "formal", "new", "reply", "earlier_reply", "question", "first", "history")
_CONTEXT_CHARACTERS, _TERMS_A_VIEW, _PIECES = 600, 120, 48
_TURNS_REMEMBERED, _FADING = 6, 0.7
# Most pairs of Chinese characters that no document has merely straddle two words.
_UNSEEN_PAIR = 0.2


@dataclass(frozen=True, slots=True)
class Query:
    """`asked` is the turn without the words that name a document. Earlier questions and replies come newest first.

    `named` and `named_before` say how well this turn and earlier ones name each document, `focus` which documents
    are under discussion, and `relations` how like the turn is to the ways of asking for each kind of fact.
    """

    turn: str
    asked: str
    questions: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()
    named: Mapping[int, float] = field(default_factory=dict)
    named_before: Mapping[int, float] = field(default_factory=dict)
    focus: frozenset[int] = frozenset()
    relations: Mapping[str, float] = field(default_factory=dict)

    def question(self, back: int = 0) -> str:
        return self.questions[back][:_CONTEXT_CHARACTERS] if self.questions else ""

    def reply(self, back: int = 0) -> str:
        return self.replies[back][:_CONTEXT_CHARACTERS] if back < len(self.replies) else ""

    @property
    def formal(self) -> str:
        """What documents call the things asked about."""
        return ", ".join(name for topic in topics_of(self.asked) for name in topic.formal)

    def views(self) -> dict[str, dict[str, float]]:
        """The terms of each of `VIEWS`, with their weights."""
        history: Counter[str] = Counter()
        for texts in (self.questions, self.replies):
            for back, text in enumerate(texts[:_TURNS_REMEMBERED]):
                history.update(dict.fromkeys(content_terms(text[:_CONTEXT_CHARACTERS]), _FADING**back))
        asked = content_terms(self.asked)
        texts = self.reply(), self.reply(1), self.question(), self.question(-1)
        listed = [content_terms(self.turn), asked, content_terms(self.formal), [t for t in asked if t not in history]]
        views = [_evenly(terms) for terms in (*listed, *map(content_terms, texts))]
        return dict(zip(VIEWS, [*views, dict(history.most_common(2 * _TERMS_A_VIEW))], strict=True))


class Probe:
    """A query's terms, words and vectors, worked out once for all the documents that it is held against."""

    def __init__(self, query: Query, idf: Callable[[str], float], vector: Vectors) -> None:
        self.query, self.library_vector, self.chinese = query, vector, is_chinese(query.turn)
        self.topics, self.shapes = topics_of(query.asked), shapes_of(query.asked)
        views = query.views()
        self.terms = list(dict.fromkeys(term for view in views.values() for term in view))
        rarity, unseen = np.array([idf(term) for term in self.terms], np.float32), idf("")
        pair = np.array([len(term) == 2 and not term.isascii() for term in self.terms], bool)
        self.unseen = rarity >= unseen
        rarity *= np.where(self.unseen & pair, _UNSEEN_PAIR, 1) / max(unseen, 1)
        self.uses = np.array([[view.get(term, 0) for term in self.terms] for view in views.values()], np.float32)
        self.masses: Numbers = self.uses @ rarity
        self.weights: Numbers = self.uses * rarity / self.masses[:, None].clip(min=1e-6)
        self._embed()

    def _embed(self) -> None:
        query, model = self.query, static_model()
        words = model.table[list(dict.fromkeys(model.pieces([content(query.asked)])[0]))[:_PIECES] or [0]]
        self.directions, self.emphasis = unit_length(words), np.linalg.norm(words, axis=1)
        followed = f"{query.question()} {query.asked}"
        self.vectors = model.encode([content(query.asked), query.turn, query.formal, followed, query.reply()])


def _evenly(terms: Iterable[str]) -> dict[str, float]:
    return dict.fromkeys(list(terms)[:_TERMS_A_VIEW], 1.0)
