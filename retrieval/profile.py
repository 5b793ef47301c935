"""What ranking needs to know of a document, worked out once: its sentences' terms, words and vectors."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from doc2dial.core.document import Document, Section, Span
from doc2dial.core.text import fold, is_chinese, sentences
from doc2dial.retrieval.embedding import static_model
from doc2dial.retrieval.passages import Passages, Vectors
from doc2dial.retrieval.terms import terms
from doc2dial.retrieval.wording import Shape, Topic, content_terms, wording

Numbers = NDArray[np.float32]
Positions = NDArray[np.intp]
_PASSAGES_KEPT = 20_000  # about 100 MB of profiles
_HEADING_CHARACTERS = 200
_CITED_AS = re.compile(r"^第.{1,6}?条|\d+(?:\.\d+)+")


class Profile:
    """A document, or a `part` of its passages. Its units are its sentences, then its headings, then the title."""

    def __init__(self, key: int, document: Document, passages: Passages, part: range) -> None:
        chosen = slice(part.start, part.stop)
        self.key, self.document, self.passage_vectors = key, document, passages.vectors[chosen]
        self.whole = len(part) >= len(passages.spans)
        self.sections: list[Section] = []
        self.sentences: list[Span] = []
        texts, first_sentences, first_passages = [], [], []
        for number, (index, start, end) in enumerate(passages.spans[chosen]):
            section = document.sections[index]
            if not self.sections or self.sections[-1] is not section:
                self.sections.append(section)
                first_passages.append(number)
            first_sentences.append(len(self.sentences))
            for span in sentences(section.text[start:end]) or [Span(0, 0)]:
                self.sentences.append(Span(start + span.start, start + span.end))
                texts.append(self.sentences[-1].of(section.text))
        self.first_sentences, self.first_passages = np.array(first_sentences), np.array(first_passages)
        self.section_starts = self.first_sentences[self.first_passages]
        self.section_of_passage = _owners(self.first_passages, len(first_sentences))
        self.section_of_sentence = _owners(self.section_starts, len(texts))
        self.chinese = is_chinese(" ".join(texts[:40]))
        headings = [section.heading[:_HEADING_CHARACTERS] for section in self.sections]
        self.heading_terms = np.array([len(content_terms(heading)) for heading in headings], np.float32)
        self._folded = [fold(text) for text in texts]
        self._topics: dict[Topic, Numbers] = {}
        self._shapes: dict[Shape, Numbers] = {}
        units = [*texts, *headings, document.title]
        self._index_terms(units)
        self._index_pieces(units)

    def _index_terms(self, units: list[str]) -> None:
        listed = [terms(unit) for unit in units]
        flat = list(chain.from_iterable(listed))
        self._term_ids = {term: number for number, term in enumerate(dict.fromkeys(flat))}
        self._terms = np.fromiter(map(self._term_ids.__getitem__, flat), np.int32, len(flat))
        self.lengths = np.array([len(unit) for unit in listed])
        self._unit_of_term = np.repeat(np.arange(len(units), dtype=np.int32), self.lengths)
        # A run's characters come before its pairs, so these hold what `terms.phrase` would.
        spelled = [f" {' '.join(unit)} " for unit in listed]
        self._spelled_headings = spelled[len(self.sentences) : -1]
        self._spelled_bodies = ["".join(spelled[first:last]) for first, last in self.sentence_ranges]

    def _index_pieces(self, units: list[str]) -> None:
        model = static_model()
        listed = [[0, *pieces] for pieces in model.pieces(units)]  # piece 0 has no weight, and keeps a unit non-empty
        flat = np.fromiter(chain.from_iterable(listed), np.intp)
        self._first_pieces = np.cumsum([0, *map(len, listed[:-1])])
        self._vocabulary, self._pieces = np.unique(flat, return_inverse=True)
        self.vectors = unit_length(np.array([model.table[pieces].sum(axis=0) for pieces in listed]))

    @cached_property
    def sentence_ranges(self) -> list[tuple[int, int]]:
        """For each section, its first sentence and the one after its last."""
        starts = self.section_starts.tolist()
        return list(zip(starts, [*starts[1:], len(self.sentences)], strict=True))

    @cached_property
    def parents(self) -> Positions:
        """Each section's parent, as a position in `sections`; -1 where it has none in this part."""
        rows = {section.index: row for row, section in enumerate(self.sections)}
        return np.array([-1 if section.parent is None else rows.get(section.parent, -1) for section in self.sections])

    @cached_property
    def in_glossary(self) -> Numbers:
        return np.array(
            [bool(wording().glossary.search(fold(" ".join(one.path)))) for one in self.sections], np.float32
        )

    def citing(self, row: int) -> Numbers:
        """Whether each section mentions the number of this one, as a penalty does the duty that it enforces."""
        number = _CITED_AS.search(squeezed(self.sections[row].heading[:_HEADING_CHARACTERS]))
        return self.quoting(number[0] if number else "")

    def split(self, by_unit: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """Values along the last axis, for the sentences, the headings and the title."""
        count = len(self.sentences)
        return by_unit[..., :count], by_unit[..., count:-1], by_unit[..., -1]

    def counts(self, wanted: Sequence[str]) -> tuple[list[int], Numbers]:
        """Which of these terms occur, by position, and how often in each unit: (terms that occur, units)."""
        present = [position for position, term in enumerate(wanted) if term in self._term_ids]
        row_of = np.full(len(self._term_ids), -1)
        row_of[[self._term_ids[wanted[position]] for position in present]] = np.arange(len(present))
        rows, units = row_of[self._terms], len(self.lengths)
        cells = rows[rows >= 0] * units + self._unit_of_term[rows >= 0]
        return present, np.bincount(cells, minlength=len(present) * units).reshape(-1, units).astype(np.float32)

    def likeness(self, directions: Vectors) -> Numbers:
        """For each of these unit vectors, its cosine with the nearest word of each unit: (vectors, units)."""
        cosines = directions @ unit_length(static_model().table[self._vocabulary]).T
        nearest: Numbers = np.maximum.reduceat(cosines[:, self._pieces], self._first_pieces, axis=1)
        return nearest

    def mentions(self, topic: Topic) -> Numbers:
        """How many of the topic's formal phrases each section has: (heading and body, sections)."""
        if topic not in self._topics:
            fields = self._spelled_headings, self._spelled_bodies
            found = [[sum(name in text for name in topic.phrases) for text in field] for field in fields]
            self._topics[topic] = np.array(found, np.float32)
        return self._topics[topic]

    def shaped(self, shape: Shape) -> Numbers:
        """Whether each sentence holds an answer of this shape."""
        if shape not in self._shapes:
            self._shapes[shape] = np.array([bool(shape.pattern.search(text)) for text in self._folded], np.float32)
        return self._shapes[shape]

    def quoting(self, text: str) -> Numbers:
        """Whether each section holds this text word for word."""
        wanted = squeezed(text)
        return np.array([bool(wanted) and wanted in body for body in self._squeezed], np.float32)

    @cached_property
    def _squeezed(self) -> list[str]:
        return [squeezed("".join(self._folded[first:last])) for first, last in self.sentence_ranges]


def squeezed(text: str) -> str:
    """Folded, with no white space: wrapping and spacing do not tell one quotation from another."""
    return "".join(fold(text).split())


def unit_length(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.sqrt(np.einsum("...d,...d->...", vectors, vectors))[..., None].clip(min=1e-9)
    return scaled


def _owners(firsts: Positions, total: int) -> Positions:
    return np.repeat(np.arange(len(firsts)), np.diff(firsts, append=total))


_profiles = LRUCache[object, Profile](_PASSAGES_KEPT, lambda profile: len(profile.passage_vectors))


@cached(_profiles, key=lambda key, document, _, part: (key, id(document), part), lock=Lock())
def profile_of(key: int, document: Document, passages: Passages, part: range) -> Profile:
    """Kept by the identity of the document, which it holds on to: two libraries use the same keys."""
    return Profile(key, document, passages, part)
