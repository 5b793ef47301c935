"""Answers and citations as JSON: the one form in which commands and APIs give them."""

from typing_extensions import TypedDict  # pydantic refuses the standard library's before Python 3.12

from doc2dial.core.answer import Answer, Citation, Finding, LineKind, Quotation, Row, Stance, Status


class HighlightJson(TypedDict):
    """`start` and `end` index the section's text."""

    text: str
    start: int
    end: int


class CitationJson(TypedDict):
    """`stance` is "covered" or "excluded" where the question is whether something is covered or allowed."""

    document: str
    title: str
    key: int
    section: int
    path: list[str]
    page: int
    text: str
    highlight: HighlightJson | None
    stance: Stance | None


class LineJson(TypedDict):
    """`kind` is "paragraph", "item", "header" or "row". The last two have `cells`."""

    kind: LineKind
    text: str
    start: int
    end: int
    cells: list[str]
    after_gap: bool


class QuotationJson(TypedDict):
    key: int
    section: int
    title: str
    path: list[str]
    page: int
    lines: list[LineJson]


class NoteJson(TypedDict):
    text: str
    quotation: QuotationJson | None


class RowJson(TypedDict):
    """`finding` is "stated", "unsure" or "not_stated". `result` is a position in the answer's `results`."""

    key: int | None
    title: str
    topic: str
    finding: Finding
    value: str
    stance: Stance | None
    quotations: list[QuotationJson]
    confidence: float | None
    result: int | None


class EntryJson(TypedDict):
    text: str
    result: int | None


class AnswerJson(TypedDict):
    """`status` is "answered", "clarify" or "not_found". `reply` says in plain text what the other fields say."""

    status: Status
    reply: str
    confidence: float | None
    checked: bool
    results: list[CitationJson]
    message: str
    lead: str
    quotations: list[QuotationJson]
    rows: list[RowJson]
    notes: list[NoteJson]
    choices: list[str]
    suggestions: list[str]
    table: list[list[EntryJson]]
    focus: int | None


def answer_json(answer: Answer) -> AnswerJson:
    return {
        "status": answer.status,
        "reply": answer.reply,
        "confidence": _rounded(answer.confidence),
        "checked": answer.checked,
        "results": [citation_json(citation) for citation in answer.results],
        "message": answer.message,
        "lead": answer.lead,
        "quotations": [_quotation_json(quotation) for quotation in answer.quotations],
        "rows": [_row_json(row) for row in answer.rows],
        "notes": [
            {"text": note.text, "quotation": _quotation_json(note.quotation) if note.quotation else None}
            for note in answer.notes
        ],
        "choices": list(answer.choices),
        "suggestions": list(answer.suggestions),
        "table": [[{"text": entry.text, "result": entry.result} for entry in row] for row in answer.table],
        "focus": answer.focus,
    }


def citation_json(citation: Citation) -> CitationJson:
    span = citation.highlight
    return {
        "document": citation.document,
        "title": citation.title,
        "key": citation.key,
        "section": citation.section,
        "path": list(citation.path),
        "page": citation.page,
        "text": citation.text,
        "highlight": {"text": span.of(citation.text), "start": span.start, "end": span.end} if span else None,
        "stance": citation.stance,
    }


def _quotation_json(quotation: Quotation) -> QuotationJson:
    return {
        "key": quotation.key,
        "section": quotation.section,
        "title": quotation.title,
        "path": list(quotation.path),
        "page": quotation.page,
        "lines": [
            {
                "kind": line.kind,
                "text": line.text,
                "start": line.span.start,
                "end": line.span.end,
                "cells": list(line.cells),
                "after_gap": line.after_gap,
            }
            for line in quotation.lines
        ],
    }


def _row_json(row: Row) -> RowJson:
    return {
        "key": row.key,
        "title": row.title,
        "topic": row.topic,
        "finding": row.finding,
        "value": row.value,
        "stance": row.stance,
        "quotations": [_quotation_json(quotation) for quotation in row.quotations],
        "confidence": _rounded(row.confidence),
        "result": row.result,
    }


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 3)
