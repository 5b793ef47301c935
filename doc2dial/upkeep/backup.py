"""Copying a live library to a folder and back. A backup is itself a library, kept in SQLite."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from doc2dial.core.errors import LibraryError
from doc2dial.core.settings import SETTINGS_FILE, Settings
from doc2dial.store import extractions, opening, state
from doc2dial.store.copying import copy_rows
from doc2dial.store.database import Database, url_of
from doc2dial.store.originals import Originals, write_whole, writing
from doc2dial.store.records import new_index_name
from doc2dial.store.storage import Storage

_SECRET_SETTING = re.compile(r"""^[ \t]*["']?(?:database|phrasing_key)["']?[ \t]*=.*\n?""", re.MULTILINE)
_PRIVATE_FILE = 0o600
_PRIVATE_FOLDER = 0o700
_LOCK_FILE = "copying.lock"
_WORKING_COPY = "backup-being-restored"


def back_up(storage: Storage, folder: Path) -> list[str]:
    """Copy the library to a new folder, or over an unfinished backup. Returns the documents with damaged originals."""
    folder = folder.expanduser().absolute()
    unfinished = (folder / opening.UNFINISHED_FILE).exists()
    if folder.exists() and not unfinished and (not folder.is_dir() or any(folder.iterdir())):
        raise LibraryError(f"{folder} already exists and was left alone. Name a new folder for the backup.")
    with _unfinished(folder) as identity:
        _discard_backup(folder)
        folder.chmod(_PRIVATE_FOLDER)
        try:
            with closing(Database(url_of(folder / opening.DATABASE_FILE))) as target:
                return _copy(storage.database, storage.folder, target, folder, identity)
        except BaseException:
            _discard_backup(folder)
            raise


def restore(backup: Path, settings: Settings, remember_database: bool) -> list[str]:
    """Copy a backup into the new library that the settings name. Returns the documents with damaged originals."""
    folder, backup = settings.library, backup.expanduser()
    if not (backup / opening.DATABASE_FILE).is_file() or (backup / opening.UNFINISHED_FILE).exists():
        raise LibraryError(f"{backup} is not a backup. Give a folder that `doc2dial backup` made, and finished.")
    if (folder / opening.IDENTITY_FILE).exists() and not (folder / opening.UNFINISHED_FILE).exists():
        raise LibraryError(f"{folder} already holds a library, which was left alone. Restore into a new folder.")
    with _unfinished(folder) as identity:
        with _upgraded(backup, folder / _WORKING_COPY) as source, closing(opening.database_of(settings)) as target:
            lost = _copy(source, backup, target, folder, identity)
        if remember_database and settings.database:
            line = f"database = {json.dumps(settings.database.get_secret_value(), ensure_ascii=False)}\n"
            kept = re.sub(r"(?m)^[ \t]*database[ \t]*=.*\n?", "", _settings_in(folder))
            write_whole(folder / SETTINGS_FILE, (line + kept).encode(), _PRIVATE_FILE)
    restored = Storage(settings, create=False)
    with closing(restored.database):
        restored.indexes.catch_up()
    return lost


def _copy(source: Database, source_folder: Path, target: Database, folder: Path, identity: str) -> list[str]:
    """Copy one moment of the source. The rows are committed last, under a new identity so that the two never mix."""
    target.upgrade()
    lost = []
    theirs, ours = Originals(source_folder), Originals(folder)
    with source.read() as reading, target.write() as connection:
        found = state.find(connection)
        if found and found.id != identity:  # with that identity, they are the rows of an attempt that was killed
            raise LibraryError(f"The database {target.name} already holds a library. Restore into an empty one.")
        for file in extractions.files(connection).keys() - extractions.files(reading).keys():
            ours.drop(file)
        copy_rows(reading, connection)
        state.update(connection, id=identity, index_name=new_index_name(), folder=None, folder_inode=None)
        for file, name in extractions.files(reading).items():
            if data := theirs.read(file):
                ours.keep(file, data)
            else:
                lost.append(name)
        if (source_folder / "schemas").is_dir():
            shutil.copytree(source_folder / "schemas", folder / "schemas", dirs_exist_ok=True)
        if (text := _settings_in(source_folder)) and not (folder / SETTINGS_FILE).exists():
            write_whole(folder / SETTINGS_FILE, _SECRET_SETTING.sub("", text).encode())
    opening.mark(folder, identity)
    return lost


def _settings_in(folder: Path) -> str:
    file = folder / SETTINGS_FILE
    return file.read_text(encoding="utf-8-sig") if file.is_file() else ""


@contextmanager
def _unfinished(folder: Path) -> Iterator[str]:
    """Mark the folder as unfinished while it is written, and yield the identity for the library in it.

    Nothing is written under a hidden name, where a kill would leave text that nobody knows of. The mark keeps what is
    there from being opened, and lets the same command be run again.
    """
    mark, made = folder / opening.UNFINISHED_FILE, not folder.exists()
    with writing(folder):
        folder.mkdir(mode=_PRIVATE_FOLDER, parents=True, exist_ok=True)
        had_originals = Originals(folder).folder.exists() and not mark.exists()
        with mark.open("a") as file:
            if not file.tell():
                print(uuid4().hex, file=file)
        try:
            with FileLock(folder / _LOCK_FILE, blocking=False):
                yield mark.read_text().strip()
        except Timeout:
            raise LibraryError(f"Another backup or restore is writing to {folder}. Wait for it to finish.") from None
        except BaseException:
            if had_originals or not Originals(folder).folder.exists():  # it left no text there
                _unmark(folder)
            if made and not any(folder.iterdir()):
                folder.rmdir()
            raise
        _unmark(folder)


def _unmark(folder: Path) -> None:
    for name in (_LOCK_FILE, opening.UNFINISHED_FILE):
        (folder / name).unlink(missing_ok=True)


def _discard_backup(folder: Path) -> None:
    """Delete what a backup writes, and nothing else."""
    for name in ("originals", "schemas"):
        shutil.rmtree(folder / name, ignore_errors=True)
    for path in (*folder.glob(f"{opening.DATABASE_FILE}*"), folder / opening.IDENTITY_FILE, folder / SETTINGS_FILE):
        path.unlink(missing_ok=True)


@contextmanager
def _upgraded(backup: Path, scratch: Path) -> Iterator[Database]:
    """A copy of the backup's database, brought up to this release. It has a log if the backup was ever opened."""
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        for path in backup.glob(f"{opening.DATABASE_FILE}*"):
            shutil.copyfile(path, scratch / path.name)
        with closing(Database(url_of(scratch / opening.DATABASE_FILE))) as source:
            source.name = str(backup)
            if source.revision() is None:
                raise LibraryError(f"The database in {backup} is empty. Use another backup.")
            source.upgrade()
            yield source
    finally:
        shutil.rmtree(scratch)
