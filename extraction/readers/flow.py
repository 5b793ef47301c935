"""What the readers of formats without pages share: decoding, joining wrapped lines, and building blocks."""

import re
from collections.abc import Iterable

import chardet

from doc2dial.core.blocks import Block, Kind, Run, Style
from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.core.text import HAN

RAISED = "^"  # parts a number from a superscript, so that a note's mark does not turn $500 into $5001
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252")
_DISGUISED = {b"%PDF-": "a PDF. Rename it to end in .pdf", b"{\\rtf": "in Rich Text Format. Rename it to end in .rtf"}
_STRAY_SHARE = 0.1
_OTHER_ALPHABET = re.compile(rb"[\xe0-\xf6]{5}")  # no Western word has so many accents in a row
_CHARACTERS_A_PAGE = 5000
_UNSPACED = re.compile(rf"[{HAN}\u3000-\u303f\uff00-\uffef]")


def decode(data: bytes, limits: Limits, declared: str | None = None) -> str:
    """What a file declares gives way to Unicode, since editors save a page anew and leave its declaration."""
    for signature, advice in _DISGUISED.items():
        if data.startswith(signature):
            raise UnreadableFileError(f"This file is {advice}.")
    encoding = "utf-8" if _is_utf8(data) else _detected(data)
    if declared and not any(name.startswith("utf") for name in (declared, encoding or "")):
        encoding = declared
    if encoding is None or "\0" in (text := data.decode(encoding, "replace")):
        raise UnreadableFileError(
            "This is not a text file in UTF-8, UTF-16, GB18030, Big5 or Windows-1252. Save it as UTF-8."
        )
    check_length(len(text), limits)
    return text.removeprefix("\ufeff")


def check_pages(pages: int, limits: Limits) -> None:
    if pages > limits.pages:
        raise LimitError(f"It has {pages} pages, over the limit of {limits.pages}. Split it, or raise the limit.")


def check_length(characters: int, limits: Limits) -> None:
    """Apply the limit on pages to a format that has none."""
    if characters > limits.pages * _CHARACTERS_A_PAGE:
        raise LimitError(f"The text is longer than the limit of {limits.pages} pages. Split it, or raise the limit.")


def _is_utf8(data: bytes) -> bool:
    """A few stray bytes, as in a file cut short, must not garble all the rest."""
    text = data.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return "\0" not in text and text.count("\ufffd") <= _STRAY_SHARE * beyond_ascii


def _detected(data: bytes) -> str | None:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data), compat_names=False)["encoding"]
    if encoding == "big5hkscs" and "\ufffd" not in data.decode("cp950", "replace"):
        return "cp950"  # Big5 as Windows writes it, which has other punctuation
    return None if encoding == "cp1252" and _OTHER_ALPHABET.search(data) else encoding


def joint(before: str, after: str) -> str:
    """What stands between two wrapped lines: a space, except in Chinese and inside a hyphenated word."""
    hyphenated = before.endswith("-") and before[-2:-1].isalpha()
    return "" if hyphenated or _UNSPACED.match(before[-1:]) or _UNSPACED.match(after[:1]) else " "


def paragraph(pieces: Iterable[tuple[str, Style]], kind: Kind = Kind.TEXT, level: int | None = None) -> Block:
    """A block of these styled pieces, without white space at its ends."""
    pieces = list(pieces)
    whole = "".join(text for text, _ in pieces)
    kept, position = whole.strip(), len(whole.lstrip()) - len(whole)
    runs = []
    for text, style in pieces:
        start, end = max(position, 0), min(position + len(text), len(kept))
        position += len(text)
        if start < end:
            runs.append(Run(start, end, style))
    return Block(kept, Kind.SECTION_TITLE if level else kind, runs=tuple(runs), level=level)
