"""The words, signs and codes for currencies, mostly from the Unicode locale data that Babel ships."""

from functools import cache
from typing import NamedTuple

from doc2dial.core.text import fold

# Signs and words that several currencies share. The first is meant where a document gives no other.
SHARED = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN"),
    "¥": ("CNY", "JPY"),
    "rs": ("INR", "PKR", "LKR", "NPR"),
    "元": ("CNY", "TWD", "HKD"),
}
_SIGNS = {
    **{"$": "$", "¥": "¥", "rs": "rs", "us$": "USD", "c$": "CAD", "cdn$": "CAD", "au$": "AUD", "s$": "SGD"},
    **{"sg$": "SGD", "rmb": "CNY", "rm": "MYR", "人民币": "CNY", "新台币": "TWD", "港币": "HKD"},
}
_NAMES = {
    **{"dollar": "$", "rupee": "rs", "元": "元", "圆": "元", "pound": "GBP", "pounds sterling": "GBP", "yen": "JPY"},
    **{"yuan": "CNY", "rmb": "CNY", "u.s. dollar": "USD", "united states dollar": "USD", "ringgit": "MYR"},
    **{"港元": "HKD", "港币": "HKD", "美金": "USD", "加元": "CAD", "澳元": "AUD", "新台币": "TWD", "人民币": "CNY"},
}
# Codes that are also common words or abbreviations.
_WORD_LIKE = {"ALL", "AMD", "BAM", "BOB", "BSD", "CDF", "COP", "CUP", "GEL", "KGS", "MAD", "PEN", "SOS", "TOP", "TRY"}
_ANY_CASE = ("USD", "EUR", "GBP", "INR", "CNY", "HKD", "TWD", "AUD", "CAD", "SGD", "JPY", "CHF", "NZD")


class Currencies(NamedTuple):
    """`signs` stand before or after a number, and `names` only after it. `codes` count only in capitals.

    Each maps folded text to a currency's code, or to a key of `SHARED`.
    """

    signs: dict[str, str]
    names: dict[str, str]
    codes: frozenset[str]


@cache
def currencies() -> Currencies:
    from babel import Locale
    from babel.core import get_global

    # A territory's entries are (code, first day, last day, is legal tender).
    entries = (entry for own in get_global("territory_currencies").values() for entry in own)
    codes = frozenset(code for code, _, end, is_tender in entries if is_tender and end is None)
    english, chinese = Locale("en"), Locale("zh")
    signs = {
        fold(sign): code for code, sign in english.currency_symbols.items() if code in codes and not sign.isalpha()
    }
    names = {
        fold(name): code for locale in (english, chinese) for code, name in locale.currencies.items() if code in codes
    }
    return Currencies(signs | _SIGNS | {code.lower(): code for code in _ANY_CASE}, names | _NAMES, codes - _WORD_LIKE)
