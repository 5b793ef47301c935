"""Dates, durations, money, percentages and ages: found in text, put in one spelling, and compared."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from doc2dial.core.document import Span
from doc2dial.core.schema import ValueType
from doc2dial.core.text import fold, fold_aligned, letters
from doc2dial.core.values.dates import dates
from doc2dial.core.values.numerals import (
    CHINESE,
    DIGITS,
    ENGLISH,
    NUMBER,
    ORDINAL,
    SCALE,
    SHORT_SCALE,
    number,
    spelled,
)


class Value(NamedTuple):
    """Words of a text and their normal form: `2014-05-20`, `60 days`, `100000 CNY`, `80%`, `18-65 years`."""

    span: Span
    normal: str | None
    type: ValueType


class Quantity(NamedTuple):
    """Two quantities can be ordered if their units are equal. `upper` differs from `amount` only for a range."""

    unit: str
    amount: float
    upper: float


_Found = Iterator[tuple[Span, str]]
_UNITS = {
    **{"小时": "hour", "hr": "hour", "日": "day", "天": "day", "星期": "week", "周": "week", "月": "month"},
    **{"年": "year", "年度": "year", "周年": "year", "岁": "year", "周岁": "year", "足岁": "year", "yr": "year"},
}
_DAYS_IN = {"hour": 1 / 24, "day": 1, "week": 7, "month": 365 / 12, "year": 365}
_CURRENCIES = {
    **{"us$": "USD", "nt$": "TWD", "hk$": "HKD", "a$": "AUD", "c$": "CAD", "s$": "SGD", "$": "USD", "£": "GBP"},
    **{"€": "EUR", "₹": "INR", "¥": "CNY", "rs": "INR", "rmb": "CNY", "dollar": "USD", "pound": "GBP"},
    **{"euro": "EUR", "rupee": "INR", "yuan": "CNY", "人民币": "CNY", "新台币": "TWD", "港币": "HKD"},
    **{"港元": "HKD", "美元": "USD", "欧元": "EUR", "英镑": "GBP", "日元": "JPY", "元": "CNY", "圆": "CNY"},
}

# "thirty (30)", "30 (thirty)", "(30)": the first spelling counts.
_TWICE = rf"(?P<number>{NUMBER})(?:\s*[(\[]\s*{NUMBER}\s*[)\]]|\))?"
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
_HALF_YEAR = re.compile(r"(?<![上下每])半年|\bhalf a year")
_ALTERNATIVE_BEFORE = re.compile(rf"(?P<number>{NUMBER})\s*(?:/|or|或)\s*$")
_ALTERNATIVE_AFTER = re.compile(rf"(?:otherwise|else|否则为?),?\s*(?P<number>{NUMBER})(?=\s*(?:[.,;。]|$))")
_NO_DURATION_BEFORE = re.compile(r"(?:第|[\d一二三四五六七八九十]\s*月|\baged?(?: of| is)?|\bage:)\s*$")
_NO_DURATION_AFTER = re.compile(r"[\s-]*(?:old\b|of age|or older|and above)|\s*[\d一二三四五六七八九十]{1,2}\s*月")
_MONTH_BEFORE = re.compile(r"[每次当本上下]月\s*$")
_LONGEST_YEARS = 150

# Thousands parted by spaces or stops, as in 10 000 and 1.500,50.
_GROUPED = r"(?<![\d.,])\d{1,3}(?:(?: \d{3}){0,2} \d00(?:,\d\d)?|(?:\.\d{3}){1,3},\d\d|(?:\.\d{3}){2,3})(?![\d,]\d|\d)"
_SCALED = rf"{DIGITS}(?:万\d[千百]|\s*(?:{SCALE}|{SHORT_SCALE}|[百千]?[万亿]))?"
_AMOUNT = rf"(?P<number>(?P<grouped>{_GROUPED})|{_SCALED}|{ENGLISH}|{CHINESE})"
_UNGROUPED = str.maketrans(",", ".", ". ")
_CODE = r"usd|eur|gbp|inr|cny|rmb|hkd|twd|aud|cad|sgd|jpy"
_SUFFIX = rf"(?:dollar|pound|euro|rupee|yuan|{_CODE})(?=s?\b)|元?(?:港币|新台币)|[港美欧日]?元|圆|英镑"
_MONEY = (
    re.compile(
        rf"(?P<currency>(?:\b(?:us|nt|hk|a|c|s))?\$|[£€₹¥]|\b(?:rs|{_CODE})|人民币|新台币|港币)\.?\s*{_AMOUNT}(?:\s*[元圆]整?)?"
    ),
    re.compile(rf"{_AMOUNT}\s*(?:u\.?s\.?\s+)?(?P<currency>{_SUFFIX})(?:s|整|人民币)?(?:\s*\(\D{{0,4}}[\d,.]+\))?"),
)
_PERCENTAGES = (
    re.compile(rf"{_TWICE}\s*(?:%|per\s?cent\b)(?:\s*\({DIGITS}\s*%\))?"),
    re.compile(rf"(?P<per>[百千万])分之\s*(?P<number>{NUMBER})"),
)
_PER = {"百": 1, "千": 10, "万": 100}
_AGE_UNIT = r"周岁|足岁|岁|天|日|个月|(?:year|yr|day|month)s?\b"
_AGE_RANGE = re.compile(
    rf"(?P<low>{NUMBER})\s*(?P<low_unit>{_AGE_UNIT})?(?:\s*\([^()]{{0,20}}\))?(?:以上)?[,、]?\s*"
    rf"(?:[-–—~至到]|to\b|and\b|(?=.{{1,8}}岁以下))\s*(?P<number>{NUMBER})\s*(?P<unit>{_AGE_UNIT})?"
)
_AGE = re.compile(rf"(?P<number>{NUMBER})[\s-]*(?:周岁|足岁|岁|years?(?:[\s-]old| of age))")
_AGED = re.compile(rf"\bage[sd]?\b(?: of| is| at entry)?[\s:|]*(?P<number>{NUMBER})(?:\s*years)?")
_ABOUT_AGE = re.compile(r"\bage[sd]?\b|\bold\b|岁|年龄")
_QUANTITY = re.compile(r"(?:([\d.]+)(?: ([a-z]+?)s?)?-)?([\d.]+) ?(%|[A-Z]{3}|hour|day|week|month|year)s?")


def _counted(amount: float, unit: str) -> str:
    unit = unit.removeprefix("个").removesuffix("s")
    return f"{spelled(amount)} {_UNITS.get(unit, unit)}{'' if amount == 1 else 's'}"


def _dates(folded: str) -> _Found:
    return ((span, day.isoformat()) for span, day in dates(folded))


def _durations(folded: str) -> _Found:
    if not _MAY_HOLD_DURATION.search(folded):
        return
    for match in _DURATION.finditer(folded):
        start, end = match.span()
        amount, unit = 1 if match["one"] else number(match["number"]), match["unit"] or match["han"]
        calendar = (unit == "月" and not match["counted"]) or (unit[0] == "年" and (amount or 0) > _LONGEST_YEARS)
        earlier = max(0, start - 16)
        if not amount or calendar or _NO_DURATION_BEFORE.search(folded, earlier, start):
            continue
        if _NO_DURATION_AFTER.match(folded, end) or (unit == "日" and _MONTH_BEFORE.search(folded, earlier, start)):
            continue
        half = any(match.group("half", "and_half", "then_half"))
        yield Span(start, end), _counted(amount + half / 2, unit)
        for other in (
            _ALTERNATIVE_BEFORE.search(folded, earlier, start),
            _ALTERNATIVE_AFTER.search(folded, end, end + 100),
        ):
            if other and (amount := number(other["number"])):
                yield Span(*other.span("number")), _counted(amount, unit)
    if "anniversary" in folded:
        for match in _ANNIVERSARY.finditer(folded):
            yield Span(*match.span()), _counted(number(match["number"]) or 0, "year")
    yield from ((Span(*match.span()), "6 months") for match in _HALF_YEAR.finditer(folded))


def _numbered(patterns: Iterable[re.Pattern[str]], folded: str) -> Iterator[tuple[re.Match[str], float]]:
    for pattern in patterns:
        for match in pattern.finditer(folded):
            written = match["number"].translate(_UNGROUPED) if match.groupdict().get("grouped") else match["number"]
            if (amount := number(written)) is not None:
                yield match, amount


def _money(folded: str) -> _Found:
    for match, amount in _numbered(_MONEY, folded):
        currency = match["currency"].removeprefix("元") or "元"
        yield Span(*match.span()), f"{spelled(amount)} {_CURRENCIES.get(currency, currency.upper())}"


def _percentages(folded: str) -> _Found:
    for match, amount in _numbered(_PERCENTAGES, folded):
        yield Span(*match.span()), f"{spelled(amount / _PER[match.groupdict().get('per', '百')])}%"


def _ages(folded: str) -> _Found:
    if not _ABOUT_AGE.search(folded):
        return
    for match, high in _numbered([_AGE_RANGE], folded):
        low, upper = number(match["low"]), _counted(high, match["unit"] or "year")
        if low is None or high > _LONGEST_YEARS or "year" not in upper or (not match["unit"] and "age" not in folded):
            continue
        lower = _counted(low, match["low_unit"] or "year")
        yield (
            Span(match.start(), match.start() + len(match[0].rstrip())),
            f"{spelled(low) if 'year' in lower else lower}-{upper}",
        )
    for match, amount in _numbered([_AGE, _AGED], folded):
        yield Span(match.start("number"), match.end()), _counted(amount, "year")


_FINDERS: dict[ValueType, Callable[[str], _Found]] = {
    ValueType.DATE: _dates,
    ValueType.AGE: _ages,
    ValueType.MONEY: _money,
    ValueType.PERCENTAGE: _percentages,
    ValueType.DURATION: _durations,
}
QUANTITIES = frozenset(_FINDERS)


def find_values(text: str, type: ValueType | None = None) -> list[Value]:
    """The values of one type, or of all, in order. Of two that overlap, the earlier and then the longer is kept."""
    folded = fold_aligned(text)
    found = [
        Value(span, normal, kind)
        for kind, finder in _FINDERS.items()
        if type in (None, kind)
        for span, normal in finder(folded)
    ]
    kept: list[Value] = []
    for value in sorted(found, key=lambda value: (value.span.start, -value.span.end)):
        if not kept or value.span.start >= kept[-1].span.end:
            kept.append(value)
    return kept


def quantity(normal: str | None) -> Quantity | None:
    """A normal form as something to compare: 12 months equals 1 year. None for a name."""
    if normal and re.fullmatch(r"\d{4}-\d\d-\d\d", normal) and (found := next(dates(normal), None)):
        day = date.toordinal(found[1])
        return Quantity("date", day, day)
    if not (match := _QUANTITY.fullmatch(normal or "")):
        return None
    low, low_unit, high, unit = match.groups()
    try:
        upper = round(float(high) * _DAYS_IN.get(unit, 1), 6)
        lower = round(float(low) * _DAYS_IN.get(low_unit or unit, 1), 6) if low else upper
    except ValueError:
        return None
    return Quantity("day" if unit in _DAYS_IN else unit, lower, upper)


def identity(text: str) -> Quantity | str:
    """What is equal for two spellings of one value or name."""
    return quantity(text) or letters(fold(text).replace("&", "and")).removeprefix("中华人民共和国")
