"""The bound that a list's question sets on a value: "over 30 days", "between 20 and 45", "the longest"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from doc2dial.core.document import Span
from doc2dial.core.text import fold_aligned
from doc2dial.core.values import Quantity, find_values, quantity
from doc2dial.dialogue.language import cue, heard, without, without_spans
from doc2dial.dialogue.relative_dates import days_meant

_BARE_NUMBER = re.compile(r"(?<![\w.,])\d+(?:\.\d+)?(?![\d,]\d|[a-z])年?", re.ASCII)
_YEAR = re.compile(r"(?:19|20)\d\d")
_AMOUNT = re.compile(r"^(?:[\d.]+(?: [a-z]+)?-)?[\d.]+")
_DAYS_A_WORKING_DAY = 7 / 5
_EXTREMES = ("greatest", "least")
# A value may be a range, such as ages, and so may a bound, such as a year. "No more than" is tried before "more than".
_TESTS: dict[str, Callable[[Quantity, Quantity], bool]] = {
    "at_most": lambda value, bound: value.amount <= bound.upper,
    "at_least": lambda value, bound: value.upper >= bound.amount,
    "above": lambda value, bound: value.upper > bound.upper,
    "below": lambda value, bound: value.amount < bound.amount,
}


@dataclass(frozen=True, slots=True)
class Bound:
    """`test` is a key of `_TESTS`, "within", "greatest" or "least".

    `low` and `high` are normal forms such as "30 days". A bare number takes the unit of the value that it is held to.
    """

    test: str
    low: str = ""
    high: str = ""

    def kept(self, values: Sequence[str]) -> set[str]:
        """Those of these normal forms that meet the bound. Each unit, such as a currency, has its own extreme."""
        known = {value: amount for value in values if (amount := _amount(value))}
        if self.test in _EXTREMES:
            ordered = sorted(known.values(), key=lambda one: one.upper, reverse=self.test == "least")
            best = {one.unit: one for one in ordered}
            return {value for value, amount in known.items() if amount == best[amount.unit]}
        tests = [_TESTS[test] for test in ([self.test] if self.test in _TESTS else ("at_most", "at_least"))]
        limits = {value: self._limits(value) for value in known}
        return {value for value, limit in limits.items() if limit and all(test(known[value], limit) for test in tests)}

    def applies_to(self, value: str) -> bool:
        """Whether the value can be held against the bound at all. An amount in another currency cannot."""
        return bool(_amount(value) if self.test in _EXTREMES else self._limits(value))

    def _limits(self, normal: str) -> Quantity | None:
        """The bound in the unit of this value."""
        like = next((one for one in (self.high, self.low) if quantity(one)), normal)
        value, low, high = _amount(normal), _as_quantity(self.low, like), _as_quantity(self.high, like)
        if not (value and low and high and value.unit == low.unit == high.unit):
            return None
        return Quantity(low.unit, low.amount, high.upper)


def read_bound(question: str) -> tuple[Bound | None, str]:
    """The question's bound, and the question without it."""
    if days := days_meant(question, date.today()):
        return Bound("within", days.first.isoformat(), days.last.isoformat()), without(
            "range_words", without_spans(question, [days.span])
        )
    question = _without_starting_point(question)
    folded, values = fold_aligned(question), _values(question)
    if len(values) > 1 and cue("range_joint").fullmatch(folded, values[0][0].end, values[1][0].start):
        (first, low), (last, high) = values[:2]
        return Bound("within", low, high), without(
            "range_words", without_spans(question, [Span(first.start, last.end)])
        )
    for span, normal in values:
        for test in _TESTS:
            before = cue(f"before_{test}").search(folded, 0, span.start)
            after = cue(f"after_{test}").match(folded, span.end)
            if words := before or after:
                return Bound(test, normal, normal), without_spans(question, [span, Span(*words.span())])
    if extreme := next((test for test in _EXTREMES if heard(test, question)), None):
        return Bound(extreme), without(extreme, question)
    if exact := next(((span, normal) for span, normal in values if quantity(normal) or _YEAR.fullmatch(normal)), None):
        return Bound("within", exact[1], exact[1]), without("range_words", without_spans(question, [exact[0]]))
    return None, question


def _without_starting_point(question: str) -> str:
    """Without the words that say what a period is counted from. Documents put that in many ways."""
    ends = (span.end for span, normal in _values(question) if (amount := _amount(normal)) and amount.unit == "day")
    found = (cue("counted_from").match(fold_aligned(question), end) for end in ends)
    return without_spans(question, [Span(*match.span()) for match in found if match])


def _values(question: str) -> list[tuple[Span, str]]:
    """Quantities in their normal form, and numbers without a unit, in the question's order."""
    found = [(value.span, value.normal) for value in find_values(question) if value.normal and quantity(value.normal)]
    bare = [
        (Span(*match.span()), match[0].removesuffix("年"))
        for match in _BARE_NUMBER.finditer(fold_aligned(question))
        if not any(span.start < match.end() and match.start() < span.end for span, _ in found)
    ]
    return sorted(found + bare)


def _amount(normal: str) -> Quantity | None:
    """A normal form as a quantity. Working days are counted as days, at five to the week."""
    amount = quantity(normal)
    if amount and amount.unit == "working day":
        return Quantity("day", round(amount.amount * _DAYS_A_WORKING_DAY), round(amount.upper * _DAYS_A_WORKING_DAY))
    return amount


def _as_quantity(bound: str, like: str) -> Quantity | None:
    """A bound as a quantity. A bare number is taken in the unit of `like`, or as a year if that is a date."""
    if (own := _amount(bound)) or not (model := quantity(like)):
        return own
    if model.unit != "date":
        return _amount(_AMOUNT.sub(bound, like))
    if not _YEAR.fullmatch(bound):
        return None
    return Quantity("date", date(int(bound), 1, 1).toordinal(), date(int(bound), 12, 31).toordinal())
