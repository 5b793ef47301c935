"""Facts' values as people write them: "$250,000" for "250000 USD", and "60天" for "60 days" on the Chinese page."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from decimal import Decimal

from babel.dates import format_date
from babel.numbers import format_currency, format_decimal

from doc2dial.core.filters import TAG_SEPARATOR
from doc2dial.library import Filter
from doc2dial.library.fact_table import Statement
from doc2dial.ui.strings import say

_AMOUNT = r"\d+(?:\.\d+)?"
_MONEY = re.compile(rf"(?:({_AMOUNT})-)?({_AMOUNT}) ([A-Z]{{3}})")
_DURATION = re.compile(r"(?<=\d) (working day|hour|day|week|month|year)s?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TEN_THOUSAND = 10_000


def written(value: str, language: str) -> str:
    """A normal form in this language's spelling. Any other text is returned as it is."""
    if match := _MONEY.fullmatch(value):
        return "–".join(_money(Decimal(each), match[3], language) for each in match.groups()[:2] if each)
    if _DATE.fullmatch(value):
        try:
            return str(format_date(date.fromisoformat(value), "medium", language))
        except ValueError:
            return value
    if language == "zh" and value[:1].isdecimal():
        return _DURATION.sub(lambda unit: say(language, f"unit_{unit[1].replace(' ', '_')}"), value)
    return value


def readable(statement: Statement, language: str) -> str:
    """A fact's text, with its value as people write it."""
    value = statement.fact.value
    return statement.text.replace(value, written(value, language), 1) if value else statement.text


def distinct(statements: Iterable[Statement]) -> list[Statement]:
    """The first of each set of facts that say the same of one relation."""
    firsts: dict[tuple[str, str], Statement] = {}
    for each in statements:
        firsts.setdefault((each.fact.relation, each.text.casefold()), each)
    return list(firsts.values())


def filter_fields(chosen: Filter) -> dict[str, str]:
    """The fields of a filter that are set, as a route holds them."""
    return {
        name: value for name, value in (asdict(chosen) | {"tags": TAG_SEPARATOR.join(chosen.tags)}).items() if value
    }


def _money(amount: Decimal, currency: str, language: str) -> str:
    if language == "zh" and currency == "CNY":
        in_myriads = amount >= _TEN_THOUSAND and not amount % 100
        return (
            f"{format_decimal(amount / _TEN_THOUSAND, locale='zh')}万元"
            if in_myriads
            else f"{format_decimal(amount, locale='zh')}元"
        )
    pattern = "¤#,##0.00####" if amount % 1 else "¤#,##0"
    return str(format_currency(amount, currency, pattern, language, currency_digits=False))
