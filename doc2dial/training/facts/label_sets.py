"""Our own labels on the benchmarks' documents, written out as folders that `train` and `evaluate` read.

The files in `labels/` are model-labelled and quote nothing: words are given by their anchors.
Each line is a `LabelledEntry`.
"""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from doc2dial.core.document import Document, Section
from doc2dial.core.errors import InputError
from doc2dial.core.text import fold_aligned
from doc2dial.evaluation.facts import Label, Labels, extracted
from doc2dial.extraction.recipe import Recipe
from doc2dial.training.dialogue.anchors import Anchors

LABELS = Path(__file__).with_name("labels")
_CLOSING = {"(": ")", "“": "”"}


class LabelledEntry(msgspec.Struct, omit_defaults=True):
    """The labels of one `document`, or of the characters from `excerpt[0]` to `excerpt[1]` of a text file.

    `relations` are those that were looked for. By relation, `values` holds dates, periods and amounts, `names` the
    anchors of values that are words, and `spans` the anchors of spans. A single word that is too short
    for an anchor stands as it is.
    """

    document: str
    relations: list[str]
    excerpt: tuple[int, int] | None = None
    values: dict[str, list[str]] = {}
    names: dict[str, list[str]] = {}
    spans: dict[str, list[str]] = {}


def write_set(name: str, data: Path, out: Path) -> Path:
    """Copy the documents of `labels/NAME.jsonl` from `data` to the folder `out/NAME`, each beside its labels."""
    (folder := out / name).mkdir(parents=True, exist_ok=True)
    for entry in msgspec.json.Decoder(LabelledEntry).decode_lines((LABELS / f"{name}.jsonl").read_bytes()):
        if not (source := data / entry.document).exists():
            raise InputError(f"{source} is missing. Give the benchmarks' data folder.")
        path = folder / source.name
        if entry.excerpt:
            path.write_text(source.read_text(encoding="utf-8")[slice(*entry.excerpt)], encoding="utf-8")
        else:
            shutil.copyfile(source, path)
        labels = Labels(tuple(entry.relations), tuple(_labels(entry, path)))
        path.with_suffix(".json").write_bytes(msgspec.json.encode(labels))
    return folder


def _labels(entry: LabelledEntry, path: Path) -> Iterator[Label]:
    yield from (Label(relation, value) for relation, values in entry.values.items() for value in values)
    if not (entry.names or entry.spans):
        return
    text = "\n".join(f"{section.heading}\n{section.text}" for section in extracted(path, Recipe("none")).sections)
    anchors = Anchors(Document("", "", (Section(0, (), text),)))
    for field, by_relation in (("value", entry.names), ("span", entry.spans)):
        for relation, wanted in by_relation.items():
            for found in (anchors.find(one) if one.isascii() else one for one in wanted):
                if found is None:
                    raise InputError(f"{entry.document} lacks the words of a label of {relation}. Has it changed?")
                yield Label(relation, **{field: _as_printed(found, text)})


def _as_printed(letters: str, text: str) -> str:
    """The first stretch of the text with these letters, with the bracket or quotation mark that closes it."""
    folded = fold_aligned(text)
    if not (match := re.search(r"[\W_]*".join(map(re.escape, letters)), folded)):
        return letters
    following = folded[match.end() : match.end() + 1]
    closes = any(following == last and match[0].count(first) > match[0].count(last) for first, last in _CLOSING.items())
    return text[match.start() : match.end() + closes]
