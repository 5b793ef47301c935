"""The library's state, and its record of each file."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path, PurePath
from typing import NamedTuple
from uuid import uuid4

DEFAULT_COLLECTION = "default"
INDEX_VERSION = "1"  # raise it when terms or the indexes' files change, so that `reindex` makes them again


def new_index_name() -> str:
    """A unique name, so that an index is never mistaken for that of another database with the same keys."""
    return f"{INDEX_VERSION}-{uuid4().hex[:12]}"


@dataclass(frozen=True, slots=True)
class LibraryState:
    """The library's one row.

    `generation` rises with every change, and `published` with those that must reach questions at once.
    Only vectors of one `space`, all made by `embedding_model`, are ever searched together.
    `folder` and `folder_inode` tell a PostgreSQL database's own folder from a copy of it.
    """

    id: str
    last_number: int = 0
    generation: int = 0
    published: int = 0
    embedding_model: str | None = None
    embedding_id: str | None = None
    space: str = "0"
    index_name: str = field(default_factory=new_index_name)
    folder: Path | None = None
    folder_inode: str | None = None


class Standing(StrEnum):
    """Whether a document is in the library, and if not, why."""

    LIVE = "live"
    REMOVED = "removed"  # by a person, so a sync leaves it out
    PRUNED = "pruned"  # its file was deleted, and brings it back if it returns


@dataclass(frozen=True, slots=True)
class Record:
    """A file that the library has met, or an upload if it has no `origin`, through all its versions.

    `file` names the stored original, and `signature` is the origin's size and times when it had that content.
    `key` is the current extraction, if any. A `duplicate` is left out of answers: its collection has an earlier copy.
    `revision` rises with each change, so that work begun before one is not stored after it.
    `upload_folder` is the relative folder that an upload came in. Where an upload has replaced a file's content,
    `origin_file` names what the origin still holds.
    """

    id: int
    name: str
    collection: str
    origin: Path | None = None
    file: str | None = None
    signature: str | None = None
    schema_choice: str | None = None
    standing: str = Standing.LIVE
    key: int | None = None
    duplicate: bool = False
    revision: int = 0
    failure: str | None = None
    failed_at: datetime | None = None
    failed_signature: str | None = None
    upload_folder: str | None = None
    origin_file: str | None = None

    @property
    def path(self) -> PurePath:
        """Its origin, or the relative path that it was uploaded with."""
        return self.origin or PurePath(self.upload_folder or "", self.name)

    @property
    def file_at_origin(self) -> str | None:
        """The stored name (a hash) of the content that the origin had when it was last read."""
        return self.origin_file or self.file

    def holds(self, file: str | None) -> bool:
        """Whether an origin with this content needs no reading: it is current, or an upload replaced it."""
        return file in (self.file, self.file_at_origin)


class Stamps(NamedTuple):
    """What each stage of an extraction depended on."""

    reading: str
    structure: str
    facts: str
