"""Opening a library, and making sure that its folder and its database belong together."""

from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from doc2dial.core.errors import LibraryError
from doc2dial.core.settings import Settings
from doc2dial.store import extractions, state
from doc2dial.store.database import Database, url_of
from doc2dial.store.originals import Originals, write_whole, writing
from doc2dial.store.records import LibraryState

DATABASE_FILE = "library.db"
IDENTITY_FILE = "library.id"
UNFINISHED_FILE = "UNFINISHED"  # stands in a folder until the backup or restore that writes it is whole


def exists(settings: Settings) -> bool:
    return any((settings.library / name).exists() for name in (IDENTITY_FILE, DATABASE_FILE))


def database_of(settings: Settings) -> Database:
    place = settings.database.get_secret_value() if settings.database else settings.library / DATABASE_FILE
    return Database(url_of(place))


def mark(folder: Path, identity: str) -> None:
    """Write the file that names the database that this folder belongs to."""
    write_whole(folder / IDENTITY_FILE, f"{identity}\n".encode())


def open_database(settings: Settings, create: bool) -> Database:
    """Open the database and upgrade it. If `create`, a missing library is made, in a private folder."""
    folder = settings.library
    if (folder / UNFINISHED_FILE).exists():
        raise LibraryError(f"{folder} holds a backup or restore that has not finished. Run that command again.")
    if not create and not exists(settings):
        raise LibraryError(f"There is no library in {folder}. Make one with `doc2dial ingest`, or give --library.")
    database = database_of(settings)
    try:
        with writing(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(folder / "open.lock"):
                (_match if (folder / IDENTITY_FILE).exists() else _establish)(folder, database)
    except BaseException:
        database.close()
        raise
    return database


def _match(folder: Path, database: Database) -> None:
    """Refuse a database that is not this folder's, so that a wrong setting cannot hide a library or mix two."""
    if database.sqlite and not (folder / DATABASE_FILE).exists():
        raise LibraryError(
            f"The library in {folder} has no {DATABASE_FILE}. If it is kept in PostgreSQL, set `database` or "
            "DOC2DIAL_DATABASE; if the file is lost, use `doc2dial restore`."
        )
    if database.revision() is not None:
        database.upgrade()
        with database.read() as connection:
            found = state.find(connection)
        if found and found.id == (folder / IDENTITY_FILE).read_text().strip():
            if not database.sqlite:
                _refuse_a_copy(folder, database, found)
            return
    raise LibraryError(
        f"The database {database.name} is not that of the library in {folder}. Mend the database setting; "
        "to move a library between databases, use `doc2dial backup` and `doc2dial restore`."
    )


def _refuse_a_copy(folder: Path, database: Database, found: LibraryState) -> None:
    """Refuse a copy of a PostgreSQL library's folder. A moved folder keeps its inodes, and a copied one does not."""
    here, inode = folder.resolve(), _inode(folder)
    if (found.folder, found.folder_inode) == (here, inode):
        return
    if found.folder not in (None, here) and found.folder_inode != inode:
        raise LibraryError(
            f"{folder} is a copy of the library in {found.folder}, and would share its database, {database.name}. "
            "For a second library, use `doc2dial backup` and `doc2dial restore`. If this folder replaces the other, "
            f"delete its {IDENTITY_FILE} and run the command again."
        )
    _claim(folder, database)


def _establish(folder: Path, database: Database) -> None:
    """Make a new library, or write again the identity file of one that lost it."""
    database.upgrade()
    with database.write() as connection:
        found = state.find(connection)
        if found is None:
            state.create(connection, LibraryState(uuid4().hex))
        elif not database.sqlite and extractions.files(connection) and not Originals(folder).folder.is_dir():
            raise LibraryError(
                f"The database {database.name} belongs to a library whose files are not in {folder}. "
                "Give that library's folder with --library, or use an empty database."
            )
        elif found.folder not in (None, folder.resolve()):  # the folder that it replaces must open it no more
            state.update(connection, id=uuid4().hex)
        identity = state.get(connection).id
    mark(folder, identity)
    if not database.sqlite:
        _claim(folder, database)


def _claim(folder: Path, database: Database) -> None:
    with database.write() as connection:
        state.update(connection, folder=folder.resolve(), folder_inode=_inode(folder))


def _inode(folder: Path) -> str:
    status = (folder / IDENTITY_FILE).stat()
    return f"{status.st_ino}:{status.st_mtime_ns}"
