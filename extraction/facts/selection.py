"""From scored candidates to facts: one for each value, each with its subject and condition."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from doc2dial.core.blocks import CELL_BREAK
from doc2dial.core.document import Span
from doc2dial.core.schema import Relation, ValueType
from doc2dial.core.text import fold_aligned
from doc2dial.core.values import value_key
from doc2dial.extraction.facts.about import varies
from doc2dial.extraction.facts.candidates import LAST_PATTERN, FactCandidate, RelationSearch
from doc2dial.extraction.facts.clauses import Clauses
from doc2dial.extraction.facts.conditions import condition_of
from doc2dial.extraction.facts.patterns import first_capture

ACCEPTED = 0.5
_LONGEST_HEADING = 90  # bytes, so that Chinese characters count for more


def select(
    candidates: Sequence[FactCandidate], case_of: Callable[[FactCandidate], object] = lambda _: ""
) -> list[FactCandidate]:
    """Keep the best accepted candidate for each value of one relation in each article, in reading order.

    A quantity is kept once for each case that `case_of` tells apart, and once for each row of a table.
    """
    accepted = [
        candidate for candidate in candidates if candidate.score >= ACCEPTED and not _is_mere_heading(candidate)
    ]
    keys = [
        (c.clause.article, value_key(c.value or c.words), *((case_of(c), _row(c)) if varies(c.relation) else ()))
        for c in accepted
    ]
    mentions = Counter(keys)
    ranked = sorted(zip(accepted, keys, strict=True), key=lambda pair: (-pair[0].score, -mentions[pair[1]]))
    best: dict[object, FactCandidate] = {}
    taken: dict[int, list[Span]] = {}
    for candidate, key in ranked:
        span, beside = candidate.span, taken.setdefault(candidate.clause.index, [])
        slot = key if candidate.relation.repeats else candidate.clause.article
        if slot not in best and not any(map(span.overlaps, beside)):
            best[slot] = candidate
            beside.append(span)
    kept = list(best.values())
    if kept and kept[0].relation.type is ValueType.NAME:
        kept = _without_short_forms(kept)
    return sorted(kept, key=lambda candidate: (candidate.clause.index, candidate.span))


def _row(candidate: FactCandidate) -> str:
    label, is_row, _ = candidate.clause.flat.partition(CELL_BREAK)
    return label if is_row else ""


def _is_mere_heading(candidate: FactCandidate) -> bool:
    """Whether the candidate is a heading that only names the clause, and not a sentence taken for a heading."""
    clause = candidate.clause
    is_sentence = (
        len(clause.flat.encode(errors="replace")) > _LONGEST_HEADING
        or candidate.value is not None
        or "," in clause.flat
    )
    return candidate.relation.type in (ValueType.CLAUSE, ValueType.PHRASE) and clause.in_heading and not is_sentence


def _without_short_forms(kept: list[FactCandidate]) -> list[FactCandidate]:
    """Drops "Acme" beside "Acme Inc.", and "省教育厅" beside "湖北省教育厅"."""
    names = [str(value_key(candidate.value or "")) for candidate in kept]
    shortened = {name[:end] for name in names if name.isascii() for end in range(len(name))}
    shortened |= {name[start:] for name in names for start in range(1, len(name))}
    return [candidate for candidate, name in zip(kept, names, strict=True) if name not in shortened]


def without_restatements(chosen: Sequence[FactCandidate], about: Callable[[FactCandidate], str]) -> list[FactCandidate]:
    """Drop a value that has no `about`, if its section has the same value with one."""
    told = {(c.clause.section.index, c.value) for c in chosen if c.value and about(c)}
    return [c for c in chosen if (c.clause.section.index, c.value) not in told or about(c)]


def borrowed(
    relation: Relation, clauses: Clauses, chosen: Mapping[str, list[FactCandidate]]
) -> Iterator[FactCandidate]:
    """Take another relation's value where `same_as_pattern` matches, as in "in force from the day of issue"."""
    if not (relation.same_as and relation.same_as_pattern):
        return
    sources = {source.clause.article: source for source in chosen[relation.same_as]}
    for own in chosen[relation.name]:
        sources.pop(own.clause.article, None)
    for clause in clauses.screened(relation) if sources else ():
        span = first_capture([relation.same_as_pattern], clause.text)
        if span and (source := sources.pop(clause.article, None)):
            yield replace(source, relation=relation, clause=clause, span=span, score=LAST_PATTERN)


def worded(search: RelationSearch, chosen: Sequence[FactCandidate]) -> Iterator[FactCandidate]:
    """Find the `otherwise` values, such as "perpetual", in each article that gives the relation no other value."""
    stated = {candidate.clause.article for candidate in chosen}
    for value, pattern in search.relation.otherwise:
        for clause in search.screened:
            if clause.article not in stated and (span := first_capture([pattern], clause.text)):
                stated.add(clause.article)
                yield FactCandidate(search.relation, clause, span, value, "", score=LAST_PATTERN)


def conditions(chosen: Sequence[FactCandidate]) -> list[Span | None]:
    """The condition on each of one relation's values."""
    spans: dict[int, list[Span]] = {}
    for candidate in chosen:
        spans.setdefault(candidate.clause.index, []).append(candidate.span)
    return [_condition(c, spans[c.clause.index]) if varies(c.relation) else None for c in chosen]


def _condition(candidate: FactCandidate, values: list[Span]) -> Span | None:
    """Find a value's condition. A row's label that only names the relation is not one."""
    span = condition_of(candidate.clause.text, candidate.span, values)
    words = fold_aligned(span.of(candidate.clause.text)) if span else ""
    names = (candidate.relation.label, candidate.relation.label_zh, *candidate.relation.cues)
    return None if words in map(fold_aligned, names) else span
