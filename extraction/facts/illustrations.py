"""Telling a worked example from a term of the document: "Ms Lee buys cover of $100,000" states no sum insured."""

import re
from functools import lru_cache

from doc2dial.core.text import fold_aligned

_HEADING = re.compile(
    r"(?:^|[^a-z ] ?|\b(?:an?|these|worked|benefit|claims?|coverage|total|case|premium|sample) )"
    r"(?:examples?|illustrations?|scenarios?|case stud(?:y|ies))\b(?! of (?!how|an? |the calc))"
    r"|^\W*(?:[\d.]+ )?illustrative\b|示例|举例|案例|范例|释例|演示|^\W*例\w?:"
)
_OPENING = re.compile(
    r"\W*(?:\w{1,3}[.)] )?(?:for (?:example|instance|illustration)|as an example|by way of (?:example|illustration)"
    r"|to illustrate|e\.g\.|(?:example|illustration)(?: \w)? ?[:–-]"
    r"|suppose|imagine|assume that|let(?:['’]s| us) (?:say|assume)"
    r"|例如|比如|举例|示例|假设|以.{1,30}为例|例\w?:"
    r"|.{0,40}\b(?:mr|mrs|ms|miss)\b.{0,60}\b(?:buys|bought|purchase[sd]|enrol\w+|signs up|takes out|opt(?:s|ed) for)\b"
    r"|.{0,12}(?:先生|女士).{0,30}(?:投保|购买))"
)
_ASIDE = re.compile(r"(?:[,(;]|\bso|\bthus) ?(?:for (?:example|instance)|e\.g\.|例如|比如)(?:[^();]|\([^()]*\))*$")


@lru_cache(maxsize=1024)
def heads_an_illustration(flat: str) -> bool:
    """Whether a folded heading or label announces an example."""
    return _HEADING.search(flat) is not None


def opens_an_illustration(flat: str) -> bool:
    """Whether a folded sentence begins an example, which then runs to the end of its paragraph."""
    return _OPENING.match(flat) is not None


def is_in_an_aside(text: str, position: int) -> bool:
    """Whether "for example" stands earlier in the sentence, with no bracket or semicolon to end it."""
    return _ASIDE.search(fold_aligned(text[:position])) is not None
