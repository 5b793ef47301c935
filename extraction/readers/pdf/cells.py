"""The cells of a grid, split further where the text shows columns or rows that no line is drawn for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from doc2dial.core.blocks import Style
from doc2dial.extraction.readers.pdf.geometry import around
from doc2dial.extraction.readers.pdf.grids import Grid, Slot
from doc2dial.extraction.readers.pdf.lines import Inset, Line, lines_of
from doc2dial.extraction.readers.pdf.sheet import Piece, has_wide

Cells = dict[Slot, list[Line]]

CLAUSE_FAMILIES = frozenset({"1.1", "条", "article", "section"})
# Distances in ems.
_LEVEL = 0.4  # between the baselines of one row
_PITCH = 1.65  # lines further apart are not one wrapped text
_CHINESE_PITCH = 2.2
_PADDING = 1.5  # at a cell's two sides together

_OFF_CENTRE = 0.2  # of a cell's width, between its two margins
_LONGEST_VALUE = 45  # characters
_FIGURE = re.compile(r"\D{0,4}\d[\d\W]*\D{0,7}")
_TERSE = re.compile(r"(?i).{0,12}\d[\d,.]*\D{0,12}|(?:not |un)?(?:covered|included|limited|yes|no|nil|n/?a)|.{1,3}")
_OPEN_END = re.compile(r"(?:[,&/(+，、（]|\w-|\b(?:and|or|of|to|for|per|in|the|with|by|on|a))$")


def cells_of(grid: Grid, pieces: Sequence[Piece], page: int) -> Cells:
    """Return the lines in each cell, empty cells included, in reading order."""
    held: dict[Slot, list[Piece]] = {slot: [] for row in grid.slots for slot in row}
    for piece in pieces:
        held[grid.slot_of(piece)].append(piece)
    split = [part for slot, own in held.items() for part in _split_at_walls(slot, own, grid.xs)]
    cells = dict(part for slot, own in split for part in _split_at_floors(slot, _lines(own, page), grid))
    return _with_unruled_rows(dict(sorted(cells.items(), key=lambda item: item[0])), grid.xs)


def _lines(pieces: list[Piece], page: int) -> list[Line]:
    """A cell that holds a nested table or a figure gets one line without text, which keeps all its pieces."""
    if not any(isinstance(piece, Inset) for piece in pieces):
        return lines_of(pieces, page)
    box = around(pieces)
    return [
        Line(box.left, box.top, box.right, box.bottom, box.top, pieces[0].size, Style(), "", [], pieces, None, page)
    ]


def holds_inset(lines: Sequence[Line]) -> bool:
    return bool(lines) and not lines[0].text


def crosses(piece: Piece, x: float) -> bool:
    return piece.left + 1 < x < piece.right - 1


def _split_at_walls(slot: Slot, pieces: list[Piece], xs: Sequence[float]) -> list[tuple[Slot, list[Piece]]]:
    """Split a cell that spans columns at each wall that its text keeps clear of, unless it holds one merged text."""
    end = slot.column + slot.columns
    if slot.columns == 1 or all(len(piece.text) == 1 and has_wide(piece.text) for piece in pieces):
        return [(slot, pieces)]
    clear = [n for n in range(slot.column + 1, end) if not any(crosses(piece, xs[n]) for piece in pieces)]
    parts: list[tuple[Slot, list[Piece]]] = []
    rest = pieces
    for first, last in pairwise([slot.column, *clear, end]):
        own = [piece for piece in rest if last == end or piece.left + piece.right < 2 * xs[last]]
        rest = [piece for piece in rest if piece not in own]
        parts.append((slot._replace(column=first, columns=last - first), own))
    if sum(bool(own) for _, own in parts) > 1:
        return parts
    text = around(pieces)
    is_centred = abs(text.left + text.right - xs[slot.column] - xs[end]) < _OFF_CENTRE * (xs[end] - xs[slot.column])
    return [(slot, pieces)] if parts[0][1] or is_centred else parts


def _split_at_floors(slot: Slot, lines: list[Line], grid: Grid) -> list[tuple[Slot, list[Line]]]:
    """Split a cell that spans rows, if each of those rows has a text of its own in it."""
    if not 1 < slot.rows <= len(lines):
        return [(slot, lines)]
    floors = grid.ys[slot.row : slot.row + slot.rows + 1]
    groups = [[line for line in lines if top <= line.top and line.bottom <= bottom] for top, bottom in pairwise(floors)]
    if not all(groups) or sum(map(len, groups)) < len(lines):
        return [(slot, lines)]
    if not all(_stands_apart(above[-1], below[0]) for above, below in pairwise(groups)):
        return [(slot, lines)]
    return [(slot._replace(row=slot.row + step, rows=1), group) for step, group in enumerate(groups)]


def _stands_apart(above: Line, line: Line) -> bool:
    pitch = _CHINESE_PITCH if has_wide(line.text) else _PITCH
    return line.baseline - above.baseline > pitch * line.size and not _reads_on(above, line)


def _reads_on(above: Line, line: Line) -> bool:
    """Whether the words show that a line goes on from the one above."""
    if line.number and line.number.family not in ("1", "A."):
        return False
    starts_low = line.text[0] in "(（" or (line.text[0].islower() and line.text != above.text)
    return starts_low or _OPEN_END.search(above.text[-8:]) is not None


def _with_unruled_rows(cells: Cells, xs: Sequence[float]) -> Cells:
    """Split each row whose cells hold the lines of several rows."""
    cuts: dict[int, list[float]] = {}
    for row, slots in groupby(cells, lambda slot: slot.row):
        filled = {slot: cells[slot] for slot in slots if cells[slot] and slot.rows == 1}
        if sum(len(lines) > 1 for lines in filled.values()) > 1 and not any(map(holds_inset, filled.values())):
            cuts[row] = _row_starts(filled, xs, is_first=not any(cells[slot] for slot in cells if slot.row < row))
    if not any(cuts.values()):
        return cells

    def moved(row: int) -> int:
        return row + sum(len(own) for above, own in cuts.items() if above < row)

    split: Cells = {}
    for slot, lines in cells.items():
        top, own = moved(slot.row), cuts.get(slot.row, []) if slot.rows == 1 else []
        if own and _follows(lines, own):
            for step, (start, end) in enumerate(pairwise([float("-inf"), *own, float("inf")])):
                part = [line for line in lines if start <= line.baseline + _LEVEL * line.size < end]
                split[slot._replace(row=top + step)] = part
        else:
            split[slot._replace(row=top, rows=moved(slot.row + slot.rows) - top)] = lines
    return dict(sorted(split.items(), key=lambda item: item[0]))


def _starts_at(lines: Sequence[Line], baseline: float) -> int | None:
    """Find the line on this baseline, unless it only finishes the line above."""
    for place, line in enumerate(lines):
        if abs(line.baseline - baseline) < _LEVEL * line.size:
            return None if place and _reads_on(lines[place - 1], line) else place
    return None


def _follows(lines: Sequence[Line], cuts: Sequence[float]) -> bool:
    """Whether a cell's lines keep to the new rows. If they do not, the cell spans those rows."""
    cutting = [cut for cut in cuts if lines and lines[0].baseline < cut - 1 and cut < lines[-1].baseline + 1]
    if not cutting:
        return not lines or any(_starts_at(lines, cut) == 0 for cut in cuts)
    gaps = [(above.baseline, line.baseline) for above, line in pairwise(lines) if _stands_apart(above, line)]
    return all(_starts_at(lines, cut) or any(top < cut < bottom for top, bottom in gaps) for cut in cutting)


