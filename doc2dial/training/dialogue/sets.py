"""Libraries with labelled questions: as they lie in a folder, or made from reading-comprehension articles."""

import gzip
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from doc2dial.core.answer import Message
from doc2dial.core.document import Document, Section
from doc2dial.core.errors import InputError, UnreadableFileError
from doc2dial.dialogue.language import is_product
from doc2dial.evaluation.dialogue import Gold, Question, read_questions, spaced
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.readers import SUFFIXES
from doc2dial.extraction.recipe import Recipe

_ARTICLES, _PARAGRAPHS, _QUESTIONS = 44, 6, 300
_CHANGES = 0.12  # of a set's size
_ABSENT = 0.25  # of the articles, so that their questions have no answer


@dataclass(frozen=True, slots=True)
class LabelledSet:
    """`weight` is how much each of its questions counts in training."""

    name: str
    documents: Sequence[Document]
    questions: Sequence[Question]
    weight: float = 1.0


def read_documents(folder: Path) -> list[Document]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    if not paths:
        raise InputError(f"{folder} holds no documents. Give a folder of PDF, Word, Markdown or text files.")
    documents = []
    for path in paths:
        try:
            documents.append(extract(path.name, path.read_bytes(), Recipe()))
        except UnreadableFileError as error:
            raise InputError(f"{path}: {error}") from error
    return documents


def read_set(folder: Path) -> LabelledSet:
    """The folder holds `documents/`, and files of questions beside it."""
    questions = [question for path in sorted(folder.glob("*.jsonl")) for question in read_questions(path)]
    if not questions:
        raise InputError(f"{folder} holds no .jsonl file of questions. docs/training-ranker.md shows the layout.")
    return LabelledSet(folder.resolve().name, read_documents(folder / "documents"), questions)


def article_sets(path: Path, count: int = 2) -> Iterator[LabelledSet]:
    """Small libraries drawn from a file of the reader's training data: lines with a title, a context and questions."""
    articles: dict[str, list[dict[str, Any]]] = defaultdict(list)
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            for row in map(json.loads, filter(str.strip, file)):
                articles[row["title"]].append({"context": row["context"], "questions": row["questions"]})
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{path} is not a file of passages with questions ({error!r}).") from error
    name = path.name.partition(".")[0]
    titles = sorted(articles, key=lambda title: -min(len(articles[title]), _PARAGRAPHS))[: count * _ARTICLES]
    for seed in range(count):
        chance = random.Random(seed)
        documents, questions = [], []
        for position, title in enumerate(chance.sample(titles, min(_ARTICLES, len(titles)))):
            paragraphs = chance.sample(articles[title], min(_PARAGRAPHS, len(articles[title])))
            source, present = f"{name}-{titles.index(title)}.md", position >= _ABSENT * min(_ARTICLES, len(titles))
            sections = [Section(at, (str(at + 1),), one["context"]) for at, one in enumerate(paragraphs)]
            documents += [Document(source, title, tuple(sections))] if present else []
            for section, paragraph in zip(sections, paragraphs, strict=True):
                questions += [_question(row, source, section, present) for row in paragraph["questions"]]
        yield LabelledSet(name, documents, spaced(questions, _QUESTIONS))


def changes_of_topic(labelled: LabelledSet) -> list[Question]:
    """Opening questions, each asked after a conversation about another document, which should then not count."""
    chance = random.Random(0)
    products = {document.source for document in labelled.documents if is_product(document.schema)}
    free = [one for one in labelled.questions if not one.gold or products.isdisjoint(one.gold.documents)]
    openings = [one for one in free if len(one.messages) == 1]
    earlier = [(one.messages, one.gold) for one in free if one.gold and one.gold.spans]
    changes = []
    for _ in range(int(_CHANGES * len(free)) if openings and earlier else 0):
        question, (messages, gold) = chance.choice(openings), chance.choice(earlier)
        if not (question.gold and question.gold.names(gold.documents[0])):
            changes.append(
                Question((*messages, Message("assistant", gold.spans[0]), *question.messages), question.gold)
            )
    return changes


def _question(row: dict[str, Any], source: str, section: Section, present: bool) -> Question:
    spans = tuple(answer["text"] for answer in row["answers"])
    gold = Gold((source,), spans, section.path) if present and spans else None
    return Question((Message("user", row["question"]),), gold)
