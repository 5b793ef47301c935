"""How one document writes numbers, dates and currencies, learned from the places where it is unambiguous."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from doc2dial.core.text import any_of, fold
from doc2dial.core.values.currencies import SHARED, currencies

_SAMPLE = 400_000  # characters
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)([/-])(\d\d?)\2(?:19|20)?\d\d(?![\d/-])")
# Evidence that the day comes first, and that the month does, from the strongest to the weakest.
_DATE_CLUES = (
    (r"\bdd[/.-]mm\b", r"\bmm[/.-]dd\b"),
    (rf"\b\d\d?(?:st|nd|rd|th)? {_MONTH},? (?:19|20)\d\d", rf"\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? (?:19|20)\d\d"),
    (
        r"[£€₹]|\b(?:england|united kingdom|ireland|india|australia|new zealand|singapore|plc|gmbh|pty)\b",
        r"\b(?:united states|u\.s\.|usa|state of|delaware|new york|california|texas|llc|inc)\b",
    ),
)
# Numbers beside a currency or a per cent sign, and whether each form shows a decimal comma.
_AMOUNT = re.compile(r"(?:[$£€₹¥]|\b(?:eur|usd|chf|gbp)) ?(\d[\d.,]*\d)|(?<![\d.,])(\d[\d.,]*\d) ?(?:[%€]|eur)")
_DECIMAL_COMMA = re.compile(r"\d{1,3}(?:\.\d{3})*,\d\d?|\d{1,3}(?:\.\d{3}){2,}")
_DECIMAL_POINT = re.compile(r"\d{1,3}(?:,\d{2,3})*\.\d\d?|\d{1,3}(?:,\d{2,3})+,\d{3}|\d{1,3},\d00")
_DECLARED = (
    r"(?:\ball (?:\w+ ){0,3}?(?:amounts|sums|prices|fees|payments|figures|limits|values)"
    r"|\bcurrency|\$\W{0,3}(?:means|refers))"
)
_COUNTRIES = {
    "USD": r"united states|u\.s\.|\busa\b|state of",
    "CAD": "canad",
    "AUD": "australia",
    "NZD": "new zealand",
    "SGD": "singapore",
    "HKD": "hong kong|香港",
    "JPY": "japan",
    "CNY": "china|中国",
    "INR": "india",
    "PKR": "pakistan",
    "LKR": "sri lanka",
}
_LEAST_MENTIONS = 3  # of a country, before its currency is assumed
_MAJORITY = 3  # times as much evidence as for the other side


@dataclass(frozen=True)
class Conventions:
    """What a document's text shows of its habits. Each is worked out when a value first depends on it."""

    text: str = ""

    @cached_property
    def _folded(self) -> str:
        return fold(self.text[:_SAMPLE])

    @cached_property
    def has_decimal_comma(self) -> bool | None:
        """Whether it writes 1.000,50 and not 1,000.50. None if it does not show."""
        numbers = [before or after for before, after in _AMOUNT.findall(self.text[:_SAMPLE].lower())]
        return _majority(
            *(sum(bool(form.fullmatch(each)) for each in numbers) for form in (_DECIMAL_COMMA, _DECIMAL_POINT))
        )

    @cached_property
    def is_day_first(self) -> bool | None:
        """Whether 03/04/2024 is in April. None if the document does not show."""
        pairs = [(int(first), int(second)) for first, _, second in _NUMERIC_DATE.findall(self._folded)]
        days, months = sum(b <= 12 < a <= 31 for a, b in pairs), sum(a <= 12 < b <= 31 for a, b in pairs)
        if days or months:
            return _majority(days, months)
        clues = (_majority(*(len(re.findall(clue, self._folded)) for clue in pair)) for pair in _DATE_CLUES)
        return next((clue for clue in clues if clue is not None), None)

    def currency(self, sign: str) -> str | None:
        """Return the currency that a shared sign such as "$" stands for, or None if it might be either of two."""
        if sign not in self._currencies:
            self._currencies[sign] = _meant(sign, self._folded) if self.text else SHARED[sign][0]
        return self._currencies[sign]

    @cached_property
    def _currencies(self) -> dict[str, str | None]:
        return {}


def _majority(yes: int, no: int) -> bool | None:
    return True if yes > _MAJORITY * no else False if no > _MAJORITY * yes else None


def _meant(sign: str, folded: str) -> str | None:
    """Go by what the document declares, then by the currencies that it names, then by its country."""
    usual, known = SHARED[sign][0], currencies()
    codes = {
        word: code for word, code in (known.signs | known.names).items() if code in SHARED[sign] and word in folded
    }
    if codes:
        word = rf"(?<![a-z])({any_of(codes)})s?(?![a-z])"
        if declared := re.search(rf"{_DECLARED}[^.;\n]{{0,80}}?{word}", folded):
            return codes[declared[1]]
        named = Counter(codes[each] for each in re.findall(word, folded))
        if named.keys() - {usual} and _MAJORITY * named.total() >= folded.count(sign):
            return max(named, key=named.__getitem__) if _is_alone(named) else None
    countries = Counter(
        {code: len(re.findall(_COUNTRIES[code], folded)) for code in SHARED[sign] if code in _COUNTRIES}
    )
    code, count = countries.most_common(1)[0]
    return (
        code if count >= _LEAST_MENTIONS and not countries[usual] and _is_alone(countries) and sign != "元" else usual
    )


def _is_alone(counts: Mapping[str, int]) -> bool:
    """Whether one currency has much more evidence than all the others."""
    return bool(_majority(most := max(counts.values()), sum(counts.values()) - most))
