"""Documents to learn from, with their labels tied to candidates."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace

from rapidfuzz.fuzz import partial_ratio

from doc2dial.core.document import Document, Span
from doc2dial.core.errors import InputError
from doc2dial.core.schema import Schema, ValueType
from doc2dial.core.text import letters
from doc2dial.core.values import QUANTITIES
from doc2dial.evaluation.facts import ALIKE, Found, Label, Labels, likeness
from doc2dial.extraction.facts.candidates import FactCandidate, Proposer, RelationSearch
from doc2dial.extraction.facts.clauses import Clause, Clauses
from doc2dial.extraction.facts.model import key_of
from doc2dial.extraction.facts.schema_files import choose_schema
from doc2dial.extraction.facts.selection import ACCEPTED

_LEAST_OVERLAP = 40  # letters
_CONTAINED = 92
_FEW_MENTIONS = 2


@dataclass(slots=True)
class FactsExample:
    """One document to learn from. Without `labels`, the facts that the schema's cues accept count as true.

    `searches` are by `key_of`. `folder` names the folder that the document came from.
    """

    clauses: Clauses
    schema: Schema
    labels: Labels | None
    searches: dict[str, RelationSearch]
    folder: str = ""

    def only(self, keys: Container[str]) -> "FactsExample":
        """The same example with just these searches, whose candidates it shares."""
        return replace(self, searches={key: search for key, search in self.searches.items() if key in keys})

    def doubtful(self, search: RelationSearch) -> set[int]:
        """The clauses that may hold a labelled value only by chance: it is frequent, and no pattern matches them."""
        if search.relation.type not in (ValueType.DURATION, ValueType.MONEY) or not search.relation.repeats:
            return set()
        labels = self.labelled(search)
        right = [candidate for candidate in search.candidates if is_right(candidate, labels)]
        mentions = Counter(candidate.value for candidate in right)
        return {c.clause.index for c in right if c.pattern is None and mentions[c.value] > _FEW_MENTIONS}

    def labelled(self, search: RelationSearch) -> list[Label]:
        return self.labels.of(search.relation.name) if self.labels else []

    def objects(self, search: RelationSearch) -> list[tuple[int, Span]]:
        """The clause and span of each true object of the relation."""
        if self.labels is None:
            return [(c.clause.index, c.span) for c in search.candidates if c.score >= ACCEPTED]
        labels = self.labelled(search)
        if search.relation.type is ValueType.TEXT:
            right = [(c.clause.index, c.span) for c in search.candidates if is_right(c, labels)]
            known = {candidate.words for candidate in search.candidates}
            missed = [label for label in labels if (label.span or label.value) not in known]
            quoted = [(clause.index, span) for clause in search.screened for _, span in _quoted(clause, missed)]
            return right + quoted
        return [(c.clause.index, c.extent) for c in search.candidates if is_relevant(c, labels)]


def example_of(
    document: Document, labels: Labels | None, schemas: Mapping[str, Schema], folder: str = ""
) -> FactsExample | None:
    """Make a training example of a document. Return None if it has no labels and no schema fits it."""
    fitting = {name: s for name, s in schemas.items() if not labels or s.by_name.keys() >= set(labels.relations)}
    if not fitting:
        raise InputError(f"No schema has all the relations labelled for {document.source}. Give yours with --schema.")
    schema = choose_schema(document, fitting) or (next(iter(fitting.values())) if labels or len(schemas) == 1 else None)
    if schema is None:
        return None
    clauses = Clauses(document)
    proposer = Proposer(clauses)
    relations = [r for r in schema.relations if (r.name in labels.relations if labels else r.type in QUANTITIES)]
    searches = {key_of(schema, relation, clauses.language): proposer.propose(relation) for relation in relations}
    return FactsExample(clauses, schema, labels, searches, folder)


def as_found(candidate: FactCandidate) -> Found:
    return Found(candidate.words, candidate.clause.text, candidate.value)


def is_right(candidate: FactCandidate, labels: list[Label]) -> bool:
    """Whether the candidate's own words match a whole label. A match of its sentence does not count."""
    found, (start, end) = as_found(candidate), candidate.span
    if candidate.relation.type is ValueType.TEXT:
        around = [
            (span.end - span.start, label)
            for label, span in _quoted(candidate.clause, labels)
            if span.start <= start and end <= span.end
        ]
        labels = [max(around, key=lambda pair: pair[0])[1]] if around else labels
    if candidate.relation.type in (ValueType.TEXT, ValueType.PHRASE, ValueType.TITLE):
        found = found._replace(clause="")
    return any(likeness(label, found) >= ALIKE for label in labels)


def _quoted(clause: Clause, labels: list[Label]) -> Iterator[tuple[Label, Span]]:
    for label in labels:
        for match in re.finditer(re.escape(label.span or label.value or ""), clause.text):
            yield label, Span(*match.span())


def is_relevant(candidate: FactCandidate, labels: list[Label]) -> bool:
    """Whether the candidate is right, or its sentence overlaps the words that a label quotes."""
    if candidate.relation.type is not ValueType.CLAUSE or not labels:
        return is_right(candidate, labels)
    words = letters(candidate.clause.flat)
    quotes = [letters(label.span) for label in labels if label.span]
    overlaps = (
        partial_ratio(words, quote, score_cutoff=_CONTAINED)
        for quote in quotes
        if min(len(words), len(quote)) >= _LEAST_OVERLAP and _shares_a_stretch(words, quote)
    )
    return any(overlaps) or is_right(candidate, labels)


def _shares_a_stretch(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    stretch = _LEAST_OVERLAP // 2
    return any(shorter[at : at + stretch] in longer for at in (0, len(shorter) // 2, len(shorter) - stretch))
