"""How each block looks by itself: its number, its lead phrase, their style and its place on the page."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from doc2dial.core.blocks import Block, Box, Run, Style
from doc2dial.core.numbering import Number, numbers_of

LONGEST_LEAD = 200
_GAP = re.compile(r"[\s.:：、\-–—\uf020]*")
_STOP = re.compile(
    r"[.:](?=\s|$)(?<!\b[A-Z]\.)(?<!No\.)|[：。；]|(?<=】)| [-–—]+ |—|(?<=[\u3400-\u9fff）])\s(?=[\u3400-\u9fff])"
)
_SYMBOL_FONT = re.compile("(?i)ding|icon|awesome")  # whose letters are pictures
_NO_BOX = Box(0, 0.0, 0.0, 0.0, 0.0)


class Look(NamedTuple):
    """The lead phrase `text[start:end]` follows the number, and ends where its style does or else at the first stop.

    `style_end` and `stop` are the text's length where there is none. `box` holds the lines in the first column.
    """

    number: Number | None
    start: int
    end: int
    style_end: int
    stop: int
    lead: str
    style: Style
    number_style: Style
    last_style: Style
    first_line: Box
    last_line: Box
    box: Box
    lines: int


def looks_of(blocks: Sequence[Block]) -> list[Look]:
    numbers = numbers_of([block.text for block in blocks])
    return [_look(block, number) for block, number in zip(blocks, numbers, strict=True)]


def _look(block: Block, number: Number | None) -> Look:
    text, runs = block.text, block.runs or (Run(0, len(block.text), Style()),)
    if runs[0].end == 1 < len(runs) and _SYMBOL_FONT.search(runs[0].style.font) and not text[0].isdigit():
        number = Number("bullet", (), 1)
    gap = _GAP.match(text, number.end) if number else None
    start = gap.end() if gap else 0
    style = next((run for run in runs if run.end > start), runs[-1]).style
    style_end = next((run.start for run in runs if run.start > start and _differ(style, run, text)), len(text))
    mark = _STOP.search(text, start + 1, LONGEST_LEAD)
    stop = mark.start() if mark else len(text)
    stands_out = style_end < min(len(text), LONGEST_LEAD) and (
        style.bold or style.italic or style.underline or style_end < stop
    )
    end = len(text[: style_end if stands_out else stop].rstrip(" .:：。"))
    lead = text[start : min(end, LONGEST_LEAD)]
    return Look(number, start, end, style_end, stop, lead, style, runs[0].style, runs[-1].style, *_lines(runs))


def _differ(style: Style, run: Run, text: str) -> bool:
    """A change of font alone does not count where the script changes too, as for digits among Han characters."""
    other = run.style
    if other == style:
        return False
    if other[2:] != style[2:] or other.size > style.size + 1:
        return True
    return run.end - run.start > 3 and text[run.start].isascii() == text[run.start - 1].isascii()


def _lines(runs: Sequence[Run]) -> tuple[Box, Box, Box, int]:
    """The first and last lines, the box around the lines that stand below the first, and how many there are."""
    lines: list[list[float]] = []
    for run in runs:
        if box := run.box:
            line = lines[-1] if lines else None
            if line and box.page == line[0] and box.top < line[4] and line[2] < (box.top + box.bottom) / 2 < line[4]:
                line[3] = max(line[3], box.right)
            else:
                lines.append(list(box))
    if not lines:
        return _NO_BOX, _NO_BOX, _NO_BOX, 0
    first, last = (Box(int(line[0]), *line[1:]) for line in (lines[0], lines[-1]))
    below = [line for line in lines if line[0] == first.page and line[2] >= first.top]
    left, right = min(line[1] for line in below), max(line[3] for line in below)
    return first, last, Box(first.page, left, first.top, right, below[-1][4]), len(lines)
