"""The collection of each folder that was ingested, which its new files join."""

from collections.abc import Mapping
from pathlib import Path

from sqlalchemy import Connection, select, union

from doc2dial.store.records import Standing
from doc2dial.store.tables.accounts import grants
from doc2dial.store.tables.documents import documents, folders


def collections_by_folder(connection: Connection) -> dict[Path, str]:
    return {row.path: row.collection for row in connection.execute(folders.select())}


def replace_all(connection: Connection, collections: Mapping[Path, str]) -> None:
    connection.execute(folders.delete())
    if collections:
        connection.execute(folders.insert(), [{"path": path, "collection": name} for path, name in collections.items()])


def collection_names(connection: Connection) -> set[str]:
    """Every collection that a document is in or a reader is granted."""
    with_documents = select(documents.c.collection).where(documents.c.standing == Standing.LIVE)
    return set(connection.scalars(union(with_documents, select(grants.c.collection))))
