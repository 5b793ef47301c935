"""Percentages, and ranges of them."""

import re
from collections.abc import Iterator

from doc2dial.core.document import Span
from doc2dial.core.values.conventions import Conventions
from doc2dial.core.values.numerals import DIGITS, FRACTION, NUMBER, RANGE_SIGN, is_change, number, ranged, spelled

_WITH_COMMA = r"(?<![\d,.])\d{1,3},\d\d?(?![\d,])"
_FIGURE = rf"{FRACTION}|(?<![\d./])[1-7]/[2-8](?!\d)|{_WITH_COMMA}|{NUMBER}"
_SIGN = r"\s*(?:%|per\s?cent\b)"
_PERCENTAGE = re.compile(
    rf"(?P<number>{_FIGURE})(?:\s*[(\[]\s*{NUMBER}\s*[)\]]|\))?(?:{_SIGN}|\s*(?P<mille>‰))(?:\s*\((?:{FRACTION}|{DIGITS})\s*%\))?"
)
_LOWER_END = re.compile(rf"(?P<low>{_FIGURE})(?:{_SIGN}{RANGE_SIGN}|(?! [-–—] ){RANGE_SIGN})$")
_PARTS = re.compile(rf"(?P<per>[百千万])分之\s*(?P<number>{NUMBER})")
_PER = {"百": 1, "千": 10, "万": 100}
# 八成 is eight tenths. The character also starts many words, such as 成员.
_TENTHS = re.compile(
    r"(?<![\d第十之统任唯])([1-9一二两三四五六七八九])成([1-9一二三四五六七八九半])?(?![员立本为年功绩果分品交熟长不就套])"
)


def percentages(text: str, folded: str, conventions: Conventions) -> Iterator[tuple[Span, str | None]]:
    if any(sign in folded for sign in ("%", "‰", "cent")):
        for match in _PERCENTAGE.finditer(folded):
            yield from _percentage(match, text, conventions)
    for match in _PARTS.finditer(folded):
        if (amount := number(match["number"])) is not None:
            yield Span(*match.span()), f"{spelled(amount / _PER[match['per']])}%"
    for match in _TENTHS.finditer(folded) if "成" in folded else ():
        rest = 5 if match[2] == "半" else number(match[2] or "0") or 0
        yield Span(*match.span()), f"{spelled(10 * (number(match[1]) or 0) + rest)}%"


def _percentage(match: re.Match[str], text: str, conventions: Conventions) -> Iterator[tuple[Span, str | None]]:
    (start, end), written, folded = match.span(), match["number"], match.string
    if re.fullmatch(_WITH_COMMA, written) and (conventions.has_decimal_comma is False or "，" in text[start:end]):
        start, written = start + written.index(",") + 1, written.partition(",")[2]  # the last of a list
    if (high := _read(written)) is None:
        return
    yield Span(start, end), f"{spelled(high / (10 if match['mille'] else 1))}%"
    lower = None if match["mille"] else _LOWER_END.search(folded, max(start - 30, 0), start)
    if lower and (low := _read(lower["low"])) is not None and low < high and not is_change(folded, lower.start()):
        yield Span(lower.start(), end), f"{ranged(low, high)}%"


def _read(written: str) -> float | None:
    return number(written.replace(",", ".") if re.fullmatch(_WITH_COMMA, written) else written)
