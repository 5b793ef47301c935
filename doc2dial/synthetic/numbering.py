"""Clause and item numbers from templates such as `Section {path}.`, `第{han}条` and `({a})`."""

import re
from collections.abc import Sequence

from doc2dial.extraction.readers.numerals import numeral
from doc2dial.synthetic.house import Level

_FORMS = {
    "n": "decimal", "nn": "decimalZero", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman",
    "word": "cardinalText", "nth": "ordinalText", "han": "chineseCountingThousand", "circle": "decimalEnclosedCircle",
}  # fmt: skip
_FIELD = re.compile(r"\{(\w+)\}")


def marker(template: str, number: int, **others: str) -> str:
    return _FIELD.sub(lambda field: others.get(field[1]) or numeral(number, _FORMS.get(field[1], "")), template)


class Counters:
    """The running numbers of a document's levels.

    `{path}` is the parent's number, a dot and the clause's own; `{up}` is the parent's alone. The parent's is its
    letter if it has one, and otherwise in digits.
    """

    def __init__(self, levels: Sequence[Level]) -> None:
        self.levels = levels
        self.counts = [0] * len(levels)
        self.paths = [""] * len(levels)

    def next(self, depth: int) -> str:
        """The next number at `depth`, which counts from 0."""
        self.counts[depth] += 1
        for below in range(depth + 1, len(self.levels)):
            self.counts[below] *= self.levels[below].continuous
        template, count = self.levels[depth].number, self.counts[depth]
        up = self.paths[depth - 1] if depth else ""
        own = marker("{A}" if "{A}" in template else "{n}", count)
        self.paths[depth] = f"{up}.{own}" if up and ("{path}" in template or "{up}" in template) else own
        return marker(template, count, path=self.paths[depth], up=up)
