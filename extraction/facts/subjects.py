"""A fact's subject: the rider that its sentence or a heading above it names, else the document's product or title."""

from collections.abc import Mapping, Sequence

from doc2dial.core.document import Span
from doc2dial.core.numbering import number_of
from doc2dial.core.schema import Schema
from doc2dial.core.text import fold_aligned
from doc2dial.extraction.facts.candidates import FactCandidate
from doc2dial.extraction.facts.clauses import Clause, Clauses
from doc2dial.extraction.facts.names import tidy
from doc2dial.extraction.facts.patterns import compiled


def entities(schema: Schema, clause: Clause) -> list[Span]:
    return [Span(*match.span()) for match in compiled(schema.entity).finditer(clause.text)] if schema.entity else []


class Subjects:
    """Finds subjects. `named` are the facts that name the articles, and `tagged` the tagger's subjects by clause."""

    def __init__(
        self, clauses: Clauses, schema: Schema, named: Sequence[FactCandidate], tagged: Mapping[int, list[Span]]
    ) -> None:
        self._document, self._schema = clauses.document, schema
        self._names = {candidate.clause.article: candidate.value or candidate.words for candidate in named}
        self._tagged = tagged if schema.entity else {}

    def of(self, candidate: FactCandidate) -> str:
        if candidate.relation.name == self._schema.subject or not candidate.relation.repeats:
            return self._article(candidate.clause)
        return self._nearest_entity(candidate) or self._ancestor(candidate.clause) or self._article(candidate.clause)

    def _nearest_entity(self, candidate: FactCandidate) -> str | None:
        """Find the entity nearest to the object, preferring one that comes before it."""
        clause, span = candidate.clause, candidate.span
        found = [*entities(self._schema, clause), *self._tagged.get(clause.index, ())]
        nearest = min(found, key=lambda entity: (entity.start >= span.end, abs(entity.end - span.start)), default=None)
        return tidy(nearest.of(clause.text)) if nearest else None

    def _ancestor(self, clause: Clause) -> str | None:
        below_article = clause.section.path[1:] if clause.article >= 0 else clause.section.path
        for heading in reversed(below_article):
            number = number_of(heading)
            name = tidy(heading[number.end if number else 0 :])
            if self._schema.part and compiled(self._schema.part).search(fold_aligned(name)):
                return name
        return None

    def _article(self, clause: Clause) -> str:
        if clause.article < 0 and self._document.identity.name:
            return self._document.identity.name
        heading = self._document.sections[clause.article].heading if clause.article >= 0 else self._document.title
        return self._names.get(clause.article, heading)
