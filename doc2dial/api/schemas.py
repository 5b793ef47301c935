"""The types that the HTTP API and the MCP tools publish."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from doc2dial.core.answer import Entry, Message, Status
from doc2dial.core.document import Document, section_at
from doc2dial.library import Change

Offset = Annotated[int, Field(ge=0, lt=2**31)]


class Question(BaseModel):
    """One question, or a conversation whose last message is the question."""

    model_config = ConfigDict(extra="forbid")

    id: Annotated[str, Field(max_length=1000)] | int | None = Field(None, description="Given back in the answer.")
    question: str | None = None
    messages: list[Message] | None = None
    documents: list[int | str] | None = Field(None, description="Search only these, by key or file name.")

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.question is None) == (self.messages is None):
            raise ValueError("Give either question or messages.")
        return self


class Highlight(BaseModel):
    """Offsets count Unicode code points of the section's text."""

    text: str
    start: int
    end: int


class Place(BaseModel):
    document: str
    title: str
    key: int
    section: int
    path: list[str]
    page: int


class Result(Place):
    text: str
    highlight: Highlight | None


class Reply(BaseModel):
    id: str | int | None = None
    status: Status
    reply: str
    results: list[Result]
    choices: list[str]
    suggestions: list[str]
    table: list[list[Entry]]
    focus: int | None


class Fact(Place):
    subject: str
    relation: str
    object: str
    clause: str
    condition: str | None
    value: str | None
    confidence: float
    corrected: bool


class Edition(BaseModel):
    key: int
    document: str
    title: str
    pages: int
    sections: int
    facts: int
    schema_name: str | None = Field(alias="schema")
    collection: str
    version: int
    current: bool
    added_at: str
    path: str | None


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
    def of(cls, key: int, document: Document) -> Self:
        headings = [
            Heading(section=each.index, text=each.heading, level=each.level, parent=each.parent, page=each.page)
            for each in document.sections
        ]
        return cls(key=key, document=document.source, title=document.title, headings=headings)


class SectionText(Place):
    text: str
    subsections: list[int]

    @classmethod
    def of(cls, key: int, document: Document, index: int) -> Self:
        section = section_at(document, index)
        return cls(
            document=document.source,
            title=document.title,
            key=key,
            section=index,
            path=list(section.path),
            page=section.page,
            text=section.text,
            subsections=[each.index for each in document.sections if each.parent == index],
        )


class Uploaded(BaseModel):
    name: str
    change: Change
    key: int | None
    pages: int


class Health(BaseModel):
    status: str
    version: str
