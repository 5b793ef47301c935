"""Finding the files under the paths given to `ingest`."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from doc2dial.core.paths import changed_at, located
from doc2dial.extraction.readers import can_read, why_unreadable
from doc2dial.extraction.readers.linked import content_of
from doc2dial.store.opening import IDENTITY_FILE

_NOT_A_FILE = "This is not a file or a folder. Save its content as a file."
_HIDDEN = (".", "~$")  # Word's lock files begin with ~$
_LIBRARY_FOLDERS = ("originals", "index", "unclaimed", "schemas")
_SETTLING_NANOSECONDS = 2_000_000_000  # the coarsest clock of a common file system


@dataclass(slots=True)
class Scan:
    """`named` files were given by name. Of the folders given, the `stocked` hold a document and the `empty` none.

    `hollow` are the folders under them with nothing at all inside, as a drive that is not mounted leaves its place.
    `unreachable` paths fail, and files that are `passed_over` in a folder do not. Both map to the reason.
    """

    files: dict[Path, None] = field(default_factory=dict)
    named: set[Path] = field(default_factory=set)
    stocked: list[Path] = field(default_factory=list)
    empty: list[Path] = field(default_factory=list)
    hollow: set[Path] = field(default_factory=set)
    unreachable: dict[Path, str] = field(default_factory=dict)
    passed_over: dict[Path, str] = field(default_factory=dict)

    def covers(self, path: Path) -> bool:
        """Whether the path is, or lies in, one of the folders that were scanned."""
        places = {path, *path.parents}
        return not places.isdisjoint(self.stocked) and places.isdisjoint(self.unreachable)

    def hollow_around(self, path: Path) -> Path | None:
        """The empty folder that this file would lie in or under, if there is one."""
        return next((folder for folder in path.parents if folder in self.hollow), None)


def signature(path: Path, status: os.stat_result) -> str | None:
    """A file's size and times as text. None while it is so new that it could change again within the same tick."""
    changed = changed_at(path, status)
    settled = time.time_ns() - changed > _SETTLING_NANOSECONDS
    return f"{status.st_size}:{status.st_mtime_ns}:{changed}" if settled else None


def signed_content(path: Path, status: os.stat_result) -> tuple[str | None, bytes]:
    """A file's signature and content. A web page that took in style sheets has no signature: they may change alone."""
    seen, content = signature(path, status), content_of(path)
    return seen if len(content) == status.st_size else None, content


def cause_of(error: OSError) -> str:
    return f"{error.strerror or error}. Check the path and its permissions."


def gone(path: Path) -> bool:
    """Whether the path is known not to exist. One that merely cannot be reached is not gone."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def is_empty(folder: Path) -> bool:
    try:
        return not _visible(path.name for path in folder.iterdir())
    except OSError:
        return False


def _visible(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith(_HIDDEN))


def scan(paths: Iterable[Path | str]) -> Scan:
    found = Scan()
    for given in paths:
        path = Path(given)
        try:
            path = located(path)
            path.stat()
            if path.is_dir():
                (found.stocked if _walk(path, found) else found.empty).append(path)
            elif path.is_file() and not can_read(path.name):
                found.unreachable[path] = why_unreadable(path.name)
            elif path.is_file():
                found.files[path] = None
                found.named.add(path)
            else:
                found.unreachable[path] = _NOT_A_FILE
        except OSError as error:
            found.unreachable[path] = cause_of(error)
    return found


def _walk(root: Path, found: Scan) -> bool:
    """Add a folder's documents to the scan, and return whether it has any. Links are followed, each folder once."""
    stocked, visited = False, set[Path]()

    def unreachable(error: OSError) -> None:
        found.unreachable[Path(error.filename)] = cause_of(error)

    for place, folders, names in os.walk(root, onerror=unreachable, followlinks=True):
        folder = Path(place)
        real = folder.resolve()
        if real in visited or (real != folder and (real.is_relative_to(root) or root.is_relative_to(real))):
            folders.clear()
            continue
        visited.add(real)
        if not _visible([*folders, *names]):
            found.hollow.add(folder)
        own = _LIBRARY_FOLDERS if IDENTITY_FILE in names else ()
        folders[:] = [name for name in _visible(folders) if name not in own]
        for path in (folder / name for name in _visible(names)):
            if can_read(path.name) and os.path.isfile(path):  # noqa: PTH113 (it never raises)
                found.files[path], stocked = None, True
            elif not os.path.exists(path):  # noqa: PTH110
                found.unreachable[path] = "It cannot be reached. Check the link, the drive and the permissions."
            elif not own:
                found.passed_over[path] = _NOT_A_FILE if can_read(path.name) else why_unreadable(path.name)
    return stocked
