"""Which rows of a review table the page shows, and in what order."""

from typing import Literal

from doc2dial.core.answer import Finding
from doc2dial.core.review_tables import CellStatus, ReviewRow, TableContents
from doc2dial.core.text import fold
from doc2dial.core.values import quantity

RowChoice = Literal["all", "open", "changed"]

_WANTED = {"open": (CellStatus.OPEN, CellStatus.CHANGED), "changed": (CellStatus.CHANGED,)}


def arranged(
    contents: TableContents, search: str, show: RowChoice, order: int | None, descending: bool, kept: int | None = None
) -> list[ReviewRow]:
    """`order` is the id of the column to sort by. The row of the document with the id `kept` is never left out."""

    def is_shown(row: ReviewRow) -> bool:
        wanted = show == "all" or any(row.status(column.id) in _WANTED[show] for column in contents.columns)
        return wanted and has_words(f"{row.edition.title} {row.edition.name}", search)

    rows = [row for row in contents.rows if row.edition.document == kept or is_shown(row)]
    return _sorted(rows, order, descending) if order else rows


def has_words(text: str, search: str) -> bool:
    return all(word in fold(text) for word in fold(search).split())


def _sorted(rows: list[ReviewRow], column: int, descending: bool) -> list[ReviewRow]:
    """By amount where the values are quantities, and else by their words. Rows without a value come last."""

    def value(row: ReviewRow) -> tuple[str, float, str]:
        answer = row.cells[column].answer
        amount = next(filter(None, map(quantity, answer.normals)), None)
        return (amount.unit, amount.amount, "") if amount else ("", 0, fold("".join(answer.normals) or answer.value))

    stated = {id(row) for row in rows if column in row.cells and row.cells[column].answer.finding is Finding.STATED}
    ordered = sorted((row for row in rows if id(row) in stated), key=value, reverse=descending)
    return ordered + [row for row in rows if id(row) not in stated]
