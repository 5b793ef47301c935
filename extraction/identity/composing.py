"""Putting a document's name together from its title and its brand or parties."""

import re
from collections.abc import Sequence

from doc2dial.core.text import fold, is_chinese, letters
from doc2dial.extraction.facts.names import tidy
from doc2dial.extraction.identity.brands import Brand
from doc2dial.extraction.identity.name_evidence import NameEvidence
from doc2dial.extraction.identity.organisations import short_name
from doc2dial.extraction.identity.phrases import says_little
from doc2dial.extraction.identity.words import LATIN_WORD, LAWS, ends_in_kind, is_proper, kind_of

# The score that a brand needs. It is lower the less the title says by itself.
_FOR_GENERIC_TITLE = 3.0
_FOR_PLAIN_TITLE = 4.0
_FOR_DISTINCT_TITLE = 4.5
_WITHOUT_SIGN_OF_ISSUER = 2.5  # more, for a name that may be only a product's or a place's
_SHORT_TITLE_WORDS = 5
_SHORTEST_INSIDE_WORD = 4  # letters of a brand that count even inside a word, as "Acme" in "AcmeCare"
_HAN_BRAND = 2  # the characters by which a title names a company, as 青禾 does 青禾人寿
_HAN_ISSUER = re.compile(r"^.{1,8}[省市区县]|中华人民共和国|^国家|^全国|大学(?!生)|公司")
_ARTICLE = re.compile(r"(?:your|the|an?) ", re.IGNORECASE)


def brand_of(brands: Sequence[Brand], title: str, evidence: NameEvidence) -> Brand | None:
    """Choose a brand, if any is sure enough. Issuers come before products; a law takes only a place or a letterhead."""
    if kind_of(title) in LAWS:
        return next((brand for brand in brands if brand.signs & {"letterhead", "leads_file_name"}), None)
    least = _least_score(title, evidence)
    sure = [brand for brand in brands if brand.score >= least + _WITHOUT_SIGN_OF_ISSUER * _is_doubtful(brand)]
    return min(sure, key=lambda brand: (not brand.is_issuer, is_chinese(brand.name) != is_chinese(title)), default=None)


def _is_doubtful(brand: Brand) -> bool:
    return not brand.is_issuer and "leads_file_name" not in brand.signs


def full_name(title: str, brand: Brand | None, parties: Sequence[str], evidence: NameEvidence) -> str:
    """Add the brand or parties that a title lacks: "Acme Travel Policy", "Supply Agreement (Acme and Zenith)".

    A paper's title, and one that the file declares, stand as they are unless they say too little.
    """
    if (evidence.declared or evidence.is_paper) and not says_little(title):
        return title
    if len(parties) > 1:
        first, second = (evidence.recased(short_name(party)) for party in parties)
        if first == second or _names(title, first) or _names(title, second):
            return title
        return f"{title}（{first}与{second}）" if is_chinese(title) else f"{title} ({first} and {second})"
    if brand is None or _names(title, brand.name) or _HAN_ISSUER.search(fold(title)):
        return title
    return _prefixed(brand.name, title)


def _prefixed(brand: str, title: str) -> str:
    """Put the brand before the title. Words that they share are written once, and a long title gets a colon."""
    if len(title.split()) > _SHORT_TITLE_WORDS and not ends_in_kind(title) and not kind_of(title):
        return f"{brand}: {title}"
    title = title[article.end() :] if (article := _ARTICLE.match(title)) else title
    starts = range(1, len(brand) - 1) if is_chinese(brand) else [at + 1 for at, mark in enumerate(brand) if mark == " "]
    shared = next((at for at in starts if fold(title).startswith(fold(brand[at:]))), len(brand))
    return tidy(f"{brand[:shared]} {title}")


def _least_score(title: str, evidence: NameEvidence) -> float:
    if says_little(title):
        return _FOR_GENERIC_TITLE
    distinct = any(map(is_proper, LATIN_WORD.findall(title))) or not kind_of(title)
    return _FOR_DISTINCT_TITLE if distinct else _FOR_PLAIN_TITLE


def _names(title: str, brand: str) -> bool:
    """Whether the title has the brand, or starts with its first word, or has a proper name that is part of it."""
    if is_chinese(brand):
        return letters(brand)[:_HAN_BRAND] in letters(title)
    words = [letters(word) for word in LATIN_WORD.findall(title)]
    own = LATIN_WORD.findall(brand) or [brand]
    whole = letters(brand) in (letters(title) if len(letters(brand)) >= _SHORTEST_INSIDE_WORD else words)
    return whole or letters(own[0]) in words[:1] or any(is_proper(word) and letters(word) in words for word in own)
