"""The other names by which people may ask for a document."""

import re
from collections.abc import Iterator, Sequence

from doc2dial.core.text import fold, is_chinese, letters
from doc2dial.extraction.identity.brands import Brand
from doc2dial.extraction.identity.name_evidence import NameEvidence
from doc2dial.extraction.identity.organisations import initials, short_name
from doc2dial.extraction.identity.phrases import LONGEST_TITLE, contains, could_be_title
from doc2dial.extraction.identity.words import KIND, LATIN_WORD, is_generic, is_proper

_LEAST_SCORE = 4.0
_LEAST_FOR_ISSUER = 2.3
_MOST_BRANDS = 5
_RIVAL = 0.45  # of the best brand's score
_FEWEST_INITIALS = 3
_COVER_LINES = 4
_LOGO_WORDS = 4
_LOGO_SIZE = 1.5  # times the body's
_STATE = re.compile("^中[华華]人民共和[国國]")
_PROPERTY_INSURER = re.compile("财产保险$")


def aliases_of(
    name: str, titles: Sequence[str], brands: Sequence[Brand], parties: Sequence[str], evidence: NameEvidence
) -> list[str]:
    """The document's other names, without repeats or generic ones. The first of `titles` is in its name."""
    others = (title for title in titles[1:] if not contains(name, title))
    found = {letters(name): name}
    for alias in (*_of_brands(brands), *map(short_name, parties), *others, *_of_title(titles[0], evidence)):
        if not is_generic(alias) and len(alias) <= LONGEST_TITLE:
            found.setdefault(letters(alias), evidence.recased(alias) if alias in map(short_name, parties) else alias)
    return list(found.values())[1:]


def _likely(brands: Sequence[Brand]) -> list[Brand]:
    """The brands that score near the best. A word in capitals that is merely frequent is taken for a technical term."""
    least = max(_LEAST_SCORE, _RIVAL * brands[0].score) if brands else 0
    named = (each for each in brands if each.is_issuer or not each.name[:2].isupper() or "file_name" in each.signs)
    return [brand for brand in named if brand.score >= (_LEAST_SCORE if "file_name" in brand.signs else least)][
        :_MOST_BRANDS
    ]


def _of_brands(brands: Sequence[Brand]) -> Iterator[str]:
    """Aliases from the likely brands, and from the best issuer, which may be named only once in the small print."""
    issuers = [brand for brand in brands if brand.is_issuer and brand.score >= _LEAST_FOR_ISSUER]
    for brand in [*_likely(brands), *issuers[:1]] or [each for each in brands[:1] if each.score >= _LEAST_FOR_ISSUER]:
        yield brand.name
        yield _PROPERTY_INSURER.sub("财险", brand.name)


def _of_title(title: str, evidence: NameEvidence) -> Iterator[str]:
    """The title's short forms, the title in another language, and names printed as large as a logo."""
    yield _STATE.sub("", title) if _STATE.match(title) else ""
    if len(acronym := initials(title)) >= _FEWEST_INITIALS and evidence.word_counts[acronym]:
        yield acronym
    for line in evidence.cover[:_COVER_LINES]:
        translated = is_chinese(line.text) != is_chinese(title) and KIND.search(fold(line.text))
        if translated and line.size > 1 and could_be_title(line.text):
            yield line.text
        if not line.page and line.size > _LOGO_SIZE and len(line.text.split()) <= _LOGO_WORDS:
            words = (
                word for word in LATIN_WORD.findall(line.text) if not word.istitle() or evidence.mentions(word) > 1
            )
            yield from (word for word in words if is_proper(word) and not contains(title, word))
