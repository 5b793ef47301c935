"""The word lists of lexicon.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from doc2dial.core.text import fold

LEXICON = Path(__file__).with_name("lexicon.toml")


@dataclass(frozen=True)
class Lexicon:
    places: dict[str, str]
    place: re.Pattern[str]
    not_places: frozenset[str]
    not_in_names: frozenset[str]
    general_words: frozenset[str]


@cache
def lexicon() -> Lexicon:
    lists = tomllib.loads(LEXICON.read_text(encoding="utf-8"))
    usual = [name.strip() for name in lists["places"].split(",")]
    places = {fold(name): name for name in usual}
    places |= {fold(other): name for name, others in lists["other_names"].items() for other in (name, *others)}
    spellings = (name.replace(" ", r"\s+").replace("'", "['’]") for name in sorted(places, key=len, reverse=True))
    return Lexicon(
        places,
        re.compile(rf"(?<![a-z])(?:{'|'.join(spellings)})(?![a-z])"),
        frozenset(lists["not_places"].split()),
        frozenset(lists["not_in_names"].split()),
        frozenset(word.removesuffix("s") for word in lists["general_words"].split()),
    )
