"""Boxes, buttons, ticks and crosses that are drawn as shapes, and other text that is added to a sheet's own."""

from collections.abc import Sequence

import numpy as np

from doc2dial.core.blocks import Style
from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.geometry import Rect
from doc2dial.extraction.readers.pdf.graphics import WHITE, Icon, points_of
from doc2dial.extraction.readers.pdf.native import Floats
from doc2dial.extraction.readers.pdf.sheet import ASCENT, DESCENT, Piece, Print, Sheet, piece_of
from doc2dial.extraction.readers.symbols import TICKED, UNTICKED, check_box

_SMALLEST = 0.55  # ems of the text beside a mark
_LARGEST = 2.2
_NEAR = 1.8
_LEAST_IN_COLUMN = 3
_SQUARE = 0.2  # by how much of a side the two sides may differ
_MOST_POINTS = 56  # a browser's rounded square has 53
_CIRCLE_POINTS = range(12, 105)
_RADII = (0.46, 0.59)  # of a circle's width: where its points lie, those that steer its curves included
_DOT = (0.3, 0.8)  # of the width of its ring
_CORNER = 0.3  # of a shape's side: how near a point must be to count as in a corner
_PLACES = np.array([(0, 0), (1, 0), (0, 1), (1, 1), (0.5, 0), (1, 0.5), (0.5, 1)])  # the corners, then three middles
_REACHES = np.array([_CORNER] * 4 + [_CORNER / 2] * 3)
_TYPED_TICKS = "Xx×√✓✔✗✘"
_SAME_LINE = 0.8  # ems


def add_drawn_marks(sheet: Sheet, icons: Sequence[Icon]) -> None:
    """One square or tick alone may be an ornament, so they count only where a page has several, or a ticked box."""
    shapes = _shapes(icons)
    known = [(box, shape) for box, shape in shapes if shape not in ("", "●")]
    sized = [(box, shape) for box, shape in known if _goes_with_text(box, known, sheet)]
    ticks = [box for box, shape in known if shape in "✓✗"]
    squares = [box for box, shape in sized if shape == UNTICKED or (shape == "■" and any(map(box.holds, ticks)))]
    boxes = [(box, state) for box in squares if (state := _state(box, shapes, sheet))]
    loose = [(box, shape) for box, shape in sized if shape in "✓✗" and not any(each.holds(box) for each in squares)]
    marks = boxes if len(boxes) > 1 or any(state == TICKED for _, state in boxes) else []
    marks += loose if len(loose) > 1 and any(shape == "✓" for _, shape in loose) else []
    marks += _radio_buttons([box for box, shape in sized if shape == "○"], shapes, sheet)
    for place, (box, mark) in enumerate(marks):
        if not any(other.holds(box) for other, _ in marks[:place]):
            add_mark(sheet, box, mark)


def _radio_buttons(rings: Sequence[Rect], shapes: Sequence[tuple[Rect, str]], sheet: Sheet) -> list[tuple[Rect, str]]:
    """Rings are a list's bullets, unless some hold a dot and others are empty."""
    buttons = []
    for ring in rings:
        inner = [(box, shape) for box, shape in shapes if ring.holds(box) and box.width < _DOT[1] * ring.width]
        is_plain = all(shape == "●" and box.width > _DOT[0] * ring.width for box, shape in inner)
        if is_plain and not any(piece.holds(ring) or ring.holds(piece) for piece in sheet.pieces):
            buttons.append((ring, check_box(bool(inner))))
    return buttons if len({state for _, state in buttons}) > 1 else []


def _goes_with_text(box: Rect, marks: Sequence[tuple[Rect, str]], sheet: Sheet) -> bool:
    """Whether a shape is as large as the text on its line, and near that text or in a column of marks."""
    line = _neighbour(sheet, box)
    if line is None or not _SMALLEST < box.width / line.size < _LARGEST:
        return False
    column = {round(other.top) for other, _ in marks if abs(other.left + other.right - box.left - box.right) < 3}
    return _distance(line, box)[1] < _NEAR * line.size or len(column) >= _LEAST_IN_COLUMN


def add_mark(sheet: Sheet, box: Rect, mark: str) -> None:
    """Add a character in the style and on the line of the text beside it, in place of any typed into its box."""
    line = _neighbour(sheet, box)
    for piece in [piece for piece in sheet.pieces if _is_typed_into(piece, box)]:
        first, *rest = piece.prints
        sheet.pieces.remove(piece)
        if prints := [part for part in (first._replace(text=first.text[1:]), *rest) if part.text.strip()]:
            prints[0] = prints[0]._replace(text=prints[0].text.lstrip(), left=box.right + DESCENT * piece.size)
            sheet.pieces.append(piece_of(prints, piece.order))
    style = line.prints[0].style if line else Style(size=max(round(box.height, 1), 1))
    baseline = line.baseline if line else box.bottom
    inset = box.width / 6  # so that a space parts it from a word that touches its box
    sides = box.left + inset, baseline - ASCENT * style.size, box.right - inset, baseline + DESCENT * style.size
    add_in_turn(sheet, [piece_of([Print(mark, style, *sides)], 0)])


