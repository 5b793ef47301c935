"""Find the candidates for a document's brand, each with its publisher's full name, and score them."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from doc2dial.core.text import WORD, fold, is_chinese, letters
from doc2dial.extraction.facts.lexicon import lexicon
from doc2dial.extraction.identity.attributions import attributions_of
from doc2dial.extraction.identity.name_evidence import NameEvidence
from doc2dial.extraction.identity.organisations import initials, is_commonplace, organisations, short_name
from doc2dial.extraction.identity.sites import bare_name, is_site_of, sites_in, spelled_out
from doc2dial.extraction.identity.words import (
    LATIN_WORD,
    SHARED_SITES,
    TALK,
    THIRD_PARTY,
    is_generic,
    is_ordinary,
    is_proper,
)

# What each sign adds to a name's score. Signs run from 0 to 1.
_WEIGHTS = {
    # What the document says of it; see attributions.py.
    "host": 4.5,
    "before_title": 3.0,
    "letterhead": 3.0,
    "speaker": 2.0,
    "author": 2.0,
    # Where it stands.
    "site": 3.0,
    "file_name": 2.0,
    "leads_file_name": 1.5,
    "cover": 1.5,
    "header": 1.5,
    "early": 1.0,
    "mentions": 3.0,
    # What kind of name it is.
    "company": 1.5,  # it begins an organisation's name
    "only_company": 2.0,
    "proper": 1.0,
    "ordinary": -1.5,  # one word that the text also writes in lower case
    "abbreviation": -2.0,  # of a term that the text defines
    "third_party": -3.0,
}
_SIGNS_OF_ISSUER = ("company", "site", "host", "speaker", "before_title", "letterhead", "author")
_MANY_MENTIONS = 20
_MOST_PROPER_WORDS = 6
_FEWEST_USES = 3
_EARLY = 2500  # characters
_FEWEST_INITIALS = 3
_USUALLY = 0.75
_UNPRINTED_BRAND = re.compile(r"(?:[A-Z][a-z]{3,11}|[A-Z]{4,6})(?![A-Za-z\d])")
_CODE_OR_ADDRESS = re.compile(r"\d{3}|-.*-| (?:Road|Street|Avenue|Tower|Building|Floor|Wing|Plaza|Centre|the|of)$")
_SHORTEST_STEM = 4
_LONGEST_BRAND = 6  # words


class Brand(NamedTuple):
    """A candidate for the brand. `publisher` is the organisation's full name, where the text gives it.

    `signs` are the features in `_WEIGHTS` that it has.
    """

    name: str
    publisher: str
    score: float
    signs: frozenset[str]

    @property
    def is_issuer(self) -> bool:
        """Whether there is a sign of an organisation, so that the name is not just a product's or a place's."""
        return not self.signs.isdisjoint(_SIGNS_OF_ISSUER)


def brands(evidence: NameEvidence, title: str) -> list[Brand]:
    """Every name that may be the document's brand or issuer, best first."""
    attributions = attributions_of(evidence, title)
    named = organisations(evidence.text) + Counter(attributions["letterhead"])
    sites = sites_in(evidence.text)
    places = {
        "cover": _spaced(" | ".join(line.text for line in evidence.cover if not line.page)),
        "header": _spaced(" | ".join(evidence.headers)),
        "file_name": _spaced(evidence.file_name),
    }
    companies = {short_name(name) for name in named if not THIRD_PARTY.search(fold(name))}
    found = []
    for name in _candidates(evidence, title, [*named, *chain(*attributions.values())], sites):
        full = Counter({each: count for each, count in named.items() if _leads(name, each) or name == initials(each)})
        own = first if is_proper(first := name.split()[0]) else name
        signs = _own_signs(name, full, evidence)
        signs |= {sign: any(_leads(name, each) for each in attributed) for sign, attributed in attributions.items()}
        signs |= {sign: _has(text, own) for sign, text in places.items()}
        signs["leads_file_name"] = signs["proper"] and letters(evidence.file_name).startswith(letters(own))
        signs["only_company"] = bool(full) and companies == set(map(short_name, full))
        signs["site"] = max((weight for site, weight in sites.items() if is_site_of(name, site)), default=0)
        score = sum(_WEIGHTS[sign] * value for sign, value in signs.items())
        publisher = evidence.recased(max(full, key=full.__getitem__, default=""))
        found.append(Brand(name, publisher, score, frozenset(sign for sign, value in signs.items() if value)))
    return sorted(found, key=lambda brand: (-round(brand.score, 1), -len(brand.name), brand.name))


