"""The papers' measures of a document's tree: DocHieNet's relation F1 and TEDS, LIE's heading and section F1."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from apted import APTED
from apted.helpers import Tree
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from doc2dial.core.document import Section
from doc2dial.core.errors import InputError
from doc2dial.core.text import WORD, fold
from doc2dial.evaluation.labelled import LabelledDocument
from doc2dial.extraction.structure import build_document
from doc2dial.extraction.structure.claims import located
from doc2dial.extraction.structure.features import describe
from doc2dial.extraction.structure.outline import Outline, at_depths, content
from doc2dial.extraction.structure.sections import sections_of
from doc2dial.extraction.structure.segments import segmented

Words = tuple[str, ...]


class Tally(NamedTuple):
    matched: float
    found: int
    wanted: int


class Scores(NamedTuple):
    relation_f1: Tally
    heading_relation_f1: Tally
    heading_f1: Tally
    section_f1: Tally
    teds: float


def _words(text: str) -> Words:
    """Words in English and characters in Chinese; case, spacing and punctuation do not count."""
    return tuple(WORD.findall(fold(text)))


def _tally(found: Iterable[Hashable], wanted: Iterable[Hashable], unplaced: int) -> Tally:
    ours, theirs = Counter(found), Counter(wanted)
    return Tally((ours & theirs).total(), ours.total(), theirs.total() + unplaced)


def _headings(sections: Sequence[Section]) -> Iterator[Hashable]:
    return ((_words(section.heading), section.page, len(section.path)) for section in sections if section.path)


def _relations(sections: Sequence[Section], paragraphs: bool) -> Iterator[Hashable]:
    """(parent, child) for each heading and, if asked, each paragraph. The root is None."""
    names = [(_words(section.heading), section.page) if section.path else None for section in sections]
    for section, name in zip(sections, names, strict=True):
        if name:
            yield None if section.parent is None else names[section.parent], name
        if paragraphs:
            yield from ((name, _words(text)) for text in section.text.splitlines())


def _tree(sections: Sequence[Section]) -> Tree:
    nodes: dict[int | None, Tree] = {None: Tree(None)}
    for section in sections:
        if section.path:
            nodes[section.index] = Tree(_words(section.heading))
            nodes[section.parent].children.append(nodes[section.index])
    return nodes[None]


def _teds(found: Sequence[Section], wanted: Sequence[Section], unplaced: int) -> float:
    """The tree edit distance similarity of two trees of headings, with their roots."""
    ours, theirs = list(_headings(found)), list(_headings(wanted))
    distance = 0 if ours == theirs else APTED(_tree(found), _tree(wanted)).compute_edit_distance()
    return max(0.0, 1 - float(distance + unplaced) / (1 + max(len(ours), len(theirs) + unplaced)))


def _gestalt(one: Words, other: Words) -> float:
    return 1.0 if one == other else SequenceMatcher(None, one, other, autojunk=False).ratio()


def _matched_sections(found: Sequence[Section], wanted: Sequence[Section], unplaced: int) -> Tally:
    """The best one-to-one matching, where a pair scores the mean gestalt likeness of its headings and its bodies.

    Gestalt matching is slow, and never exceeds the longest common subsequence. So pairs start at that bound, and
    those that the assignment chooses are made exact until it chooses no other.
    """
    ours, theirs = ([(_words(s.heading), _words(s.text)) for s in side if s.path] for side in (found, wanted))
    if not ours or not theirs:
        return Tally(0, len(ours), len(theirs) + unplaced)
    parts = zip(zip(*ours, strict=True), zip(*theirs, strict=True), strict=True)
    likeness = np.mean([cdist(*pair, scorer=Indel.normalized_similarity, dtype=np.float64) for pair in parts], axis=0)
    exact: set[tuple[int, int]] = set()
    while bounded := (chosen := set(zip(*linear_sum_assignment(likeness, maximize=True), strict=True))) - exact:
        for row, column in bounded:
            likeness[row, column] = mean(map(_gestalt, ours[row], theirs[column]))
        exact |= bounded
    return Tally(float(sum(likeness[pair] for pair in chosen)), len(ours), len(theirs) + unplaced)


def compare(found: Sequence[Section], wanted: Sequence[Section], unplaced: int = 0) -> Scores:
    """Score one document. `unplaced` counts the labelled headings that the page lacks, which count as missed."""
    return Scores(
        _tally(_relations(found, paragraphs=True), _relations(wanted, paragraphs=True), unplaced),
        _tally(_relations(found, paragraphs=False), _relations(wanted, paragraphs=False), unplaced),
        _tally(_headings(found), _headings(wanted), unplaced),
        _matched_sections(found, wanted, unplaced),
        _teds(found, wanted, unplaced),
    )


def true_sections(document: LabelledDocument) -> tuple[Section, ...]:
    """The document cut where its labels say."""
    blocks = segmented(content(document.reading.blocks))
    headings = located(document.headings, blocks, describe(blocks, document.reading.pages).looks) if blocks else []
    return sections_of(Outline(blocks, tuple(at_depths(headings))))


def _percent_f1(tallies: Iterable[Tally]) -> float:
    matched, found, wanted = map(sum, zip(*tallies, strict=True))
    return round(200 * matched / (found + wanted), 1)


def evaluate_structure(documents: Iterable[LabelledDocument], model: Path | None = None) -> dict[str, float]:
    """Percentages. Each F1 pools all the documents; TEDS is their mean. Documents with no labels are passed over."""
    scores, unplaced = [], []
    for document in documents:
        if document.headings:
            wanted = true_sections(document)
            unplaced.append(len(document.headings) - sum(bool(section.path) for section in wanted))
            scores.append(compare(build_document(document.reading, model).sections, wanted, unplaced[-1]))
    if not scores:
        raise InputError("No document has labels. Add a JSON file of headings beside each, or use PDFs with bookmarks.")
    f1s = {name: _percent_f1(getattr(score, name) for score in scores) for name in Scores._fields if name != "teds"}
    teds = round(100 * mean(score.teds for score in scores), 1)
    return {"documents": len(scores), **f1s, "teds": teds, "unplaced_labels": sum(unplaced)}
