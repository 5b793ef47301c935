"""How near each candidate is to the query in meaning: by the vectors of whole texts, and token by token."""

from collections.abc import Sequence

import numpy as np

from doc2dial.retrieval.models.embedding import Encoded
from doc2dial.retrieval.passages import Embedding
from doc2dial.retrieval.rank.candidates import Candidate
from doc2dial.retrieval.rank.groups import Groups
from doc2dial.retrieval.rank.network import Columns, Numbers
from doc2dial.retrieval.rank.probe import Probe

_VIEWS = ("turn", "followed")
_MEASURES = ("cosine", "usual", "late", "section", "document", "telling", "weakest", "missing")
# Where a measure cannot be taken, a cruder one stands in, brought to about the same range.
_STAND_IN_BASE = 0.15
_STAND_IN_SLOPE = 0.5
_LEAST_SPREAD = 0.01


def meaning_features(
    probe: Probe, candidates: Sequence[Candidate], documents: Groups, sections: Groups, by_words: Numbers
) -> Columns:
    """`by_words` stands in for the cosines of a library whose vectors cannot be used."""
    chinese = np.array([one.embedding.chinese for one in candidates])
    measures = {view: np.tile(_stand_in(by_words), (len(_MEASURES), 1)) for view in _VIEWS}
    for language in set(chinese.tolist()):
        chosen = [one for one in candidates if one.embedding.chinese == language]
        tokens = PassageTokens([one.embedding for one in chosen])
        for view, encoded in probe.encoded(language).items():
            measures[view][:, chinese == language] = _measure(encoded, chosen, tokens)
    columns: Columns = {"chinese": chinese.astype(np.float32)}
    adjacent = np.diff([one.number for one in candidates]) == 1
    for view, values in measures.items():
        named = dict(zip(_MEASURES, values, strict=True))
        found = {f"late.{name}": named[name] for name in ("section", "document", "weakest", "missing")}
        found["cosine-usual"] = named["cosine"] - named["usual"]
        for name in ("cosine", "late", "telling"):
            own = named[name]
            peers = chinese[:, None] == chinese[None]
            best = np.where(peers, own, -1).max(axis=1)
            found |= {
                name: own,
                f"{name}-best": own - best,
                f"{name}-best_of_any_language": own - own.max(),
                f"{name}-best/spread": (own - best) / (own.std() + _LEAST_SPREAD),
                f"{name}-document": own - documents.best(own),
                f"{name}.best_of_section": sections.best(own) - best,
                f"{name}.best_of_document": documents.best(own) - best,
                f"{name}.before": np.append(own.mean(), np.where(adjacent, own[:-1], own.mean())) - best,
                f"{name}.after": np.append(np.where(adjacent, own[1:], own.mean()), own.mean()) - best,
                f"{name}.rank": np.log1p((peers & (own[None] > own[:, None])).sum(axis=1)),
            }
        columns |= {f"{view}.{name}": column.astype(np.float32) for name, column in found.items()}
    return columns


class PassageTokens:
    """The stored token vectors of several passages, laid end to end."""

    def __init__(self, embeddings: Sequence[Embedding]) -> None:
        stored = [one.tokens for one in embeddings]
        self._bits = np.unpackbits(np.frombuffer(b"".join(stored), np.uint8)).astype(np.float32)
        self._starts = 8 * np.cumsum([0, *map(len, stored[:-1])])

    def nearest(self, asking: Numbers) -> Numbers:
        """For each of a question's tokens, its cosine with the nearest token of each passage: (tokens, passages)."""
        width = asking.shape[1]
        products = np.maximum.reduceat(asking @ self._bits.reshape(-1, width).T, self._starts // width, axis=1)
        cosines: Numbers = (2 * products - asking.sum(axis=1, keepdims=True)) / width**0.5  # a bit of 0 means -1
        return cosines


def _measure(question: Encoded, candidates: Sequence[Candidate], tokens: PassageTokens) -> Numbers:
    """A row for each of `_MEASURES`, for candidates of one language."""
    distinct = {one.key: one.passages for one in candidates}
    cosines = {key: passages.vectors @ question.vector for key, passages in distinct.items()}
    means = {key: values.mean() for key, values in cosines.items()}
    own = np.array([cosines[one.key][one.number] for one in candidates])
    nearest, weights = _stand_in(own)[None], np.ones(1, np.float32)
    if len(question.tokens):
        nearest, weights = tokens.nearest(question.tokens), question.weights
    in_section = Groups([(one.key, one.section.index) for one in candidates]).best(nearest)
    in_document = Groups([one.key for one in candidates]).best(nearest)
    # A token that one passage matches far better than the rest tells most.
    telling = weights * (nearest.max(axis=1) - nearest.mean(axis=1) + _LEAST_SPREAD)
    emphasis = (weights / weights.max())[:, None]
    measures = {
        "cosine": own,
        "usual": np.array([means[one.key] for one in candidates]),
        "late": weights @ nearest,
        "section": weights @ in_section,
        "document": weights @ in_document,
        "telling": telling @ nearest / telling.sum(),
        "weakest": 1 - (emphasis * (1 - nearest)).max(axis=0),
        "missing": 1 - (emphasis * (1 - in_document)).max(axis=0),
    }
    return np.array([measures[name] for name in _MEASURES], np.float32)


def _stand_in(values: Numbers) -> Numbers:
    scaled: Numbers = _STAND_IN_BASE + _STAND_IN_SLOPE * values
    return scaled
