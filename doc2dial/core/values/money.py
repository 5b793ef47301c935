"""Amounts of money, and ranges of them."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from doc2dial.core.document import Span
from doc2dial.core.text import any_of
from doc2dial.core.values.conventions import Conventions
from doc2dial.core.values.currencies import SHARED, currencies
from doc2dial.core.values.numerals import (
    CHINESE,
    ENGLISH,
    FRACTION,
    RANGE_SIGN,
    SCALE,
    SHORT_SCALE,
    is_change,
    number,
    ranged,
)

_SPACED = r"\d{1,3}(?: \d{3}){1,3}(?:,\d\d?|\.\d\d)?(?![\d,.]\d|\d)"
_DIGITS = r"\d{1,15}(?:[,.'’]\d{2,3}(?=[,.'’]\d))*(?:[,.'’]\d{1,6})?(?!\d)"
_AMOUNT = re.compile(
    rf"(?<![\d^])(?<!\d\.)(?P<digits>{FRACTION}(?=\s*{SCALE})|(?<=[$£€])\.\d{{1,6}}(?!,?\d)|{_SPACED}|{_DIGITS})"
    rf"(?P<scale>万\d[千百]|\s*(?:{SCALE}|{SHORT_SCALE}|[百千]?[万亿]|千(?=元)))?"
    rf"|{ENGLISH}|{CHINESE}"
)
_TAIL = re.compile(r"(?:\s*[元圆])?(?:整|人民币)?")
_IN_DIGITS = re.compile(r"\s*\(\D{0,4}[\d,.]+\)")  # as in "ten dollars ($10)"
_INDIAN = re.compile(r"\s*(?:lakh|lac|crore)s?$")
_COUNTED = re.compile(
    r"\s*(?:%|per ?cent|(?:hour|day|week|month|year|time|share|unit|person|people|member|customer|hospital|km)s?\b)"
)
_OWN_NUMBER = re.compile(r"(?:[a-z]{0,3} ?[$£€¥₹]|[a-z]{2,3}\.?) ?\d")
_RANGE_SIGN = re.compile(RANGE_SIGN)
_BETWEEN = re.compile(r"\bbetween\s*$")
_REACH = 16  # characters before a number in which its currency may stand
_SPACED_CURRENCIES = ("EUR", "CHF", "SEK", "NOK", "DKK", "PLN", "CZK", "ZAR")  # whose thousands are often spaced


class _Amount(NamedTuple):
    """`span` covers the currency too. `currency` is a code, a key of `SHARED`, or empty."""

    span: Span
    currency: str
    digits: str
    scale: str


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return the patterns for a currency before a number, and after it. A code may come with a sign: "CAD $5"."""
    signs, names, codes = currencies()
    code, sign = any_of(each.lower() for each in codes), any_of(signs)
    return (
        re.compile(
            rf"(?:(?<![a-z])(?P<code>{code})\s?(?=[$£€¥]))?(?P<word>(?<![a-z])(?:{sign}|{code})|[$£€¥₹])\.?\s*$"
        ),
        re.compile(rf"\s*(?:元(?=港币|新台币))?(?P<word>{any_of({*names, *signs})}|{code})(?:(?<![a-z])|s?(?![a-z]))"),
    )


def amounts(text: str, folded: str, conventions: Conventions) -> Iterator[tuple[Span, str | None]]:
    found = list(_amounts(text, folded))
    for low, high in pairwise(found):
        if _is_range(folded, low, high) and (normal := _range(low, high, conventions)):
            yield Span(low.span.start, high.span.end), normal
    for amount in found:
        if amount.currency and (amount.digits[0] in ".0123456789" or number(amount.digits) is not None):
            yield amount.span, _normal(None, _value(amount, conventions), amount.currency, conventions)


def _amounts(text: str, folded: str) -> Iterator[_Amount]:
    position = 0
    while match := _AMOUNT.search(folded, position):
        amount = _with_currency(
            text, folded, Span(*match.span()), match["digits"] or match[0], match["scale"] or "", position
        )
        if (
            " " in amount.digits
            and re.fullmatch(_SPACED, amount.digits)
            and amount.currency not in _SPACED_CURRENCIES
            and not re.search(r" \d00(?:[,.]\d+)?$", amount.digits)
        ):
            first = amount.digits.partition(" ")[0]  # two numbers, as in a table without cells
            amount = _with_currency(text, folded, Span(match.start(), match.start() + len(first)), first, "", position)
        yield amount
        position = amount.span.end