def add_in_turn(sheet: Sheet, pieces: Sequence[Piece]) -> None:
    """Add pieces as if the file had drawn each right after the text nearest to it."""
    for piece in pieces:
        nearest = min(sheet.pieces, key=lambda other: _distance(other, piece), default=None)
        piece.order = nearest.order if nearest else 0
    sheet.pieces += pieces


def _distance(piece: Piece, box: Rect) -> tuple[bool, float]:
    """Text on the same line is nearer than any other."""
    drop = abs(piece.top + piece.bottom - box.top - box.bottom) / 2
    return drop > _SAME_LINE * piece.size, max(piece.left - box.right, box.left - piece.right, 0) + drop


def _neighbour(sheet: Sheet, box: Rect) -> Piece | None:
    middle = (box.top + box.bottom) / 2
    level = [piece for piece in sheet.pieces if piece.top - 3 < middle < piece.bottom + 3 and not box.holds(piece)]
    return min(level, key=lambda piece: _distance(piece, box), default=None)


def _is_typed_into(piece: Piece, box: Rect) -> bool:
    is_tick = piece.text[0] in _TYPED_TICKS and not piece.text[1:2].isalnum()
    return is_tick and box.holds(Rect(piece.left, piece.top, piece.left + piece.size / 2, piece.bottom))


def _state(box: Rect, shapes: Sequence[tuple[Rect, str]], sheet: Sheet) -> str | None:
    """Return a square's state, or None if it holds other text and so is not a check box."""
    written = [piece for piece in sheet.pieces if piece.holds(box) or box.holds(piece) or _is_typed_into(piece, box)]
    if written:
        return TICKED if all(_is_typed_into(piece, box) for piece in written) else None
    inner = [(other, shape) for other, shape in shapes if box.holds(other)]
    is_ticked = any(other.width < 0.8 * box.width or shape not in (UNTICKED, "■") for other, shape in inner)
    return TICKED if is_ticked else UNTICKED


def _shapes(icons: Sequence[Icon]) -> list[tuple[Rect, str]]:
    """Paths with the same size, paint and number of points, such as a list's bullets, are traced only once."""
    keys = [
        (native.path_count(each.handle), round(each.box.width, 1), round(each.box.height, 1), *each[2:4])
        for each in icons
    ]
    shapes = {key: _shape(icon) for key, icon in dict(zip(keys, icons, strict=True)).items()}
    return [(icon.box, shapes[key]) for key, icon in zip(keys, icons, strict=True)]


def _shape(icon: Icon) -> str:
    """Return the character that a path looks like: ☐, ■, ○, ●, ✓ or ✗. It is empty for any other shape."""
    if not 3 <= native.path_count(icon.handle) < _CIRCLE_POINTS.stop:
        return ""
    points = points_of(icon.handle, icon.transform)
    sides = np.maximum(np.ptp(points, axis=0), 1e-3)
    points = (points - points.min(axis=0)) / sides
    if _is_round(points, sides):
        return "○" if _is_outline(icon) else "●"
    if len(points) > _MOST_POINTS:
        return ""
    top_left, top_right, bottom_left, bottom_right, *middles = (
        (np.abs(points[:, None] - _PLACES).max(axis=2) < _REACHES).any(axis=0).tolist()
    )
    if top_left and top_right and bottom_left and bottom_right and not any(middles):
        central = int((np.abs(points - 0.5).max(axis=1) < _CORNER).sum())
        if central or not _is_square(points, sides):
            return "✗" if central >= 4 or (len(points) == 4 and _is_slanted(points)) else ""
        return UNTICKED if _is_outline(icon) else "■"
    lowest, leftmost = points[points[:, 1].argmax()], points[points[:, 0].argmin()]
    is_tick = top_right and not (top_left or bottom_right or middles[0] or middles[1])
    return "✓" if is_tick and 0.2 < lowest[0] < 0.5 and 0.35 < leftmost[1] < 0.8 else ""


def _is_outline(icon: Icon) -> bool:
    is_blank = not icon.is_filled or native.outputs(native.object_fill, 4, np.uint32, [icon.handle]).min() >= WHITE
    return bool(icon.is_stroked and is_blank)


def _are_even(sides: Floats) -> bool:
    return bool(abs(sides[0] - sides[1]) < _SQUARE * sides.max())


def _is_round(points: Floats, sides: Floats) -> bool:
    radii = np.linalg.norm(points - 0.5, axis=1)
    return bool(
        len(points) in _CIRCLE_POINTS and _are_even(sides) and _RADII[0] < radii.min() and radii.max() < _RADII[1]
    )


def _is_slanted(points: Floats) -> bool:
    return bool(np.abs(np.diff(points, axis=0)).min(axis=1).max() > _CORNER)


def _is_square(points: Floats, sides: Floats) -> bool:
    return len(points) > 4 and not _is_slanted(points) and _are_even(sides)
