"""The terms by which text is searched: English stems, and Chinese characters and their pairs."""

import re
from functools import lru_cache

import Stemmer

from doc2dial.core.text import HAN, fold

_TOKEN = re.compile(rf"([{HAN}]+)|(\d+(?:\.\d+)+|[^\W_{HAN}]+)")


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    # A stemmer must not be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def terms(text: str) -> list[str]:
    found: list[str] = []
    for han, word in _TOKEN.findall(fold(text)):
        if han:
            found += han
            found += map(str.__add__, han, han[1:])
        else:
            found.append(_stem(word))
    return found
