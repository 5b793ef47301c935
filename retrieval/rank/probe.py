"""A query's terms and vectors, worked out once for all the passages that it is held against."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from doc2dial.core.text import is_chinese
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.models.embedding import Encoded
from doc2dial.retrieval.query import Query
from doc2dial.retrieval.terms import content_terms

_CONTEXT_CHARACTERS = 600
_TERMS_A_VIEW = 120
_TURNS_REMEMBERED = 6
_FADING = 0.7  # of a term's weight, with each turn that has passed


class Probe:
    """A view is one way to look at the conversation, such as the turn alone or the last reply.

    `terms` gives each view's terms with their weights.
    """

    def __init__(self, corpus: Corpus, query: Query) -> None:
        self.query = query
        self.chinese = is_chinese(query.text)
        self.idf = cache(corpus.index.idf)
        self.terms = _views(query)
        self._encode = cache(corpus.embedder.encode_question) if corpus.embedder else None

    def encoded(self, chinese: bool) -> dict[str, Encoded]:
        """For passages of one language: the turn alone, and after the question before it, as "and abroad?" needs.

        Empty where the library's vectors cannot be used.
        """
        earlier = {"turn": "", "followed": self.query.last_question}
        return {view: self._encode(self.query.text, text, chinese) for view, text in earlier.items() if self._encode}

    def is_unseen(self, term: str) -> bool:
        """Whether no passage of the library has this term."""
        return self.idf(term) >= self.idf("")


def _views(query: Query) -> dict[str, Mapping[str, float]]:
    history: dict[str, float] = defaultdict(float)
    for texts in (query.questions, query.replies):
        for back, text in enumerate(texts[:_TURNS_REMEMBERED]):
            for term in _terms(text):
                history[term] += _FADING**back
    turn = _evenly(content_terms(query.text))
    return {
        "turn": turn,
        "new": _evenly(term for term in turn if term not in history),
        "question": _terms(query.last_question),
        "first": _terms(query.questions[-1] if query.questions else ""),
        "reply": _terms(query.last_reply),
        "history": dict(Counter(history).most_common(2 * _TERMS_A_VIEW)),
    }


def _terms(text: str) -> dict[str, float]:
    return _evenly(content_terms(text[:_CONTEXT_CHARACTERS]))


def _evenly(terms: Iterable[str]) -> dict[str, float]:
    return dict.fromkeys(list(terms)[:_TERMS_A_VIEW], 1.0)
