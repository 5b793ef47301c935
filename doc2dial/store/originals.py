"""The original files, named by their content, and writing files so that a crash leaves all or nothing."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from uuid import uuid4

from doc2dial.core.errors import LibraryError

DRAFT = ".draft"
_DRAFT_NAME_CHARACTERS = 50


def name_of(name: str, content: bytes | Path) -> str:
    """The name under which this content is kept: its hash, and the suffix that says how it is read."""
    if isinstance(content, Path):
        with content.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
    else:
        digest = hashlib.sha256(content)
    return digest.hexdigest() + PurePath(name).suffix.lower()


@contextmanager
def writing(place: Path) -> Iterator[None]:
    """Turn a failure of the disk into an error that says what to do."""
    try:
        yield
    except OSError as error:
        raise LibraryError(
            f"Cannot write to {place}: {error.strerror or error}. "
            "Nothing was lost. Make room or mend the permissions, then run the command again."
        ) from error


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write a file so that a crash leaves either its old content or all of the new."""
    draft = path.with_name(f"{path.name[:_DRAFT_NAME_CHARACTERS]}.{uuid4().hex}{DRAFT}")
    with writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        if os.name == "posix":  # the new name must outlast a power cut too
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


class Originals:
    def __init__(self, library: Path) -> None:
        self.folder = library / "originals"
        self.unclaimed = library / "unclaimed"

    def path(self, file: str) -> Path:
        return self.folder / file[:2] / file

    def keep(self, file: str, data: bytes) -> None:
        if not self.path(file).exists():
            write_whole(self.path(file), data)

    def drop(self, file: str) -> None:
        """Delete an original, and any draft or unclaimed copy of it."""
        drafts = self.path(file).parent.glob(f"{file[:_DRAFT_NAME_CHARACTERS]}.*{DRAFT}")
        with writing(self.folder):
            for path in (self.path(file), self.unclaimed / file, *drafts):
                path.unlink(missing_ok=True)

    def sound(self, file: str) -> bool:
        """Whether an original is there and matches its hash."""
        return self.path(file).is_file() and name_of(file, self.path(file)) == file

    def read(self, file: str) -> bytes | None:
        """An original's content, or None if it is missing or damaged."""
        return self.path(file).read_bytes() if self.sound(file) else None

    def present(self) -> list[Path]:
        return sorted(self.folder.glob("*/*"))
