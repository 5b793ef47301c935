"""Review tables as JSON: the one form in which commands and the API give them."""

from typing_extensions import TypedDict  # pydantic refuses the standard library's before Python 3.12

from doc2dial.core.answer import AnswerType, Finding, Stance
from doc2dial.core.review_tables import CellAnswer, CellStatus, ReviewColumn, ReviewRow, TableContents


class FilterJson(TypedDict):
    tags: list[str]
    kind: str
    publisher: str
    since: str
    until: str
    collection: str


class ColumnJson(TypedDict):
    id: int
    question: str
    type: AnswerType
    relation: str | None


class CellClauseJson(TypedDict):
    """`highlight` is a pair of offsets into the section's text."""

    key: int
    section: int
    path: list[str]
    page: int
    text: str
    highlight: tuple[int, int] | None


class CellAnswerJson(TypedDict):
    """`normals` are the normal forms in `value`. An unsure answer has no value, and only the closest clause."""

    finding: Finding
    value: str
    normals: list[str]
    stance: Stance | None
    confidence: float | None
    clauses: list[CellClauseJson]


class CellJson(TypedDict):
    """`answer` is null while the cell is pending. `previous` is the earlier version's answer, if it has changed.

    Send `etag` with a sign-off, which is then refused if the cell has changed since.
    """

    column: int
    status: CellStatus
    answer: CellAnswerJson | None
    previous: CellAnswerJson | None
    signed_off_by: str | None
    signed_off_at: str | None
    etag: str | None


class ReviewRowJson(TypedDict):
    key: int
    document: str
    title: str
    version: int
    cells: list[CellJson]


class TableSummaryJson(TypedDict):
    """`filled` of the table's `cells` have an answer. Documents that match the `filter` join by themselves.

    Only those who may change the table are given its filter.
    """

    id: int
    title: str
    owner: str
    shared: bool
    filter: FilterJson | None
    columns: list[ColumnJson]
    documents: int
    cells: int
    filled: int
    changed: int
    signed_off: int


class ReviewTableJson(TableSummaryJson):
    rows: list[ReviewRowJson]


def summary_json(contents: TableContents) -> TableSummaryJson:
    summary, filter = contents.summary, contents.summary.document_filter
    return {
        "id": summary.id,
        "title": summary.title,
        "owner": summary.owner,
        "shared": summary.shared,
        "filter": None
        if filter is None
        else {
            "tags": list(filter.tags),
            "kind": filter.kind,
            "publisher": filter.publisher,
            "since": filter.since,
            "until": filter.until,
            "collection": filter.collection,
        },
        "columns": [column_json(column) for column in contents.columns],
        "documents": len(contents.rows),
        "cells": contents.total,
        "filled": contents.filled,
        "changed": contents.count(CellStatus.CHANGED),
        "signed_off": contents.count(CellStatus.APPROVED, CellStatus.CORRECTED),
    }


def table_json(contents: TableContents, offset: int = 0, limit: int | None = None) -> ReviewTableJson:
    rows: list[ReviewRowJson] = [
        {
            "key": row.edition.key,
            "document": row.edition.name,
            "title": row.edition.title,
            "version": row.edition.version,
            "cells": [cell_json(row, column.id) for column in contents.columns],
        }
        for row in contents.rows[offset:][:limit]
    ]
    return {**summary_json(contents), "rows": rows}


def column_json(column: ReviewColumn) -> ColumnJson:
    return {"id": column.id, "question": column.question, "type": column.type, "relation": column.relation}


def cell_json(row: ReviewRow, column: int) -> CellJson:
    cell, previous = row.cells.get(column), row.previous.get(column)
    sign_off = cell.sign_off if cell else None
    return {
        "column": column,
        "status": row.status(column),
        "answer": _answer_json(cell.answer) if cell else None,
        "previous": _answer_json(previous.answer) if previous else None,
        "signed_off_by": sign_off.author if sign_off else None,
        "signed_off_at": sign_off.made_at.isoformat(timespec="seconds") if sign_off else None,
        "etag": cell.etag if cell else None,
    }


def _answer_json(answer: CellAnswer) -> CellAnswerJson:
    return {
        "finding": answer.finding,
        "value": answer.value,
        "normals": list(answer.normals),
        "stance": answer.stance,
        "confidence": answer.confidence and round(answer.confidence, 3),
        "clauses": [
            {
                "key": clause.key,
                "section": clause.section,
                "path": list(clause.path),
                "page": clause.page,
                "text": clause.text,
                "highlight": clause.highlight,
            }
            for clause in answer.clauses
        ],
    }
