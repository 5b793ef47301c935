"""Answers as typed data, and the state of a conversation after each."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from doc2dial.core.document import Span

LineKind = Literal["paragraph", "item", "header", "row"]


class Status(StrEnum):
    ANSWERED = "answered"
    CLARIFY = "clarify"
    NOT_FOUND = "not_found"


class Stance(StrEnum):
    """What a clause says to a question of whether something is covered or allowed."""

    COVERED = "covered"
    EXCLUDED = "excluded"


class Finding(StrEnum):
    """What was found in one document of a comparison or list."""

    STATED = "stated"
    UNSURE = "unsure"
    NOT_STATED = "not_stated"


class AnswerType(StrEnum):
    """The kind of short answer that a column of a review table wants."""

    TEXT = "text"
    YES_NO = "yes_no"
    AMOUNT = "amount"  # money or a percentage
    PERIOD = "period"
    DATE = "date"


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    content: str


class Excerpt(NamedTuple):
    """Part of the text of one section of the document with this `key`."""

    key: int
    section: int
    span: Span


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
    stance: Stance | None = None


@dataclass(frozen=True, slots=True)
class QuotedLine:
    """A paragraph, list item or table row of a quotation. `text` is the section's text at `span`.

    A section without text is quoted by its heading, with an empty span.
    A row, and the header above it, also has its `cells`. `after_gap` means that text before the line was left out.
    """

    kind: LineKind
    text: str
    span: Span
    cells: tuple[str, ...] = ()
    after_gap: bool = False


@dataclass(frozen=True, slots=True)
class Quotation:
    """Verbatim lines of one section, in the document's order, with where they are printed."""

    key: int
    section: int
    title: str
    path: tuple[str, ...]
    page: int
    lines: tuple[QuotedLine, ...]

    @property
    def span(self) -> Span:
        """From the start of its first line to the end of its last."""
        return Span(self.lines[0].span.start, self.lines[-1].span.end)


@dataclass(frozen=True, slots=True)
class Note:
    """A remark below the answer. With a quotation, such as a term's definition, `text` introduces it."""

    text: str
    quotation: Quotation | None = None


@dataclass(frozen=True, slots=True)
class Row:
    """What one document says on one topic of a comparison, list or summary.

    `value` is the short answer, where there is a sure one. If the finding is unsure, the quotation is only the closest
    clause. `result` is the position in `Answer.results` of the clause behind the row. `of_permission` means that the
    question is whether something is allowed, not whether it is covered.
    """

    key: int | None
    title: str
    finding: Finding
    topic: str = ""
    value: str = ""
    stance: Stance | None = None
    quotations: tuple[Quotation, ...] = ()
    confidence: float | None = None
    result: int | None = None
    of_permission: bool = False

    @property
    def verdict(self) -> str:
        """The stance in the question's terms: "covered", "excluded", "allowed" or "not_allowed". Empty without one."""
        if self.stance and self.of_permission:
            return "allowed" if self.stance is Stance.COVERED else "not_allowed"
        return self.stance or ""


@dataclass(frozen=True, slots=True)
class Entry:
    """A cell of `Answer.table`; `result` is the position in `Answer.results` of the clause behind it."""

    text: str
    result: int | None = None


@dataclass(frozen=True, slots=True)
class Exchange:
    """An earlier question, without the words that named a document, and what was quoted in reply.

    `foreign_reply` is the text of a reply that another assistant wrote.
    """

    question: str
    quoted: tuple[Excerpt, ...] = ()
    foreign_reply: str = ""


@dataclass(frozen=True, slots=True)
class State:
    """What the next turn needs to know of the conversation. Documents are given by key, and none of their text is held.

    `named` are the documents that the user named: the dialogue stays in them until others are named. `comparing` means
    that a follow-up is asked of each of them, and `earlier` are those that were named before them.
    `focus` are documents that answered without being named.
    `exchanges` come newest first. `rejected` are the (key, section) pairs that the user turned down, or read on
    from, since the last question, and `choices` the documents just offered. `progress` says how far a long reply has
    got: the characters of a section or the documents of a list that have been shown.
    """

    named: tuple[int, ...] = ()
    comparing: bool = False
    focus: tuple[int, ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    rejected: tuple[tuple[int, int], ...] = ()
    choices: tuple[int, ...] = ()
    progress: int = 0
    earlier: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    """`reply` is the whole answer as plain text. It is rendered from the other fields, which are in reading order:

    `message` is in our own words, or in a language model's. `lead` is the value asked for, if we are sure of it.
    `quotations` answer the question, or with the status `not_found` are the closest clauses. A comparison or list has
    `rows` instead, and `table` says the same as a grid of text under a header row.
    `choices` and `suggestions` can be sent back as the next turn.

    `confidence` is the probability that the quotations hold the answer; it is None in answers stored by release 0.1,
    and where a language model chose another clause than we did.
    `checked` means that an admin chose this clause for the question.
    `focus` is the key of the document under discussion, and `keys` are all the documents that are quoted, named, or
    read by a language model.
    """

    status: Status
    reply: str = ""
    results: tuple[Citation, ...] = ()
    choices: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    table: tuple[tuple[Entry, ...], ...] = ()
    focus: int | None = None
    message: str = ""
    lead: str = ""
    quotations: tuple[Quotation, ...] = ()
    rows: tuple[Row, ...] = ()
    notes: tuple[Note, ...] = ()
    confidence: float | None = None
    checked: bool = False
    keys: tuple[int, ...] = ()
    state: State = State()
