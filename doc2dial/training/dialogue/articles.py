"""Small libraries made from reading-comprehension articles, some left out so that their questions have no answer."""

import gzip
import json
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Any

from doc2dial.core.answer import Message
from doc2dial.core.document import Document, Section
from doc2dial.core.errors import InputError
from doc2dial.evaluation.questions import Gold
from doc2dial.training.dialogue.sets import LabelledSet, LabelledTurn

_ARTICLES = 44
_PARAGRAPHS = 5
_QUESTIONS = 400
_ABSENT = 0.25  # of the articles


def article_set(path: Path) -> LabelledSet:
    """From a file of the reader's training data: lines with a title, a context and questions."""
    articles: dict[str, list[dict[str, Any]]] = defaultdict(list)
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            for row in map(json.loads, filter(str.strip, file)):
                articles[row["title"]].append({"context": row["context"], "questions": row["questions"]})
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{path} is not a file of passages with questions ({error!r}).") from error
    name, chance = path.name.partition(".")[0], Random(0)
    titles = sorted(articles, key=lambda title: -min(len(articles[title]), _PARAGRAPHS))[:_ARTICLES]
    documents, turns = [], []
    for position, title in enumerate(titles):
        paragraphs = chance.sample(articles[title], min(_PARAGRAPHS, len(articles[title])))
        source, present = f"{position}.md", position >= _ABSENT * len(titles)
        sections = [Section(at, (str(at + 1),), one["context"]) for at, one in enumerate(paragraphs)]
        documents += [Document(source, title.replace("_", " "), tuple(sections))] if present else []
        for section, paragraph in zip(sections, paragraphs, strict=True):
            for row in paragraph["questions"]:
                spans = tuple(answer["text"] for answer in row["answers"])
                gold = Gold((source,), spans, section.path) if present and spans else None
                turns.append(LabelledTurn((Message("user", row["question"]),), gold, source))
    return LabelledSet(name, documents, chance.sample(turns, min(_QUESTIONS, len(turns))), fine_tunes=False)
