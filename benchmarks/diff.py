"""How the diff's CPU time grows with the text, on generated pairs of documents.

python -m benchmarks.diff [--words 20000 200000]

Each shape is timed at each size. A linear diff takes ten times as long on ten times the words.
"""

import argparse
import json
import time
from collections.abc import Callable
from itertools import accumulate
from random import Random

from doc2dial.core.document import Document, Section
from doc2dial.library.diff import compare

_VOCABULARY = [f"w{rank}" for rank in range(1, 5000)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, 5000)))
_CLAUSE_WORDS = 50
_EDITED_SHARE = 0.005

Texts = tuple[list[str], list[str]]


def _words(random: Random, count: int) -> list[str]:
    return random.choices(_VOCABULARY, cum_weights=_ZIPF, k=count)


def _edited(random: Random, words: list[str], share: float = _EDITED_SHARE) -> list[str]:
    return ["edited" if random.random() < share else word for word in words]


def _clauses(words: list[str]) -> list[str]:
    return [" ".join(words[start : start + _CLAUSE_WORDS]) for start in range(0, len(words), _CLAUSE_WORDS)]


def one_long_section(random: Random, words: list[str]) -> Texts:
    return [" ".join(words)], [" ".join(_edited(random, words))]


def one_repetitive_section(random: Random, words: list[str]) -> Texts:
    return one_long_section(random, words[:_CLAUSE_WORDS] * (len(words) // _CLAUSE_WORDS))


def renumbered_articles(random: Random, words: list[str]) -> Texts:
    return _clauses(words), ["A new first article.", *_clauses(_edited(random, words))]


def every_article_edited(random: Random, words: list[str]) -> Texts:
    return _clauses(words), ["A new first article.", *_clauses(_edited(random, words, 0.1))]


def unrelated_articles(random: Random, words: list[str]) -> Texts:
    return _clauses(words), _clauses(_words(random, len(words)))


SHAPES: tuple[Callable[[Random, list[str]], Texts], ...] = (
    one_long_section,
    one_repetitive_section,
    renumbered_articles,
    every_article_edited,
    unrelated_articles,
)


def _document(texts: list[str]) -> Document:
    return Document("a.md", "A", tuple(Section(at, (f"第{at + 1}条",), text) for at, text in enumerate(texts)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, nargs="+", default=[20_000, 200_000])
    sizes = parser.parse_args().words
    compare(_document(["warm"]), _document(["up"]))
    for shape in SHAPES:
        seconds = {}
        for size in sizes:
            random = Random(0)
            old, new = map(_document, shape(random, _words(random, size)))
            start = time.process_time()
            compare(old, new)
            seconds[size] = round(time.process_time() - start, 3)
        print(json.dumps({"shape": shape.__name__, "cpu_seconds": seconds}), flush=True)


if __name__ == "__main__":
    main()
