"""Calendar dates in folded English or Chinese text."""

import re
from collections.abc import Iterator
from datetime import date

from doc2dial.core.document import Span
from doc2dial.core.values.conventions import Conventions
from doc2dial.core.values.numerals import HAN_DIGIT, ORDINAL, number

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"\b(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY = rf"(?P<day>{ORDINAL}|(?<!\d)\d{{1,2}}(?!\d))"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_GAP = r"[\s,._-]{0,12}"
_HAN_PART = rf"(?:\d{{1,4}}|{HAN_DIGIT}{{1,5}})"
_FORMS = (
    rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
    rf"{_DAY}\)?{_GAP}(?:day\s+)?(?:of{_GAP})?{_MONTH}{_GAP}(?:of\s+|in the year\s+)?{_YEAR}",
    rf"(?<!\d){_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
    r"(?<![\d/.-])(?P<month>\d\d?)\s?[-/]\s?(?P<day>\d\d?)\s?[-/]\s?(?P<year>(?:19|20)?\d\d)(?![\d/-])",
    rf"(?<![\d.])(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
    rf"(?P<era>民国\s*)?(?P<year>{_HAN_PART})\s*年\s*(?P<month>{_HAN_PART})\s*月\s*(?P<day>{_HAN_PART})\s*[日号]",
)
_PATTERNS = tuple(map(re.compile, _FORMS))
_EITHER_ORDER = re.compile(r"\d\d?\s?[-/][\d\s/-]+")
_MAY_HOLD_DATE = re.compile(r"19\d\d|20\d\d|\d[-/]\d|年")
_REPUBLIC_EPOCH = 1911
_LAST_REPUBLIC_YEAR = 200
_CENTURY_PIVOT = 50


def dates(folded: str) -> Iterator[tuple[Span, date]]:
    """Find complete dates. With slashes or hyphens the month is taken to be first, unless that is impossible."""
    if not _MAY_HOLD_DATE.search(folded):
        return
    for pattern in _PATTERNS:
        for match in pattern.finditer(folded):
            if found := _date(match):
                yield Span(*match.span()), found


def normal_dates(text: str, folded: str, conventions: Conventions) -> Iterator[tuple[Span, str | None]]:
    """Find complete dates. Where day and month could change places, the document's conventions decide."""
    for span, found in dates(folded):
        could_swap = found.month != found.day <= len(_MONTHS) and _EITHER_ORDER.fullmatch(span.of(folded))
        is_day_first = conventions.is_day_first if could_swap else False
        day = date(found.year, found.day, found.month) if is_day_first else found
        yield span, None if is_day_first is None else day.isoformat()


def _date(match: re.Match[str]) -> date | None:
    name = match["month"][:3]
    month = _MONTHS.index(name) + 1 if name in _MONTHS else int(number(match["month"]) or 0)
    year, day = int(number(match["year"]) or 0), int(number(match["day"]) or 0)
    if "年" in match[0]:
        year += _REPUBLIC_EPOCH if year < _LAST_REPUBLIC_YEAR and (match["era"] or year >= 100) else 0
    elif year < 100:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    if month > len(_MONTHS):
        month, day = day, month
    try:
        return date(year, month, day) if year > 1000 else None
    except ValueError:
        return None
