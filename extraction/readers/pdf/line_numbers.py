"""Line numbers in the margin, as pleadings, bills and drafts have them."""

from collections.abc import Sequence
from itertools import pairwise

from doc2dial.extraction.readers.pdf.geometry import around
from doc2dial.extraction.readers.pdf.lines import Line, lines_of
from doc2dial.extraction.readers.pdf.sheet import Piece, is_wide

_LEAST_NUMBERS = 3  # where only each fifth line or so has one
_LEAST_LINES = 6  # where each line has one
_STEPS = (1, 2, 3, 4, 5, 10)
_LEAST_HEIGHT = 0.4  # of the page's text
_STRAYS = 0.1  # of the pieces, which may reach into the margin
_NUMBERED = 0.85  # of the lines
_RUNNING_ON = 0.15  # of the lines
_FULL_LINE = 0.7  # of the widest


def line_numbers(pieces: Sequence[Piece], page: int) -> list[Piece]:
    """Find a column of numbers that count the lines beside them, and not items, rows or pages."""
    numbers = [piece for piece in pieces if piece.text.isdecimal() and len(piece.text) < 5]
    if len(numbers) < _LEAST_NUMBERS:
        return []
    found: list[Piece] = []
    for edge in (min(numbers, key=lambda piece: piece.left), max(numbers, key=lambda piece: piece.right)):
        column = [piece for piece in numbers if piece.left < edge.right + edge.size and piece.right > edge.left - 1]
        column = _longest_count(sorted(column, key=lambda piece: piece.baseline))
        if len(column) >= _LEAST_NUMBERS and _counts_lines(column, pieces, page):
            found += column
    return list(dict.fromkeys(found))


def _longest_count(column: list[Piece]) -> list[Piece]:
    """Return the longest stretch of numbers that rise by one step."""
    best: list[Piece] = []
    for step in _STEPS:
        run = column[:1]
        for above, number in pairwise(column):
            run = [*run, number] if int(number.text) - int(above.text) == step else [number]
            best = max(best, run, key=len)
    return best


def _counts_lines(column: list[Piece], pieces: Sequence[Piece], page: int) -> bool:
    top, bottom = column[0].top, column[-1].bottom
    if bottom - top < _LEAST_HEIGHT * around(pieces).height:
        return False  # footnotes
    beside = [piece for piece in pieces if piece not in column and top < piece.baseline < bottom]
    before = sum(piece.left < column[0].right for piece in beside)
    after = sum(piece.right > column[-1].left for piece in beside)
    if not beside or min(before, after) > _STRAYS * len(beside):
        return False
    lines, step = lines_of(beside, page), int(column[1].text) - int(column[0].text)
    if 2 * sum(len(line.pieces) > 1 and not line.number for line in lines) > len(lines):
        return False  # a table
    width = max(line.width for line in lines)
    running_on = [line for above, line in pairwise(lines) if _runs_on(above, line, width)]
    if step > 1:
        counted = step * (len(column) - 1) + 1
        return bool(running_on) and max(counted / 2, len(column)) < len(lines) <= counted + step
    numbered = [line for line in lines if any(abs(line.baseline - n.baseline) < line.size / 2 for n in column)]
    unfit = sum(line in numbered for line in running_on) + len(column) - len(numbered)  # as the start of an item
    is_dense = len(column) >= _LEAST_LINES and len(lines) <= len(column) / _NUMBERED
    return is_dense and unfit >= max(2, _RUNNING_ON * len(column))


def _runs_on(above: Line, line: Line, width: float) -> bool:
    is_open = not above.ends_sentence and above.width > _FULL_LINE * width
    if is_wide(line.text):
        return is_open and above.width > width - 2 * above.size > 20 * above.size
    return is_open and line.text[0].islower() and " " in above.text
