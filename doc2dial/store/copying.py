"""Copying every row from one database to another, of the same kind or not."""

from sqlalchemy import Connection

from doc2dial.store.tables import metadata
from doc2dial.store.tables.documents import readings, vectors

_ROWS = 1000
_LARGE_ROWS = 20


def copy_rows(source: Connection, target: Connection) -> None:
    """Both must be at this release's revision. What the target held is replaced."""
    for table in reversed(metadata.sorted_tables):
        target.execute(table.delete())
    for table in metadata.sorted_tables:
        size = _LARGE_ROWS if table in (readings, vectors) else _ROWS
        for rows in source.execute(table.select().execution_options(yield_per=size)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
