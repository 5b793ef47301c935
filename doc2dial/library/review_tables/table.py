"""One saved review table, as one viewer may use it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from doc2dial.core.answer import AnswerType
from doc2dial.core.document import Span
from doc2dial.core.errors import AccessError, InputError, NotFoundError
from doc2dial.core.filters import Filter
from doc2dial.core.report import OnProgress, Progress, quietly
from doc2dial.core.review_tables import ReviewColumn, ReviewRow, TableContents, TableSummary
from doc2dial.core.text import encodable
from doc2dial.library.access import Access
from doc2dial.library.review_tables import sign_offs
from doc2dial.library.review_tables.columns import WantedColumn, new_column, store_columns
from doc2dial.library.review_tables.contents import located_cell, may_change, read_contents, visible_summary
from doc2dial.library.review_tables.export import headings, spreadsheet
from doc2dial.library.spreadsheets import write_spreadsheet
from doc2dial.store import review_tables, state
from doc2dial.store.database import Connection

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
        with self._access.storage.database.read() as connection:
            return visible_summary(connection, self._access.viewer, self.id)

    @property
    def changeable(self) -> bool:
        return may_change(self._access.viewer, self.summary)

    def contents(self) -> TableContents:
        """The columns, and the rows that the viewer may see."""
        return read_contents(self._access, self.summary, self._access.current())

    def cell(self, document: int | str, column: int) -> tuple[ReviewRow, ReviewColumn]:
        """The row and the column of one cell."""
        return located_cell(self._access, self.id, document, column)

    def headings(self, columns: Sequence[ReviewColumn], language: str = "en") -> list[str]:
        """Each column's question, or its relation's label in "en" or "zh"."""
        return headings(self._access, columns, language)

    # Rows and columns

    def change(self, *, title: str | None = None, shared: bool | None = None) -> None:
        """A shared table is open to every account, each of which sees the rows of its own collections."""
        with self._changing() as (connection, table):
            title = table.title if title is None else validated_title(title)
            review_tables.keep(
                connection, replace(table, title=title, shared=table.shared if shared is None else shared)
            )

    def follow(self, filter: Filter | None) -> None:
        """Hold the documents that match this filter, now and later, besides those that were added. None ends that."""
        with self._changing() as (connection, table):
            review_tables.keep(connection, replace(table, document_filter=filter))

    def add_documents(self, documents: Collection[int | str] | Filter) -> None:
        """A filter adds those that match it now."""
        self._choose(documents, True)

    def remove_documents(self, documents: Collection[int | str] | Filter) -> None:
        """Their cells are deleted, with any sign-offs. They stay out even if they match the table's filter."""
        self._choose(documents, False)

    def add_column(
        self, question: str = "", type: AnswerType | None = None, *, relation: str | None = None
    ) -> ReviewColumn:
        """Ask each document a question, or for a relation of a schema. A question's type is text by default."""
        return self.add_columns([WantedColumn(question, type, relation)])[0]

    def add_columns(self, columns: Iterable[WantedColumn]) -> list[ReviewColumn]:
        """Add all of these, or none if one is refused."""
        new = [new_column(self._access, each) for each in columns]
        with self._changing() as (connection, _):
            return store_columns(connection, self.id, new)

    def remove_column(self, column: int) -> None:
        """Its cells are deleted, with any sign-offs."""
        with self._changing() as (connection, _):
            if column not in {each.id for each in review_tables.columns(connection, self.id)}:
                raise NotFoundError(f"The table has no column {column}. `doc2dial table show` lists the ids.")
            review_tables.drop_column(connection, column)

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
        with self._changing() as (connection, _):
            latest = [
                (column, cells[-1].cell) for (_, column), cells in review_tables.cells(connection, self.id).items()
            ]
            review_tables.drop_cells(connection, [(column, cell.key) for column, cell in latest if not cell.sign_off])

    def approve(self, document: int | str, column: int) -> None:
        """Sign off the cell's value, or that it is not stated. An unsure cell must be corrected instead."""
        sign_offs.approve(self._access, self.id, document, column)

    def correct(
        self, document: int | str, column: int, value: str, section: int | None = None, span: Span | None = None
    ) -> None:
        """Set the cell's value. An empty one means not stated. `section` and `span` cite the words that it rests on."""
        sign_offs.correct(self._access, self.id, document, column, value, section, span)

    def undo(self, document: int | str, column: int) -> None:
        """Take back an approval or a correction."""
        sign_offs.undo(self._access, self.id, document, column)

    def as_spreadsheet(self, format: str, language: str = "en") -> bytes:
        """The table as "xlsx" or "csv", with its headers in "en" or "zh"."""
        return spreadsheet(self._access, self.contents(), format, language)

    def export(self, path: Path | str, language: str = "en") -> None:
        """Write the table as XLSX or CSV, by the path's suffix."""
        write_spreadsheet(Path(path), lambda format: self.as_spreadsheet(format, language))

    def _choose(self, documents: Collection[int | str] | Filter, included: bool) -> None:
        ids = {each.document for each in self._access.editions(self._access.resolved(documents)).values()}
        with self._changing() as (connection, _):
            review_tables.choose(connection, self.id, ids, included)

    @contextmanager
    def _changing(self) -> Iterator[tuple[Connection, TableSummary]]:
        """A transaction in which the viewer may change the table, and the table at its next revision."""
        with self._access.storage.database.write() as connection:
            table = visible_summary(connection, self._access.viewer, self.id)
            if not may_change(self._access.viewer, table):
                raise AccessError("Only the table's owner or an admin may change it.")
            table = replace(table, revision=state.take_numbers(connection)[0])
            review_tables.keep(connection, table)
            yield connection, table
