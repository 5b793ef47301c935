"""Scoring answers against labelled questions: the section, the marked words, and the choice to decline."""

import re
import tempfile
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path, PurePath
from statistics import mean

import msgspec

from doc2dial.core.answer import Answer, Citation, Message, Status
from doc2dial.core.errors import InputError
from doc2dial.core.settings import load_settings
from doc2dial.core.text import HAN
from doc2dial.library import Library

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_ARTICLES = frozenset({"a", "an", "the"})
_OPENING = 20  # characters of a span that place it in the text before the first heading


class Gold(msgspec.Struct, frozen=True):
    """Where the answer is: under one of these `headings` or, without any, in a section that holds all the `spans`.

    `longest` caps that section's letters and digits, so that a whole chapter does not pass for it.
    """

    documents: tuple[str, ...]
    spans: tuple[str, ...] = ()
    headings: tuple[str, ...] | None = None
    longest: int | None = None

    def names(self, document: str) -> bool:
        return document in self.documents or PurePath(document).name in self.documents

    def holds(self, document: str, path: Sequence[str], text: str) -> bool:
        if not self.names(document):
            return False
        body = _letters(text)
        if self.headings is None:
            return all(_letters(span) in body for span in self.spans) and len(body) <= (self.longest or len(body))
        if self.headings == ("",) and self.spans and _letters(self.spans[0])[:_OPENING] in body:
            return True
        return _letters(path[-1] if path else "") in {_letters(heading) for heading in self.headings}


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
            raise InputError(f"{path}, line {number}: {error}. docs/training-ranker.md shows the format.") from error
    if not questions:
        raise InputError(f"{path} holds no questions. docs/training-ranker.md shows the format.")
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


def evaluate(
    questions: Sequence[Question], documents: Path | None, folder: Path | None, ranker: Path | None
) -> dict[str, float]:
    """Asks the library in `folder`, or one made of `documents` for the purpose. No phrasing endpoint is called."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        settings = load_settings(scratch if documents else folder, ranker_model=ranker)
        elsewhere = {"database": None} if documents else {}
        with Library(
            settings.model_copy(update={"phrasing_url": None, **elsewhere}), create=bool(documents)
        ) as library:
            if documents and (failures := library.ingest(documents).failures):
                raise InputError(f"{failures[0].name}: {failures[0].error}")
            library.warm_up()
            started = time.process_time()
            answers = [library.ask(question.messages, question.documents) for question in questions]
            milliseconds = 1000 * (time.process_time() - started) / len(questions)
    return score(questions, answers) | {"cpu_ms_per_turn": round(milliseconds)}


def score(questions: Sequence[Question], answers: Sequence[Answer]) -> dict[str, float]:
    """Percentages. A figure is left out where no question bears on it."""
    pairs = list(zip(questions, answers, strict=True))
    known = [(question.gold, answer) for question, answer in pairs if question.gold]
    figures: dict[str, Iterable[float]] = {
        "document_at_1": (any(gold.names(one.document) for one in answer.results[:1]) for gold, answer in known),
        "section_at_1": (_found(gold, answer.results[:1]) for gold, answer in known),
        "section_at_5": (_found(gold, answer.results[:5]) for gold, answer in known),
        "span_f1": (_span_f1(gold, answer) for gold, answer in known if _has_words(gold)),
        "wrongly_refused": (answer.status is Status.NOT_FOUND for _, answer in known),
        "asked_back": (answer.status is Status.CLARIFY for _, answer in known),
        "rightly_refused": (answer.status is Status.NOT_FOUND for question, answer in pairs if not question.gold),
    }
    listed = {name: list(values) for name, values in figures.items()}
    return {"turns": len(pairs)} | {name: round(100 * mean(values), 1) for name, values in listed.items() if values}


def _found(gold: Gold, results: Sequence[Citation]) -> bool:
    return any(gold.holds(one.document, one.path, one.text) for one in results)


def _has_words(gold: Gold) -> bool:
    """Whether the answer is more than a heading, which a highlight cannot mark."""
    return not set(map(_letters, gold.spans)) <= set(map(_letters, gold.headings or ()))


def _span_f1(gold: Gold, answer: Answer) -> float:
    first = answer.results[0] if answer.results and answer.status is not Status.NOT_FOUND else None
    if first is None or first.highlight is None:
        return 0
    marked = _bag(first.highlight.of(first.text))
    sizes = [((marked & wanted).total(), marked.total() + wanted.total()) for wanted in map(_bag, gold.spans)]
    return max(2 * shared / both if both else 1 for shared, both in sizes)


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=4096)
def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _normal(text)))


def _bag(text: str) -> Counter[str]:
    return Counter(word for word in _WORD.findall(_normal(text)) if word not in _ARTICLES)
