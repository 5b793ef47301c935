"""Closing the gaps that struck and hidden words leave in a line, which would else look like columns or a line's end."""

from collections.abc import Sequence

from doc2dial.extraction.readers.pdf.glyphs import Omission
from doc2dial.extraction.readers.pdf.sheet import Piece, is_wide, piece_of

# Distances in ems.
_WORD_GAP = 0.7
_SAME_LINE = 0.4
_OVERLAP = 0.3

_MOST_OMISSIONS = 2000  # with more, a page has a hidden copy of itself rather than corrections


def with_gaps_closed(pieces: list[Piece], omissions: Sequence[Omission]) -> list[Piece]:
    """Join the pieces on either side of each omission. Struck words at a line's start or end count in its width."""
    for gap in _merged(omissions[:_MOST_OMISSIONS]):
        level = [piece for piece in pieces if abs(piece.baseline - gap.baseline) < _SAME_LINE * gap.size]
        inner = gap.left + _OVERLAP * gap.size, gap.right - _OVERLAP * gap.size
        if any(piece.left < inner[1] and piece.right > inner[0] for piece in level):
            continue  # other words stand in its place
        before = next((piece for piece in level if abs(gap.left - piece.right) < _WORD_GAP * gap.size), None)
        after = next((piece for piece in level if abs(piece.left - gap.right) < _WORD_GAP * gap.size), None)
        if before and after and before.left < after.left:
            joined = _joined(before, after)
            pieces = [joined if piece is before else piece for piece in pieces if piece is not after]
        elif gap.is_struck and (beside := before or after):
            beside.left, beside.right = min(beside.left, gap.left), max(beside.right, gap.right)
    return pieces


def _merged(omissions: Sequence[Omission]) -> list[Omission]:
    merged: list[Omission] = []
    for each in sorted(omissions, key=lambda each: (round(each.baseline), each.left)):
        last = merged[-1] if merged else None
        if last and round(last.baseline) == round(each.baseline) and each.left - last.right < _WORD_GAP * each.size:
            merged[-1] = last._replace(right=max(last.right, each.right))
        else:
            merged.append(each)
    return merged


def _joined(before: Piece, after: Piece) -> Piece:
    first, *rest = after.prints
    space = "" if is_wide(before.text[-1]) or is_wide(after.text) else " "
    joined = piece_of([*before.prints, first._replace(text=space + first.text), *rest], before.order)
    joined.left, joined.right = before.left, after.right
    return joined