def _with_currency(text: str, folded: str, span: Span, digits: str, scale: str, earliest: int) -> _Amount:
    before, after = _patterns()
    (start, end), currency = span, ""
    if (match := before.search(folded, max(start - _REACH, earliest), start)) and (currency := _currency(match, text)):
        start = match.start()
        if match["code"] and text[slice(*match.span("code"))].isupper():
            currency = match["code"].upper()
        elif match["code"]:
            start = match.start("word")
    if scale.strip() == "l" and currency not in ("rs", "INR"):  # litres
        end, scale = end - len(scale), ""
    # A sign that has a number of its own after it belongs to that number.
    if (match := after.match(folded, end)) and not _OWN_NUMBER.match(folded, match.start("word")):
        named = _currency(match, text)
        if named and (not currency or named in (currency, *SHARED.get(currency, ()))):
            currency, end = named if not currency or named not in SHARED else currency, match.end()
            end = repeated.end() if start == span.start and (repeated := _IN_DIGITS.match(folded, end)) else end
    if not currency and _INDIAN.search(scale or digits) and not _COUNTED.match(folded, end):
        currency = "rs"
    end = tail.end() if currency and (tail := _TAIL.match(folded, end)) else end
    return _Amount(Span(start, end), currency, digits, scale)


def _currency(match: re.Match[str], text: str) -> str:
    signs, names, codes = currencies()
    word, printed = match["word"], text[slice(*match.span("word"))]
    if word in ("rm", "r$") and not printed.isupper():
        return ""
    return signs.get(word) or names.get(word) or (printed if printed in codes else "")


def _value(amount: _Amount, conventions: Conventions) -> float | None:
    """Read the amount's number. None if its point or comma might be either a decimal mark or between thousands."""
    digits = amount.digits
    if re.fullmatch(FRACTION, digits):
        return (number(digits) or 0) * (number(f"1{amount.scale}") or 0) or None
    digits = f"0{digits}" if digits[0] == "." else digits
    if digits[0].isdigit():
        digits = re.sub(r"[ '’]", "", digits)
        marks = re.findall(r"[.,]", digits)
        if marks and (is_decimal := _ends_in_decimals(digits, amount, conventions)) is None:
            return None
        whole, decimals = digits.rsplit(marks[-1], 1) if marks and is_decimal else (digits, "")
        digits = re.sub(r"[.,]", "", whole) + f".{decimals}" * bool(decimals)
    return number(digits + amount.scale)


def _ends_in_decimals(digits: str, amount: _Amount, conventions: Conventions) -> bool | None:
    """Whether the last point or comma in the digits is the decimal mark."""
    *groups, last = re.split(r"[.,]", digits)
    mark = digits[-len(last) - 1]
    if digits.count(mark) > 1:
        return False if len(last) == 3 else None
    if len(groups) > 1 or len(last) != 3 or len(groups[0]) > 3 or groups[0] == "0":
        return mark == "." or len(last) != 3 or len(groups) > 1 or groups[0] == "0"
    has_comma = conventions.has_decimal_comma
    if mark == ",":
        return None if has_comma and last.endswith("00") else bool(has_comma)
    if has_comma or (has_comma is None and amount.currency in _SPACED_CURRENCIES and not amount.scale):
        return False
    return None if last == "000" and not amount.scale and amount.currency != "元" else True


def _is_range(folded: str, low: _Amount, high: _Amount) -> bool:
    between = folded[low.span.end : high.span.start]
    is_joined = _RANGE_SIGN.fullmatch(between) or (between == " and " and _BETWEEN.search(folded, 0, low.span.start))
    if not is_joined or len({low.currency, high.currency} - {""}) != 1 or is_change(folded, low.span.start):
        return False
    if between.strip() in "-–—" and between != between.strip() and not ((low.currency and high.currency) or high.scale):
        return False  # a dash between spaces often parts a label from its amount
    if not low.currency:  # then the currency must follow both, as in "10-20 euros"
        return folded.startswith(high.digits, high.span.start)
    return bool(high.currency) or not _COUNTED.match(folded, high.span.end)


def _range(low: _Amount, high: _Amount, conventions: Conventions) -> str | None:
    """Read two amounts as a range. In "$1-2 million", the upper end's scale applies to the lower end too."""
    currency = low.currency or high.currency
    low, high = low._replace(currency=currency), high._replace(currency=currency)
    top = _value(high, conventions)
    for candidate in (low._replace(scale=low.scale or high.scale), low):
        if (bottom := _value(candidate, conventions)) is not None and top is not None and bottom < top:
            return _normal(bottom, top, currency, conventions)
    return None


def _normal(low: float | None, high: float | None, currency: str, conventions: Conventions) -> str | None:
    code = conventions.currency(currency) if currency in SHARED else currency
    return f"{ranged(low, high)} {code}" if high is not None and code else None
