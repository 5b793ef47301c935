"""Queries on review tables. Nothing records what is still to be filled: that is whatever has no cell."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, and_, select

from doc2dial.core.answer import AnswerType
from doc2dial.core.errors import LibraryError
from doc2dial.core.review_tables import ReviewCell, ReviewColumn, TableSummary
from doc2dial.store.codec import as_builtins
from doc2dial.store.tables.base import among
from doc2dial.store.tables.documents import extractions
from doc2dial.store.tables.review_tables import review_cells, review_columns, review_rows, review_tables


class StoredCell(NamedTuple):
    """`file` names the original that the cell was read from."""

    file: str
    cell: ReviewCell


def summaries(connection: Connection) -> list[TableSummary]:
    """Every table, the one that was changed last first."""
    return list(map(_summary, connection.execute(review_tables.select().order_by(-review_tables.c.revision))))


def summary(connection: Connection, table: int) -> TableSummary | None:
    row = connection.execute(review_tables.select().where(review_tables.c.id == table)).first()
    return _summary(row) if row else None


def keep(connection: Connection, table: TableSummary) -> None:
    if not connection.execute(review_tables.update().where(review_tables.c.id == table.id), asdict(table)).rowcount:
        connection.execute(review_tables.insert(), asdict(table))


def delete(connection: Connection, table: int) -> None:
    connection.execute(review_tables.delete().where(review_tables.c.id == table))


def chosen(connection: Connection, table: int) -> dict[int, bool]:
    """The ids of the documents that a person put in (True) or took out (False)."""
    query = review_rows.select().where(review_rows.c.review_table == table)
    return {row.document: row.included for row in connection.execute(query)}


def choose(connection: Connection, table: int, ids: Collection[int], included: bool) -> None:
    """Put documents in, or take them out with their cells."""
    connection.execute(
        review_rows.delete().where(review_rows.c.review_table == table, among(review_rows.c.document, ids))
    )
    if ids:
        rows = [{"review_table": table, "document": each, "included": included} for each in ids]
        connection.execute(review_rows.insert(), rows)
    if not included:
        own = select(review_columns.c.id).where(review_columns.c.review_table == table)
        keys = select(extractions.c.key).where(among(extractions.c.document, ids))
        connection.execute(
            review_cells.delete().where(review_cells.c.review_column.in_(own), review_cells.c.key.in_(keys))
        )


def columns(connection: Connection, table: int) -> tuple[ReviewColumn, ...]:
    query = review_columns.select().where(review_columns.c.review_table == table).order_by("position")
    return tuple(
        ReviewColumn(row.id, row.question, AnswerType(row.type), row.relation) for row in connection.execute(query)
    )


def keep_columns(connection: Connection, table: int, wanted: Sequence[ReviewColumn]) -> None:
    """Make these the table's columns, in this order. Any other is deleted with its cells."""
    others = ~among(review_columns.c.id, [column.id for column in wanted])
    connection.execute(review_columns.delete().where(review_columns.c.review_table == table, others))
    for position, column in enumerate(wanted):
        values = asdict(column) | {"review_table": table, "position": position}
        if not connection.execute(review_columns.update().where(review_columns.c.id == column.id), values).rowcount:
            connection.execute(review_columns.insert(), values)


def cells(connection: Connection, table: int, document: int | None = None) -> dict[tuple[int, int], list[StoredCell]]:
    """The cells of a table, or of one of its documents, by document id and column. Each list starts at the oldest."""
    query = (
        select(*extractions.c["document", "file"], *review_cells.c["review_column", "content"])
        .select_from(review_cells.join(extractions).join(review_columns))
        .where(review_columns.c.review_table == table, *([extractions.c.document == document] if document else []))
        .order_by(review_cells.c.key)
    )
    found = defaultdict(list)
    for owner, file, column, content in connection.execute(query):
        if (cell := _decoded(content)) is None:
            raise LibraryError("A cell of this review table is damaged. Run `doc2dial check --repair`.")
        found[owner, column].append(StoredCell(file, cell))
    return dict(found)


def replace_cells(connection: Connection, column: int, old: Iterable[ReviewCell], new: Iterable[ReviewCell]) -> None:
    drop_cells(connection, [(column, cell.key) for cell in old])
    for cell in new:
        connection.execute(
            review_cells.insert(), {"review_column": column, "key": cell.key, "content": as_builtins(cell)}
        )


def damaged_cells(connection: Connection) -> list[tuple[int, int]]:
    """The column and key of each cell that cannot be decoded, or cites a section that its document lacks."""
    damaged = []
    query = select(review_cells, extractions.c.sections).join(extractions)
    for row in connection.execute(query):
        cell = _decoded(row.content)
        if cell is None or cell.key != row.key or any(each.section >= row.sections for each in cell.found.clauses):
            damaged.append((row.review_column, row.key))
    return damaged


def drop_cells(connection: Connection, places: Iterable[tuple[int, int]]) -> None:
    """Each is given by its column and its key."""
    for column, key in places:
        connection.execute(
            review_cells.delete().where(and_(review_cells.c.review_column == column, review_cells.c.key == key))
        )


def _summary(row: Row[Any]) -> TableSummary:
    return msgspec.convert(row, TableSummary, from_attributes=True)


def _decoded(content: object) -> ReviewCell | None:
    try:
        return msgspec.convert(content, ReviewCell)
    except msgspec.ValidationError:
        return None
