from datetime import date

import pytest

from doc2dial.dialogue.relative_dates import day_after, days_meant


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("expire in the next 90 days", "2024-01-31", "2024-04-30"),
        ("end within one month", "2024-01-31", "2024-02-29"),
        ("signed in the last 2 weeks", "2024-01-17", "2024-01-31"),
        ("expire next year", "2025-01-01", "2025-12-31"),
        ("expire in the next year", "2024-01-31", "2025-01-31"),
        ("下个月到期", "2024-02-01", "2024-02-29"),
        ("30天内到期", "2024-01-31", "2024-03-01"),
    ],
)
def test_days_are_counted_from_today(question, first, last):
    days = days_meant(question, date(2024, 1, 31))
    assert (days.first.isoformat(), days.last.isoformat()) == (first, last)


def test_a_periods_length_is_not_counted_from_today():
    assert days_meant("pay claims within 30 days", date(2024, 1, 31)) is None


@pytest.mark.parametrize("period", ["99999999 days", "1 year"])
def test_no_period_leads_beyond_the_calendar(period):
    assert day_after(date(9999, 6, 1), period) == date.max
