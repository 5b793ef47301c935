"""The connection to SQLite or PostgreSQL, and the two kinds of transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.pool import ConnectionPoolEntry

from doc2dial.core.errors import LibraryError
from doc2dial.store.tables import REVISION, REVISION_TABLE

__all__ = ["Connection", "Database", "url_of"]

_WAIT_SECONDS = 600  # for another writer, which holds the lock for one document at a time
_CONNECT_SECONDS = 10
# SQLite's errors on a full disk. Even reading needs room, for the index of the write-ahead log.
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_SHMOPEN", "SQLITE_IOERR_SHMSIZE")
_WRITER_LOCK = 0x646F6332  # the number of our advisory lock in PostgreSQL


def url_of(place: Path | str) -> URL:
    """The URL of an SQLite file, or of the PostgreSQL database that a setting names."""
    if isinstance(place, Path):
        return URL.create("sqlite", database=str(place))
    try:
        url = make_url(place)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        pass
    raise LibraryError("The database setting must look like postgresql://USER@HOST/NAME. Leave it out to use SQLite.")


class Database:
    """A database with two kinds of transaction.

    A reading one sees a single moment and never waits. Writing ones take turns, so what one reads stays true until
    it commits. Errors leave out a statement's values, which would put documents' text in logs.
    """

    def __init__(self, url: URL) -> None:
        self.sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database) if self.sqlite else url.set(drivername="postgresql", query={}).render_as_string()
        self.engine = _sqlite(url) if self.sqlite else _postgresql(url)

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN" if self.sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def write(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN IMMEDIATE" if self.sqlite else f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")

    def revision(self) -> str | None:
        """The revision that the tables are at, or None if there are none."""
        with self.read() as connection:
            if not inspect(connection).has_table(REVISION_TABLE):
                return None
            found: str | None = connection.scalar(text(f"SELECT version_num FROM {REVISION_TABLE}"))
            return found

    def upgrade(self) -> None:
        """Create the tables or bring them up to this release, all or nothing. Refuse those of a later one."""
        revision = self.revision()
        if revision == REVISION:
            return
        if revision is not None and revision > REVISION:
            raise LibraryError(
                f"The library in {self.name} was written by a newer release (revision {revision}; this one knows "
                f"{REVISION}). It was left untouched. Upgrade doc2dial to open it."
            )
        from doc2dial.store.revisions import upgrade

        self._pragma("journal_mode = WAL")
        with self.write() as connection:
            upgrade(connection, REVISION)

    def damage(self) -> list[str]:
        """What SQLite finds wrong with its file. PostgreSQL is not checked."""
        broken_links = [f"a row of {row[0]} refers to a missing one" for row in self._pragma("foreign_key_check")]
        return [str(row[0]) for row in self._pragma("integrity_check") if row[0] != "ok"] + broken_links

    def scrub(self) -> None:
        """Empty SQLite's log, which still holds the pages of deleted rows."""
        self._pragma("wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def _pragma(self, pragma: str) -> list[tuple[object, ...]]:
        if not self.sqlite:
            return []
        with self._transaction("SELECT 1") as connection:  # without BEGIN, which some of them refuse
            return [tuple(row) for row in connection.exec_driver_sql(f"PRAGMA {pragma}")]

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(opening).close()
                yield connection
        except IntegrityError:
            raise
        except DBAPIError as error:
            advice = (
                "If the disk is full, make room and try again; if the file is damaged, restore a backup."
                if self.sqlite
                else "Check the server, its disk and the database setting, then try again."
            )
            cause = str(error.orig).partition("\n")[0]
            raise LibraryError(f"The database {self.name} cannot be used: {cause}. {advice}") from error


class _ReadOnly(sqlite3.Connection):
    """Reads a database that nobody has open, without the files that SQLite keeps beside it."""


def _sqlite(url: URL) -> Engine:
    engine = create_engine(
        url, creator=lambda: _connect(Path(str(url.database))), max_overflow=-1, hide_parameters=True
    )

    @event.listens_for(engine, "checkin")
    def discard(connection: sqlite3.Connection, entry: ConnectionPoolEntry) -> None:
        if isinstance(connection, _ReadOnly):  # it would never see a later write
            entry.invalidate()

    return engine


def _connect(path: Path) -> sqlite3.Connection:
    # With no isolation level the driver begins nothing by itself, so our BEGIN covers reads and DDL too.
    connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL", "schema_version"):
            connection.execute(f"PRAGMA {pragma}").close()
    except sqlite3.Error as error:
        connection.close()
        log = path.with_name(f"{path.name}-wal")
        if error.sqlite_errorname not in _NO_ROOM or (log.exists() and log.stat().st_size):
            raise
        address = f"{path.absolute().as_uri()}?immutable=1"
        return sqlite3.connect(address, isolation_level=None, check_same_thread=False, factory=_ReadOnly, uri=True)
    return connection


def _postgresql(url: URL) -> Engine:
    url = url.set(query={"connect_timeout": str(_CONNECT_SECONDS), **url.query})
    try:
        return create_engine(
            url, isolation_level="READ COMMITTED", pool_pre_ping=True, max_overflow=45, hide_parameters=True
        )
    except ImportError as error:
        raise LibraryError("PostgreSQL needs an extra. Run: pip install 'doc2dial[postgres]'") from error
