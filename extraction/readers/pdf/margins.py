"""Headings that stand in the left margin, beside the body that they own."""

import re
from bisect import bisect_left
from collections import Counter

from doc2dial.core.blocks import Kind
from doc2dial.extraction.readers.pdf.geometry import around
from doc2dial.extraction.readers.pdf.lines import Line, ends_sentence, line_of, lines_of, rows_of
from doc2dial.extraction.readers.pdf.sheet import Piece

_LONG = 0.45  # of the region's width
_WIDEST_MARGIN = 0.42
_NARROWEST_MARGIN = 4.5  # ems
_HEADING_PITCH = 1.9  # ems between the lines of one heading
_BODY_INDENT = 3.5  # ems
_OTHER_SIZE = 0.6  # points
_LABEL = re.compile(r"[•·].*|[A-Za-z]{1,5}\.? ?\d+\.?|.*[:：]")
_STEP = 4  # points
_LONG_LINE = 15  # characters
_LONGEST_HEADING = 8  # lines


def lines_with_margin(pieces: list[Piece], page: int) -> list[Line]:
    """The region's lines, with those of each margin heading together, just before the first line of its body."""
    rows = rows_of(pieces)
    edge = _body_edge(rows, pieces)
    if edge is None:
        return [line_of(row, page) for row in rows]
    margin = [piece for row in rows if not _crosses(row, edge) for piece in row if piece.left < edge]
    body = [piece for row in rows for piece in row if piece.left >= edge or _crosses(row, edge)]
    beside = lines_of(body, page)
    headings = []
    for group in _groups(lines_of(margin, page), beside, edge):
        if _is_heading(group, beside, edge):
            headings.append(group)
        else:
            body += [piece for line in group for piece in line.pieces]
    lines = lines_of(body, page)
    places = [_place(group[0], lines, edge) for group in headings]
    for place, group in reversed(list(zip(places, headings, strict=True))):
        for line in group:
            line.kind = Kind.SECTION_TITLE
        group[0].opens = True
        lines[place:place] = group
    return lines


def _body_edge(rows: list[list[Piece]], pieces: list[Piece]) -> float | None:
    """Just left of where long lines start, if they leave a margin with words in it."""
    frame = around(pieces)
    starts = Counter(
        round(piece.left / _STEP)
        for row, below in zip(rows, [*rows[1:], []], strict=True)
        for piece in row
        if _NARROWEST_MARGIN * piece.size < piece.left - frame.left < _WIDEST_MARGIN * frame.width
        and row[-1].right - piece.left > _LONG * frame.width
        and piece.width > _LONG * frame.width / 2
        and not _runs_on(piece, below, frame.right)
    )
    edges = []
    for start in starts:
        edge = _STEP * (start - 0.6)
        aside = [
            line_of([piece for piece in row if piece.left < edge], 0)
            for row, below in zip(rows, [*rows[1:], rows[-1]], strict=True)
            if row[0].left < edge and not _crosses(row, edge)
            if any(_is_near(row[0], other, edge) for other in (row, below))
        ]
        worded = [line for line in aside if not line.is_number]
        if worded and (starts[start] + starts[start + 1] > 1 or (len(worded) > 1 and worded[0].number)):
            edges.append((len(worded), starts[start] + starts[start + 1], edge))
    return max(edges)[-1] if edges else None


def _runs_on(piece: Piece, below: list[Piece], right: float) -> bool:
    """Whether the piece's sentence wraps back into the margin, as after a run-in heading."""
    unfinished = piece.right > right - 2 * piece.size and not ends_sentence(piece.text)
    return unfinished and _crosses(below, piece.left - 2 * piece.size)


def _is_near(piece: Piece, row: list[Piece], edge: float) -> bool:
    return abs(row[-1].baseline - piece.baseline) < piece.size and row[-1].left >= edge


def _crosses(row: list[Piece], edge: float) -> bool:
    return any(piece.left < edge < piece.right - 1 for piece in row)


def _groups(margin: list[Line], body: list[Line], edge: float) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in margin:
        if groups and _wraps(groups[-1], line, body, edge):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _wraps(group: list[Line], line: Line, body: list[Line], edge: float) -> bool:
    first, last = group[0], group[-1]
    if line.baseline - last.baseline > _HEADING_PITCH * max(line.size, last.size) or last.text[-1] in "。:：":
        return False
    if line.left < first.left - line.size and not line.is_number and first.number:
        return False
    if last.is_number or (line.is_number and first.number is None and line.right < last.left):
        return line.number is None or line.is_number != last.is_number
    if (line.number and (line.left < first.left + line.size or line.is_number)) or abs(
        line.size - last.size
    ) > _OTHER_SIZE:
        return False
    place = _level_with(line, body)
    after_sentence = 0 < place < len(body) and body[place - 1].ends_sentence
    had_room = edge - last.right > line.first_word_width + 2 * line.size
    return not (after_sentence and had_room and line.left < first.left + 1)


def _is_heading(group: list[Line], body: list[Line], edge: float) -> bool:
    """As against a list's numbers, a form's labels, or words of a paragraph that a wide space happens to part."""
    first, last, place = group[0], group[-1], _level_with(group[0], body)
    if len(group) > _LONGEST_HEADING or all(line.is_number for line in group) or last.text[-1] in "。；;":
        return False
    if place == len(body) or body[place].top > last.bottom:
        return len(group) > 1 and first.number is not None and len(first.pieces) > 1
    beside = body[place]
    if len(group) == 1 and (_LABEL.fullmatch(first.text) or beside.text[0] in ":："):
        return False
    if last.style == beside.style:
        after = _level_with(last, body) + 1
        neighbours = [(body[n - 1], body[n]) for n in (place, after) if 0 < n < len(body)]
        if any(_flows_across(one, other, edge) for one, other in neighbours):
            return False
    return first.number is not None or edge <= beside.left < edge + _BODY_INDENT * beside.size


def _flows_across(above: Line, below: Line, edge: float) -> bool:
    """Whether a sentence goes on from one line to the next, though one of them takes up the margin too."""
    close = below.baseline - above.baseline < _HEADING_PITCH * above.size and above.size == below.size
    return close and min(above.left, below.left) < edge and not above.ends_sentence and len(above.text) > _LONG_LINE


def _level_with(line: Line, body: list[Line]) -> int:
    """The first line of the body that is not above this one."""
    return bisect_left(body, line.baseline - 0.75 * line.size, key=lambda other: other.baseline)


def _place(heading: Line, body: list[Line], edge: float) -> int:
    """A heading centred beside its body moves up to where the paragraph starts."""
    place = _level_with(heading, body)
    right = max((line.right for line in body), default=0.0)
    for start in range(place, max(place - 4, 0), -1):
        above = body[start - 1]
        if start == len(body) or above.left < edge or above.ends_sentence or above.right < right - 2 * above.size:
            return start
        if body[start].baseline - above.baseline > _HEADING_PITCH * above.size or body[start].number:
            return start
    return place
