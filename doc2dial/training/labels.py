"""Reading a folder of documents with their headings, to train the structure models or to score them.

A document's headings come from the JSON file of the same name, or else from its own bookmarks, tags or heading
styles. A JSON file in DocHieNet's or HRDoc's format needs no document.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec

from doc2dial.core.blocks import Bookmark, Kind, Reading
from doc2dial.core.errors import Doc2DialError, InputError
from doc2dial.core.limits import Limits
from doc2dial.evaluation.labelled import LabelledDocument
from doc2dial.extraction.readers import SUFFIXES, read
from doc2dial.extraction.readers.flow import decode
from doc2dial.extraction.workers import run_isolated
from doc2dial.training.datasets import DocHieNet, HRDocLine, from_dochienet, from_hrdoc


class _Heading(msgspec.Struct):
    text: str
    level: Annotated[int, msgspec.Meta(ge=0)]
    page: Annotated[int, msgspec.Meta(ge=1)] = 1


class _Labels(msgspec.Struct):
    """Our own label format: the output of `doc2dial parse --json`, corrected by hand."""

    headings: list[_Heading]
    title: str | None = None
    printed_title: str | None = None


def _without_answers(reading: Reading) -> Reading:
    blocks = (
        replace(block, kind=Kind.TEXT, level=None) if block.level is not None or block.kind is Kind.TITLE else block
        for block in reading.blocks
    )
    return replace(reading, blocks=tuple(blocks), bookmarks=())


def _parse(path: Path, limits: Limits) -> _Labels | DocHieNet | list[HRDocLine]:
    try:
        labels = msgspec.json.decode(decode(path.read_bytes(), limits))
        if isinstance(labels, list):
            return msgspec.convert(labels, list[HRDocLine])
        is_dochienet = isinstance(labels, dict) and "contents" in labels
        return msgspec.convert(labels, DocHieNet) if is_dochienet else msgspec.convert(labels, _Labels)
    except msgspec.DecodeError as error:
        raise InputError(
            f"{path.name} is not a label file: {error}. "
            'It should read {"headings": [{"text": "1 Cover", "level": 1, "page": 2}]}, or be DocHieNet\'s or HRDoc\'s.'
        ) from error


def read_labelled(path: Path, limits: Limits) -> LabelledDocument:
    """A document, or a label file that holds one. The reading keeps no trace of the headings, which may be none."""
    label_file = path if path.suffix.lower() == ".json" else path.with_suffix(".json")
    labels = _parse(label_file, limits) if label_file.exists() else None
    if isinstance(labels, DocHieNet):
        return from_dochienet(path.name, labels)
    if isinstance(labels, list):
        return from_hrdoc(path.name, labels)
    if path == label_file:
        raise InputError("These labels have no document beside them. Give the two files the same name.")
    reading = read(path.name, path.read_bytes(), limits)
    if labels:
        headings = [Bookmark(heading.text, heading.level, heading.page) for heading in labels.headings]
        return LabelledDocument(_without_answers(reading), headings, labels.printed_title or labels.title)
    styled = [Bookmark(block.text, block.level, block.page) for block in reading.blocks if block.level is not None]
    return LabelledDocument(_without_answers(reading), reading.bookmarks or styled)


def _sources(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.startswith((".", "~$")))
    labels = {path.with_suffix(""): path for path in files if path.suffix.lower() == ".json"}
    documents = [path for path in files if path.suffix.lower() in SUFFIXES]
    # The public sets keep each document's page images in a folder named as its label file is.
    names = {stem.name for stem in labels}
    documents = [path for path in documents if path.parent.name not in names or path.with_suffix("") in labels]
    alone = labels.keys() - {path.with_suffix("") for path in documents}
    if not documents and not alone:
        raise InputError(f"{folder} holds no documents or label files. Name a folder that does.")
    return sorted([*documents, *(labels[stem] for stem in alone)])


def read_folders(
    folders: Sequence[Path], limits: Limits, workers: int | None, on_failure: Callable[[Path, Doc2DialError], None]
) -> list[LabelledDocument]:
    """Everything in the folders, in order of name. A file that fails is reported and left out."""
    paths = list(dict.fromkeys(path for folder in folders for path in _sources(folder)))
    found = {}
    for path, result in run_isolated(partial(read_labelled, limits=limits), paths, workers, limits.seconds_per_file):
        if isinstance(result, Doc2DialError):
            on_failure(path, result)
        else:
            found[path] = result
    return [found[path] for path in paths if path in found]
