"""Labelled questions, and the file format that they come in."""

from collections.abc import Sequence
from pathlib import Path, PurePath

import msgspec

from doc2dial.core.answer import Message
from doc2dial.core.errors import InputError
from doc2dial.core.text import letters

_OPENING = 20  # characters of a span that place it in the text before the first heading


class Gold(msgspec.Struct, frozen=True):
    """Where the answer is: under one of these `headings` or, without any, in a section that holds all the `spans`.

    With `any`, one of the spans is enough. `longest` caps that section's letters and digits, so that a whole
    chapter does not pass for it.
    """

    documents: tuple[str, ...]
    spans: tuple[str, ...] = ()
    headings: tuple[str, ...] | None = None
    longest: int | None = None
    any: bool = False

    def names(self, document: str) -> bool:
        return document in self.documents or PurePath(document).name in self.documents

    def holds(self, document: str, path: Sequence[str], text: str) -> bool:
        if not self.names(document):
            return False
        body = letters(text)
        if self.headings is None:
            held = [letters(span) in body for span in self.spans]
            return (True in held if self.any else all(held)) and len(body) <= (self.longest or len(body))
        if self.headings == ("",) and self.spans and letters(self.spans[0])[:_OPENING] in body:
            return True
        return letters(path[-1] if path else "") in {letters(heading) for heading in self.headings}


class Question(msgspec.Struct, frozen=True):
    """`gold` is null where the documents do not say. `documents` limits the search to these files."""

    messages: tuple[Message, ...]
    gold: Gold | None
    id: str | int = ""
    documents: tuple[str, ...] | None = None


def read_questions(path: Path) -> list[Question]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(
            f"{path} cannot be read ({error}). Give a UTF-8 file with one JSON question a line."
        ) from error
    questions = []
    for number, line in enumerate(lines, 1):
        try:
            questions += [_checked(msgspec.json.decode(line, type=Question))] if line.strip() else []
        except (msgspec.DecodeError, ValueError) as error:
            raise InputError(f"{path}, line {number}: {error}. docs/training-search.md shows the format.") from error
    if not questions:
        raise InputError(f"{path} holds no questions. docs/training-search.md shows the format.")
    return questions


def _checked(question: Question) -> Question:
    if not question.messages or question.messages[-1].role != "user" or not question.messages[-1].content.strip():
        raise ValueError("the last message must be the user's question")
    if question.gold and not (question.gold.documents and (question.gold.spans or question.gold.headings)):
        raise ValueError("`gold` needs `documents`, and `spans` or `headings`")
    return question


def spaced(questions: Sequence[Question], limit: int | None) -> list[Question]:
    """At most `limit` of the questions, evenly spaced."""
    count = min(limit or len(questions), len(questions))
    return [questions[position * len(questions) // count] for position in range(count)]
