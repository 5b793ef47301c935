"""The one way from a query to ranked passages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from doc2dial.core.document import Span
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.models.cross_encoder import cross_encode
from doc2dial.retrieval.options import Options
from doc2dial.retrieval.query import Query
from doc2dial.retrieval.rank.candidates import Candidate, gather
from doc2dial.retrieval.rank.features import features
from doc2dial.retrieval.rank.groups import Groups
from doc2dial.retrieval.rank.network import Columns, Network, Numbers, load_ranker, softmax
from doc2dial.retrieval.rank.probe import Probe

_SHORTLIST = 8
_SHORTLIST_SHARE = 0.02  # of the leader's probability: a passage below it is not worth the cross-encoder's time


class Match(NamedTuple):
    """A passage of the document with this key, and the probability that it is the one sought."""

    key: int
    section: int
    span: Span
    probability: float


@dataclass(frozen=True, slots=True)
class Ranking:
    """Candidates with their features and probabilities. `shortlist` holds the rows that the cross-encoder has read."""

    candidates: Sequence[Candidate]
    columns: Columns
    probabilities: Numbers
    shortlist: Sequence[int] = ()

    @property
    def section_probabilities(self) -> Numbers:
        """For each candidate, the summed probability of its section's passages."""
        return Groups([(one.key, one.section.index) for one in self.candidates]).total(self.probabilities)

    @property
    def order(self) -> list[int]:
        """The rows of the likeliest section first, and within a section the likeliest passage."""
        rows: list[int] = np.lexsort((-self.probabilities, -self.section_probabilities)).tolist()
        return rows

    @property
    def matches(self) -> list[Match]:
        rows = ((self.candidates[row], float(self.probabilities[row])) for row in self.order)
        return [Match(one.key, one.section.index, one.span, probability) for one, probability in rows]

    def of_shortlist(self) -> Columns:
        return {name: values[list(self.shortlist)] for name, values in self.columns.items()}


def search(
    corpus: Corpus, query: Query, within: Collection[int] | None, options: Options, wanted: int = 5
) -> list[Match]:
    """Passages of these documents, or of all, best first. `wanted` is how many sections the caller hopes for."""
    ranking = rank(corpus, query, within, options, wanted)
    return ranking.matches if ranking else []


def rank(
    corpus: Corpus, query: Query, within: Collection[int] | None, options: Options, wanted: int = 5
) -> Ranking | None:
    """The cascade: cheap features order all candidates, then the cross-encoder reads the likeliest few."""
    ranker = load_ranker(options.ranker)
    found = described(corpus, query, within, wanted)
    return found and reranked(cross_encoded(query, ordered(found, ranker.first), options.cross_encoder), ranker.second)


def described(corpus: Corpus, query: Query, within: Collection[int] | None, wanted: int = 5) -> Ranking | None:
    """The candidates and their features, all equally likely. None if there are no passages to choose from."""
    keys = corpus.listings.keys() if within is None else corpus.listings.keys() & within
    probe = Probe(corpus, query)
    if not (candidates := gather(corpus, probe, keys, wanted) if keys else []):
        return None
    return Ranking(candidates, features(probe, candidates, corpus.listings), softmax(np.zeros(len(candidates), "f")))


def ordered(ranking: Ranking, first: Network) -> Ranking:
    """With probabilities from the cheap features, and the shortlist."""
    probabilities = softmax(first(ranking.columns))
    best = np.argsort(-probabilities, kind="stable")[:_SHORTLIST]
    shortlist = best[probabilities[best] >= _SHORTLIST_SHARE * probabilities[best[0]]].tolist()
    return replace(ranking, probabilities=probabilities, shortlist=shortlist)


def cross_encoded(query: Query, ranking: Ranking, weights: Path) -> Ranking:
    """With the cross-encoder's logits for the shortlist among the features."""
    rows = list(ranking.shortlist)
    texts = [ranking.candidates[row].searchable for row in rows]
    read = cross_encode(query.text, query.last_question, texts, weights)
    logits = np.full(len(ranking.candidates), read.min(), np.float32)
    logits[rows] = read
    sections = Groups([(one.key, one.section.index) for one in ranking.candidates])
    priors = np.log(ranking.probabilities.clip(min=1e-9))
    added = {
        "prior": priors,
        "prior-best": priors - priors.max(),
        "prior.section": np.log(ranking.section_probabilities.clip(min=1e-9)),
        "logit": logits,
        "logit-best": logits - read.max(),
        "logit.section": sections.best(logits) - read.max(),
        "logit.best": np.full_like(logits, read.max()),
    }
    return replace(ranking, columns=ranking.columns | added)


def reranked(ranking: Ranking, second: Network) -> Ranking:
    """With the shortlist's joint probability shared out anew."""
    rows, probabilities = list(ranking.shortlist), ranking.probabilities.copy()
    probabilities[rows] = softmax(second(ranking.of_shortlist())) * probabilities[rows].sum()
    return replace(ranking, probabilities=probabilities)
