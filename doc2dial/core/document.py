"""What extraction produces and the store keeps: a document's sections and facts."""

from dataclasses import dataclass
from typing import NamedTuple

from doc2dial.core.blocks import Cell, Page, Run
from doc2dial.core.errors import NotFoundError


class Span(NamedTuple):
    """Offsets into a section's stored text."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and its own body, without its subsections. The text has a line break between blocks.

    `index` is its position in `Document.sections`, and `parent` another's. Text before the first heading is a
    section with an empty path. Level 0 heads one of several articles bundled in a file.
    `runs` and `tables` index `text`; `heading_runs` index `heading`.
    `printed` is the heading as the file has it, where a person has retitled the section.
    """

    index: int
    path: tuple[str, ...]
    text: str
    level: int = 1
    parent: int | None = None
    page: int = 1
    runs: tuple[Run, ...] = ()
    heading_runs: tuple[Run, ...] = ()
    tables: tuple[tuple[Cell, ...], ...] = ()
    printed: str | None = None

    @property
    def heading(self) -> str:
        return self.path[-1] if self.path else ""

    def page_at(self, offset: int) -> int:
        """The page on which the character at `offset` of the text is printed."""
        return next((run.box.page for run in self.runs if run.box and run.end > offset), self.page)


@dataclass(frozen=True, slots=True)
class Fact:
    """(subject, relation, object), tied to its words in `Document.sections[section]`.

    `object` is the shortest span worth marking, `clause` the sentence around it, `value` the normal form.
    The spans index the section's text, or its heading if `in_heading`.
    `corrected` means that a person entered it, so its value may differ from its words.
    `about` is what the value applies to, in the document's words: the illness of a waiting period, or who gives a
    notice. It may come from a heading or a table's row, and is empty where the value applies in general.
    """

    subject: str
    relation: str
    section: int
    object: Span
    clause: Span
    value: str | None = None
    confidence: float = 1.0
    condition: Span | None = None
    in_heading: bool = False
    corrected: bool = False
    about: str = ""

    def words(self, section: Section, span: Span) -> str:
        """The text of one of this fact's spans."""
        return span.of(section.heading if self.in_heading else section.text)

    def page_in(self, section: Section) -> int:
        """The page on which the object is printed."""
        return section.page if self.in_heading else section.page_at(self.object.start)

    def summary(self, words: str, condition: str | None) -> str:
        """On one line: its value, or else its object's `words`, then in brackets what it is about and any condition."""
        shown, condition = " ".join((self.value or words).split()), " ".join((condition or "").split())
        about = "" if self.about in condition or self.about in shown else self.about
        return f"{shown} ({'; '.join(filter(None, (about, condition)))})" if about or condition else shown


@dataclass(frozen=True, slots=True)
class Identity:
    """What people know a document by. Whatever the file does not show is empty.

    `name` is the brand and the product, as in "Acme Travel Insurance Policy". `publisher` is the company or authority
    that issued it, and `kind` its own word for what it is, such as "policy", "manual" or "条例". `edition` is a version
    as printed, such as "v2.1" or "第三版". `date` is when it was issued: "2024", "2024-05" or "2024-05-20".
    `aliases` are its other names: short forms, brands, parties, model numbers and the name in another language.
    `parties` are the first two that a contract names.
    """

    name: str = ""
    publisher: str = ""
    kind: str = ""
    edition: str = ""
    date: str = ""
    aliases: tuple[str, ...] = ()
    parties: tuple[str, ...] = ()

    @property
    def year(self) -> int | None:
        return int(self.date[:4]) if self.date else None

    @property
    def names(self) -> tuple[str, ...]:
        """Everything that it may be called, each once: its name, its publisher and its aliases."""
        return tuple(dict.fromkeys(filter(None, (self.name, self.publisher, *self.aliases))))


@dataclass(frozen=True, slots=True)
class Document:
    """One file, extracted. The title's words also stand in the section with the empty path."""

    source: str
    title: str
    sections: tuple[Section, ...]
    pages: tuple[Page, ...] = ()
    facts: tuple[Fact, ...] = ()
    schema: str | None = None
    identity: Identity = Identity()


@dataclass(frozen=True, slots=True)
class Listing:
    """A document's names, as the dialogue sees them.

    `key` names one extraction of one version. What a key names never changes, and no key is used twice, so
    caches and citations can hold it for good. The title and the identity can change under a key: an admin may rename
    a document, and the title is lengthened where another document has the same name.

    `name` is the file's name and `title` what people are shown. Separate files that are editions of one document have
    the same `series`, and `newer_editions` counts those that came after this one. Other files have no series.
    """

    key: int
    name: str
    title: str
    pages: int = 1
    schema: str | None = None
    collection: str = "default"
    identity: Identity = Identity()
    series: int | None = None
    newer_editions: int = 0


def section_at(document: Document, index: int) -> Section:
    if not 0 <= index < len(document.sections):
        raise NotFoundError(f"{document.source} has no section {index}.")
    return document.sections[index]
