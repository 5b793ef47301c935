"""The dialogue's two tables of wording: strings.toml for what it says, and cues.toml for what it listens for."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from doc2dial.core.document import Span
from doc2dial.core.text import HAN, fold_aligned
from doc2dial.retrieval.terms import content_terms, phrase

_LOOSE_PUNCTUATION = re.compile(r"\s+(?=[,.?!;:])|\s*(?:[,:，]|\s['’-])\s*(?=[.?!？]|$)|(?<=[.,]),")


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, slots=True)
class Speech:
    """`say("chosen", title=...)` fills in a string of the user's language."""

    chinese: bool

    def __call__(self, string: str, /, **values: object) -> str:
        return str(_table("strings")["zh" if self.chinese else "en"][string].format(**values))


def said(string: str, line: str) -> dict[str, str] | None:
    """The values that were filled in, if this line is that string in either language."""
    return next((match.groupdict() for form in _forms(string) if (match := form.fullmatch(line))), None)


@cache
def _forms(string: str) -> list[re.Pattern[str]]:
    def as_pattern(template: str) -> str:
        parts = Formatter().parse(template)
        return "".join(re.escape(text) + (f"(?P<{name}>.+)" if name else "") for text, name, _, _ in parts)

    return [re.compile(as_pattern(strings[string])) for strings in _table("strings").values()]


def pattern(name: str) -> str:
    """A cue's regular expression, with each <part> filled in from the table's parts."""
    parts = _table("cues")["parts"]
    filled = re.sub(r"(?<!\?P)<(?!han>)(\w+)>", lambda part: f"(?:{parts[part[1]]})", _table("cues")["patterns"][name])
    return filled.replace("<han>", f"[{HAN}]")


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(pattern(name), re.VERBOSE)


def heard(name: str, text: str) -> re.Match[str] | None:
    """Where the text has this cue. The match's offsets hold for the text."""
    return cue(name).search(fold_aligned(text))


def without(name: str, text: str) -> str:
    """The text without any occurrence of this cue."""
    return without_spans(text, (Span(*match.span()) for match in cue(name).finditer(fold_aligned(text))))


def without_spans(text: str, spans: Iterable[Span]) -> str:
    """The text without these parts, which may overlap, and without the punctuation that they leave dangling."""
    kept, position = [], 0
    for start, end in sorted(spans):
        kept.append(text[position:start])
        position = max(position, end)
    if not kept:
        return text
    joined = " ".join(" ".join([*kept, text[position:]]).split())
    return _LOOSE_PUNCTUATION.sub("", joined).lstrip(",，.。:：、-–— ")


def content_words(text: str) -> frozenset[str]:
    """The English stems and Chinese characters of a text, without its stop words."""
    return frozenset(term for term in content_terms(text) if term.isascii() or len(term) == 1)


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(phrase(_table("cues")[name]).split())


def is_product(schema: str | None) -> bool:
    """Whether documents of this schema are rivals, so that one's terms must never be given for another's."""
    return schema is not None and schema not in _table("cues")["not_products"]


def ordinal_in(text: str) -> int | None:
    """Which of several choices the text picks by its place, counting from 0."""
    ordinals = _table("cues")["ordinals"]
    for position, word in enumerate(ordinals["words"]):
        if re.match(ordinals["pattern"].format(word=word, number=position + 1), fold_aligned(text.strip())):
            return position
    return None
