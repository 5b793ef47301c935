"""Footnotes: small print at the foot of a column, under a short rule or after a raised mark."""

import re

from doc2dial.core.blocks import Kind
from doc2dial.extraction.readers.pdf.geometry import Rect
from doc2dial.extraction.readers.pdf.lines import Flow, Line
from doc2dial.extraction.readers.pdf.sheet import Sheet

_SMALL = 0.96  # of the body's size
_MARK = re.compile(r"\d{1,3}|[*∗†‡§①-⑳]+")
_SEPARATOR = (40, 220)  # points
_MOST_FULL_SIZED = 20  # lines of notes set as large as the body
_HIGHEST = 0.3  # of the page


def mark_footnotes(flow: Flow, sheet: Sheet, body_size: float) -> None:
    """Set the kind of the lines at the end of a column that are its footnotes."""
    first = _first_note(flow, sheet, body_size)
    if first is None or _has_text_below(flow[first], flow[-1].bottom, sheet, body_size):
        return
    for line in flow[first:]:
        if isinstance(line, Line) and line.kind is Kind.TEXT:
            line.kind, line.opens = Kind.FOOTNOTE, line is flow[first] or _is_marked(line)


def _first_note(flow: Flow, sheet: Sheet, body_size: float) -> int | None:
    first, noted = None, False
    for place, line in reversed(list(enumerate(flow))):
        if not isinstance(line, Line) or line.size > body_size + 0.1 or line.top < _HIGHEST * sheet.height:
            break
        small, marked = line.size < _SMALL * body_size, _is_marked(line)
        above = flow[place - 1].bottom if place else line.top - 2 * line.size
        noted |= marked
        if (small or noted) and _has_separator(line, above, sheet, any_length=noted):
            return place
        if small and marked:
            first = place
        if not small and (first is not None or len(flow) - place > _MOST_FULL_SIZED):
            break
    return first


def _has_text_below(note: Rect, bottom: float, sheet: Sheet, body_size: float) -> bool:
    below = (piece for piece in sheet.pieces if piece.top > bottom and piece.size >= body_size and len(piece.text) > 4)
    return any(piece.left < note.right and piece.right > note.left for piece in below)


def _is_marked(line: Line) -> bool:
    mark = line.prints[0]
    return mark.style.size < 0.85 * line.size and mark.bottom < line.baseline and bool(_MARK.fullmatch(mark.text))


def _has_separator(line: Line, above: float, sheet: Sheet, any_length: bool) -> bool:
    """The rule over a note carried on from the last page runs right across."""
    if not len(sheet.rules) or line.top - above < 2:
        return False
    left, top, right, bottom = sheet.rules.T
    between = (top > above + 1) & (bottom < line.baseline - 0.6 * line.size) & (top > line.top - 2 * line.size)
    short = (right - left > _SEPARATOR[0]) & (right - left < min(_SEPARATOR[1], 0.7 * line.frame.width))
    return (
        bool((between & (short | any_length) & (abs(left - line.frame.left) < 2 * line.size)).any())
        and between.sum() == 1
    )
