"""The forms in which the words of a name may be typed."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from doc2dial.core.document import Listing
from doc2dial.core.text import fold_aligned
from doc2dial.retrieval.terms import content_terms, words

_NAME_CHARACTERS = 200
_LONGEST_INITIALS = 6
_SHORTEST_NUMBER = 3
# Chinese abbreviates by leaving characters out: 个保法 for 个人信息保护法.
_MOST_SKIPPED = 5
_LETTERS_OR_DIGITS = re.compile(r"\d+|\D+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


class Token(NamedTuple):
    """A word, a number or a Chinese character. `text` is folded, and `term` is also stemmed."""

    text: str
    term: str
    start: int
    end: int

    @property
    def stands_alone(self) -> bool:
        """Whether it can identify anything without a neighbour, as a letter or a small number cannot."""
        return len(self.text) >= (_SHORTEST_NUMBER if self.text[0].isdigit() else 2) and not self.is_stop_word

    @property
    def is_stop_word(self) -> bool:
        return self.text == "i" or (len(self.text) > 1 and not content_terms(self.text))


class Form(NamedTuple):
    """A string to look up, which is made of the tokens `first` to `last`."""

    text: str
    first: int
    last: int


class NameRole(StrEnum):
    TITLE = "title"
    PUBLISHER = "publisher"
    ALIAS = "alias"
    FILE = "file"


@dataclass(frozen=True, slots=True)
class Name:
    """One name of a document. Both tables map a typed form to the positions of the tokens that it stands for."""

    tokens: tuple[Token, ...]
    exact: dict[str, tuple[int, ...]]
    abbreviated: dict[str, tuple[int, ...]]
    role: NameRole


def tokens_of(text: str) -> list[Token]:
    """Letters are parted from digits, so that GY56 and GY-56 are the same."""
    folded, found = fold_aligned(text), []
    for term, start, end in words(text):
        parts = list(_LETTERS_OR_DIGITS.finditer(folded, start, end))
        if len(parts) == 1:
            found.append(Token(folded[start:end], term, start, end))
        else:
            found += [Token(part[0], word.term, *part.span()) for part in parts for word in words(part[0])]
    return found


def forms_of(tokens: Sequence[Token], known: Container[str] = ()) -> Iterator[Form]:
    """Each word, and each pair of neighbours written as one: a Chinese word, "plan b", "travel care".

    A pair with a stop word, such as "all state", is given only if it is `known`.
    """
    for position, token in enumerate(tokens):
        if token.stands_alone:
            yield Form(token.term, position, position)
    for position, (one, other) in enumerate(pairwise(tokens)):
        gap = 1 if one.text.isascii() or other.text.isascii() else 0
        if other.start - one.end <= gap and (
            one.text + other.term in known or not (one.is_stop_word or other.is_stop_word)
        ):
            yield Form(one.text + other.term, position, position + 1)


@lru_cache(maxsize=20_000)
def names_of(listing: Listing) -> tuple[Name, ...]:
    """Its title, its file's name, and the names of its identity."""
    identity = listing.identity
    roles = [
        *((text, NameRole.TITLE) for text in dict.fromkeys([listing.title, identity.name])),
        (identity.publisher, NameRole.PUBLISHER),
        *((text, NameRole.ALIAS) for text in dict.fromkeys([*identity.aliases, *identity.parties])),
        (PurePath(listing.name).stem, NameRole.FILE),
    ]
    names = (_name(text[:_NAME_CHARACTERS], role) for text, role in roles)
    return tuple(name for name in names if name.tokens)


@lru_cache(maxsize=20_000)
def skipping_pairs(characters: tuple[str, ...]) -> dict[str, tuple[int, ...]]:
    """Each pair of Chinese characters that stand near each other in a name, with their positions."""
    han = [(position, one) for position, one in enumerate(characters) if not one.isascii()]
    return {
        one + other: (first, last)
        for at, (first, one) in enumerate(han)
        for last, other in han[at + 1 : at + 2 + _MOST_SKIPPED]
    }


def _name(text: str, role: NameRole) -> Name:
    parted = _CAMEL_HUMP.sub(" ", text)
    tokens = tokens_of(parted)
    exact = {form.text: tuple(range(form.first, form.last + 1)) for form in forms_of(tokens)}
    if parted != text:
        whole = [token for token in tokens_of(text) if token.stands_alone and token.term not in exact]
        exact |= {one.term: tuple(at for at, part in enumerate(tokens) if part.text in one.text) for one in whole}
    return Name(tuple(tokens), exact, dict(_initials(tokens)), role)


def _initials(tokens: Sequence[Token]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The initials of every run of words, with and without its stop words: DOJ and DJ for Department of Justice."""
    latin = [at for at, token in enumerate(tokens) if token.text.isascii() and token.text.isalpha()]
    for positions in dict.fromkeys([tuple(latin), tuple(at for at in latin if not tokens[at].is_stop_word)]):
        letters = "".join(tokens[at].text[0] for at in positions)
        for first in range(len(positions)):
            for end in range(first + 2, min(first + _LONGEST_INITIALS, len(positions)) + 1):
                yield letters[first:end], positions[first:end]
