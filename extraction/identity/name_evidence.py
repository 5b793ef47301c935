"""The parts of a file that may show its name: the cover, running headers, metadata, the file name and the text."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePath

from doc2dial.core.blocks import FURNITURE, Kind, Metadata, Reading
from doc2dial.core.document import Document
from doc2dial.core.text import fold_aligned, is_chinese, letters
from doc2dial.extraction.facts.names import tidy
from doc2dial.extraction.identity.cover import LONGEST_LINE, CoverLine, cover_lines
from doc2dial.extraction.identity.words import ADDRESS, LATIN_WORD, is_ordinary

_OPENING_CHARACTERS = 40_000
_CLOSING_CHARACTERS = 6_000
_FIRST_HEADINGS = 30
_MOST_HEADERS = 12
_SMALL_WORDS = frozenset({"a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to", "with"})
_SHORT_ACRONYM = 3
_LONG_ACRONYM = 4
_BEFORE_ABSTRACT = 2500  # characters
_ABSTRACT = re.compile(r"^\W*(?:Abstract|ABSTRACT)\b", re.MULTILINE)
_HEADER_BREAK = re.compile(
    r"\s*(?:[|•·©\n]|\s[-–—/]\s|\.\s+(?=[A-Z][a-z])|\s{2,}"
    r"|(?i:\bpage\s*\d+(?:\s*of\s*\d+)?|\b\d+\s+of\s+\d+\b)|[第共]\s*\d+\s*页"
    r"|^\d{1,3}\b(?![(./])|(?<![\w.(-])\d{1,3}$)\s*"
)
_FILE_NOISE = re.compile(
    r"^\d{1,2}(?=[\s._-])|^\(\d+\)|\(\d\)$|[(（]?\d{6,}[)）]?"  # serial numbers
    r"|\.(?:docx?|pdf|indd|html?|txt)\b|^microsoft word - "  # what a converter leaves
    r"|%20|[{}\[\]_+]|(?<=[a-z\d])-(?=[a-z])|(?<=[a-z])-(?=\d)",  # what stands for a space
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class NameEvidence:
    """What `evidence_of` gathers from one file."""

    printed_title: str  # by the structure model
    declared: bool  # whether the file marks that as its title
    headings: frozenset[str]  # the letters of the first ones
    cover: tuple[CoverLine, ...]
    pictured_cover: bool  # whether the first page has no text
    headers: dict[str, float]  # the parts of running headers and footers; 1 for those on half of the pages or more
    metadata: Metadata
    file_name: str
    chinese: bool
    is_paper: bool  # whether it opens with an abstract
    text: str  # of a long document, the start and the end
    folded: str  # `text` folded, with the same offsets
    words: str  # the Latin words outside web addresses, each between spaces
    word_counts: Counter[str]
    spellings: dict[str, list[str]]  # by the word in lower case, commonest first

    def mentions(self, phrase: str) -> int:
        """How often the text has the phrase, as it is written or in capitals."""
        if is_chinese(phrase):
            return self.text.count(phrase)
        words = LATIN_WORD.findall(phrase)
        if not words or any(word.lower() not in self.spellings for word in words):
            return 0
        spaced = f" {' '.join(words)} "
        return sum(self.words.count(form) for form in {spaced, spaced.upper()})

    def recased(self, name: str) -> str:
        """A name that is all in one case, with each word capitalised or as the text writes it."""
        if not (name.isupper() or name.islower()) or is_chinese(name):
            return name
        return LATIN_WORD.sub(lambda word: self._recased(word[0], first=word.start() == 0), name)

    def _recased(self, word: str, first: bool) -> str:
        lower = word.lower()
        spellings = self.spellings.get(lower, [])
        mixed = [spelling for spelling in spellings if not spelling.isupper()]
        if not first and lower in _SMALL_WORDS:
            return lower
        if is_ordinary(word) and (len(word) > _SHORT_ACRONYM or mixed or word.islower() or lower in _SMALL_WORDS):
            return word.capitalize()
        if mixed and 2 * self.word_counts[mixed[0]] >= self.word_counts[word.upper()] - 2:
            return mixed[0].capitalize() if mixed[0].islower() else mixed[0]
        is_short = len(word) <= _LONG_ACRONYM and (spellings or word.isupper())
        is_acronym = is_short or re.search(rf" {re.escape(word.upper())} [a-z]", self.words)
        return word.upper() if is_acronym or not word.isalpha() else word.capitalize()


def evidence_of(reading: Reading, document: Document) -> NameEvidence:
    blocks = [block for block in reading.blocks if block.kind not in FURNITURE and block.text.strip()]
    text = "\n".join(block.text for block in reading.blocks if block.kind is not Kind.WATERMARK)
    if len(text) > _OPENING_CHARACTERS + _CLOSING_CHARACTERS:
        text = f"{text[:_OPENING_CHARACTERS]}\n{text[-_CLOSING_CHARACTERS:]}"
    text = text.replace("™", "").replace("®", "")
    words = LATIN_WORD.findall(ADDRESS.sub(" ", text))
    counts = Counter(words)
    spellings = defaultdict(list)
    for word, _ in counts.most_common():
        spellings[word.lower()].append(word)
    return NameEvidence(
        printed_title=document.title,
        headings=frozenset(
            letters(section.heading) for section in document.sections[:_FIRST_HEADINGS] if section.level
        ),
        declared=any(block.kind is Kind.TITLE for block in blocks),
        cover=tuple(cover_lines(blocks, text)),
        pictured_cover=bool(blocks) and blocks[0].page > 1,
        headers=_headers(reading),
        metadata=reading.metadata,
        file_name=file_words(PurePath(reading.source).stem),
        chinese=is_chinese(text[:_CLOSING_CHARACTERS]),
        is_paper=bool(_ABSTRACT.search(text, 0, _BEFORE_ABSTRACT)),
        text=text,
        folded=fold_aligned(text),
        words=f" {' '.join(words)} ",
        word_counts=counts,
        spellings=dict(spellings),
    )


def file_words(stem: str) -> str:
    """A file's name as words, without a leading serial number or the mark of a copy."""
    return " ".join(_FILE_NOISE.sub(" ", stem[:LONGEST_LINE]).split())


def _headers(reading: Reading) -> dict[str, float]:
    pages: dict[str, set[int]] = defaultdict(set)
    for block in reading.blocks:
        if block.kind in (Kind.HEADER, Kind.FOOTER):
            for part in _HEADER_BREAK.split(ADDRESS.sub("|", block.text[:LONGEST_LINE])):
                if any(map(str.isalpha, part)):
                    pages[tidy(part)].add(block.page)
    counts = Counter({part: len(on) for part, on in pages.items() if len(on) > 1})
    return {part: min(2 * count / max(len(reading.pages), 1), 1) for part, count in counts.most_common(_MOST_HEADERS)}
