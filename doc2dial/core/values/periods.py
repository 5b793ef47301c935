"""Durations and ages."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from doc2dial.core.document import Span
from doc2dial.core.values.conventions import Conventions
from doc2dial.core.values.numerals import FRACTION, NUMBER, ORDINAL, RANGE_SIGN, is_change, number, ranged, spelled

_UNITS = {
    **{"小时": "hour", "hr": "hour", "日": "day", "天": "day", "星期": "week", "周": "week", "月": "month"},
    **{"年": "year", "年度": "year", "周年": "year", "岁": "year", "周岁": "year", "足岁": "year", "yr": "year"},
}
_PART_OF_ONE = r"(?<![\d./])(?:1/[24]|3/4)(?=[ -](?:hour|day|week|month|year)\b)"  # "1/2 years" is one or two
# "thirty (30)", "30 (thirty)", "(30)": the first spelling counts. "30^2" has the mark of a note.
_TWICE = (
    rf"(?P<number>{FRACTION}|{_PART_OF_ONE}|(?<![\d,.])\d,\d(?= [a-z])|{NUMBER})"
    rf"(?:\s*[(\[]\s*{NUMBER}\s*[)\]]|\)|\^\d\d?)?"
)
_KIND_OF_DAY = r"(?:calendar|business|working|consecutive|continuous|successive|additional|full|clear|policy|contract)"
_DURATION = re.compile(
    rf"(?:{_TWICE}|\b(?P<one>a)(?=\s+(?:year|month|week)\b))(?P<and_half>\s+and (?:a|one)[ -]half)?[\s-]*"
    rf"(?:(?:{_KIND_OF_DAY}[\s-]+){{0,2}}(?P<unit>hour|hr|day|week|month|year|yr)s?\b"
    r"|(?P<counted>个)?(?P<half>半)?\s*(?:工作|自然|营业|日?历|保单|保险单|保险)?"
    r"(?P<han>小时|日|天|星期|周年|周(?!岁)|月|年度|年(?!龄|金))(?P<then_half>(?<=年)半(?!年))?)"
)
_MAY_HOLD_DURATION = re.compile(r"hour|hr|day|week|month|year|yr|anniversary|[时日天期周月年]")
_ANNIVERSARY = re.compile(
    rf"(?P<number>{ORDINAL})(?:\s*\(\w{{1,4}}\s?\w{{0,2}}\))?\s+(?:(?:year|annual|policy)\s+)?anniversary"
)
_HALF = re.compile(r"(?<![上下每])半年|\bhalf (?:of )?an? (?P<unit>year|month|week|day|hour)\b")
_ALTERNATIVE_BEFORE = re.compile(rf"(?P<number>{NUMBER})\s*(?:/|or|或)\s*$")
_ALTERNATIVE_AFTER = re.compile(rf"(?:otherwise|else|否则为?),?\s*(?P<number>{NUMBER})(?=\s*(?:[.,;。]|$))")
_NO_DURATION_BEFORE = re.compile(r"(?:第|[\d一二三四五六七八九十]\s*月|\baged?(?: of| is)?|\bage:)\s*$")
_NO_DURATION_AFTER = re.compile(r"[\s-]*(?:old\b|of age|or older|and above)|\s*[\d一二三四五六七八九十]{1,2}\s*月")
_MONTH_BEFORE = re.compile(r"[每次当本上下]月\s*$")
_WORKING = re.compile("business|working|工作|营业")
_LOWER_END = re.compile(rf"(?:{_TWICE}(?! [-–—] ){RANGE_SIGN}|(?<=between )(?P<first>{NUMBER})(?: \(\d+\))? and )\(?$")
_RANGE_SIGN = re.compile(RANGE_SIGN)
_AND = re.compile(r",? and |,? ?|零|又")
_NUMBERED = re.compile(r"(?:section|clause|article|paragraph|table|schedule|year|day|month|plan|level|第)s? ?$")
# The smaller unit that a period may go on with, and how many of those make one.
_PARTS = {"year": ("month", 12), "week": ("day", 7), "day": ("hour", 24)}
DAYS_IN = {"hour": 1 / 24, "day": 1, "week": 7, "month": 365 / 12, "year": 365}
_DAYS_OVER = 28  # so many days after a month or a year are a period of their own
_LONGEST_YEARS = 150

_AGE_UNIT = r"周岁|足岁|岁|天|日|个月|(?:year|yr|day|month)s?\b"
_AGE_RANGE = re.compile(
    rf"(?P<low>{NUMBER})\s*(?P<low_unit>{_AGE_UNIT})?(?:\s*\([^()]{{0,20}}\))?(?:以上)?[,、]?\s*"
    rf"(?:[-–—~至到]|to\b|and\b|(?=.{{1,8}}岁以下))\s*(?P<number>{NUMBER})\s*(?P<unit>{_AGE_UNIT})?"
)
_AGE = re.compile(rf"(?P<number>{NUMBER})[\s-]*(?:周岁|足岁|岁|years?(?:[\s-]old| of age))")
_AGED = re.compile(rf"\bage[sd]?\b(?: of| is| at entry)?[\s:|]*(?P<number>{NUMBER})(?:\s*years)?")
_ABOUT_AGE = re.compile(r"\bage[sd]?\b|\bold\b|岁|年龄")


class _Period(NamedTuple):
    span: Span
    amount: float
    unit: str


def durations(text: str, folded: str, conventions: Conventions) -> Iterator[tuple[Span, str | None]]:
    if not _MAY_HOLD_DURATION.search(folded):
        return
    periods = list(_periods(folded, conventions))
    for period in periods:
        yield period.span, _counted(period.amount, period.unit)
        yield from _with_bare_numbers(folded, period)
    for first, second in pairwise(periods):
        if normal := _together(folded, first, second):
            yield Span(first.span.start, second.span.end), normal
    if "anniversary" in folded:
        for match in _ANNIVERSARY.finditer(folded):
            yield Span(*match.span()), _counted(number(match["number"]) or 0, "year")
    for match in _HALF.finditer(folded):
        yield Span(*match.span()), "6 months" if match["unit"] in (None, "year") else _counted(0.5, match["unit"])


def _periods(folded: str, conventions: Conventions) -> Iterator[_Period]:
    for match in _DURATION.finditer(folded):
        (start, end), written, unit = match.span(), match["number"] or "1", match["unit"] or match["han"]
        if re.fullmatch(r"\d,\d", written):
            is_list = conventions.has_decimal_comma is False
            start, written = (start + 2, written[2]) if is_list else (start, written.replace(",", "."))
        amount = number(written)
        calendar = (unit == "月" and not match["counted"]) or (unit[0] == "年" and (amount or 0) > _LONGEST_YEARS)
        earlier = max(0, start - 16)
        if not amount or calendar or _NO_DURATION_BEFORE.search(folded, earlier, start):
            continue
        if _NO_DURATION_AFTER.match(folded, end) or (unit == "日" and _MONTH_BEFORE.search(folded, earlier, start)):
            continue
        half, unit = any(match.group("half", "and_half", "then_half")), _UNITS.get(unit, unit)
        yield _Period(
            Span(start, end), amount + half / 2, "working day" if unit == "day" and _WORKING.search(match[0]) else unit
        )


def _with_bare_numbers(folded: str, period: _Period) -> Iterator[tuple[Span, str]]:
    """Read the numbers that borrow a period's unit: the lower end of a range, or an alternative."""
    start, end = period.span
    if lower := _LOWER_END.search(folded, max(0, start - 40), start):
        low, first = number(lower["number"] or lower["first"]), lower.start()
        if (
            low is not None
            and low < period.amount
            and not (is_change(folded, first) or _NUMBERED.search(folded, max(first - 12, 0), first))
        ):
            yield Span(first, end), _counted(period.amount, period.unit, low)
    for other in (
        _ALTERNATIVE_BEFORE.search(folded, max(0, start - 16), start),
        _ALTERNATIVE_AFTER.search(folded, end, end + 100),
    ):
        if other and (amount := number(other["number"])):
            yield Span(*other.span("number")), _counted(amount, period.unit)


