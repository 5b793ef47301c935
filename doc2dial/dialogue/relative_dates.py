"""Days that a question counts from today: "in the next 90 days", "this year", "already"."""

import calendar
from datetime import date, timedelta
from typing import NamedTuple

from doc2dial.core.document import Span
from doc2dial.core.schema import ValueType
from doc2dial.core.text import fold_aligned
from doc2dial.core.values import find_values, quantity
from doc2dial.core.values.periods import DAYS_IN
from doc2dial.dialogue.language import cue, heard


class Days(NamedTuple):
    """From `first` to `last`, both included, and the words that mean them."""

    first: date
    last: date
    span: Span


def days_meant(question: str, today: date) -> Days | None:
    """A bare "within 30 days" counts only in a question about expiry: elsewhere it is a period's length."""
    folded, expires = fold_aligned(question), heard("expiry", question)
    for span, period, _ in find_values(question, ValueType.DURATION):
        coming = cue("before_coming").search(folded, 0, span.start)
        soon = cue("before_soon").search(folded, 0, span.start) if expires else None
        inside = cue("after_soon").match(folded, span.end)
        end = inside.end() if inside else span.end
        if period and (past := cue("before_past").search(folded, 0, span.start)):
            return Days(day_after(today, period, -1), today, Span(past.start(), end))
        if period and ((words := coming or soon) or (inside and expires)):
            return Days(today, day_after(today, period), Span(words.start() if words else span.start, end))
    if words := heard("already", question):
        return Days(date.min, today - timedelta(1), Span(*words.span()))
    return _calendar_period(question, today)


def day_after(day: date, period: str, sign: int = 1) -> date:
    """The day that is a period, such as "18 months", after another, or before it if `sign` is -1."""
    amount = quantity(period)
    days = sign * (amount.upper if amount else 0)
    if not period.endswith(("month", "months", "year", "years")):
        return date.fromordinal(min(max(day.toordinal() + round(days), 1), date.max.toordinal()))
    year, month = divmod(day.year * 12 + day.month - 1 + round(days / DAYS_IN["month"]), 12)
    if not date.min.year <= year <= date.max.year:
        return date.max if sign > 0 else date.min
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _calendar_period(question: str, today: date) -> Days | None:
    """The words "next year" mean the calendar year, while "the next year" begins today."""
    if not (words := heard("calendar_period", question)):
        return None
    step = 0 if words["this"] or words["han_this"] else 1 if words["next"] or words["han_next"] else -1
    is_month = words["month"] or words["han_month"]
    period, span = "1 month" if is_month else "1 year", Span(*words.span())
    if words["counted"]:
        other = day_after(today, period, step)
        return Days(min(today, other), max(today, other), span)
    first = day_after(today.replace(day=1) if is_month else today.replace(month=1, day=1), period, step)
    return Days(first, day_after(first, period) - timedelta(1), span)
