"""One saved review table, as one viewer may use it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from types import EllipsisType

from doc2dial.core.answer import AnswerType
from doc2dial.core.document import Span
from doc2dial.core.errors import AccessError, ConflictError, InputError
from doc2dial.core.filters import Filter
from doc2dial.core.report import OnProgress, Progress, quietly
from doc2dial.core.review_tables import ReviewColumn, ReviewRow, TableContents, TableSummary
from doc2dial.core.text import encodable
from doc2dial.library.access import Access
from doc2dial.library.review_tables import columns, sign_offs
from doc2dial.library.review_tables.columns import WantedColumn
from doc2dial.library.review_tables.contents import (
    located_cell,
    may_change,
    read_contents,
    shown_summary,
    stored_summary,
)
from doc2dial.library.review_tables.export import headings, spreadsheet
from doc2dial.library.review_tables.sign_offs import CellPlace
from doc2dial.library.spreadsheets import write_spreadsheet
from doc2dial.store import documents, review_tables, state
from doc2dial.store.database import Connection

Documents = Collection[int | str] | Filter

_TITLE_CHARACTERS = 80


def validated_title(title: str) -> str:
    title = " ".join(encodable(title).split())
    if not 0 < len(title) <= _TITLE_CHARACTERS:
        raise InputError(f"A table's title has 1 to {_TITLE_CHARACTERS} characters.")
    return title


@dataclass(frozen=True, slots=True)
class ReviewTable:
    """Whoever may open a table may sign off its cells. Its owner changes the rest, and so may admins if it is shared.

    A document is given by its key or its file name, and a column by its id.
    """

    _access: Access
    id: int

    @property
    def summary(self) -> TableSummary:
        return shown_summary(self._access.viewer, self._stored())

    @property
    def changeable(self) -> bool:
        return may_change(self._access.viewer, self.summary)

    def contents(self) -> TableContents:
        """The columns, and the rows that the viewer may see."""
        return read_contents(self._access, self._stored(), self._access.current())

    def cell(self, document: int | str, column: int) -> tuple[ReviewRow, ReviewColumn]:
        """The row and the column of one cell."""
        return located_cell(self._access, self.id, document, column)

    def headings(self, columns: Sequence[ReviewColumn], language: str = "en") -> list[str]:
        """Each column's question, or its relation's label in "en" or "zh"."""
        return headings(self._access, columns, language)

    # Rows and columns

    def change(
        self,
        *,
        title: str | None = None,
        shared: bool | None = None,
        filter: Filter | EllipsisType | None = ...,
        add_documents: Documents = (),
        remove_documents: Documents = (),
        add_columns: Iterable[WantedColumn] = (),
        remove_columns: Collection[int] = (),
        ask_again: bool = False,
        revision: int | None = None,
    ) -> TableContents:
        """Make all these changes, or none if one is refused, and return the table. The methods below say what each is.

        A shared table is open to every account, each of which sees the rows of its own collections.
        With the `revision` that was looked at, `ConflictError` means that the table has been changed since.
        """
        access = self._access
        if not isinstance(remove_documents, Filter):  # a name that several documents have is refused
            named = [remove_documents] if isinstance(remove_documents, str) else remove_documents
            remove_documents = [access.find(each).key for each in named]
        joining, leaving = self._ids(add_documents), self._ids(remove_documents)
        new = [columns.new_column(access, each) for each in add_columns]
        with self._changing(revision) as (connection, table):
            table = replace(
                table,
                title=table.title if title is None else validated_title(title),
                shared=table.shared if shared is None else shared,
                document_filter=table.document_filter if isinstance(filter, EllipsisType) else filter,
            )
            review_tables.keep(connection, table)
            review_tables.choose(connection, self.id, joining, True)
            review_tables.choose(connection, self.id, leaving, False)
            columns.drop_columns(connection, self.id, remove_columns)
            columns.store_columns(connection, self.id, new)
            if ask_again:
                _drop_unsigned(connection, self.id)
        return read_contents(access, table, access.current())

    def follow(self, filter: Filter | None) -> None:
        """Hold the documents that match this filter, now and later, besides those that were added. None ends that."""
        self.change(filter=filter)

    def add_documents(self, documents: Documents) -> None:
        """A filter adds those that match it now."""
        self.change(add_documents=documents)

    def remove_documents(self, documents: Documents) -> None:
        """Their cells are deleted, with any sign-offs. They stay out even if they match the table's filter."""
        self.change(remove_documents=documents)

    def add_column(
        self, question: str = "", type: AnswerType | None = None, *, relation: str | None = None
    ) -> ReviewColumn:
        """Ask each document a question, or for a relation of a schema. A question's type is text by default."""
        return self.add_columns([WantedColumn(question, type, relation)])[0]

    def add_columns(self, wanted: Iterable[WantedColumn]) -> list[ReviewColumn]:
        """Add all of these, or none if one is refused."""
        new = [columns.new_column(self._access, each) for each in wanted]
        with self._changing() as (connection, _):
            return columns.store_columns(connection, self.id, new)

    def change_column(
        self,
        column: int,
        question: str | None = None,
        type: AnswerType | None = None,
        *,
        position: int | None = None,
        keep_sign_offs: bool | None = None,
        revision: int | None = None,
    ) -> ReviewColumn:
        """Move a column to a `position`, counted from 1, or give it another question or type, which refills it.

        If it has sign-offs, a new question or type needs `keep_sign_offs`: whether they still hold, or are deleted.
        """
        with self._changing(revision) as (connection, _):
            old = columns.column_among(review_tables.columns(connection, self.id), column)
            new = columns.reworded(self._access, old, question, type)
            columns.replace_column(connection, self.id, new, position, keep_sign_offs)
        return new

    def has_sign_offs(self, column: int) -> bool:
        """Whether `change_column` needs `keep_sign_offs`. False for a viewer who may not change the table."""
        with self._access.storage.database.read() as connection:
            table = stored_summary(connection, self._access.viewer, self.id)
            cells = columns.cells_of(connection, self.id, column) if may_change(self._access.viewer, table) else ()
        return any(cell.sign_off for cell in cells)

    def remove_column(self, column: int) -> None:
        """Its cells are deleted, with any sign-offs."""
        self.change(remove_columns=[column])

    def delete(self) -> None:
        with self._changing() as (connection, _):
            review_tables.delete(connection, self.id)

    # Cells

    def fill(self, progress: OnProgress = quietly) -> TableContents:
        """Fill the pending cells now, and return the table. A running server does this by itself."""
        from doc2dial.library.review_tables.filling import fill

        before = self.contents()
        for done, _ in enumerate(fill(self._access, before), before.filled + 1):
            progress(Progress("Filling", done, before.total))
        after = self.contents()
        return after if after.summary == before.summary else self.fill(progress)

    def ask_again(self) -> None:
        """Make the cells that nobody has signed off pending, as after a new model. Marked changes stay marked."""
        self.change(ask_again=True)

    # With the `etag` of the cell that was looked at, these three raise `ConflictError` if it has changed since.

    def approve(self, document: int | str, column: int, *, etag: str | None = None) -> None:
        """Sign off the cell's value, or that it is not stated. An unsure cell must be corrected instead."""
        sign_offs.approve(self._access, CellPlace(self.id, document, column, etag))

    def correct(
        self,
        document: int | str,
        column: int,
        value: str,
        section: int | None = None,
        span: Span | None = None,
        *,
        etag: str | None = None,
    ) -> None:
        """Set the cell's value. An empty one means not stated. `section` and `span` cite the words that it rests on."""
        sign_offs.correct(self._access, CellPlace(self.id, document, column, etag), value, section, span)

    def undo(self, document: int | str, column: int, *, etag: str | None = None) -> None:
        """Take back an approval or a correction."""
        sign_offs.undo(self._access, CellPlace(self.id, document, column, etag))

    def as_spreadsheet(self, format: str, language: str = "en") -> bytes:
        """The table as "xlsx" or "csv", with its headers in "en" or "zh"."""
        return spreadsheet(self._access, self.contents(), format, language)

    def export(self, path: Path | str, language: str = "en") -> None:
        """Write the table as XLSX or CSV, by the path's suffix."""
        write_spreadsheet(Path(path), lambda format: self.as_spreadsheet(format, language))

    def _ids(self, named: Documents) -> set[int]:
        return {each.document for each in self._access.editions(self._access.resolved(named)).values()}

    def _stored(self) -> TableSummary:
        with self._access.storage.database.read() as connection:
            return stored_summary(connection, self._access.viewer, self.id)

    @contextmanager
    def _changing(self, revision: int | None = None) -> Iterator[tuple[Connection, TableSummary]]:
        """A transaction in which the viewer may change the table, and the table at its next revision."""
        with self._access.storage.database.write() as connection:
            table = stored_summary(connection, self._access.viewer, self.id)
            if not may_change(self._access.viewer, table):
                raise AccessError("Only the table's owner or an admin may change it.")
            if revision not in (None, table.revision):
                raise ConflictError("The table has been changed since it was opened. Open it again.")
            table = replace(table, revision=state.take_numbers(connection)[0])
            review_tables.keep(connection, table)
            yield connection, table


def _drop_unsigned(connection: Connection, table: int) -> None:
    """An earlier version's cell stays, since the new answer is compared with it."""
    unsigned = [
        (column, each.cell.key)
        for (_, column), cells in review_tables.cells(connection, table).items()
        for each in cells
        if not each.cell.sign_off
    ]
    current = {key for key in {key for _, key in unsigned} if documents.is_current(connection, key)}
    review_tables.drop_cells(connection, [(column, key) for column, key in unsigned if key in current])
