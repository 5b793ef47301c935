"""The regular expressions of schemas, and the line of context that they are matched against.

The line is `headings » sentence « next sentence`, folded, with the words under test between ⟦ and ⟧.
"""

import re
from collections.abc import Iterable
from functools import cache

from doc2dial.core.blocks import CELL_BREAK
from doc2dial.core.document import Span
from doc2dial.core.tables import cell_at, column_headers
from doc2dial.core.text import fold_aligned, trimmed
from doc2dial.extraction.facts.clauses import Clause, Clauses, flattened

_REACH = 320  # characters on each side of the value
_NEXT_CHARACTERS = 60
_GAP = re.compile(r"(?<![\\-])~")
_PARTY_WORD = (
    r"(?!(?:the|an?|and|or|of|to|by|in|on|at|for|upon|with|without|that|then|this|if|not|shall|will|may|also|further"
    r"|here\w+|agreement|event|giving|providing)\b)"
    r"\d?[a-z][\w&-]*(?:\.[a-z]+)?"
)
_PARTY = (
    r"(?:(?<![\w.&-])(?:(?:either|each|any|neither|one|both) (?:of the )?part(?:y|ies)"
    rf"|(?:{_PARTY_WORD} )?{_PARTY_WORD})(?![\w&-])"
    r"|任何一方|任一方|一方|双方|[甲乙丙丁买卖供需]方|(?:出租|承租|委托|受托|借款|贷款|发包|承包|被?许可)[方人])"
)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """`{value}` stands for the words under test, `{party}` for a party, and `~` for a short gap in the sentence."""
    expanded = _GAP.sub("[^;。»«]{0,80}?", pattern).replace("{value}", "⟦[^⟧]*⟧").replace("{party}", _PARTY)
    try:
        return re.compile(expanded)
    except re.error as error:
        raise ValueError(f"the pattern {pattern!r} is no regular expression ({error})") from error


def matches(pattern: str, line: str) -> bool:
    """Only a pattern that goes on after `«` sees the next sentence."""
    return compiled(pattern).search(line, 0, len(line) if "« " in pattern else line.rfind("«") + 1) is not None


def first_capture(patterns: Iterable[str], text: str) -> Span | None:
    """The last group of the first pattern that matches the text itself, or the whole match if it has no group."""
    folded = fold_aligned(text).replace("\n", " ")
    for match in filter(None, (compiled(pattern).search(folded) for pattern in patterns)):
        if (span := trimmed(text, *match.span(match.lastindex or 0))).end > span.start:
            return span
    return None


def is_about_value(pattern: str) -> bool:
    return "{value}" in pattern or "⟦" in pattern


def context(clauses: Clauses, clause: Clause, span: Span | None = None) -> str:
    """`span` indexes the clause's own text."""
    sentence, lead = clause.flat, clause.lead
    if span:
        text = clause.text
        before, after = text[max(0, span.start - _REACH) : span.start], text[span.end : span.end + _REACH]
        sentence = flattened(fold_aligned(f"{before}⟦{span.of(text)}⟧{after}"))
        lead = column_header(clause, span) or lead
    following = clauses.near(clause, 1)
    above = " / ".join(filter(None, (clause.topic, lead)))
    return f"{above} » {sentence} « {following.flat[:_NEXT_CHARACTERS] if following else ''}"


def column_header(clause: Clause, span: Span) -> str:
    """Return the folded headers of the table column in which the span stands, or "-" if the column has none."""
    if CELL_BREAK not in clause.text or CELL_BREAK not in clause.lead:
        return ""
    text = clause.section.text
    if not clause.in_heading and (found := cell_at(clause.section.tables, clause.span.start + span.start)):
        names = " ".join(text[cell.start : cell.end] for cell in column_headers(*found))
        return flattened(fold_aligned(names)) or "-"
    headers, column = clause.lead.split(CELL_BREAK), clause.text.count(CELL_BREAK, 0, span.start)
    # Plain text has no cells. There, the first row of a table of labels and values is no header.
    if len(headers) != clause.text.count(CELL_BREAK) + 1 or any(c.isdigit() for c in headers[column]):
        return "-"
    return headers[column]
