"""The boosted trees' features: a candidate's scores, beside those of its rivals, neighbours and other mentions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from doc2dial.core.document import Span
from doc2dial.core.schema import ValueType
from doc2dial.core.values import value_key
from doc2dial.extraction.facts.candidates import UNREAD, FactCandidate, RelationSearch
from doc2dial.extraction.facts.clauses import Clauses
from doc2dial.extraction.facts.names import has_legal_form
from doc2dial.extraction.facts.tokens import Array

_TYPES = list(ValueType)
_HOPELESS = -7.0  # the trees skip a candidate whose n-gram and tagger logits average less than this
_MOST_COUNTED = 60


def candidate_features(
    clauses: Clauses, searches: Sequence[RelationSearch], logits: Mapping[str, Array], numbers: Mapping[str, int]
) -> tuple[list[FactCandidate], Array]:
    """Return the plausible candidates and their features. `logits` are n-gram logits; `numbers` identify relations."""
    live: dict[str, list[tuple[FactCandidate, float, float]]] = {}
    rivals: dict[tuple[int, object], dict[str, float]] = defaultdict(dict)
    in_clause: dict[int, dict[str, float]] = defaultdict(dict)
    by_clause: dict[int, list[tuple[Span, str, float]]] = defaultdict(list)
    for search in searches:
        name = search.relation.name
        scored = [(c, logit, _blend(c, logit)) for c, logit in zip(search.candidates, logits[name], strict=True)]
        live[name] = sorted((one for one in scored if one[2] > _HOPELESS), key=lambda one: -one[2])
        for candidate, _, blend in live[name]:
            rivals[candidate.clause.index, candidate.extent][name] = blend
            in_clause[candidate.clause.index].setdefault(name, blend)
            by_clause[candidate.clause.index].append((candidate.extent, name, blend))
    kept, rows = [], []
    for name, scored in live.items():
        for (candidate, *_), row in zip(scored, _rows(clauses, scored), strict=True):
            others = rivals[candidate.clause.index, candidate.extent]
            rival = _best_other(others, name)
            around = [_best_other(in_clause[candidate.clause.index + step], name) for step in (-1, 0, 1)]
            kept.append(candidate)
            beside = _beside(candidate, name, by_clause[candidate.clause.index])
            rows.append([numbers[name], rival, others[name] - rival, *around, *row, *beside])
    return kept, np.array(rows, np.float32)


def _beside(candidate: FactCandidate, name: str, in_clause: Sequence[tuple[Span, str, float]]) -> list[float]:
    """The best blended logits before and after the candidate in its sentence, for its relation and for the others."""
    best = [UNREAD] * 4
    for span, other, blend in in_clause[:_MOST_COUNTED]:
        if (after := span.start >= candidate.span.end) or span.end <= candidate.span.start:
            column = 2 * (other != name) + after
            best[column] = max(best[column], blend)
    return best


def _best_other(blends: Mapping[str, float], name: str) -> float:
    return max((blend for other, blend in blends.items() if other != name), default=UNREAD)


def _blend(candidate: FactCandidate, logit: float) -> float:
    """Average the n-gram logit with the tagger's, if the tagger read the candidate."""
    return logit if candidate.edges[0] == UNREAD else (logit + sum(candidate.edges) / 2) / 2


def _rows(clauses: Clauses, scored: Sequence[tuple[FactCandidate, float, float]]) -> Iterator[list[float]]:
    """The features of each of one relation's candidates. `scored` has each with its two logits, best first."""
    keys = [value_key(c.value or c.words) if c.relation.type is not ValueType.CLAUSE else c for c, *_ in scored]
    mentions: dict[object, list[float]] = defaultdict(list)
    in_clause: dict[int, list[float]] = defaultdict(list)
    in_section: dict[int, list[float]] = defaultdict(list)
    first_offset: dict[object, int] = {}
    for key, (candidate, _, blend) in zip(keys, scored, strict=True):
        mentions[key].append(blend)
        in_clause[candidate.clause.index].append(blend)
        in_section[candidate.clause.section.index].append(blend)
        offset = clauses.offset(candidate.clause)
        first_offset[key] = min(offset, first_offset.get(key, offset))
    places = {key: place for place, key in enumerate(mentions)}
    bests = [blends[0] for blends in mentions.values()] + [UNREAD] * 2
    occurrences = cache(clauses.flat.count)
    likely = sum(best > 0 for best in bests)
    for key, (candidate, logit, blend) in zip(keys, scored, strict=True):
        clause, own, words = candidate.clause, mentions[key], candidate.words
        counted = places[key] < _MOST_COUNTED and candidate.relation.type in (ValueType.NAME, ValueType.TITLE)
        yield [
            _TYPES.index(candidate.relation.type),
            logit,
            *candidate.edges,
            min(candidate.edges),
            blend,
            candidate.score,
            blend - bests[0],
            blend - bests[1],
            blend - bests[2],
            places[key],
            likely,
            own[0],
            own[1] if len(own) > 1 else UNREAD,
            len(own),
            *(in_clause.get(clause.index + step, [UNREAD])[0] for step in (-2, -1, 1, 2)),
            in_clause[clause.index][0] - blend,
            in_section[clause.section.index][0] - blend,
            clauses.offset(clause),
            first_offset[key],
            clauses.starts[clause.index] / len(clauses.flat),
            len(clauses.flat),
            len(clause.flat),
            len(words),
            len(words) / len(clause.text),
            candidate.span.start,
            clause.text[0].isupper(),
            clause.flat[-1] in ".。",
            clause.flat[-1] == ":",
            clause.in_heading,
            candidate.relation.type is ValueType.NAME and has_legal_form(words),
            candidate.value is not None,
            occurrences(words.lower().split()[0]) if counted else -1,
        ]
