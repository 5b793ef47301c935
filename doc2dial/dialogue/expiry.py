"""The day on which a document expires: as it prints it, or counted from the day on which it begins."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from doc2dial.core.document import Fact
from doc2dial.core.schema import Relation, ValueType
from doc2dial.core.values import quantity
from doc2dial.dialogue.cells.cell import ComparisonCell
from doc2dial.dialogue.cells.stored import fact_cell
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import Speech
from doc2dial.dialogue.relative_dates import day_after

# Relations of the shipped schemas, in order of preference.
_ENDS = ("expiration_date", "expiry_date", "term")
_BEGINNINGS = ("effective_date", "agreement_date")
_RENEWALS = ("renewal_term",)
_PERPETUAL = "perpetual"
_EXPIRY = Relation("expiry", "", "", type=ValueType.DATE)


def expiry_cell(context: Context, say: Speech, key: int) -> ComparisonCell | None:
    """The end of the document's first term, with the clauses that it follows from. None if it cannot be told.

    A term without end gives a cell without a date. Renewals are mentioned, and not counted in.
    """
    facts = context.corpus.document(key).facts
    ends, beginning = _of(facts, _ENDS), next((one for one in _of(facts, _BEGINNINGS) if _is_date(one)), None)
    printed = next((one for one in ends if _is_date(one)), None)
    term = next((one for one in ends if (amount := quantity(one.value)) and amount.unit == "day"), None)
    if printed:
        cell = fact_cell(context, say, _EXPIRY, key, [printed])
    elif term and beginning:
        last = day_after(date.fromisoformat(str(beginning.value)), str(term.value)).isoformat()
        value = say("counted_from", day=last, term=term.value, beginning=beginning.value)
        cell = replace(fact_cell(context, say, _EXPIRY, key, [term, beginning]), value=value, normals=(last,))
    else:
        endless = [one for one in ends if one.value == _PERPETUAL]
        return replace(fact_cell(context, say, _EXPIRY, key, endless), normals=()) if endless else None
    return replace(cell, value=say("may_renew", value=cell.value)) if _of(facts, _RENEWALS) else cell


def _of(facts: Sequence[Fact], relations: Sequence[str]) -> list[Fact]:
    found = (fact for fact in facts if fact.relation in relations)
    return sorted(found, key=lambda fact: (relations.index(fact.relation), -fact.confidence))


def _is_date(fact: Fact) -> bool:
    return bool((amount := quantity(fact.value)) and amount.unit == "date")
