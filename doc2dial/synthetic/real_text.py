"""Real headings and sentences, recovered from a folder of plain text and Markdown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from doc2dial.core.errors import InputError
from doc2dial.core.limits import Limits
from doc2dial.core.text import is_chinese, sentences
from doc2dial.extraction.readers.flow import decode

CHARACTERS_PER_FILE = 30_000
SENTENCES_PER_PASSAGE = 10
_UNPRINTABLE = re.compile(r"[^ -~‘’“”–—§\u4e00-\u9fa5，。、；：？！（）《》％]|[*_|{}]")
_TITLE_WORD = r"[A-Z][A-Za-z'’/-]+[;,]?"
_ENGLISH_HEADING = re.compile(
    rf"(?<=\s)(?<![a-z,] )(?:(?:Section |SECTION )?\d{{1,2}}(?:\.\d{{1,2}}\.?|\.)|\([a-z]\))\s+"
    rf"({_TITLE_WORD}(?: (?:{_TITLE_WORD}|of|and|to|for|the|on|in|by|or|with|upon|&)){{0,9}})[.:]\s+(?=[A-Z(\"“])"
)
_CHINESE_HEADING = re.compile(
    r"^\s*(?:\d{1,2}(?:\.\d{1,2}){1,2}|第[一二三四五六七八九十]+条)\s+([\u4e00-\u9fa5、（）]{2,22})[ \t]*$", re.M
)
_MARKDOWN_HEADING = re.compile(r"^#{2,} (.{2,90})$", re.M)
_LEADING_MARKER = re.compile(r"^(?:[（(]\w{1,4}[)）]|[\d.]+[、．]?(?=\s|\D)|[一二三四五六七八九十]+、|[-•])\s*")
_SENTENCE = {
    "en": re.compile(
        r"[A-Z\"“](?!.*(?:\d\.\d+\.? [A-Z]|\.\.|Source:|Page \d|[A-Z]{4,} [A-Z]{4,} [A-Z][a-z])).{25,520}[.?]"
    ),
    "zh": re.compile(r"[\u4e00-\u9fa5](?!.*(?:\.\.|\d\.\d+\w{6})).{6,170}[。？]"),
}


class TitledPassage(NamedTuple):
    title: str
    sentences: list[str]


RealText = dict[tuple[str, str], list[TitledPassage]]  # by language, and "legal" or "guide"


def _clean(text: str, language: str) -> str:
    return _UNPRINTABLE.sub("", (" " if language == "en" else "").join(text.split()))


def _sentences(body: str, language: str) -> list[str]:
    text = _clean(re.sub(r"(?m)^(?:#.*|- )", "", body), language)
    found = (_LEADING_MARKER.sub("", span.of(text)) for span in sentences(text))
    return [sentence for sentence in found if _SENTENCE[language].fullmatch(sentence)][:SENTENCES_PER_PASSAGE]


def passages(text: str, language: str, markdown: bool) -> Iterator[TitledPassage]:
    """The titled passages whose headings are plain to see. The rest is passed over."""
    pattern = _MARKDOWN_HEADING if markdown else _CHINESE_HEADING if language == "zh" else _ENGLISH_HEADING
    pieces = pattern.split(text)
    for heading, body in zip(pieces[1::2], pieces[2::2], strict=True):
        title = _LEADING_MARKER.sub("", _clean(heading, language)).strip(" .:：。")
        if len(title) > 1 and (found := _sentences(body[:2500], language)):
            yield TitledPassage(title, found)


def _files(folders: Iterable[Path]) -> Iterator[Path]:
    for folder in folders:
        found = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".txt", ".md"))
        if not found:
            raise InputError(f"{folder} holds no .txt or .md file. Name a folder of text, or leave it out.")
        yield from found


def read_real_text(folders: Sequence[Path]) -> RealText:
    real_text: RealText = defaultdict(list)
    for path in _files(folders):
        text = decode(path.read_bytes(), Limits())[:CHARACTERS_PER_FILE]
        language, markdown = "zh" if is_chinese(text[:2000]) else "en", path.suffix.lower() == ".md"
        real_text[language, "guide" if markdown else "legal"] += passages(text, language, markdown)
    return real_text
