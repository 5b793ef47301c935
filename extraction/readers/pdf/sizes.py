"""The size of the body text. OCR, ours or that which a scan came with, measures each line a little differently."""

from collections import Counter
from collections.abc import Sequence

from doc2dial.extraction.readers.pdf.sheet import Sheet

_ERROR = 0.11  # as a share of the size
_MANY_SIZES = 7  # within the error of the commonest
_USUAL_SHARE = 0.6


def settle_sizes(sheets: Sequence[Sheet]) -> float:
    """The body's size. Where sizes were measured, those that differ by no more than the error are made equal."""
    characters: Counter[float] = Counter()
    for sheet in sheets:
        for piece in sheet.pieces:
            characters[piece.size] += len(piece.text)
    if not characters:
        return 10.0
    body = max(characters, key=characters.__getitem__)
    near = [count for size, count in characters.items() if abs(size - body) < _ERROR * body]
    measured = len(near) >= _MANY_SIZES and characters[body] < _USUAL_SHARE * sum(near)
    unsteady = [sheet for sheet in sheets if measured or sheet.page.scanned]
    if not unsteady:
        return body
    settled = _clusters(characters)
    for piece in (piece for sheet in unsteady for piece in sheet.pieces):
        size = piece.size = settled[piece.size]
        piece.prints = [
            part._replace(style=part.style._replace(size=size))
            if abs(part.style.size - size) < 2 * _ERROR * size
            else part
            for part in piece.prints
        ]
    return settled[body]


def _clusters(characters: Counter[float]) -> dict[float, float]:
    """Each size's stand-in: the densest size claims those near it, then the densest of the rest."""
    settled: dict[float, float] = {}
    density = {
        size: sum(n for other, n in characters.items() if abs(other - size) < _ERROR * size / 2) for size in characters
    }
    for size in sorted(characters, key=lambda size: (-density[size], -characters[size])):
        if size not in settled:
            settled.update({other: size for other in characters.keys() - settled if abs(other - size) <= _ERROR * size})
    return settled
