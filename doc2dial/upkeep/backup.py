"""Copying a live library to a folder and back. A backup is itself a library, kept in SQLite."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from doc2dial.core.errors import LibraryError
from doc2dial.core.settings import SETTINGS_FILE, Settings
from doc2dial.store import extractions, opening, state
from doc2dial.store.copying import copy_rows
from doc2dial.store.database import Database, url_of
from doc2dial.store.originals import Originals, write_whole, writing
from doc2dial.store.records import new_index_name
from doc2dial.store.storage import Storage

_SECRET_SETTING = re.compile(r"""^[ \t]*["']?(?:database|phrasing_key)["']?[ \t]*=.*\n?""", re.MULTILINE)
_PRIVATE = 0o600


def back_up(storage: Storage, folder: Path) -> list[str]:
    """The folder appears only when the backup is whole. Returns the documents whose originals were damaged."""
    folder = folder.expanduser().absolute()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LibraryError(f"{folder} already exists and was left alone. Name a new folder for the backup.")
    with _scratch(folder.parent, f".{folder.name}-") as scratch:
        draft = scratch / "backup"
        draft.mkdir(mode=0o700)
        with closing(Database(url_of(draft / opening.DATABASE_FILE))) as target:
            lost = _copy(storage.database, storage.folder, target, draft)
        draft.rename(folder)
    return lost


def restore(backup: Path, settings: Settings, remember_database: bool) -> list[str]:
    """Into a new library, whose database the settings name. Returns the documents whose originals were damaged."""
    folder, backup = settings.library, backup.expanduser()
    if not (backup / opening.DATABASE_FILE).is_file():
        raise LibraryError(f"{backup} is not a backup. Give the folder that `doc2dial backup` made.")
    if (folder / opening.IDENTITY_FILE).exists():
        raise LibraryError(f"{folder} already holds a library, which was left alone. Restore into a new folder.")
    with _scratch(folder, ".restore-") as scratch:
        # An older backup is upgraded in a copy, with the log that it has if it was ever opened.
        for path in backup.glob(f"{opening.DATABASE_FILE}*"):
            shutil.copyfile(path, scratch / path.name)
        with closing(Database(url_of(scratch / opening.DATABASE_FILE))) as source:
            source.name = str(backup)
            if source.revision() is None:
                raise LibraryError(f"The database in {backup} is empty. Use another backup.")
            source.upgrade()
            with closing(opening.database_of(settings)) as target:
                lost = _copy(source, backup, target, folder)
    if remember_database and settings.database:
        line = f"database = {json.dumps(settings.database.get_secret_value(), ensure_ascii=False)}\n"
        kept = re.sub(r"(?m)^[ \t]*database[ \t]*=.*\n?", "", _settings_in(folder))
        write_whole(folder / SETTINGS_FILE, (line + kept).encode(), _PRIVATE)
    restored = Storage(settings, create=False)
    with closing(restored.database):
        restored.indexes.catch_up()
    return lost


def _copy(source: Database, source_folder: Path, target: Database, folder: Path) -> list[str]:
    """One moment of the source. The rows are committed last, and get a new identity so that the two never mix."""
    target.upgrade()
    identity, lost = uuid4().hex, []
    theirs, ours = Originals(source_folder), Originals(folder)
    with source.read() as reading, target.write() as connection:
        if state.find(connection):
            raise LibraryError(f"The database {target.name} already holds a library. Restore into an empty one.")
        copy_rows(reading, connection)
        state.update(connection, id=identity, index_name=new_index_name())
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
def _scratch(parent: Path, prefix: str) -> Iterator[Path]:
    with writing(parent):
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=prefix, dir=parent) as name:
            yield Path(name)
