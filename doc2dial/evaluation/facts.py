"""Labelled facts, and how well extracted ones agree with them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from rapidfuzz.fuzz import ratio

from doc2dial.core.document import Document
from doc2dial.core.errors import InputError, UnreadableFileError
from doc2dial.core.text import letters
from doc2dial.core.values import value_key
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.readers import SUFFIXES
from doc2dial.extraction.recipe import Recipe

ALIKE = 0.8


class Label(msgspec.Struct, frozen=True):
    """A fact's normal `value`, or the `span` of words that states it."""

    relation: str
    value: str | None = None
    span: str | None = None


class Labels(msgspec.Struct, frozen=True):
    """`relations` are those that the labeller looked for: one of these without a fact is not stated."""

    relations: tuple[str, ...] = ()
    facts: tuple[Label, ...] = ()

    def of(self, relation: str) -> list[Label]:
        return [label for label in self.facts if label.relation == relation]


class Found(NamedTuple):
    object: str
    clause: str
    value: str | None


def documents_in(folders: Iterable[Path]) -> list[Path]:
    paths = []
    for folder in folders:
        if not (found := sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)):
            raise InputError(f"{folder} holds no documents. Give a folder of files such as PDF, Word or text.")
        paths += found
    return paths


def labels_of(document: Path) -> Labels | None:
    """From the JSON file of the same name, if there is one."""
    path = document.with_suffix(".json")
    if not path.exists():
        return None
    try:
        labels = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Labels)
    except (ValueError, msgspec.DecodeError) as error:
        raise InputError(f"The labels in {path} are not valid: {error}. See docs/training-facts.md.") from error
    if not all(label.value or label.span for label in labels.facts):
        raise InputError(f"A fact in {path} has neither a value nor a span. Give it one.")
    return Labels(tuple(dict.fromkeys([*labels.relations, *(label.relation for label in labels.facts)])), labels.facts)


def extracted(path: Path, recipe: Recipe) -> Document:
    try:
        return extract(path.name, path.read_bytes(), recipe)
    except UnreadableFileError as error:
        raise UnreadableFileError(f"{path}: {error}") from error


def likeness(label: Label, found: Found) -> float:
    """1 for equal values or words. Names and spans that are less than `ALIKE` get 0."""
    if label.span:
        return max(_similarity(letters(label.span), letters(words)) for words in (found.object, found.clause))
    wanted, given = value_key(label.value or ""), value_key(found.value or found.object)
    if isinstance(wanted, str) and isinstance(given, str) and not any(map(str.isdigit, wanted)):
        return _similarity(wanted, given)
    return float(wanted == given)


def _similarity(one: str, other: str) -> float:
    if ratio(one, other) < 100 * ALIKE:  # an upper bound, and far cheaper
        return 0.0
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


def tally(labels: Sequence[Label], found: Sequence[Found]) -> Counter[str]:
    """Counts for one relation in one document. A value stated twice is one fact, and each label is matched once."""
    if not labels or labels[0].value:
        found = list({value_key(one.value or one.object): one for one in found}.values())
    pairs = [(likeness(label, one), i, j) for i, label in enumerate(labels) for j, one in enumerate(found)]
    counts = Counter(wanted=len(labels), found=len(found))
    matched: dict[int, int] = {}
    for alike, i, j in sorted(pairs, key=lambda pair: -pair[0]):
        if alike >= ALIKE and i not in matched and j not in matched.values():
            matched[i] = j
            counts.update(right=1, equal=alike == 1)
    return counts


def f1(counts: Counter[str], kind: str = "right") -> float:
    return round(200 * counts[kind] / max(counts["found"] + counts["wanted"], 1), 1)


def evaluate(folders: Sequence[Path], recipe: Recipe) -> dict[str, Any]:
    """Micro-averaged figures, in percent, over the documents that have labels."""
    labelled = [(path, labels) for path in documents_in(folders) if (labels := labels_of(path)) is not None]
    if not labelled:
        raise InputError("No document has labels beside it. See docs/training-facts.md for their format.")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for path, labels in labelled:
        document, found = extracted(path, recipe), defaultdict(list)
        for fact in document.facts:
            section = document.sections[fact.section]
            found[fact.relation].append(
                Found(fact.words(section, fact.object), fact.words(section, fact.clause), fact.value)
            )
        for relation in labels.relations:
            counts[relation].update(tally(labels.of(relation), found[relation]))
    total = sum(counts.values(), Counter())
    return {
        "documents": len(labelled),
        "f1": f1(total),
        "strict_f1": f1(total, "equal"),
        "precision": round(100 * total["right"] / max(total["found"], 1), 1),
        "recall": round(100 * total["right"] / max(total["wanted"], 1), 1),
        "by_relation": {relation: f1(count) for relation, count in counts.items() if count["wanted"]},
    }
