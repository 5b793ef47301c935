"""The words that say when a value applies: "15 days if paid monthly, otherwise 30"."""

import re

from doc2dial.core.blocks import CELL_BREAK
from doc2dial.core.document import Span
from doc2dial.core.text import fold_aligned, trimmed

_IF = r"(?:if|where|when|unless|provided|in case|in the case|in the event|in respect of)\b"
_FOR = r"for(?! the (?:pay|purpose))\b"
_AFTER = re.compile(
    rf"(?:[^,;]{{0,50}}?(?<!and)\s|,\s*|\s*\()(?P<condition>{_IF}[^,;.()]{{3,}})"
    rf"|\s+(?P<case>(?:{_FOR}|in all other|otherwise)[^,;.()]*)"
    r"|\s*\((?P<aside>[^()]{0,12}(?:[交缴]|续保|首次)[^()]{0,12})\)"
)
_BEFORE = re.compile(
    r"(?:^|[,;:(]\s*|\b(?:and|but|period)\s+)"
    rf"(?P<condition>(?:{_IF}|{_FOR})[^,;]{{3,160}}?|otherwise|否则|[若如][^,;]{{2,60}}?|[^,;:(]{{2,60}}的)"
    r"(?:,[^,;]{0,100}|\sis\s|(?<=otherwise)\s|(?<=[则的])为|(?<=否则))$"
)
_PAST_THE_CONDITION = re.compile(r"(?:\s+(?:and|or|but|otherwise|of|is)){1,3}\s*$|\s+(?:from the|shall|will|would)\b.*")
_REACH = 300
_ROW_NUMBER = re.compile(r"\W*(?:\d{1,3}|[a-z]|[ivx]+)?\W*")
_ITS_SUBJECT = re.compile(r"(?<!^for)\s+(?:the|your)\s+(?:[\w-]+ ){0,2}(?:period|deductible|excess|sum \w+)$")


def condition_of(text: str, value: Span, others: list[Span]) -> Span | None:
    """Find a value's condition, not looking past the `others` in its sentence. In a table, it is the row's label."""
    folded = fold_aligned(text)
    if (first_cell := folded.find(CELL_BREAK, 0, value.start)) >= 0:
        label = trimmed(text, 0, first_cell)
        return None if _ROW_NUMBER.fullmatch(label.of(folded)) else label
    start = max((other.end for other in others if other.end <= value.start), default=0)
    end = min((other.start for other in others if other.start >= value.end), default=len(text))
    if match := _AFTER.match(folded, value.end, end):
        first, last = match.span(match.lastgroup or 0)
        past = _PAST_THE_CONDITION.search(folded, first, last)
        return trimmed(text, first, past.start() if past else last)
    if match := _BEFORE.search(folded, max(start, value.start - _REACH), value.start):
        first, last = match.span("condition")
        subject = _ITS_SUBJECT.search(match["condition"]) if match[0].endswith(" is ") else None
        return Span(first, first + subject.start() if subject else last)
    return None
