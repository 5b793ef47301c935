"""Documents, facts and editions as JSON: the one form in which commands and APIs give each."""

from dataclasses import asdict
from typing import Any

from doc2dial.core.document import Document, Fact, Identity
from doc2dial.core.records import Edition, Failure, StatedFact


def document_json(document: Document) -> dict[str, Any]:
    return {
        "source": document.source,
        "title": document.identity.name or document.title,
        "printed_title": document.title,
        "identity": identity_json(document.identity),
        "pages": max(len(document.pages), 1),
        "schema": document.schema,
        "headings": [{"text": s.heading, "level": s.level, "page": s.page} for s in document.sections if s.path],
        "sections": [{"path": list(s.path), "page": s.page, "text": s.text} for s in document.sections],
        "facts": [fact_json(document, fact) for fact in document.facts],
    }


def identity_json(identity: Identity) -> dict[str, Any]:
    return asdict(identity) | {"aliases": list(identity.aliases), "parties": list(identity.parties)}


def fact_json(document: Document, fact: Fact) -> dict[str, Any]:
    return _fact_json(StatedFact.of(0, document, fact))


def stated_json(stated: StatedFact) -> dict[str, Any]:
    """A fact of a library, with the document that states it."""
    return {"document": stated.document, "title": stated.title, "key": stated.key, **_fact_json(stated)}


def edition_json(edition: Edition) -> dict[str, Any]:
    return {
        "key": edition.key,
        "document": edition.name,
        "title": edition.title,
        "identity": identity_json(edition.identity),
        "series": edition.series,
        "newer_editions": edition.newer_editions,
        "pages": edition.pages,
        "sections": edition.sections,
        "facts": edition.facts,
        "schema": edition.schema,
        "collection": edition.collection,
        "version": edition.version,
        "current": edition.current,
        "added_at": edition.added_at.isoformat(timespec="seconds"),
        "path": edition.path,
    }


def failure_json(failure: Failure) -> dict[str, Any]:
    return {
        "document": failure.name,
        "collection": failure.collection,
        "path": failure.path,
        "key": failure.key,
        "error": failure.cause,
        "at": failure.at.isoformat(timespec="seconds"),
    }


def _fact_json(stated: StatedFact) -> dict[str, Any]:
    fact = stated.fact
    return {
        "subject": stated.subject,
        "relation": fact.relation,
        "object": stated.object,
        "clause": stated.clause,
        "condition": stated.condition,
        "value": fact.value,
        "confidence": round(fact.confidence, 3),
        "corrected": fact.corrected,
        "path": list(stated.path),
        "section": fact.section,
        "page": stated.page,
    }
