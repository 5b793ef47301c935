"""The types that only the HTTP API and the MCP tools have. Those that commands print too are in core/."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from doc2dial.core.answer import Message
from doc2dial.core.answer_json import AnswerJson
from doc2dial.core.document import Document, section_at
from doc2dial.library import Change, Edition, Filter

Offset = Annotated[int, Field(ge=0, lt=2**31)]
Limit = Annotated[int, Field(ge=1, le=1000)]


class Question(BaseModel):
    """One question, or a conversation whose last message is the question."""

    model_config = ConfigDict(extra="forbid")

    id: Annotated[str, Field(max_length=1000)] | int | None = Field(None, description="Given back in the answer.")
    question: str | None = None
    messages: list[Message] | None = None
    documents: list[int | str] | None = Field(None, description="Search only these, by key or file name.")
    filter: Filter = Field(Filter(), description="Search only the documents that match.")

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.question is None) == (self.messages is None):
            raise ValueError("Give either question or messages.")
        return self


class Reply(AnswerJson):
    """An answer, with the `id` that its question had. Offsets count Unicode code points of a section's text."""

    id: str | int | None


class Heading(BaseModel):
    section: int
    text: str
    level: int
    parent: int | None
    page: int


class Tree(BaseModel):
    """A heading with no text stands for what comes before the first heading."""

    key: int
    document: str
    title: str
    headings: list[Heading]

    @classmethod
    def of(cls, edition: Edition, document: Document) -> Self:
        headings = [
            Heading(section=each.index, text=each.heading, level=each.level, parent=each.parent, page=each.page)
            for each in document.sections
        ]
        return cls(key=edition.key, document=edition.name, title=edition.title, headings=headings)


class SectionText(BaseModel):
    document: str
    title: str
    key: int
    section: int
    path: list[str]
    page: int
    text: str
    subsections: list[int]

    @classmethod
    def of(cls, edition: Edition, document: Document, index: int) -> Self:
        section = section_at(document, index)
        return cls(
            document=edition.name,
            title=edition.title,
            key=edition.key,
            section=index,
            path=list(section.path),
            page=section.page,
            text=section.text,
            subsections=[each.index for each in document.sections if each.parent == index],
        )


class Renaming(BaseModel):
    """Fields that are left out stay as they are."""

    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    aliases: list[str] | None = Field(None, description="The whole list.")
    publisher: str | None = None
    date: str | None = Field(None, description="As 2024, 2024-05 or 2024-05-20.")


class TagEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    add: list[str] = []
    remove: list[str] = []


class FacetCounts(BaseModel):
    """Each value with the number of documents that have it."""

    tags: dict[str, int]
    kinds: dict[str, int]
    publishers: dict[str, int]


class Uploaded(BaseModel):
    name: str
    change: Change
    key: int | None
    pages: int
    collection: str | None
    lapsed: int = Field(description="How many corrections no longer fit this version.")


class Health(BaseModel):
    status: str
    version: str
