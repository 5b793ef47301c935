"""Approving and correcting cells."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from doc2dial.core.answer import AnswerType, Finding
from doc2dial.core.document import Span, section_at
from doc2dial.core.errors import ConflictError, InputError
from doc2dial.core.review_tables import CellAnswer, CellClause, ReviewCell, SignOff
from doc2dial.core.text import encodable, fold, trimmed
from doc2dial.core.values import find_values
from doc2dial.library.access import Access
from doc2dial.library.anchors import sentences_around
from doc2dial.library.review_tables.contents import holds, located_cell
from doc2dial.store import documents, review_tables, state

_LONGEST_VALUE = 1000
_YES_OR_NO = {"yes": "yes", "no": "no", "是": "yes", "否": "no"}


class CellPlace(NamedTuple):
    """Which cell is meant. `etag` is what it had when it was looked at, or None to take it as it is now."""

    table: int
    document: int | str
    column: int
    etag: str | None


def approve(access: Access, place: CellPlace) -> None:
    """A cell that is signed off already stays as it is, under its author's name."""

    def approved(cell: ReviewCell) -> SignOff:
        if cell.answer.finding is Finding.UNSURE:
            raise InputError("An unsure cell has no value to approve. Correct it, with a value or as not stated.")
        return cell.sign_off or SignOff(access.viewer.name, datetime.now(UTC))

    _sign(access, place, approved)


def correct(access: Access, place: CellPlace, value: str, section: int | None, span: Span | None) -> None:
    row, asked = located_cell(access, place.table, place.document, place.column)
    value, key = " ".join(encodable(value).split()), access.find(place.document).key
    clauses = () if section is None or not value else (_clause(access, key, section, span),)
    answer = CellAnswer(
        Finding.STATED if value else Finding.NOT_STATED, value, _normals(value, asked.type), clauses=clauses
    )
    sign_off = SignOff(access.viewer.name, datetime.now(UTC), answer)
    _sign(access, place._replace(document=row.edition.key), lambda _: sign_off)


def undo(access: Access, place: CellPlace) -> None:
    _sign(access, place, lambda _: None)


def _sign(access: Access, place: CellPlace, sign_off: Callable[[ReviewCell], SignOff | None]) -> None:
    """Replace a cell's sign-off. A new one also settles a change, so the earlier version's cell is dropped."""
    table, document, column, etag = place
    edition = located_cell(access, table, document, column)[0].edition
    with access.storage.database.write() as connection:
        stored = review_tables.cells(connection, table, edition.document).get((edition.document, column), [])
        if not (stored and holds(stored[-1], edition) and documents.is_current(connection, edition.key)):
            raise ConflictError("That cell is still to be filled. Try again when it has an answer.")
        if etag not in (None, stored[-1].cell.etag):
            raise ConflictError("That cell has been changed since it was opened. Look at it again.")
        new = replace(stored[-1].cell, sign_off=sign_off(stored[-1].cell))
        review_tables.replace_cells(
            connection, column, [each.cell for each in (stored if new.sign_off else stored[-1:])], [new]
        )
        if new.sign_off is None and new.key != edition.key:  # it is pending again, since it is from before a re-index
            state.note_change(connection, publish=True)


def _normals(value: str, wanted: AnswerType) -> tuple[str, ...]:
    """Only yes and no are insisted on: an amount may be a formula, and a period may be perpetual."""
    if len(value) > _LONGEST_VALUE:
        raise InputError(f"A cell's value has up to {_LONGEST_VALUE} characters.")
    if wanted is not AnswerType.YES_NO or not value:
        return tuple(found.normal for found in find_values(value) if found.normal)
    if fold(value) not in _YES_OR_NO:
        raise InputError("This column takes yes or no. Leave the value empty if the document does not say.")
    return (_YES_OR_NO[fold(value)],)


def _clause(access: Access, key: int, index: int, span: Span | None) -> CellClause:
    """The sentences around these words, or without words the whole section."""
    section = section_at(access.storage.document(key), index)
    if span is None:
        return CellClause(key, index, section.path, section.page, section.text or section.heading)
    start, end = span
    if not 0 <= start < end <= len(section.text) or not section.text[start:end].strip():
        raise InputError("The marked words are not in that section. Mark them again.")
    words = trimmed(section.text, start, end)
    text = sentences_around(section.text, words).of(section.text)
    return CellClause(key, index, section.path, section.page_at(words.start), text, words)
