"""Stored facts as an answer shows them."""

from collections.abc import Iterable

from doc2dial.core.answer import Excerpt
from doc2dial.core.document import Fact, Section
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import Speech


def quoted_facts(context: Context, excerpts: Iterable[Excerpt]) -> list[Fact]:
    """The facts whose words stand in these excerpts, or in their headings."""
    found = (
        fact
        for key, index, span in excerpts
        for fact in context.corpus.document(key).facts
        if fact.section == index and (fact.in_heading or fact.object.overlaps(span))
    )
    return list(dict.fromkeys(found))


def printed(fact: Fact, section: Section) -> str:
    return " ".join(fact.words(section, fact.object).split())


def value_of(fact: Fact, section: Section, say: Speech) -> str:
    """The fact's own words, or the value that an admin has put in their place, marked as such."""
    return say("corrected", value=fact.value) if is_overruled(fact) else printed(fact, section)


def is_overruled(fact: Fact) -> bool:
    """Whether an admin's value stands in for the printed words."""
    return fact.corrected and bool(fact.value)
