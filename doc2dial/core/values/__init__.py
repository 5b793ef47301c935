"""Dates, durations, money, percentages and ages: found in text, put in one spelling, and compared."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from doc2dial.core.document import Span
from doc2dial.core.schema import ValueType
from doc2dial.core.text import fold, fold_aligned, letters
from doc2dial.core.values.conventions import Conventions
from doc2dial.core.values.dates import normal_dates
from doc2dial.core.values.money import amounts
from doc2dial.core.values.percentages import percentages
from doc2dial.core.values.periods import DAYS_IN, ages, durations

__all__ = ["QUANTITIES", "Conventions", "Quantity", "Value", "find_values", "quantity", "value_key"]


class Value(NamedTuple):
    """Words of a text and their normal form: `2014-05-20`, `60 days`, `100000 CNY`, `80%`, `18-65 years`.

    `normal` is None where the words could mean two things, as 03/04/2024 can.
    """

    span: Span
    normal: str | None
    type: ValueType


class Quantity(NamedTuple):
    """Two quantities can be ordered if their units are equal. `upper` differs from `amount` only for a range."""

    unit: str
    amount: float
    upper: float


# Each takes a text, the same text folded, and its document's conventions.
_FINDERS: dict[ValueType, Callable[[str, str, Conventions], Iterable[tuple[Span, str | None]]]] = {
    ValueType.DATE: normal_dates,
    ValueType.AGE: ages,
    ValueType.MONEY: amounts,
    ValueType.PERCENTAGE: percentages,
    ValueType.DURATION: durations,
}
QUANTITIES = frozenset(_FINDERS)
_UNIT = r"%|[A-Z]{3}|hour|working day|day|week|month|year"
_QUANTITY = re.compile(rf"(?:([\d.]+)(?: ({_UNIT})s?)?-)?([\d.]+) ?({_UNIT})s?(?: (\d+) days?)?")
_PART_OF = re.compile(r"(?:\b(?:half|third|quarter|fourth|fifth|eighth|tenth)s?|(?<![\d/])\d/\d\d?|[¼-¾]) of $")
_PART_REACH = 16  # characters


def find_values(text: str, type: ValueType | None = None, conventions: Conventions | None = None) -> list[Value]:
    """Find the values of one type, or of all, in order. Of two that overlap, the earlier and then the longer is kept.

    `conventions` are those of the whole document. Without them, the text itself is the only evidence.
    """
    folded, conventions = fold_aligned(text), conventions or Conventions(text)
    found = [
        Value(span, None if _is_the_whole(folded, span, kind) else normal, kind)
        for kind, finder in _FINDERS.items()
        if type in (None, kind)
        for span, normal in finder(text, folded, conventions)
    ]
    kept: list[Value] = []
    for value in sorted(found, key=lambda value: (value.span.start, -value.span.end)):
        if not kept or value.span.start >= kept[-1].span.end:
            kept.append(value)
    return kept


def _is_the_whole(folded: str, span: Span, kind: ValueType) -> bool:
    """Whether only a part of this value is meant, as in "one-half of one percent"."""
    return kind is not ValueType.DATE and bool(_PART_OF.search(folded, max(span.start - _PART_REACH, 0), span.start))


def quantity(normal: str | None) -> Quantity | None:
    """Turn a normal form into a quantity that can be compared: 12 months equals 1 year. None for a name."""
    if normal and re.fullmatch(r"\d{4}-\d\d-\d\d", normal):
        with suppress(ValueError):
            day = date.fromisoformat(normal).toordinal()
            return Quantity("date", day, day)
    if not (match := _QUANTITY.fullmatch(normal or "")):
        return None
    low, low_unit, high, unit, days = match.groups()
    try:
        upper = round(float(high) * DAYS_IN.get(unit, 1) + int(days or 0), 6)
        lower = round(float(low) * DAYS_IN.get(low_unit or unit, 1), 6) if low else upper
    except ValueError:
        return None
    return Quantity("day" if unit in DAYS_IN else unit, lower, upper)


def value_key(text: str) -> Quantity | str:
    """A key that is equal for two spellings of one value or name, such as "12 months" and "1 year"."""
    return quantity(text) or letters(fold(text).replace("&", "and")).removeprefix("中华人民共和国")
