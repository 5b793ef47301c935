"""The two tables that the dialogue speaks and listens by: strings.toml and cues.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from doc2dial.core.text import fold_aligned
from doc2dial.retrieval.terms import phrase


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, slots=True)
class Speech:
    """`say("row", title=...)` fills in a string of the user's language."""

    chinese: bool

    def __call__(self, string: str, /, **values: object) -> str:
        return str(_table("strings")["zh" if self.chinese else "en"][string].format(**values))


def said(string: str, line: str) -> dict[str, str] | None:
    """The values that were filled in, if this line is that string in either language."""
    return next((match.groupdict() for form in _forms(string) if (match := form.fullmatch(line))), None)


@cache
def _forms(string: str) -> list[re.Pattern[str]]:
    def pattern(template: str) -> str:
        parts = Formatter().parse(template)
        return "".join(re.escape(text) + (f"(?P<{name}>.+?)" if name else "") for text, name, _, _ in parts)

    return [re.compile(pattern(strings[string])) for strings in _table("strings").values()]


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(_table("cues")["patterns"][name], re.VERBOSE)


def heard(name: str, text: str) -> re.Match[str] | None:
    """Where the text has this cue. The match's offsets hold for the text."""
    return cue(name).search(fold_aligned(text))


def without(name: str, text: str) -> str:
    match = heard(name, text)
    return f"{text[: match.start()]} {text[match.end() :]}" if match else text


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(phrase(_table("cues")[name]).split())


def is_product(schema: str | None) -> bool:
    return schema is not None and schema not in _table("cues")["not_products"]


def comparison_in(text: str) -> str:
    """The name in `operator` of the comparison that the text asks for."""
    patterns: dict[str, str] = _table("cues")["comparisons"]
    return next((name for name, one in patterns.items() if re.search(one, fold_aligned(text), re.VERBOSE)), "eq")


def ordinal_in(text: str) -> int | None:
    """Which of several choices the text picks by its place, from 0."""
    ordinals = _table("cues")["ordinals"]
    for position, word in enumerate(ordinals["words"]):
        if re.match(ordinals["pattern"].format(word=word, number=position + 1), fold_aligned(text.strip())):
            return position
    return None
