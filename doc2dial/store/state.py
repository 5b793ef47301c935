"""The library's one row: its identity, its counters and its embedding model."""

from dataclasses import asdict

from sqlalchemy import Connection

from doc2dial.store.database import Database
from doc2dial.store.records import LibraryState
from doc2dial.store.tables.documents import library


def find(connection: Connection) -> LibraryState | None:
    row = connection.execute(library.select()).first()
    return LibraryState(*row) if row else None


def get(connection: Connection) -> LibraryState:
    return LibraryState(*connection.execute(library.select()).one())


def read(database: Database) -> LibraryState:
    """As `get`, in a transaction of its own."""
    with database.read() as connection:
        return get(connection)


def create(connection: Connection, state: LibraryState) -> None:
    connection.execute(library.insert(), asdict(state))


def update(connection: Connection, **values: object) -> None:
    connection.execute(library.update().values(**values))


def take_numbers(connection: Connection, count: int = 1) -> range:
    """Reserve new numbers for ids and keys. No number is ever given twice."""
    connection.execute(library.update().values(last_number=library.c.last_number + count))
    last = get(connection).last_number
    return range(last - count + 1, last + 1)


def note_change(connection: Connection, *, publish: bool) -> None:
    """Tell every process that the documents have changed. Unless published, that may wait for the writer's batch."""
    counters = {"generation": library.c.generation + 1, "published": library.c.published + int(publish)}
    connection.execute(library.update().values(counters))
