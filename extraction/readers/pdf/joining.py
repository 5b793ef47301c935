"""Joining lines into a block's text, with hyphens healed and each print's place kept as a run."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from doc2dial.core.blocks import Box, Run, Style
from doc2dial.extraction.readers.flow import RAISED, joint
from doc2dial.extraction.readers.pdf.lines import Line
from doc2dial.extraction.readers.pdf.sheet import Print, Sheet, is_wide

_BROKEN = re.compile(r"([^\W\d_]+)[-\xad‐]$")
_WORD = re.compile(r"[^\W\d_]+")
_KEEP_HYPHEN_AFTER = frozenset({"non", "self", "well", "third", "cross", "half", "long", "short", "twenty", "thirty"})
_SUPERSCRIPT_SIZE = 0.85  # ems of the text before it
_SUPERSCRIPT_RISE = 0.25  # ems of the text before it


def _is_raised(style: Style, bottom: float, before: Run) -> bool:
    em = before.style.size
    return bool(
        before.box and style.size < _SUPERSCRIPT_SIZE * em and before.box.bottom - bottom > _SUPERSCRIPT_RISE * em
    )


class Joiner:
    """A word broken at a line's end keeps its hyphen only if the document spells it so elsewhere."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._backs = {sheet.number: sheet.back for sheet in sheets if sheet.back}
        self._sheets = sheets

    @cached_property
    def _words(self) -> Counter[str]:
        texts = (" ".join([piece.text for piece in sheet.pieces]) for sheet in self._sheets)
        return Counter(chain.from_iterable(text.lower().split() for text in texts))

    def join(self, lines: Sequence[Line]) -> tuple[str, list[Run]]:
        parts: list[str] = []
        runs: list[Run] = []
        position, last = 0, None
        for line in lines:
            if last is not None:
                between = self._between(last, line, parts[-1])
                if between is None:
                    parts[-1], position = parts[-1][:-1], position - 1
                    runs[-1:] = [runs[-1]._replace(end=position)] if position > runs[-1].start else []
                elif between:
                    parts.append(between)
                    position += 1
            page, last = line.page, line
            for text, style, left, top, right, bottom in self._placed(line):
                if text[:1].isdigit() and runs and parts[-1][-1:].isdigit() and _is_raised(style, bottom, runs[-1]):
                    parts.append(RAISED)
                    position += 1
                start = position + (text[:1] == " ")
                position += len(text)
                if position > start:
                    parts.append(text)
                    runs.append(Run(start, position, style, Box(page, left, top, right, bottom)))
                else:
                    position -= len(text)
        return "".join(parts), runs

    def _between(self, last: Line, line: Line, tail: str) -> str | None:
        """None if the hyphen that ends the last line is to go."""
        end = tail[-1]
        if end in "-\xad‐" and last.text[-2:-1].strip():
            broken, rest = _BROKEN.search(last.text[-40:]), _WORD.match(line.text)
            return None if broken and rest and (end == "\xad" or self._is_one_word(broken[1], rest[0])) else ""
        if last.is_number:
            return " "
        if end.isascii() and line.text[0].isascii():
            return " "
        return "" if is_wide(end) or is_wide(line.text) else joint(end, line.text)

    def _is_one_word(self, head: str, tail: str) -> bool:
        if tail[0].isupper() and not head.isupper():
            return False
        head, tail = head.lower(), tail.lower()
        solid, hyphenated = (self._count(f"{head}{hyphen}{tail}") for hyphen in ("", "-"))
        if solid or hyphenated:
            return solid >= hyphenated
        both_are_words = len(head) > 3 and self._count(head) > 0 and len(tail) > 3 and self._count(tail) > 1
        return head not in _KEEP_HYPHEN_AFTER and not both_are_words

    def _count(self, word: str) -> int:
        return sum(self._words[word + end] for end in ("", ",", ".", "s"))

    def _placed(self, line: Line) -> Iterable[Print]:
        back = self._backs.get(line.page)
        if back is None:
            return line.prints
        upright = np.array([part[2:] for part in line.prints])
        x, y = back.points(upright[:, [0, 2, 0, 2]], upright[:, [1, 1, 3, 3]])  # a scan may be skewed as well as turned
        boxes = np.column_stack((x.min(axis=1), y.min(axis=1), x.max(axis=1), y.max(axis=1))).tolist()
        return [Print(part.text, part.style, *box) for part, box in zip(line.prints, boxes, strict=True)]
