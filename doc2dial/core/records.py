"""What a library lists: editions of documents, files that failed, and facts."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from doc2dial.core.document import Document, Fact, Listing
from doc2dial.core.paths import shown


def _path(name: str, origin: Path | None, upload_folder: str | None) -> str | None:
    return shown(origin) if origin else upload_folder and f"{upload_folder}/{name}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Edition(Listing):
    """One extraction of one version of a document.

    `document` is that document's id. `current_key` answers for it now, and is None once it is removed.
    """

    document: int
    version: int
    added_at: datetime
    file: str
    sections: int
    facts: int
    origin: Path | None
    duplicate: bool
    current_key: int | None
    upload_folder: str | None = None
    tags: tuple[str, ...] = ()

    @property
    def path(self) -> str | None:
        """Where the file came from, as text to show."""
        return _path(self.name, self.origin, self.upload_folder)

    @property
    def current(self) -> bool:
        return self.key == self.current_key


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a file did not go in. If it has a `key`, that earlier version still answers."""

    id: int
    name: str
    collection: str
    origin: Path | None
    key: int | None
    cause: str
    at: datetime
    upload_folder: str | None = None

    @property
    def path(self) -> str | None:
        """Where the file came from, as text to show."""
        return _path(self.name, self.origin, self.upload_folder)


@dataclass(frozen=True, slots=True)
class StatedFact:
    """A fact with its document and its words."""

    key: int
    document: str
    title: str
    path: tuple[str, ...]
    page: int
    fact: Fact
    object: str
    clause: str
    condition: str | None
    about_document: bool = False

    @classmethod
    def of(cls, key: int, document: Document, fact: Fact) -> Self:
        section = document.sections[fact.section]
        return cls(
            key,
            document.source,
            document.identity.name or document.title,
            section.path,
            fact.page_in(section),
            fact,
            fact.words(section, fact.object),
            fact.words(section, fact.clause),
            fact.words(section, fact.condition) if fact.condition else None,
        )

    def titled(self, title: str, found_name: str) -> Self:
        """Give the fact its document's shown title, which also replaces a subject that is the `found_name`."""
        return replace(self, title=title, about_document=self.fact.subject == found_name)

    @property
    def subject(self) -> str:
        return self.title if self.about_document else self.fact.subject

    @property
    def text(self) -> str:
        return self.fact.summary(self.object, self.condition)