def _together(folded: str, first: _Period, second: _Period) -> str | None:
    """Read two periods as a range, or as one: "2 years and 6 months" is 30 months."""
    between = folded[first.span.end : second.span.start]
    is_between = between == " and " and folded.endswith("between ", 0, first.span.start)
    if is_between or _RANGE_SIGN.fullmatch(between):
        is_rising = first.amount * DAYS_IN.get(first.unit, 1) < second.amount * DAYS_IN.get(second.unit, 1)
        if not is_rising or is_change(folded, first.span.start):
            return None
        if first.unit == second.unit:
            return _counted(second.amount, second.unit, first.amount)
        return f"{_counted(first.amount, first.unit)}-{_counted(second.amount, second.unit)}"
    part, count = _PARTS.get(first.unit, ("", 0))
    if not _AND.fullmatch(between):
        return None
    if second.unit == part and second.amount < count:
        return _counted(first.amount * count + second.amount, part)
    is_calendar = first.unit in ("year", "month") and second.unit == "day" and second.amount < _DAYS_OVER
    return f"{_counted(first.amount, first.unit)} {_counted(second.amount, 'day')}" if is_calendar else None


def _counted(amount: float, unit: str, low: float | None = None) -> str:
    unit = unit.removeprefix("个").removesuffix("s")
    return f"{ranged(low, amount)} {_UNITS.get(unit, unit)}{'' if amount == 1 and low is None else 's'}"


def _numbered(pattern: re.Pattern[str], folded: str) -> Iterator[tuple[re.Match[str], float]]:
    return ((match, amount) for match in pattern.finditer(folded) if (amount := number(match["number"])) is not None)


def ages(text: str, folded: str, conventions: Conventions) -> Iterator[tuple[Span, str | None]]:
    if not _ABOUT_AGE.search(folded):
        return
    for match, high in _numbered(_AGE_RANGE, folded):
        low, upper = number(match["low"]), _counted(high, match["unit"] or "year")
        if low is None or high > _LONGEST_YEARS or "year" not in upper or (not match["unit"] and "age" not in folded):
            continue
        lower = _counted(low, match["low_unit"] or "year")
        yield (
            Span(match.start(), match.start() + len(match[0].rstrip())),
            f"{spelled(low) if 'year' in lower else lower}-{upper}",
        )
    for match, amount in (*_numbered(_AGE, folded), *_numbered(_AGED, folded)):
        yield Span(match.start("number"), match.end()), _counted(amount, "year")
