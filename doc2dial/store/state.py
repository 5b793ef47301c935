"""The library's one row: its identity, its counters and its embedding model."""

from dataclasses import asdict

from sqlalchemy import Connection

from doc2dial.store.database import Database
from doc2dial.store.records import State
from doc2dial.store.tables.documents import library


def find(connection: Connection) -> State | None:
    row = connection.execute(library.select()).first()
    return State(*row) if row else None


def get(connection: Connection) -> State:
    return State(*connection.execute(library.select()).one())


def read(database: Database) -> State:
    """As `get`, in a transaction of its own."""
    with database.read() as connection:
        return get(connection)


def create(connection: Connection, state: State) -> None:
    connection.execute(library.insert(), asdict(state))


def update(connection: Connection, **values: object) -> None:
    connection.execute(library.update().values(**values))


def take_numbers(connection: Connection, count: int = 1) -> range:
    """Numbers that nothing in this library has had before."""
    connection.execute(library.update().values(last_number=library.c.last_number + count))
    last = get(connection).last_number
    return range(last - count + 1, last + 1)


def note_change(connection: Connection, *, publish: bool) -> None:
    """Tell every process that the documents have changed. Unless published, that may wait for the writer's batch."""
    counters = {"generation": library.c.generation + 1, "published": library.c.published + int(publish)}
    connection.execute(library.update().values(counters))
