"""Deleting the indexes that a library no longer uses. Windows may refuse while any program still has one mapped."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from doc2dial.store import state
from doc2dial.store.database import Database

_OURS = re.compile(r"\d+-[0-9a-f]{12}")  # a library may stand in a folder that had an index/ of its own


def rebuild_lock(library: Path, blocking: bool = True) -> FileLock:
    """Held while a new index is made, which until then looks as unused as an old one."""
    return FileLock(library / "rebuild.lock", blocking=blocking)


def unused(library: Path, database: Database) -> list[Path]:
    kept = state.read(database).index_name
    return [each for each in library.glob("index/*") if each.name != kept and _OURS.fullmatch(each.name)]


def sweep(library: Path, database: Database) -> None:
    """Delete what can be deleted now. A later call takes the rest."""
    if unused(library, database):
        with suppress(OSError), rebuild_lock(library, blocking=False):  # the lock's timeout is an OSError
            for folder in unused(library, database):
                shutil.rmtree(folder, ignore_errors=True)
