"""Whether the quotations, numbers and addresses of a language model's answer all stand in its source."""

import re

from doc2dial.core.text import fold, letters
from doc2dial.core.values import find_values, value_key
from doc2dial.core.values.numerals import CHINESE, DIGITS, ENGLISH, ORDINAL, SCALE, number

_QUOTATION = re.compile(
    r"""“([^”]*)”|"([^"]*)"|「([^」]*)」|『([^』]*)』|«([^»]*)»|《([^》]*)》|`([^`]*)`|^\s*>(.*)"""
    r"""|(?<![a-z\d])['‘](.+?)['’](?![a-z\d])""",
    re.MULTILINE,
)
_OPEN_QUOTATION = re.compile(r"""[“"「『«《`]|(?<![a-z\d])['‘]""")
ELLIPSIS = re.compile(r"…+|\.{3,}")
_NUMBER = re.compile(rf"{ORDINAL}|{DIGITS}(?:\s?(?:{SCALE}|[万亿]))?|{ENGLISH}|{CHINESE}|(?P<literal>\d+)")
_NO_NUMBER = re.compile(
    r"\bone\b(?![\s-]+(?:time|claim|hundred|thousand|million))|十分(?!之)|万一|参|一(?![次倍十百千万])"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|[\w.+-]+@)[!-~]*[a-z\d/]", re.ASCII)


class Source:
    def __init__(self, text: str) -> None:
        self._folded = fold(text)
        self._letters = letters(text)
        self._values = {value_key(value.normal) for value in find_values(self._folded) if value.normal}
        self._numbers = set(map(_amount, _NUMBER.finditer(self._folded)))

    def supports(self, reply: str) -> bool:
        """`60 days` is supported by `sixty days` and by `六十日`, but not by `60 months`."""
        folded = fold(reply)
        quotations = (match[match.lastindex or 0] for match in _QUOTATION.finditer(folded))
        values = [(value.span, value.normal) for value in find_values(folded) if value.normal]
        counted = [span for span, _ in values] + [match.span() for match in _NO_NUMBER.finditer(folded)]
        numbers = [
            _amount(match)
            for match in _NUMBER.finditer(folded)
            if not any(start <= match.start() and match.end() <= end for start, end in counted)
        ]
        return (
            not quotes_on(reply)
            and all(letters(part) in self._letters for quotation in quotations for part in ELLIPSIS.split(quotation))
            and all(value_key(normal) in self._values for _, normal in values)
            and all(amount in self._numbers for amount in numbers)
            and all(address in self._folded for address in _ADDRESS.findall(folded))
        )


def quotes_on(reply: str) -> bool:
    """Whether the reply ends inside a quotation."""
    return bool(_OPEN_QUOTATION.search(_QUOTATION.sub(" ", fold(reply))))


def _amount(match: re.Match[str]) -> float | str:
    amount = None if match["literal"] else number(match[0])
    return match[0] if amount is None else amount
