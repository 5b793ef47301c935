"""The terms by which text is searched: English stems, and Chinese characters and their pairs."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import Stemmer

from doc2dial.core.text import HAN, fold, fold_aligned

_TOKEN = re.compile(rf"([{HAN}]+)|(\d+(?:\.\d+)+|[^\W_{HAN}]+)")
_WORD = re.compile(rf"([{HAN}])|(\d+(?:\.\d+)+|[^\W_{HAN}]+)")


class Word(NamedTuple):
    """An English stem or a Chinese character, and where it stands in its text."""

    term: str
    start: int
    end: int


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    # A stemmer must not be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@cache
def _stop_words() -> re.Pattern[str]:
    listed = Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split()
    listed.sort(key=len, reverse=True)
    english = "|".join(word for word in listed if word.isascii())
    chinese = "|".join(word for word in listed if not word.isascii())
    letter = rf"[^\W_{HAN}]"
    return re.compile(rf"(?<!{letter})(?:{english})(?!{letter})|{chinese}")


@lru_cache(maxsize=4096)
def content_terms(text: str) -> tuple[str, ...]:
    """The terms of a question, each once, without its stop words."""
    return tuple(dict.fromkeys(terms(_stop_words().sub(" ", fold(text)))))


def terms(text: str) -> list[str]:
    """Every term of a text, as often as it occurs."""
    found: list[str] = []
    for han, word in _TOKEN.findall(fold(text)):
        if han:
            found += han
            found += map(str.__add__, han, han[1:])
        else:
            found.append(_stem(word))
    return found


def words(text: str) -> list[Word]:
    return [Word(match[1] or _stem(match[2]), *match.span()) for match in _WORD.finditer(fold_aligned(text))]


def phrase(text: str) -> str:
    """The words with a space around each, so that `phrase(a) in phrase(b)` finds whole words in any inflection."""
    return f" {' '.join([han or _stem(word) for han, word in _WORD.findall(fold(text))])} "
