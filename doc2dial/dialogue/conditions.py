"""The condition that a list question sets on a fact: "over 30 days", "the longest", "after 2020", "New York"."""

import re
from collections.abc import Callable, Sequence
from datetime import date

from doc2dial.core.document import Fact
from doc2dial.core.schema import Relation, ValueType
from doc2dial.core.values import QUANTITIES, Quantity, find_values, identity, quantity
from doc2dial.dialogue.language import comparison_in, heard

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
# A value may be a range, such as ages, and so may a bound, such as a year.
_MEETS: dict[str, Callable[[Quantity, Quantity], bool]] = {
    "eq": lambda value, bound: value.amount <= bound.upper and bound.amount <= value.upper,
    "gt": lambda value, bound: value.upper > bound.upper,
    "ge": lambda value, bound: value.upper >= bound.amount,
    "lt": lambda value, bound: value.amount < bound.amount,
    "le": lambda value, bound: value.amount <= bound.upper,
}


def filtered(question: str, relation: Relation, stated: dict[int, list[Fact]]) -> dict[int, list[Fact]]:
    """Each document's facts that meet the question's condition: `stated` itself, if it sets none."""
    test = _condition(question, relation, [fact for facts in stated.values() for fact in facts])
    if test is None:
        return stated
    return {key: kept for key, facts in stated.items() if (kept := [fact for fact in facts if test(fact)])}


def bound_types(question: str) -> set[ValueType]:
    return {value.type for value in find_values(question)} | ({ValueType.DATE} if _YEAR.search(question) else set())


def _condition(question: str, relation: Relation, facts: Sequence[Fact]) -> Callable[[Fact], bool] | None:
    if bounds := _bounds(question, relation):
        bound = bounds[0]._replace(upper=bounds[-1].upper)  # two mean "between"
        meets = _MEETS[comparison_in(question) if len(bounds) == 1 else "eq"]
        return lambda fact: (
            (value := quantity(fact.value)) is not None and value.unit == bound.unit and meets(value, bound)
        )
    values = [value for fact in facts if (value := quantity(fact.value))]
    if values and (heard("greatest", question) or heard("least", question)):
        extreme = (max if heard("greatest", question) else min)(values, key=lambda value: value.upper)
        return lambda fact: quantity(fact.value) == extreme
    spelled = str(identity(question))
    names = {fact.value for fact in facts if fact.value and str(identity(fact.value)) in spelled}
    return (lambda fact: fact.value in names) if names and relation.type not in QUANTITIES else None


def _bounds(question: str, relation: Relation) -> list[Quantity]:
    if relation.type is not ValueType.DATE:
        return [bound for value in find_values(question) if (bound := quantity(value.normal))]
    days = [bound for value in find_values(question, ValueType.DATE) if (bound := quantity(value.normal))]
    years = map(int, _YEAR.findall(question))
    return days or [Quantity("date", date(year, 1, 1).toordinal(), date(year, 12, 31).toordinal()) for year in years]
