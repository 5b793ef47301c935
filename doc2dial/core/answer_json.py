"""Answers and citations as JSON: the one form in which commands and APIs give them."""

from typing import Any

from doc2dial.core.answer import Answer, Citation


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
