"""The word lists of words.toml, and the ordinary English words of common_words.txt."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from Stemmer import Stemmer

from doc2dial.core.text import any_of, fold, is_chinese

COMMON_WORDS = Path(__file__).with_name("common_words.txt")
LATIN_WORD = re.compile(r"[A-Za-z\d][A-Za-z\d&À-ÿ]*(?:['’][A-Za-z]{1,2}\b)?")
ADDRESS = re.compile(
    r"(?:https?://|www\.|@)[\w./%?=&#+-]+|\b[\w.-]+\.(?:com|org|net|gov|edu|co|io)\b[\w./-]*", re.ASCII
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
YEAR = re.compile(r"(?<![\d.])((?:19[5-9]|20[0-4])\d)(?!\d)")
EDITION = re.compile(
    r"(?<![a-z\d])(?:v|(?:version|ver\.?|revision|rev\.?|edition|issue|release):? )[a-z]?\d{1,2}(?:\.\d{1,3}){0,2}"
    r"(?![a-z\d/-]| [a-z]{3,9} \d{4})"
    r"|\b(?:\d{1,2}(?:st|nd|rd|th)|first|second|third|fourth|fifth) edition"
    r"|第[一二三四五六七八九十\d]{1,3}版|\d{4}年?(?:版|修订|修正)"
)

_LISTS: dict[str, str] = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def _listed(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in _LISTS[name].split())


def _pattern_of(words: frozenset[str]) -> re.Pattern[str]:
    """Make a pattern for these words in folded text. An English one must be a whole word."""
    latin = any_of(word for word in words if word.isascii())
    han = any_of(word for word in words if not word.isascii())
    return re.compile(rf"(?<![a-z])(?:{latin})(?![a-z])|{han}")


LAWS = _listed("laws")
CONTRACTS = _listed("contracts")
PRODUCTS = _listed("products")
KINDS = _listed("laws", "contracts", "products", "other_kinds")
PACKAGING = _listed("packaging")
TALK = _listed("talk")
LEGAL_FORMS = _listed("legal_forms")
INSTITUTIONS = _listed("institutions")
TRADES = _listed("trades")
NOT_NAMES = _listed("not_names")
SHARED_SITES = _listed("shared_sites")
KIND = _pattern_of(KINDS)
PART = re.compile(_LISTS["parts"].replace("\n", ""))
THIRD_PARTY = re.compile(_LISTS["third_parties"].replace("\n", ""))
_GENERIC = _pattern_of(KINDS | PACKAGING)
_BRACKETS = re.compile(r"\([^()]*\)")
_ENDS_PHRASE = re.compile(r"\s*(?:$|[^a-z\s]|v\d|(?:and|of|for|on|to|per|in|no|wordings?|document|booklet|version)\b)")


def stem(word: str) -> str:
    """Stem an English word. Each call makes a stemmer, which is cheap, since threads must not share one."""
    return str(Stemmer("english", 0).stemWord(word.lower().replace("’", "'")))


@cache
def _common_stems() -> frozenset[str]:
    return frozenset(COMMON_WORDS.read_text(encoding="utf-8").split())


@lru_cache(maxsize=1 << 16)
def is_ordinary(word: str) -> bool:
    """Whether many documents write the word in lower case: true of "travel", and false of "Tidewell"."""
    return stem(word) in _common_stems()


def is_proper(word: str) -> bool:
    """Whether the word could only be the name of a brand, product or person."""
    has_letters = sum(map(str.isalpha, word)) > 1
    return has_letters and not is_ordinary(word) and word.lower() not in NOT_NAMES and word.lower() not in LEGAL_FORMS


@lru_cache(maxsize=4096)
def telling(text: str) -> str:
    """The folded text without the words that any title may have, such as "policy wording" and "用户指南"."""
    return " ".join(re.findall(r"\w+", _GENERIC.sub(" ", fold(text).replace("_", " "))))


def is_generic(title: str) -> bool:
    return sum(map(str.isalpha, telling(title))) < 2


def ends_in_kind(title: str) -> bool:
    """Whether the title ends in a word such as "policy", ignoring brackets and generic words after it."""
    *before, last = KIND.split(_BRACKETS.sub(" ", fold(title)))
    in_longer_word = len(last) == 1 and is_chinese(last)  # as 保险 is in 保险金
    return bool(before) and is_generic(last) and not in_longer_word


def kind_of(title: str) -> str:
    """The title's word for what the document is: "terms" in "Bill Payment Terms of Use". Empty if it has none."""
    folded = _BRACKETS.sub(" ", fold(title))
    kinds = list(KIND.finditer(folded))
    if kinds and not kinds[-1][0].isascii():
        return kinds[-1][0]
    heads = (kind[0] for kind in kinds if _ENDS_PHRASE.match(folded, kind.end()))
    return min(heads, key=lambda kind: (kind != "policy", kind not in CONTRACTS), default="")
