"""Relation extraction: typed facts, each tied to its words."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from doc2dial.core.document import Document, Fact, Span
from doc2dial.core.schema import NO_SCHEMA, Schema
from doc2dial.extraction.facts.about import about
from doc2dial.extraction.facts.candidates import Proposer
from doc2dial.extraction.facts.clauses import Clauses
from doc2dial.extraction.facts.model import WEIGHTS, FactsModel, key_of, model_version, models_for, rescore
from doc2dial.extraction.facts.schema_files import choose_schema, load_schemas, named_schema
from doc2dial.extraction.facts.selection import borrowed, conditions, select, without_restatements, worded
from doc2dial.extraction.facts.subjects import Subjects

__all__ = ["add_facts", "facts_version", "load_schemas", "named_schema"]

_CODE_VERSION = 7


def add_facts(
    document: Document, schema: str | None = None, folders: Sequence[Path] = (), model: Path | None = None
) -> Document:
    """`schema` is a name, a TOML file, "none", or None to choose by the text. `folders` hold users' schemas."""
    if schema == NO_SCHEMA:
        return replace(document, facts=(), schema=None)
    chosen = named_schema(schema, folders) if schema else choose_schema(document, load_schemas(folders))
    if chosen is None:
        return replace(document, facts=(), schema=None)
    return replace(document, facts=tuple(_facts(Clauses(document), chosen, models_for(model))), schema=chosen.name)


def facts_version(schema: str | None = None, folders: Sequence[Path] = (), model: Path | None = None) -> str:
    """Changes whenever `add_facts` might give other facts."""
    if schema == NO_SCHEMA:
        return NO_SCHEMA
    schemas = named_schema(schema, folders) if schema else load_schemas(folders)
    weights = [model_version(folder) for folder in (model, WEIGHTS) if folder]
    return hashlib.sha256(repr((_CODE_VERSION, schemas, weights)).encode()).hexdigest()[:16]


def _facts(clauses: Clauses, schema: Schema, models: Sequence[FactsModel]) -> Iterator[Fact]:
    proposer = Proposer(clauses)
    searches = {key_of(schema, relation, clauses.language): proposer.propose(relation) for relation in schema.relations}
    tagged = rescore(clauses, searches, models)
    candidates = {search.relation.name: search.candidates for search in searches.values()}
    subjects = Subjects(clauses, schema, select(candidates.get(schema.subject or "", ())), tagged)
    about_of = cache(partial(about, schema=schema))
    chosen = {
        name: without_restatements(select(own, lambda c: (subjects.of(c), about_of(c).lower())), about_of)
        for name, own in candidates.items()
    }
    for search in searches.values():
        relation, own = search.relation, chosen[search.relation.name]
        found = [*own, *borrowed(relation, clauses, chosen), *worded(search, own)]
        for candidate, condition in zip(found, conditions(found), strict=True):
            clause = candidate.clause
            yield Fact(
                subjects.of(candidate),
                relation.name,
                clause.section.index,
                _moved(candidate.span, clause.span),
                clause.span,
                candidate.value,
                candidate.score,
                _moved(condition, clause.span) if condition else None,
                clause.in_heading,
                about=about_of(candidate),
            )


def _moved(span: Span, clause: Span) -> Span:
    return Span(clause.start + span.start, clause.start + span.end)
