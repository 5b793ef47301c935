"""Labelled passages from a dialogue set, in the format that `doc2dial evaluate dialogue` scores."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from doc2dial.core.document import Span
from doc2dial.evaluation.questions import read_questions
from doc2dial.extraction.readers import read
from doc2dial.extraction.structure import build_document
from doc2dial.training.reader.labels import Asked, Labelled, Marked

FOLDS = 5


def fold_of(name: str) -> int:
    return int(hashlib.sha1(name.encode(), usedforsecurity=False).hexdigest(), 16) % FOLDS


def locate(words: str, text: str) -> Span | None:
    """Where the words stand in the text, whatever the spaces and punctuation between their letters."""
    places = [at for at, character in enumerate(text) if character.isalnum()]
    wanted = "".join(filter(str.isalnum, words))
    at = "".join(text[place] for place in places).find(wanted)
    return Span(places[at], places[at + len(wanted) - 1] + 1) if wanted and at >= 0 else None


def labelled_turns(questions: Path, documents: Path) -> Iterator[Labelled]:
    """Every section of the documents that are asked about, with the turns that it answers."""
    turns = defaultdict(list)
    for turn in read_questions(questions):
        if turn.gold and turn.gold.spans:
            turns[turn.gold.documents[0]].append((turn.messages, turn.gold))
    for path in sorted(path for path in documents.rglob("*") if path.name in turns):
        sections = build_document(read(path.name, path.read_bytes())).sections
        asked = defaultdict(list)
        for messages, gold in turns[path.name]:
            *history, question = (message.content for message in messages)
            headings = gold.headings or ()
            for section in sorted(sections, key=lambda section: section.heading not in headings):
                if span := locate(gold.spans[0], section.text):
                    answer = Marked(span.of(section.text), span.start)
                    asked[section.index].append(Asked(question, (answer,), tuple(history)))
                    break
        for section in sections:
            if section.text:
                yield Labelled(section.text, tuple(asked[section.index]), path.name, section.heading)