def _candidates(evidence: NameEvidence, title: str, named: Sequence[str], sites: Mapping[str, float]) -> set[str]:
    spelt = (spelled_out(site, evidence.words, weight) or bare_name(site, weight) for site, weight in sites.items())
    acronyms = (each for each in map(initials, named) if len(each) >= _FEWEST_INITIALS and evidence.word_counts[each])
    names = {*map(short_name, filter(None, (*named, *spelt))), *acronyms, *_proper_names(evidence), *_filed(evidence)}
    phrases = (_usual_phrase(name, evidence, title) for name in names)
    cased = {name if name.islower() else evidence.recased(name) for name in phrases}
    return {name for name in cased if _could_be_brand(name, evidence)}


def _proper_names(evidence: NameEvidence) -> list[str]:
    """The text's commonest proper names: words that neither it nor other documents write in lower case."""
    counts = evidence.word_counts
    frequent = (word for word, count in counts.most_common() if count >= _FEWEST_USES and not counts[word.lower()])
    proper = (word for word in frequent if word.isalpha() and len(word) > 2 and is_proper(word))
    return list(islice(proper, _MOST_PROPER_WORDS))


def _own_signs(name: str, full: Counter[str], evidence: NameEvidence) -> dict[str, float]:
    """The features of the name itself. `full` counts the organisations whose names begin with it."""
    words = LATIN_WORD.findall(name)
    mentions = max(evidence.mentions(name), full.total())
    is_defined = any(f"{name}{end}" in evidence.text for end in (")", '")', "”)"))
    return {
        "mentions": min(math.log1p(mentions) / math.log1p(_MANY_MENTIONS), 1),
        "company": min(full.total(), 2) / 2,
        "early": any(fold(each) in evidence.folded[:_EARLY] for each in (name, *full)),
        "proper": is_chinese(name) or any(map(is_proper, words)),
        "ordinary": len(words) == 1 and evidence.word_counts[name.lower()] > 0 and is_ordinary(name),
        "abbreviation": name.isupper() and is_defined and not full,
        "third_party": name.lower() in SHARED_SITES or bool(THIRD_PARTY.search(fold(next(iter(full), name)))),
    }


def _could_be_brand(name: str, evidence: NameEvidence) -> bool:
    """Rule out generic words, codes, addresses and places. A place may be a law's issuer if the file's name has it."""
    words = {word.lower() for word in LATIN_WORD.findall(name)}
    is_place = lexicon().place.fullmatch(fold(name)) and not _has(_spaced(evidence.file_name), name)
    is_code = _CODE_OR_ADDRESS.search(name) or len(words) > _LONGEST_BRAND
    return not (is_generic(name) or is_place or is_code or words & TALK or is_commonplace(name))


def _filed(evidence: NameEvidence) -> list[str]:
    """The proper names in the file's name. All but the first must be in the text; a logo may show the first."""
    words = (evidence.recased(word) for word in LATIN_WORD.findall(evidence.file_name) if is_proper(word))
    found = [word for word in words if evidence.mentions(word) and not word.islower()]
    if (first := _UNPRINTED_BRAND.match(evidence.file_name)) and is_proper(first[0]):
        stems = (first[0][:length].lower() for length in range(_SHORTEST_STEM, first.end() + 1))
        found += [first[0]] * evidence.spellings.keys().isdisjoint(stems)
    return found


def _usual_phrase(name: str, evidence: NameEvidence, title: str) -> str:
    """Lengthen an ordinary word by the capitalised one that nearly always follows it: "Harbour" to "Harbour Life"."""
    if not name.isalpha() or not is_ordinary(name):
        return name
    following = Counter(rest[: rest.find(" ")] for rest in evidence.words.split(f" {name} ")[1:])
    after, count = max(following.items(), key=lambda item: item[1], default=("", 0))
    usual = count > max(_USUALLY * following.total(), 1) and after.istitle() and not _has(_spaced(title), after)
    return short_name(f"{name} {after}") if usual else name


def _leads(name: str, full: str) -> bool:
    if is_chinese(name):
        return short_name(full).startswith(name)
    return f"{fold(full)} ".replace(",", " ").startswith(f"{fold(name)} ")


def _spaced(text: str) -> str:
    """The folded words, each between spaces. A Han character is a word."""
    return f" {' '.join(WORD.findall(fold(text)))} "


def _has(spaced: str, name: str) -> bool:
    """Whether the words have the name, with or without the spaces in it."""
    return _spaced(name) in spaced or f" {letters(name)} " in spaced
