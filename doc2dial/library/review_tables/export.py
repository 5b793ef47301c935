"""A review table in words: the text of its cells, and its export to XLSX and CSV."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from doc2dial.core.answer import Finding
from doc2dial.core.errors import InputError
from doc2dial.core.review_tables import CellAnswer, CellStatus, ReviewColumn, ReviewRow, TableContents
from doc2dial.library.access import Access
from doc2dial.library.review_tables.columns import known_relations
from doc2dial.library.spreadsheets import Shaded, SheetLine, Worksheet, as_csv, as_xlsx, validated_format

# The columns of the second sheet, after the document's and the question's, with their widths.
_DETAILS = {
    "answer": 30,
    "normal": 16,
    "status": 14,
    "confidence": 11,
    "section": 30,
    "page": 7,
    "clause": 80,
    "previous": 30,
    "author": 14,
}
_IN_CSV = ("status", "section", "page", "clause")
_WIDTH = 32
_GREEN = "E4F1EE"
_AMBER = "FBF1D9"
_RED = "FBEBE8"
_SHADES = {CellStatus.APPROVED: _GREEN, CellStatus.CORRECTED: _GREEN, CellStatus.CHANGED: _RED}


@cache
def _words(language: str) -> Mapping[str, str]:
    languages: dict[str, dict[str, str]] = tomllib.loads(
        Path(__file__).with_name("words.toml").read_text(encoding="utf-8")
    )
    if language not in languages:
        raise InputError(f"A table cannot be written in {language!r}. Choose from: {', '.join(languages)}.")
    return languages[language]


def answer_text(answer: CellAnswer, language: str = "en") -> str:
    """What a cell shows: its value, yes or no in this language, or that it is unsure or not stated."""
    words = _words(language)
    if answer.finding is not Finding.STATED:
        return words[answer.finding]
    if answer.normals in (("yes",), ("no",)):
        return words[answer.normals[0]]
    verdict = answer.stance and words[f"permission_{answer.stance}" if answer.of_permission else answer.stance]
    return ": ".join(filter(None, (verdict, answer.value)))


def headings(access: Access, columns: Sequence[ReviewColumn], language: str) -> list[str]:
    relations = known_relations(access) if any(each.relation for each in columns) else {}
    labels = (
        relations[each.relation].labelled(language == "zh") if each.relation in relations else None for each in columns
    )
    return [label or column.question for label, column in zip(labels, columns, strict=True)]


def spreadsheet(access: Access, contents: TableContents, format: str, language: str) -> bytes:
    """XLSX has a sheet of answers, and one with a line for each cell. CSV has each answer's clause beside it."""
    words, questions = _words(language), headings(access, contents.columns, language)
    rows = [(row, [_details(row, column, language) for column in contents.columns]) for row in contents.rows]
    header = [words[name] for name in ("document", "file", "version")]

    def named(row: ReviewRow) -> list[str | float]:
        return [row.edition.title, row.edition.name, row.edition.version]

    def wide() -> Iterator[SheetLine]:
        yield [
            *header,
            *(each for text in questions for each in (text, *(f"{text} ({words[part]})" for part in _IN_CSV))),
        ]
        for row, cells in rows:
            yield [*named(row), *(cell[part] for cell in cells for part in ("answer", *_IN_CSV))]

    def answers() -> Iterator[SheetLine]:
        yield [*header, *questions]
        yield from ([*named(row), *(cell["answer"] for cell in cells)] for row, cells in rows)

    def clauses() -> Iterator[SheetLine]:
        yield [words[name] for name in ("document", "question", *_DETAILS)]
        for row, cells in rows:
            for question, cell in zip(questions, cells, strict=True):
                yield [row.edition.title, question, *(cell[part] for part in _DETAILS)]

    if validated_format(format) == "csv":
        return as_csv(wide())
    return as_xlsx(
        Worksheet(words["answers"], answers(), [_WIDTH, _WIDTH, 8, *[_WIDTH] * len(questions)]),
        Worksheet(words["clauses"], clauses(), [_WIDTH, _WIDTH, *_DETAILS.values()]),
    )


def _details(row: ReviewRow, column: ReviewColumn, language: str) -> dict[str, str | float | Shaded]:
    """All that is exported of one cell. Several clauses are several lines."""
    status, words = row.status(column.id), _words(language)
    if (cell := row.cells.get(column.id)) is None:
        return {part: words[status] if part in ("answer", "status") else "" for part in _DETAILS}
    answer, previous = cell.answer, row.previous.get(column.id)
    text, shade = (
        answer_text(answer, language),
        _SHADES.get(status, _AMBER if answer.finding is Finding.UNSURE else None),
    )
    pages = [clause.page for clause in answer.clauses]
    return {
        "answer": Shaded(text, shade) if shade else text,
        "normal": "\n".join(answer.normals),
        "status": words[status],
        "confidence": round(answer.confidence, 2) if answer.confidence and answer.finding is Finding.STATED else "",
        "section": "\n".join(" › ".join(clause.path) for clause in answer.clauses),
        "page": pages[0] if len(pages) == 1 else "\n".join(map(str, pages)),
        "clause": "\n".join(" ".join(clause.text.split()) for clause in answer.clauses),
        "previous": answer_text(previous.answer, language) if previous else "",
        "author": cell.sign_off.author if cell.sign_off else "",
    }
