"""The review tables that one viewer may open."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from doc2dial.core.errors import InputError, LimitError, NotFoundError
from doc2dial.core.filters import Filter
from doc2dial.core.review_tables import TableContents, TableSummary
from doc2dial.core.text import fold
from doc2dial.library.access import KEY_PREFIX, Access, key_in
from doc2dial.library.review_tables.columns import WantedColumn, new_column, store_columns
from doc2dial.library.review_tables.contents import may_open, read_contents, shown_summary
from doc2dial.library.review_tables.table import ReviewTable, validated_title
from doc2dial.store import review_tables, state

_MOST_TABLES = 200  # of one owner


@dataclass(frozen=True, slots=True)
class ReviewTables:
    """The viewer's own tables, and those that are shared."""

    _access: Access

    def create(
        self,
        title: str,
        documents: Collection[int | str] | Filter = (),
        columns: Iterable[str | WantedColumn] = (),
        *,
        filter: Filter | None = None,
        shared: bool = False,
    ) -> ReviewTable:
        """A table of these documents. With a filter, documents that come to match it later join by themselves.

        `filter` is for a table that has both. A column that is given as text is a question with answers in text.
        """
        access = self._access
        if isinstance(documents, Filter) and filter is None:
            filter = documents
            documents = ()
        title, chosen = validated_title(title), access.editions(access.resolved(documents))
        new = [new_column(access, WantedColumn(each) if isinstance(each, str) else each) for each in columns]
        with access.storage.database.write() as connection:
            if sum(each.owner == access.viewer.name for each in review_tables.summaries(connection)) >= _MOST_TABLES:
                raise LimitError(f"An account may have {_MOST_TABLES} tables. Delete one first.")
            number = state.take_numbers(connection)[0]
            review_tables.keep(connection, TableSummary(number, title, access.viewer.name, shared, filter, number))
            review_tables.choose(connection, number, {each.document for each in chosen.values()}, True)
            store_columns(connection, number, new)
        return ReviewTable(access, number)

    def open(self, reference: int | str) -> ReviewTable:
        """The table with this id or title."""
        title = fold(reference) if isinstance(reference, str) else None
        found = [each.id for each in self._stored() if each.id == key_in(reference) or fold(each.title) == title]
        if len(found) > 1:
            choices = ", ".join(f"{KEY_PREFIX}{each}" for each in found)
            raise InputError(f"{reference} could mean several tables. Give one of: {choices}.")
        if not found:
            raise NotFoundError("There is no such review table. `doc2dial table list` shows the ids and titles.")
        return ReviewTable(self._access, found[0])

    def summaries(self) -> list[TableSummary]:
        """The one that was changed last comes first."""
        return [shown_summary(self._access.viewer, each) for each in self._stored()]

    def contents(self, offset: int = 0, limit: int | None = None) -> list[TableContents]:
        """As `summaries`, with each table's rows and columns."""
        editions = self._access.current()
        return [read_contents(self._access, each, editions) for each in self._stored()[offset:][:limit]]

    def _stored(self) -> list[TableSummary]:
        with self._access.storage.database.read() as connection:
            return [each for each in review_tables.summaries(connection) if may_open(self._access.viewer, each)]
