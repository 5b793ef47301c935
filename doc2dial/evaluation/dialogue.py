"""Scoring answers against labelled questions: the section, the marked words, and the choice to decline."""

import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean

from doc2dial.core.answer import Answer, Citation, Status
from doc2dial.core.errors import InputError
from doc2dial.core.settings import load_settings
from doc2dial.core.text import WORD, fold, letters
from doc2dial.evaluation.questions import Gold, Question
from doc2dial.library import Library

_ARTICLES = frozenset({"a", "an", "the"})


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
    """Score the answers, in per cent. A figure is left out if no question bears on it."""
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
    return not set(map(letters, gold.spans)) <= set(map(letters, gold.headings or ()))


def _span_f1(gold: Gold, answer: Answer) -> float:
    first = answer.results[0] if answer.results and answer.status is not Status.NOT_FOUND else None
    if first is None or first.highlight is None:
        return 0
    marked = _bag(first.highlight.of(first.text))
    sizes = [((marked & wanted).total(), marked.total() + wanted.total()) for wanted in map(_bag, gold.spans)]
    return max(2 * shared / both if both else 1 for shared, both in sizes)


def _bag(text: str) -> Counter[str]:
    return Counter(word for word in WORD.findall(fold(text)) if word not in _ARTICLES)
