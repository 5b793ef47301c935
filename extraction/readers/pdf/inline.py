"""What belongs in a line but is printed off its baseline: drop caps and fractions."""

import re
from itertools import pairwise

from doc2dial.extraction.readers.pdf.graphics import THIN
from doc2dial.extraction.readers.pdf.native import Floats
from doc2dial.extraction.readers.pdf.sheet import DESCENT, Piece, Print, piece_of

_DROP_CAP = 2.0  # times the size of its text
_BESIDE = 1.2  # ems from a drop cap or a fraction to its text
_LONGEST_BAR = 30  # points
_MOST_BARS = 100  # with more, they are the dashes of a drawing
_OVERHANG = 0.8  # ems by which a fraction's bar may be longer than its digits
_SMALLER = 0.9
_ONE_LETTER_WORDS = "AIO"
_SLASH = re.compile(r"[/⁄] ?\d")


def with_drop_caps_joined(pieces: list[Piece]) -> list[Piece]:
    """Put each large initial in front of the first of the lines that stand beside it."""
    for cap in [piece for piece in pieces if len(piece.text) == 1 and piece.text.isupper()]:
        lines = [
            piece
            for piece in pieces
            if cap.size >= _DROP_CAP * piece.size
            and -piece.size < piece.left - cap.right < _BESIDE * piece.size
            and cap.top < piece.baseline < cap.bottom
        ]
        if not lines or not (first := min(lines, key=lambda piece: piece.top)).text[0].islower():
            continue
        start = first.prints[0]
        letter = cap.text + " " * _is_word(cap.text, first, pieces)
        first.prints[0], first.text = start._replace(text=letter + start.text, left=cap.left), letter + first.text
        for line in lines:
            line.left = cap.left
        pieces = [piece for piece in pieces if piece is not cap]
    return pieces


def _is_word(letter: str, line: Piece, pieces: list[Piece]) -> bool:
    """Whether an initial such as "A" stands alone: the page has the next word elsewhere, and never the two as one."""
    if letter not in _ONE_LETTER_WORDS:
        return False
    words = re.findall(r"[a-z]+", " ".join(piece.text for piece in pieces).lower())
    rest = re.split("[^a-z]", line.text)[0]
    return words.count(rest) > 1 and letter.lower() + rest not in words


def with_fractions(pieces: list[Piece], rules: Floats) -> list[Piece]:
    """Write as 3/4 the fractions that are stacked over a bar, or set in small digits around a slash."""
    bars = rules[(rules[:, 3] - rules[:, 1] <= THIN) & (rules[:, 2] - rules[:, 0] < _LONGEST_BAR)]
    if 0 < len(bars) <= _MOST_BARS:
        digits = [part for piece in pieces for part in piece.prints if part.text.strip().isdecimal()]
        for bar in bars.tolist():
            pieces = _unstacked(pieces, digits, bar)
    return [_unslashed(piece) if len(piece.prints) > 1 else piece for piece in pieces]


def _unstacked(pieces: list[Piece], digits: list[Print], bar: list[float]) -> list[Piece]:
    """A total under a sum has a bar too, but no text runs level with that bar."""
    left, right, y = bar[0], bar[2], (bar[1] + bar[3]) / 2
    near = [part for part in digits if left - 1 < part.left and part.right < right + 1]
    upper = next((part for part in near if -1 < y - _baseline(part) < 0.7 * part.style.size), None)
    lower = next((part for part in near if 0.5 * part.style.size < _baseline(part) - y < 1.3 * part.style.size), None)
    if not (upper and lower):
        return pieces
    em, width = upper.style.size, max(part.right - part.left for part in (upper, lower))
    beside = [
        part
        for piece in pieces
        for part in piece.prints
        if 0 < _baseline(part) - y < 0.45 * part.style.size
        and (-1 < left - part.right < _BESIDE * em or -1 < part.left - right < _BESIDE * em)
    ]
    if not beside or right - left - width > _OVERHANG * em:
        return pieces
    line = beside[0]
    fraction = Print(f"{upper.text.strip()}/{lower.text.strip()}", line.style, left, line.top, right, line.bottom)
    kept = []
    for piece in pieces:
        if upper not in piece.prints and lower not in piece.prints:
            kept.append(piece)
            continue
        # The fraction is a piece of its own, so that a space parts it from a whole number before it.
        kept += [piece_of([fraction._replace(left=left + DESCENT * em * 1.5)], piece.order)] * (upper in piece.prints)
        for side in ([p for p in piece.prints if p.left < left - 1], [p for p in piece.prints if p.right > right + 1]):
            kept += [piece_of([side[0]._replace(text=side[0].text.lstrip()), *side[1:]], piece.order)] if side else []
    return kept


def _unslashed(piece: Piece) -> Piece:
    """A small raised number before a slash is a numerator. A space parts it from a whole number before it."""
    if "/" not in piece.text and "⁄" not in piece.text:
        return piece
    prints = list(piece.prints)
    for place, (upper, slash) in enumerate(pairwise(piece.prints)):
        is_raised = upper.style.size < _SMALLER * slash.style.size and _baseline(upper) < _baseline(slash) - 1
        follows = slash.text.lstrip() + "".join(part.text for part in prints[place + 2 : place + 3])
        if is_raised and upper.text.strip().isdecimal() and _SLASH.match(follows):
            is_mixed = place > 0 and prints[place - 1].text[-1:].isdigit() and upper.text[0] != " "
            prints[place] = upper._replace(text=" " * is_mixed + upper.text)
            prints[place + 1] = slash._replace(text="/" + slash.text.lstrip()[1:])
    piece.prints, piece.text = prints, "".join(part.text for part in prints)
    return piece


def _baseline(part: Print) -> float:
    return part.bottom - DESCENT * part.style.size
