"""The library's values as JSON: the one shape in which commands and APIs give each."""

from typing import TYPE_CHECKING, Any

from doc2dial.core.answer import Answer, Citation
from doc2dial.core.document import Section
from doc2dial.store.records import Edition, Failure, StatedFact

if TYPE_CHECKING:
    from doc2dial.admin.diff import Difference


def answer_json(answer: Answer) -> dict[str, Any]:
    return {
        "status": answer.status.value,
        "reply": answer.reply,
        "results": [citation_json(citation) for citation in answer.results],
        "choices": list(answer.choices),
        "suggestions": list(answer.suggestions),
        "table": [[{"text": entry.text, "result": entry.result} for entry in row] for row in answer.table],
        "focus": answer.focus,
    }


def citation_json(citation: Citation) -> dict[str, Any]:
    span = citation.highlight
    return {
        "document": citation.document,
        "title": citation.title,
        "key": citation.key,
        "section": citation.section,
        "path": list(citation.path),
        "page": citation.page,
        "text": citation.text,
        "highlight": span and {"text": span.of(citation.text), "start": span.start, "end": span.end},
    }


def edition_json(edition: Edition) -> dict[str, Any]:
    return {
        "key": edition.key,
        "document": edition.name,
        "title": edition.title,
        "pages": edition.pages,
        "sections": edition.sections,
        "facts": edition.facts,
        "schema": edition.schema,
        "collection": edition.collection,
        "version": edition.version,
        "current": edition.current,
        "added_at": edition.added_at.isoformat(timespec="seconds"),
        "path": edition.origin and str(edition.origin),
    }


def failure_json(failure: Failure) -> dict[str, Any]:
    return {
        "document": failure.name,
        "collection": failure.collection,
        "path": failure.origin and str(failure.origin),
        "key": failure.key,
        "error": failure.cause,
        "at": failure.at.isoformat(timespec="seconds"),
    }


def stated_json(stated: StatedFact) -> dict[str, Any]:
    fact = stated.fact
    source = {"document": stated.document, "title": stated.title, "key": stated.key}
    words = {"object": stated.object, "clause": stated.clause, "condition": stated.condition}
    place = {"path": list(stated.path), "section": fact.section, "page": stated.page}
    meaning = {"subject": fact.subject, "relation": fact.relation, "value": fact.value}
    return {**source, **meaning, **words, "confidence": round(fact.confidence, 3), **place}


def difference_json(difference: "Difference") -> dict[str, Any]:
    def side(section: Section | None) -> dict[str, Any] | None:
        return {"path": list(section.path), "page": section.page, "text": section.text} if section else None

    return {
        "clauses": [
            {"kind": change.kind, "old": side(change.old), "new": side(change.new), "edits": change.edits}
            for change in difference.clauses
        ],
        "facts": [{"relation": each.relation, "old": each.old, "new": each.new} for each in difference.facts],
    }
