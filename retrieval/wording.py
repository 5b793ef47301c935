"""Everyday and formal wording: which words of a question matter, and what documents call the thing it asks about."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from doc2dial.core.text import HAN, fold, is_chinese
from doc2dial.retrieval.terms import phrase, terms


@dataclass(frozen=True, slots=True)
class Cue:
    """Patterns for a question. One fits if each of its parts has an alternative that occurs."""

    patterns: tuple[tuple[tuple[str, ...], ...], ...]

    @classmethod
    def parse(cls, patterns: list[str]) -> "Cue":
        return cls(tuple(tuple(_alternatives(part) for part in pattern.split()) for pattern in patterns))

    def fits(self, words: str) -> bool:
        """`words` is a text as `phrase` spells it."""
        return any(all(any(one in words for one in part) for part in pattern) for pattern in self.patterns)


@dataclass(frozen=True, slots=True, eq=False)
class Topic:
    formal: tuple[str, ...]
    phrases: tuple[str, ...]
    everyday: Cue

    def names(self, chinese: bool) -> list[str]:
        return [name for name in self.formal if is_chinese(name) == chinese]


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """A kind of answer, such as a duration: how it is asked for, and how it looks in folded text."""

    name: str
    everyday: Cue
    pattern: re.Pattern[str]


@dataclass(frozen=True, slots=True)
class Wording:
    empty: re.Pattern[str]
    topics: tuple[Topic, ...]
    shapes: tuple[Shape, ...]
    vocabulary: frozenset[str]
    glossary: re.Pattern[str]


@cache
def wording() -> Wording:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    empty = sorted((word.replace("_", " ") for word in table["empty"].split()), key=len, reverse=True)
    latin, han = ("|".join(word for word in empty if word.isascii() == wanted) for wanted in (True, False))
    topics = tuple(
        Topic(tuple(row["formal"]), tuple(map(phrase, row["formal"])), Cue.parse(row["everyday"]))
        for row in table["topics"].values()
    )
    letter = rf"[^\W_{HAN}]"
    return Wording(
        re.compile(rf"(?<!{letter})(?:{latin})(?!{letter})|{han}"),
        topics,
        tuple(
            Shape(name, Cue.parse(row["everyday"]), re.compile(row["pattern"])) for name, row in table["shapes"].items()
        ),
        frozenset(
            phrase(
                " ".join(line for row in table["topics"].values() for lines in row.values() for line in lines)
            ).split()
        ),
        re.compile(table["glossary"]),
    )


def content(text: str) -> str:
    """The folded text without the words that say nothing of what is sought."""
    return wording().empty.sub(" ", fold(text))


@lru_cache(maxsize=4096)
def content_terms(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(terms(content(text))))


@lru_cache(maxsize=4096)
def topics_of(question: str) -> tuple[Topic, ...]:
    words = phrase(question)
    return tuple(
        topic
        for topic in wording().topics
        if any(name in words for name in topic.phrases) or topic.everyday.fits(words)
    )


def shapes_of(question: str) -> list[Shape]:
    words = phrase(question)
    return [shape for shape in wording().shapes if shape.everyday.fits(words)]


def _alternatives(part: str) -> tuple[str, ...]:
    return tuple(phrase(alternative.replace("_", " ")) for alternative in part.split("|"))
