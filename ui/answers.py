"""An answer laid out for the page: what its plain reply lists becomes buttons and a table."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from doc2dial.core.answer import Answer, Citation, Entry, Status
from doc2dial.dialogue.language import said


class Line(NamedTuple):
    kind: Literal["lead", "quotation", "note", "plain"]
    text: str


class Row(NamedTuple):
    """`topic` is set where a new one begins."""

    topic: str
    cells: list[Entry]


@dataclass(frozen=True, slots=True)
class Layout:
    """`source` is the clause that answers; `others` are the remaining candidates."""

    lines: list[Line]
    header: list[str]
    rows: list[Row]
    source: Citation | None
    others: tuple[Citation, ...]


def layout(answer: Answer) -> Layout:
    lines = answer.reply.split("\n")
    if answer.table:
        summary = [Line("plain", line) for line in lines[:1] if said("matching", line)]
        return Layout(summary, *_table(answer), None, ())
    answered = answer.status is Status.ANSWERED and bool(answer.results)
    kept = [line for line in lines if not _becomes_button(answer, line)]
    if answered:
        return Layout(_typed(kept), [], [], answer.results[0], answer.results[1:])
    return Layout([Line("plain", "\n".join(kept))], [], [], None, answer.results)


def _becomes_button(answer: Answer, line: str) -> bool:
    if (choice := said("choice", line)) and choice["title"] in answer.choices:
        return True
    return bool(answer.status is Status.ANSWERED and answer.results and said("source", line))


def _typed(lines: list[str]) -> list[Line]:
    """A reply in the document's words is the short answer, if any, its quotation, and notes."""
    quoted = next((at for at, line in enumerate(lines[:2]) if said("quotation", line)), None)
    if quoted is None:
        return [Line("plain", "\n".join(lines))]
    lead, notes = lines[:quoted], lines[quoted + 1 :]
    quotation = Line("quotation", lines[quoted])
    return [*(Line("lead", line) for line in lead), quotation, *(Line("note", line) for line in notes)]


def _table(answer: Answer) -> tuple[list[str], list[Row]]:
    """Topics head groups of rows, and the column of places goes: every cell opens its place."""
    header, *body = answer.table
    topical = said("topic", header[0].text) is not None
    columns = [at for at, entry in enumerate(header) if at >= topical and said("where", entry.text) is None]
    topics = [row[0].text if topical else "" for row in body]
    rows = [
        Row("" if topic == before else topic, [row[at] for at in columns])
        for row, topic, before in zip(body, topics, ["", *topics], strict=False)
    ]
    return [header[at].text for at in columns], rows
