"""What extraction produces and the store keeps: a document's sections and facts."""

from dataclasses import dataclass
from typing import NamedTuple

from doc2dial.core.blocks import Cell, Page, Run


class Span(NamedTuple):
    """Offsets into a section's stored text."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and its own body, without its subsections. The text has a line break between blocks.

    `index` is its position in `Document.sections`, and `parent` another's. Text before the first heading is a
    section with an empty path. Level 0 heads one of several articles bundled in a file.
    `runs` and `tables` index `text`; `heading_runs` index `heading`.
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

    def words(self, section: Section, span: Span) -> str:
        """The text of one of this fact's spans."""
        return span.of(section.heading if self.in_heading else section.text)

    def page_in(self, section: Section) -> int:
        """The page on which the object is printed."""
        return section.page if self.in_heading else section.page_at(self.object.start)

    def summary(self, words: str, condition: str | None) -> str:
        """On one line: its value, or else its object's `words`, with any condition in brackets."""
        return " ".join(((self.value or words) + (f" ({condition})" if condition else "")).split())


@dataclass(frozen=True, slots=True)
class Document:
    """One file, extracted. The title's words also stand in the section with the empty path."""

    source: str
    title: str
    sections: tuple[Section, ...]
    pages: tuple[Page, ...] = ()
    facts: tuple[Fact, ...] = ()
    schema: str | None = None


@dataclass(frozen=True, slots=True)
class Listing:
    """A document's line in the library's catalogue.

    `key` names one extraction of one version. What a key names never changes, and no key is used twice, so
    caches and citations can hold it for good.
    """

    key: int
    name: str
    title: str
    pages: int = 1
    schema: str | None = None
    collection: str = "default"
