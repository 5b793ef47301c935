"""The places where a document says whose it is: a greeting, "we means", a letterhead, the file's properties."""

import re
from collections import Counter
from itertools import islice, pairwise

from doc2dial.core.text import HAN, fold, is_chinese
from doc2dial.extraction.identity.name_evidence import NameEvidence
from doc2dial.extraction.identity.organisations import is_organisation, letterhead, organisations, short_name
from doc2dial.extraction.identity.words import KINDS, LATIN_WORD, is_proper

_LETTERHEAD_LINES = 10
_MOST_PAGES = 0.75
_FEWEST_MENTIONS = 3
_MOST_LOOKED_AT = 20
_REACH = 80  # characters before a cue in which the name is looked for
_OPENING = 3000
_NAME = r"(?:[Tt]he |[Yy]our )?((?:[A-Z][\w&’'-]*|[a-z]+[A-Z]\w*)(?: (?:of |& )?[A-Z][\w&’'-]*){0,5})"
_NAME_BEFORE = re.compile(rf"\b{_NAME}(?:,? (?:Inc|Ltd|LLC|N\.A))?[.®™]? ?$")
_GREETING = re.compile(rf"(?:Welcome\s(?:to|TO)|WELCOME\sTO|for choosing|©|Copyright)[ ©\d,–-]*\s?{_NAME}")
_TRADING_NAME = re.compile(r" is a (?:registered )?(?:trading name|trading style|brand) of")
_WE_MEANS = re.compile(
    r"(?:(?:ssued|nderwritten|ublished) by:?|(?:Company|Insurer)(?:\W+means|:)"
    rf"|\b(?:We|we|WE)\W+(?:(?:or|and)\W+)?(?i:us|our)\b[^.\n]{{0,40}}?(?:means?|refers? to|[:|–-]))\s*{_NAME}"
)
_CALLED_WE = re.compile(r"\(\W?(?:[^()\n]{0,30}[\"“‘])?(?:[Ww]e|[Uu]s)[\"”’,]")
_HAN_WE_MEANS = re.compile(r"(?:本公司|我们|保险人)\W{0,3}[均是系]?指|版权所有")
_HAN_REACH = 30
_FILING_NUMBER = re.compile(
    rf"([{HAN}]{{2,8}})\)?[\[〔【(]\d{{4}}[\]〕】)][{HAN}]*保险"
)  # as 青禾人寿[2020]健康保险1号
_AFTER_DETERMINER = re.compile(r"\b(?:[Tt]he|[Yy]our|to|[Tt]his|an?|choosing) ((?:[A-Z]\S* ?){1,3})$")


def attributions_of(evidence: NameEvidence, title: str) -> dict[str, list[str]]:
    """The names found in each way. A host is the brand that sells a product, and a speaker the company behind it."""
    return {
        "host": _hosts(evidence),
        "speaker": _speakers(evidence),
        "letterhead": _letterheads(evidence),
        "author": _authors(evidence),
        "before_title": _before_title(evidence, title),
    }


def _hosts(evidence: NameEvidence) -> list[str]:
    if evidence.chinese:
        return [evidence.text[slice(*match.span(1))] for match in _FILING_NUMBER.finditer(evidence.folded, 0, _OPENING)]
    return [*_GREETING.findall(evidence.text), *_names_before(_TRADING_NAME, evidence.text)]


def _speakers(evidence: NameEvidence) -> list[str]:
    text = evidence.text
    if not evidence.chinese:
        return [*_WE_MEANS.findall(text), *_names_before(_CALLED_WE, text)]
    after = (text[cue.end() : cue.end() + _HAN_REACH] for cue in _HAN_WE_MEANS.finditer(evidence.folded))
    return [name for words in after for name in organisations(words)]


def _names_before(cue: re.Pattern[str], text: str) -> list[str]:
    names = (_NAME_BEFORE.search(text, max(match.start() - _REACH, 0), match.start()) for match in cue.finditer(text))
    return [name[1] for name in names if name]


def _letterheads(evidence: NameEvidence) -> list[str]:
    """The organisations that have a line to themselves on the cover, or in a running header."""
    lines = [line.text for line in evidence.cover[:_LETTERHEAD_LINES] if not line.page]
    lines += [header for header, share in evidence.headers.items() if share > _MOST_PAGES]
    alone = [line for line in lines if not is_chinese(line) and is_organisation(line) and _NAME_BEFORE.match(line)]
    return [*organisations("\n".join(alone)), *filter(None, map(letterhead, lines))]


def _authors(evidence: NameEvidence) -> list[str]:
    """The author and company in the file's properties, if the text has them too. An author is often just a typist."""
    names = (" ".join(name[:_REACH].split()) for name in (evidence.metadata.company, evidence.metadata.author))
    return [
        name
        for name in names
        if evidence.mentions(short_name(name)) >= (1 if is_organisation(name) else _FEWEST_MENTIONS)
    ]


def _before_title(evidence: NameEvidence, title: str) -> list[str]:
    """The names that the text puts before words of the title, as "Acme" in "your Acme Home Insurance"."""
    found: Counter[str] = Counter()
    excluded = {*fold(title).split(), *KINDS}
    for pair in islice(pairwise(LATIN_WORD.findall(title)), 2):
        for before in evidence.words.split(f" {' '.join(pair)} ", _MOST_LOOKED_AT)[:-1]:
            if (name := _AFTER_DETERMINER.search(before[-_REACH:])) and excluded.isdisjoint(fold(name[1]).split()):
                found[name[1]] += 1
    repeated = {name for name, count in found.items() if count > 1 and " " not in name}
    return [name for name in found if name in repeated or name.isupper() or any(map(is_proper, name.split()))]
