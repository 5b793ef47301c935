"""The parties that a contract names in its opening."""

import re
from collections.abc import Iterator

from doc2dial.core.text import HAN
from doc2dial.extraction.facts.names import names
from doc2dial.extraction.identity.organisations import is_organisation
from doc2dial.extraction.identity.words import LATIN_WORD, is_proper

_OPENING = 4000
_PREAMBLE = 700  # characters after "between"
_BETWEEN = re.compile(r"\b(?:between|among|amongst)\b", re.IGNORECASE)
_INTRODUCED = re.compile(r"(?:^|\band\b|\(\d\)|\d\.)[\s:,]*(?:the )?$", re.IGNORECASE)
_ROLE = re.compile(r",? hereinafter|[^()]{0,120}\((?:the |hereinafter [a-z ]*)?[\"“]")
_HAN_PARTY = re.compile(
    rf"[甲乙]\s*方[^:：\n]{{0,8}}[:：][ \t]*((?![甲乙]\s*方)[{HAN}][{HAN}（）()]{{1,30}})(?![:：{HAN}])"
)


def parties_of(text: str) -> list[str]:
    """The contract's first two parties, or fewer where it says "you" or leaves a blank."""
    found = list(dict.fromkeys(_HAN_PARTY.findall(text, 0, _OPENING)))
    for between in _BETWEEN.finditer(text, 0, _OPENING):
        if len(found) < 2:
            named = list(dict.fromkeys(_named(" ".join(text[between.end() : between.end() + _PREAMBLE].split()))))
            found = max(found, named, key=len)
    return found[:2]


def _named(preamble: str) -> Iterator[str]:
    """Organisations and people that come first or after "and", outside brackets."""
    done = 0
    for span, name in sorted(names(preamble), key=lambda named: (named[0].start, named[0].end)):
        before = preamble[: span.start]
        if span.start < done or before.count("(") > before.count(")") or not _INTRODUCED.search(before):
            continue
        words = LATIN_WORD.findall(name)
        if is_organisation(name) or (
            any(map(is_proper, words)) and (len(words) > 1 or _ROLE.match(preamble, span.end))
        ):
            done = span.end
            yield name
