"""Completing a title from the lines beside it on the cover."""

import re
from collections.abc import Sequence

from doc2dial.core.text import fold, is_chinese, width
from doc2dial.extraction.identity.cover import CoverLine
from doc2dial.extraction.identity.organisations import is_organisation
from doc2dial.extraction.identity.phrases import (
    LONGEST_TITLE,
    USUAL_BYTES,
    bare_title,
    contains,
    could_be_title,
    is_talk,
    says_little,
)
from doc2dial.extraction.identity.words import KIND, ends_in_kind, is_generic

_REACH = 2  # lines on each side
_SUBTITLE_WORDS = 8
_BRACKETED_WORDS = 3
_SHORT_BYTES = 25
_DISPLAY_SIZE = 1.06  # times the body's
_AS_LARGE = 0.95
_LINK = re.compile("and|of|for|&|on|to", re.IGNORECASE)  # a line that starts or ends so is part of a longer title


def with_neighbours(title: str, lines: Sequence[int], cover: Sequence[CoverLine]) -> list[str]:
    """The title at these lines, with those above it that name the product and those below that give its kind.

    A title that is only a kind, such as "User Guide", goes after the subject printed under it.
    """
    parts, head = [title], cover[lines[0]]
    below = cover[lines[-1] + 1 : lines[-1] + 1 + _REACH]
    above = cover[max(lines[0] - _REACH, 0) : lines[0]][::-1]
    for side, completes in ((below, _completes_below), (above, _completes_above)):
        for line in side:
            text, whole = bare_title(line.text), " ".join(parts)
            if contains(whole, text) or is_organisation(text):
                continue
            if line.page != head.page or len(whole + text) > LONGEST_TITLE or not completes(line, text, whole, head):
                break
            parts = [text] if contains(text, whole) else [*parts, text] if side is below else [text, *parts]
    is_kind = parts[0] == title and is_generic(title) and not any(map(str.isdigit, title))
    return [*parts[1:], title] if is_kind and not any(KIND.search(fold(part)) for part in parts[1:]) else parts


def _completes_below(line: CoverLine, text: str, title: str, head: CoverLine) -> bool:
    displayed = line.size > _DISPLAY_SIZE or line.bold
    if text[:1] in "(（" and text[-1:] in ")）":
        short = len(text.split()) <= _BRACKETED_WORDS and not any(map(str.isdigit, text))
        return short and _is_phrase(text[1:-1], title) and (displayed or line.size >= _AS_LARGE * head.size)
    if not _is_phrase(text, title):
        return False
    if _LINK.fullmatch(title.split()[-1]) or _LINK.fullmatch(text.split()[0]):
        return line.size >= _AS_LARGE * head.size
    if says_little(title):
        return displayed and width(text) <= USUAL_BYTES
    if KIND.search(fold(title)):
        return displayed and is_generic(text) and len(text.split()) == 2  # as "Policy Wording"
    gives_kind = ends_in_kind(text) and (displayed or len(text.split()) > 1)
    return _is_short(text) and (gives_kind or _is_as_large(line, head))


def _completes_above(line: CoverLine, text: str, title: str, head: CoverLine) -> bool:
    if not (_is_phrase(text, title) and _is_short(text)):
        return False
    if _LINK.fullmatch(title.split()[0]) or _LINK.fullmatch(text.split()[-1]):
        return True
    gives_kind = ends_in_kind(text) and not KIND.search(fold(title))
    return gives_kind or _is_as_large(line, head) or (width(title) < _SHORT_BYTES and line.size > _DISPLAY_SIZE)


def _is_phrase(text: str, title: str) -> bool:
    """Whether the text is not a slogan, a labelled field, or the title again in another language."""
    translation = is_chinese(text) != is_chinese(title) and KIND.search(fold(text)) and KIND.search(fold(title))
    return could_be_title(text) and not (is_talk(text) or ":" in fold(text) or translation)


def _is_short(text: str) -> bool:
    return len(text.split()) <= _SUBTITLE_WORDS and width(text) <= USUAL_BYTES


def _is_as_large(line: CoverLine, head: CoverLine) -> bool:
    return line.size >= _AS_LARGE * head.size > _DISPLAY_SIZE
