"""Footnotes: small print at the foot of a column, under a short rule or after a raised mark."""

import re

from doc2dial.core.blocks import Kind
from doc2dial.extraction.readers.pdf.lines import Flow, Line
from doc2dial.extraction.readers.pdf.sheet import Sheet

_SMALL = 0.96  # of the body's size
_MARK = re.compile(r"\d{1,3}|[*∗†‡§①-⑳]+")
_SEPARATOR = (40, 220)  # points
_HIGHEST = 0.3  # of the page


def mark_footnotes(flow: Flow, sheet: Sheet, body_size: float) -> None:
    """Set the kind of the lines at the end of a column that are its footnotes."""
    first = None
    for place in range(len(flow) - 1, -1, -1):
        line = flow[place]
        if not isinstance(line, Line) or line.size > body_size + 0.1 or line.top < _HIGHEST * sheet.height:
            break
        small, above = line.size < _SMALL * body_size, flow[place - 1].bottom if place else line.top - 2 * line.size
        marked = _is_marked(line)
        if (small or marked) and _has_separator(line, above, sheet):
            first = place
            break
        if small and marked:
            first = place
        if not small and (first is not None or len(flow) - place > 12):
            break
    if first is None or any(
        p.top > flow[-1].bottom
        and p.left < flow[first].right
        and p.right > flow[first].left
        and p.size >= body_size
        and len(p.text) > 4
        for p in sheet.pieces
    ):
        return
    for line in flow[first:]:
        if isinstance(line, Line) and line.kind is Kind.TEXT:
            line.kind, line.opens = Kind.FOOTNOTE, line is flow[first] or _is_marked(line)


def _is_marked(line: Line) -> bool:
    mark = line.prints[0]
    return mark.style.size < 0.85 * line.size and mark.bottom < line.baseline and bool(_MARK.fullmatch(mark.text))


def _has_separator(line: Line, above: float, sheet: Sheet) -> bool:
    if not len(sheet.rules) or line.top - above < 2:
        return False
    left, top, right, bottom = sheet.rules.T
    between = (top > above + 1) & (bottom < line.baseline - 0.6 * line.size) & (top > line.top - 2 * line.size)
    short = (right - left > _SEPARATOR[0]) & (right - left < min(_SEPARATOR[1], 0.7 * line.frame.width))
    return bool((between & short & (abs(left - line.frame.left) < 2 * line.size)).any()) and between.sum() == 1
