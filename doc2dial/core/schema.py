"""Which facts to look for in a kind of document, and how people ask for them."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

NO_SCHEMA = "none"


class ValueType(StrEnum):
    """What a relation's object is."""

    DATE = "date"
    DURATION = "duration"
    MONEY = "money"
    PERCENTAGE = "percentage"
    AGE = "age"
    NAME = "name"  # of a company, authority or person
    PLACE = "place"
    TITLE = "title"  # of this document or product
    CITATION = "citation"  # the title of another document
    TEXT = "text"  # what a pattern's first group captures
    PHRASE = "phrase"  # part of a sentence, between commas
    CLAUSE = "clause"  # a whole sentence


@dataclass(frozen=True)
class Relation:
    """One kind of fact. docs/schemas.md describes the fields.

    `asks` are the words in which people ask for it, in either language; `cues` the words in which documents state it.
    """

    name: str
    label: str
    label_zh: str
    description: str = ""
    type: ValueType = ValueType.CLAUSE
    repeats: bool = True
    asks: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    outside: tuple[str, ...] = ()
    front: int | None = None
    back: int | None = None
    patterns: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    marks: tuple[ValueType, ...] = ()
    object: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    otherwise: tuple[tuple[str, str], ...] = ()
    same_as: str | None = None
    same_as_pattern: str | None = None
    examples: tuple[str, ...] = ()

    def labelled(self, chinese: bool) -> str:
        return self.label_zh if chinese else self.label


@dataclass(frozen=True)
class Schema:
    """The relations of one kind of document. `subject` is the one that names the document or its product.

    `cues` tell that a document is of this kind, if there are `density` of them in 10,000 bytes and fewer of `against`.
    `entity` and `part` are patterns for a narrower subject, named in a sentence or in a heading.
    `about` are patterns for what any of its amounts and periods applies to.
    `family` is the schema whose trained models apply: itself, or the one that it extends.
    """

    name: str
    family: str
    relations: tuple[Relation, ...]
    description: str = ""
    cues: tuple[str, ...] = ()
    subject: str | None = None
    entity: str | None = None
    part: str | None = None
    about: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    density: float = 0.0

    @cached_property
    def by_name(self) -> dict[str, Relation]:
        return {relation.name: relation for relation in self.relations}
