"""Review tables as data: documents by questions, with a cell for each answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from hashlib import sha256

from doc2dial.core.answer import AnswerType, Finding, Stance
from doc2dial.core.document import Span
from doc2dial.core.filters import Filter
from doc2dial.core.records import Edition


class CellStatus(StrEnum):
    """Where a cell stands. It is `changed` from when a new version answers differently until it is signed off."""

    PENDING = "pending"
    OPEN = "open"
    CHANGED = "changed"
    APPROVED = "approved"
    CORRECTED = "corrected"


@dataclass(frozen=True, slots=True)
class ReviewColumn:
    """A question that is asked of each document. With a `relation`, the question is that relation's English label."""

    id: int
    question: str
    type: AnswerType
    relation: str | None = None


@dataclass(frozen=True, slots=True)
class CellClause:
    """The words behind an answer, in the document with this `key`. `highlight` indexes the section's text."""

    key: int
    section: int
    path: tuple[str, ...]
    page: int
    text: str
    highlight: Span | None = None


@dataclass(frozen=True, slots=True)
class CellAnswer:
    """`value` is the short answer in words, and `normals` are the normal forms in it, such as "30 days" or "yes".

    An unsure answer has no value, and its clause is only the closest one. A person's answer has no `confidence`.
    With `of_permission`, the `stance` says what is allowed and not what is covered.
    """

    finding: Finding
    value: str = ""
    normals: tuple[str, ...] = ()
    stance: Stance | None = None
    confidence: float | None = None
    clauses: tuple[CellClause, ...] = ()
    of_permission: bool = False


@dataclass(frozen=True, slots=True)
class SignOff:
    """A person's approval of the answer that was found, or their `correction` of it."""

    author: str
    made_at: datetime
    correction: CellAnswer | None = None


@dataclass(frozen=True, slots=True)
class ReviewCell:
    """What was `found` for one column in the document with this `key`."""

    key: int
    found: CellAnswer
    sign_off: SignOff | None = None

    @property
    def answer(self) -> CellAnswer:
        """The correction if there is one, or else what was found."""
        return (self.sign_off and self.sign_off.correction) or self.found

    @property
    def etag(self) -> str:
        """A token that differs whenever the answer or its sign-off does."""
        return sha256(repr(self).encode()).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class ReviewRow:
    """One document's cells by their column's id. A cell that is still to be filled is missing.

    `previous` holds an earlier version's cell wherever this version answers differently.
    """

    edition: Edition
    cells: Mapping[int, ReviewCell]
    previous: Mapping[int, ReviewCell]

    def status(self, column: int) -> CellStatus:
        if (cell := self.cells.get(column)) is None:
            return CellStatus.PENDING
        if cell.sign_off:
            return CellStatus.CORRECTED if cell.sign_off.correction else CellStatus.APPROVED
        return CellStatus.CHANGED if column in self.previous else CellStatus.OPEN


@dataclass(frozen=True, slots=True)
class TableSummary:
    """Documents that match the `document_filter`, now or later, are rows besides those that were chosen.

    `revision` rises with each change to the table's title, rows or columns. A filter may name a collection, tag or
    publisher that others may not see, so only those who may change the table are given it.
    """

    id: int
    title: str
    owner: str
    shared: bool
    document_filter: Filter | None
    revision: int


@dataclass(frozen=True, slots=True)
class TableContents:
    """A table as one viewer sees it at one moment. The rows are in the order of their titles."""

    summary: TableSummary
    columns: tuple[ReviewColumn, ...]
    rows: tuple[ReviewRow, ...]

    @property
    def total(self) -> int:
        return len(self.rows) * len(self.columns)

    @property
    def filled(self) -> int:
        return sum(len(row.cells) for row in self.rows)

    def count(self, *statuses: CellStatus) -> int:
        return sum(row.status(column.id) in statuses for row in self.rows for column in self.columns)
