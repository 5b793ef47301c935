"""Labelled training documents: policies, statutes, notices, contracts and guides in random house styles."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random

from doc2dial.synthetic.house import random_house
from doc2dial.synthetic.real_text import RealText, read_real_text
from doc2dial.synthetic.typeset import typeset
from doc2dial.synthetic.writer import write_manuscript


def make_document(seed: int, number: int, real_text: RealText) -> tuple[bytes, dict[str, object]]:
    """A PDF and its labels. They depend on the arguments alone."""
    random = Random(f"{seed}-{number}")
    style, house = random_house(random)
    printed = typeset(write_manuscript(house, real_text, random), house, number)
    return printed.pdf, {
        "language": house.language,
        "genre": house.genre,
        "style": style,
        "truth": "generated",
        "title": printed.title,
        "pages": printed.pages,
        "headings": [asdict(heading) for heading in printed.headings],
    }


def generate(folder: Path, count: int, seed: int = 0, texts: Sequence[Path] = ()) -> Iterator[Path]:
    """Write `count` PDFs, each with its labels beside it, and yield their paths. `texts` are folders of real text."""
    real_text = read_real_text(texts)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        pdf, labels = make_document(seed, number, real_text)
        path = folder / f"{labels['style']}-{seed}-{number:05}.pdf"
        path.write_bytes(pdf)
        path.with_suffix(".json").write_text(json.dumps(labels, ensure_ascii=False, indent=1), encoding="utf-8")
        yield path
