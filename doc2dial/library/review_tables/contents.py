"""What one viewer sees of a review table: which documents are its rows, and which stored cells hold for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from doc2dial.core.errors import ConflictError, NotFoundError
from doc2dial.core.records import Edition
from doc2dial.core.review_tables import ReviewColumn, ReviewRow, TableContents, TableSummary
from doc2dial.core.text import fold
from doc2dial.core.viewer import OWNER, Viewer
from doc2dial.library.access import Access
from doc2dial.store import accounts, documents, review_tables
from doc2dial.store.database import Connection
from doc2dial.store.review_tables import StoredCell


def may_open(viewer: Viewer, table: TableSummary) -> bool:
    return table.shared or table.owner in viewer.owners


def may_change(viewer: Viewer, table: TableSummary) -> bool:
    return table.owner in viewer.owners or (table.shared and viewer.admin)


def shown_summary(viewer: Viewer, table: TableSummary) -> TableSummary:
    """Without its filter, unless the viewer is an admin or its owner."""
    return table if viewer.admin or may_change(viewer, table) else replace(table, document_filter=None)


def owner_of(connection: Connection, table: TableSummary) -> Viewer:
    return OWNER if table.owner == OWNER.name else accounts.viewer(connection, table.owner) or Viewer(table.owner)


def stored_summary(connection: Connection, viewer: Viewer, table: int) -> TableSummary:
    """The table with its filter, if the viewer may open it."""
    found = review_tables.summary(connection, table)
    if found is None or not may_open(viewer, found):
        raise NotFoundError("There is no such review table. It may have been deleted.")
    return found


def read_contents(access: Access, summary: TableSummary, editions: Sequence[Edition]) -> TableContents:
    """The table's columns, and its rows among these editions. `summary` is the stored one, with its filter."""
    with access.storage.database.read() as connection:
        columns, stored = review_tables.columns(connection, summary.id), review_tables.cells(connection, summary.id)
        members = sorted(members_of(connection, summary, editions), key=lambda each: fold(each.title))
    rows = tuple(row_of(edition, columns, stored) for edition in members)
    return TableContents(shown_summary(access.viewer, summary), columns, rows)


def members_of(connection: Connection, table: TableSummary, editions: Sequence[Edition]) -> list[Edition]:
    """Those of these editions that are rows. A table never holds a document that its owner may not see."""
    owner = owner_of(connection, table)
    chosen, filter = review_tables.chosen(connection, table.id), table.document_filter
    answering = {each.document for each in editions}
    # A chosen document that has become a copy of another is answered for by that one.
    absent = (
        documents.get(connection, each) for each, included in chosen.items() if included and each not in answering
    )
    stand_ins = {documents.answering_key(connection, record) for record in absent if record.key and record.duplicate}
    return [
        each
        for each in editions
        if owner.sees(each.collection)
        and chosen.get(each.document, each.key in stand_ins or (filter is not None and filter.matches(each)))
    ]


def row_of(
    edition: Edition, columns: Sequence[ReviewColumn], stored: Mapping[tuple[int, int], Sequence[StoredCell]]
) -> ReviewRow:
    kept = {column.id: stored.get((edition.document, column.id), ()) for column in columns}
    filled = {column: cells for column, cells in kept.items() if cells and holds(cells[-1], edition)}
    return ReviewRow(
        edition,
        {column: cells[-1].cell for column, cells in filled.items()},
        {column: cells[0].cell for column, cells in filled.items() if len(cells) > 1},
    )


def holds(stored: StoredCell, edition: Edition) -> bool:
    """Whether a cell answers for this edition. One that was signed off outlives a re-index of the same file."""
    return stored.cell.key == edition.key or (stored.cell.sign_off is not None and stored.file == edition.file)


def located_cell(access: Access, table: int, reference: int | str, column: int) -> tuple[ReviewRow, ReviewColumn]:
    """A cell's row and column. The key of an earlier version is refused, since its cell may have changed."""
    edition = access.find(reference)
    now = access.edition(edition.current_key) if edition.current_key and not edition.current else edition
    with access.storage.database.read() as connection:
        summary = stored_summary(connection, access.viewer, table)
        columns = review_tables.columns(connection, table)
        member = now.current and not now.duplicate and members_of(connection, summary, [now])
        stored = review_tables.cells(connection, table, now.document)
    asked = next((each for each in columns if each.id == column), None)
    if not member or asked is None:
        raise NotFoundError("The table has no such cell. Its document or its column may have been taken out.")
    if now.file != edition.file:
        raise ConflictError("The document has a new version. Open the table again, and check its cell there.")
    return row_of(now, columns, stored), asked