def _row_starts(cells: Mapping[Slot, list[Line]], xs: Sequence[float], is_first: bool) -> list[float]:
    """Return the baselines, below the first, at which a label and most of the values beside it start afresh."""
    slots, best = list(cells), list[float]()
    for place, slot in enumerate(slots[:-1][:2]):
        labels, values = cells[slot], [cells[other] for other in slots[place + 1 :]]
        clauses = [line.baseline for line in labels if line.number and line.number.family in CLAUSE_FAMILIES]
        if len(clauses) > 1 and all(_starts_at(values[-1], baseline) is not None for baseline in clauses):
            return clauses[1:]
        starts = list(_aligned(labels, values, xs[slot.column + slot.columns] - xs[slot.column]))
        entries = max(sum(not _reads_on(*pair) for pair in pairwise(lines)) + 1 for lines in values)
        is_header = is_first and len(starts) < 3 and not any(map(str.isdigit, values[-1][-1].text))
        is_data = len(values) > 1 or 2 * sum(bool(_TERSE.fullmatch(line.text)) for line in values[0]) > len(values[0])
        if len(starts) > 1 and 2 * len(starts) >= entries and is_data and not is_header:
            best = max(best, starts[1:], key=len)
    return best


def _aligned(labels: Sequence[Line], values: Sequence[Sequence[Line]], width: float) -> Iterator[float]:
    """Yield the baselines of the labels that start a row. `width` is that of their cell."""
    are_stacked = all(len(own) == len(labels) and all(_FIGURE.fullmatch(line.text) for line in own) for own in values)
    for above, label in zip([None, *labels], labels, strict=False):
        if above and _reads_on(above, label) and not are_stacked:
            continue
        found = [(lines, place) for lines in values if (place := _starts_at(lines, label.baseline)) is not None]
        found = [(lines, place) for lines, place in found if _is_value(lines[place])]
        is_full = above and above.width + label.first_word_width + _PADDING * label.size > width
        is_new = above is None or not is_full or _stands_apart(above, label) or _is_bulleted(label)
        if 2 * len(found) > len(values) and (is_new or any(_is_one_of_many(*each) for each in found)):
            yield label.baseline


def _is_bulleted(line: Line) -> bool:
    return line.number is not None and line.number.family not in ("1", "A.", "1.1")


def _is_value(line: Line) -> bool:
    """Lists and sentences side by side also share baselines, but are not rows."""
    is_item = _is_bulleted(line) and not line.is_number
    return not is_item and len(line.text.encode()) <= _LONGEST_VALUE


def _is_one_of_many(lines: Sequence[Line], place: int) -> bool:
    """Whether a line is plainly a whole value: the first, a figure under a figure, or one that its cell repeats."""
    texts = [line.text for line in lines]
    return place == 0 or texts.count(texts[place]) > 1 or all(map(_FIGURE.fullmatch, texts[place - 1 : place + 1]))
