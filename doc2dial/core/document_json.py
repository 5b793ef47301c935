"""Documents, facts and editions as JSON: the one form in which commands and APIs give each."""

from dataclasses import asdict
from typing import Any, cast

from typing_extensions import TypedDict  # pydantic refuses the standard library's before Python 3.12

from doc2dial.core.document import Document, Fact, Identity
from doc2dial.core.records import Edition, Failure, StatedFact


class FactJson(TypedDict):
    """`object` is the shortest span worth marking, `clause` the sentence around it, and `value` its normal form.

    `about` is what the value applies to, such as the illness of a waiting period.
    """

    subject: str
    relation: str
    about: str | None
    object: str
    clause: str
    condition: str | None
    value: str | None
    confidence: float
    corrected: bool
    path: list[str]
    section: int
    page: int


class StatedFactJson(FactJson):
    """A fact of a library, with the document that states it."""

    document: str
    title: str
    key: int


class IdentityJson(TypedDict):
    """What people know a document by. Whatever the file does not show is empty."""

    name: str
    publisher: str
    kind: str
    edition: str
    date: str
    aliases: list[str]
    parties: list[str]


class EditionJson(TypedDict):
    """`document` is the file's name. Only admins are given its `path`."""

    key: int
    document: str
    title: str
    identity: IdentityJson
    series: int | None
    newer_editions: int
    pages: int
    sections: int
    facts: int
    schema: str | None
    collection: str
    tags: list[str]
    version: int
    current: bool
    added_at: str
    path: str | None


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


def identity_json(identity: Identity) -> IdentityJson:
    return cast(IdentityJson, asdict(identity) | {"aliases": list(identity.aliases), "parties": list(identity.parties)})


def fact_json(document: Document, fact: Fact) -> FactJson:
    return _fact_json(StatedFact.of(0, document, fact))


def stated_json(stated: StatedFact) -> StatedFactJson:
    return {"document": stated.document, "title": stated.title, "key": stated.key, **_fact_json(stated)}


def edition_json(edition: Edition) -> EditionJson:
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
        "tags": list(edition.tags),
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


def _fact_json(stated: StatedFact) -> FactJson:
    fact = stated.fact
    return {
        "subject": stated.subject,
        "relation": fact.relation,
        "about": fact.about or None,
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
