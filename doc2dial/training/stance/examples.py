"""Labelled questions, each with the clause that answers it and that clause's stance."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from doc2dial.core.answer import Stance
from doc2dial.core.document import Document, Section, Span
from doc2dial.core.errors import InputError
from doc2dial.core.schema import NO_SCHEMA
from doc2dial.core.text import letters
from doc2dial.dialogue.stance.features import clause_in, features_of
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe
from doc2dial.retrieval.passages import split
from doc2dial.training.dialogue.anchors import Anchors

LABELS = Path(__file__).with_name("labels.txt")


@dataclass(frozen=True, slots=True)
class StanceExample:
    document: str
    features: dict[str, float]
    stance: Stance


def read_examples(labels: Path, document_at: Callable[[str], Document]) -> Iterator[StanceExample]:
    """A line is `document|anchor|stance|question`. One whose answer the document lacks gives no example."""
    rows = (line.split("|", 3) for line in labels.read_text("utf-8").splitlines())
    for path, group in groupby(rows, key=lambda row: row[0]):
        document = document_at(path)
        anchors = Anchors(document)
        for _, anchor, stance, question in group:
            if (answer := anchors.find(anchor)) and (place := _place(document, answer)):
                section, passage, span = place
                features = features_of(section, clause_in(section, passage, question, span), question)
                yield StanceExample(path, features, Stance(stance))


def read_document(path: Path) -> Document:
    if not path.is_file():
        raise InputError(f"{path} is missing. Name the data folder that holds varied/train.")
    return extract(path.name, path.read_bytes(), Recipe(schema=NO_SCHEMA))


def _place(document: Document, answer: str) -> tuple[Section, Span, Span] | None:
    """The section that has these letters, the passage that has most of them, and where they stand in it."""
    section = next((one for one in document.sections if answer in letters(one.text)), None)
    if section is None:
        return None
    offsets = [at for at, character in enumerate(section.text) for _ in letters(character)]
    found = offsets[letters(section.text).index(answer) :][: len(answer)]
    passages = (Span(one.start, one.end) for one in split(document) if one.section == section.index)
    passage = max(passages, key=lambda one: sum(one.start <= at < one.end for at in found), default=None)
    return passage and (section, passage, Span(max(found[0], passage.start), found[-1] + 1))
