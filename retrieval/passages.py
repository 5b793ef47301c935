"""Long sections are searched by passage and shown whole."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.document import Document, Section
from doc2dial.core.text import is_chinese, sentences

Vectors = NDArray[np.float32]
ENGLISH_CHARACTERS, CHINESE_CHARACTERS = 900, 300


class Passage(NamedTuple):
    section: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Passages:
    """A document's passages, and a unit vector for each."""

    spans: tuple[Passage, ...]
    vectors: Vectors


def split(document: Document) -> tuple[Passage, ...]:
    """At least one passage for each section, cut between sentences where they are short enough."""
    return tuple(passage for section in document.sections for passage in _split_section(section))


def _split_section(section: Section) -> list[Passage]:
    size = CHINESE_CHARACTERS if is_chinese(section.text[:500]) else ENGLISH_CHARACTERS
    if len(section.text) <= size:
        return [Passage(section.index, 0, len(section.text))]
    passages: list[Passage] = []
    for start, end in sentences(section.text):
        if passages and end - passages[-1].start <= size:
            passages[-1] = passages[-1]._replace(end=end)
        else:
            step = end - start if end - start <= 2 * size else size
            passages += [Passage(section.index, at, min(at + step, end)) for at in range(start, end, step)]
    return passages


def searchable(document: Document, passage: Passage) -> str:
    """A passage's words, after its headings and the column names of a table that it starts inside."""
    section = document.sections[passage.section]
    columns = [
        section.text[cell.start : cell.end]
        for table in section.tables
        if table and table[0].start < passage.start < table[-1].end
        for cell in table
        if cell.header
    ]
    return "\n".join([*section.path[-2:], *columns, section.text[passage.start : passage.end]])
