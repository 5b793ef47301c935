"""The words that say when a value applies: "15 days if paid monthly, otherwise 30"."""

import re

from doc2dial.core.blocks import CELL_BREAK
from doc2dial.core.document import Span
from doc2dial.core.text import fold_aligned, trimmed

_IF = r"(?:if|where|when|unless|provided|in case|in the case|in the event|in respect of)\b"
_AFTER = re.compile(
    rf"(?:[^,;]{{0,70}}?\s|,\s*|\s*\()(?P<condition>{_IF}[^,;.()]{{3,160}})|\s+(?P<case>(?:for(?! the (?:pay|purpose))|in all other|otherwise)\b[^,;.()]*)"
    r"|\((?P<aside>[^()]{0,12}(?:[交缴]|续保|首次)[^()]{0,12})\)"
)
_BEFORE = re.compile(
    rf"(?:^|[,;:(]\s*|\b(?:and|but)\s+)(?P<condition>(?:{_IF}|for\b)[^,;]{{3,160}}?|otherwise|否则|[若如][^,;]{{2,60}}?|[^,;:]{{2,60}}的)"
    r"(?:,[^,;]{0,100}|\sis\s|(?<=otherwise)\s|(?<=[则的])为?)$"
)
_REACH, _LONGEST_NUMBER = 300, 4
_DANGLING = re.compile(r"(?:\s+(?:and|or|but|otherwise|of|is)){1,3}\s*$|\s+(?:from the|shall|will|would)\b.*")


def condition_of(text: str, value: Span, others: list[Span]) -> Span | None:
    """The condition on a value in a sentence, kept clear of the relation's other values there; in a table, the row's label."""
    folded = fold_aligned(text)
    first_cell = folded.find(CELL_BREAK, 0, value.start)
    if first_cell > _LONGEST_NUMBER:
        return trimmed(text, 0, first_cell)
    start = max((other.end for other in others if other.end <= value.start), default=0)
    end = min((other.start for other in others if other.start >= value.end), default=len(text))
    if match := _AFTER.match(folded, value.end, end):
        first, last = match.span(match.lastgroup or 0)
        dangling = _DANGLING.search(folded, first, last)
        return trimmed(text, first, dangling.start() if dangling else last)
    if match := _BEFORE.search(folded, max(start, value.start - _REACH), value.start):
        return Span(*match.span("condition"))
    return None
