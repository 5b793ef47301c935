"""The turns of a conversation."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from doc2dial.core.document import Span


class Status(StrEnum):
    ANSWERED = "answered"
    CLARIFY = "clarify"
    NOT_FOUND = "not_found"


@dataclass(frozen=True, slots=True)
class Citation:
    """A section of the document with this `key`, and the words of its text that answer."""

    key: int
    section: int
    document: str
    title: str
    path: tuple[str, ...]
    page: int
    text: str
    highlight: Span | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """A cell of a comparison or list; `result` is the position in `Answer.results` of the clause behind it."""

    text: str
    result: int | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """`reply` is plain text. `table`, if any, starts with its header row and says the same as the reply.

    `choices` and `suggestions` can be sent back as the next turn. `focus` is the key of the document under discussion.
    """

    status: Status
    reply: str
    results: tuple[Citation, ...] = ()
    choices: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    table: tuple[tuple[Entry, ...], ...] = ()
    focus: int | None = None


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    content: str
