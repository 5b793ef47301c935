"""Labelled passages, as JSON lines: {"title", "context", "questions": [{"question", "history", "answers"}]}."""

import gzip
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from doc2dial.core.answer import Message
from doc2dial.core.errors import InputError


class Marked(msgspec.Struct, frozen=True):
    text: str
    start: int


class Asked(msgspec.Struct, frozen=True):
    """`history` alternates between user and assistant, ending with the assistant. No answers: the text doesn't say."""

    question: str
    answers: tuple[Marked, ...] = ()
    history: tuple[str, ...] = ()

    @property
    def messages(self) -> list[Message]:
        turns = len(self.history)
        return [Message("assistant" if (turns - at) % 2 else "user", turn) for at, turn in enumerate(self.history)]


class Labelled(msgspec.Struct, frozen=True):
    """Passages with one `title` are of one document."""

    context: str
    questions: tuple[Asked, ...]
    title: str = ""
    heading: str | None = None


def read_labelled(path: Path) -> list[Labelled]:
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        lines = data.decode("utf-8-sig").split("\n")
    except (OSError, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise InputError(f"{path} cannot be read ({error}). Give a UTF-8 .jsonl or .jsonl.gz file.") from error
    return [_passage(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]


def _passage(line: str, place: str) -> Labelled:
    try:
        passage = msgspec.json.decode(line, type=Labelled)
    except msgspec.DecodeError as error:
        raise InputError(f"{place}: {error}. docs/training-reader.md gives the format.") from error
    for asked in passage.questions:
        for answer in asked.answers:
            if answer.start < 0 or not passage.context.startswith(answer.text, answer.start):
                raise InputError(f"{place}: the context has no {answer.text!r} at {answer.start}. Correct `start`.")
    return passage


def write_labelled(path: Path, passages: Iterable[Labelled]) -> None:
    path.write_bytes(msgspec.json.Encoder().encode_lines(passages))
