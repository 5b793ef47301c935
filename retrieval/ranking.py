"""The cascade: cheap features order every candidate section, and the judge reads the few that are close."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from doc2dial.core.document import Document, Section, Span
from doc2dial.core.text import is_chinese
from doc2dial.retrieval import reader
from doc2dial.retrieval.features import Features
from doc2dial.retrieval.probe import Query
from doc2dial.retrieval.profile import Numbers, Profile
from doc2dial.retrieval.ranker import Network, softmax
from doc2dial.retrieval.wording import content_terms, topics_of

_KEPT = 24
# How many at most, and their least share of the leader's probability. Words tell little across languages.
_JUDGED, _JUDGED_ACROSS_LANGUAGES = (8, 0.025), (10, 0.002)
_ENGLISH_WINDOW, _CHINESE_WINDOW = 420, 150  # characters: about a hundred tokens
_HEADING_CHARACTERS, _QUESTION_CHARACTERS = 100, 300
_ELLIPTICAL_TERMS = 2


@dataclass(frozen=True, slots=True)
class Candidate:
    """`row` is its place in the features, and `window` the part of its text that is most like the question."""

    key: int
    document: Document
    section: Section
    window: Span
    row: int
    probability: float
    verdict: float | None = None

    @property
    def excerpt(self) -> str:
        headings = " ".join(heading[:_HEADING_CHARACTERS] for heading in self.section.path[-2:])
        return f"{headings or self.document.title[:_HEADING_CHARACTERS]}\n{self.window.of(self.section.text)}"


def shortlist(features: Features, profiles: Sequence[Profile], first: Network) -> list[Candidate]:
    """The likeliest sections by the cheap features, best first."""
    probabilities = softmax(first(features.of()))
    found: dict[tuple[int, int], Candidate] = {}  # a long section may lie in two parts of its document
    for row in np.argsort(-probabilities, kind="stable")[:_KEPT].tolist():
        one = candidate(features, profiles, row, float(probabilities[row]))
        found.setdefault((one.key, one.section.index), one)
    return list(found.values())


def candidate(features: Features, profiles: Sequence[Profile], row: int, probability: float) -> Candidate:
    number, position = features.places[row]
    profile = profiles[number]
    first, last = profile.sentence_ranges[position]
    size = _CHINESE_WINDOW if profile.chinese else _ENGLISH_WINDOW
    window = _window(profile.sentences[first:last], features.sentences[number][first:last], size)
    return Candidate(profile.key, profile.document, profile.sections[position], window, row, probability)


def judged(query: Query, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The leader and those close to it, each with the judge's verdict."""
    leader = candidates[0]
    most, share = _JUDGED if is_chinese(leader.excerpt) == is_chinese(query.asked) else _JUDGED_ACROSS_LANGUAGES
    close = [one for one in candidates[:most] if one.probability >= share * leader.probability]
    excerpts = list(dict.fromkeys(one.excerpt for one in close))
    verdicts = dict(zip(excerpts, reader.judge(standalone(query), excerpts), strict=True))
    return [replace(one, verdict=verdicts[one.excerpt]) for one in close]


def reranked(close: Sequence[Candidate], columns: Mapping[str, Numbers], second: Network) -> list[Candidate]:
    """The judged candidates, best first, with their joint probability shared out anew."""
    shares = softmax(second(columns)) * sum(one.probability for one in close)
    updated = [replace(one, probability=float(share)) for one, share in zip(close, shares, strict=True)]
    return sorted(updated, key=lambda one: -one.probability)


def with_verdicts(features: Features, close: Sequence[Candidate]) -> dict[str, Numbers]:
    """The features of the judged candidates, and what the first two steps made of them."""
    verdicts = np.array([one.verdict for one in close], np.float32)
    priors = np.log(np.array([one.probability for one in close], np.float32))
    columns = features.of([one.row for one in close])
    return columns | {
        "prior": priors,
        "prior-all": priors - priors.max(),
        "verdict": verdicts,
        "verdict-all": verdicts - verdicts.max(),
        "verdict.best": np.full_like(verdicts, verdicts.max()),
        "window.share": np.array(
            [(one.window.end - one.window.start + 1) / (len(one.section.text) + 1) for one in close]
        ),
    }


def standalone(query: Query) -> str:
    """The question as the judge reads it: with the one before, where it says too little alone."""
    asked = query.asked[:_QUESTION_CHARACTERS]
    few = _ELLIPTICAL_TERMS * (2 if is_chinese(asked) else 1)
    if query.questions and len(content_terms(asked)) <= few and not topics_of(asked):
        return f"{query.question()[:_QUESTION_CHARACTERS]} {asked}"
    return asked


def _window(sentences: Sequence[Span], scores: Numbers, size: int) -> Span:
    """The best sentence, grown towards its better neighbour for as long as there is room."""
    first = last = int(scores.argmax())
    while True:
        start, end = sentences[first].start, sentences[last].end
        before = first > 0 and end - sentences[first - 1].start <= size
        after = last + 1 < len(sentences) and sentences[last + 1].end - start <= size
        if before and not (after and scores[last + 1] >= scores[first - 1]):
            first -= 1
        elif after:
            last += 1
        else:
            return Span(start, min(max(end, min(start + size, sentences[-1].end)), start + size * 3 // 2))
