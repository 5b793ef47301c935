"""Whether a line goes on with the paragraph before it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from doc2dial.core.blocks import Style
from doc2dial.extraction.readers.pdf.lines import LEADER_END, Flow, Line, Paragraph
from doc2dial.extraction.readers.pdf.numbered import starts_item, takes_number
from doc2dial.extraction.readers.pdf.sheet import has_wide, is_wide

# Distances in ems.
_INDENT = 0.7
_DEEP_INDENT = 3
_SLACK = 1.2
_AT_EDGE = 1.5
_NEAR_EDGE = 4
_PARAGRAPH_GAP = 0.28
_GAP_IN_A_SENTENCE = 0.7
_USUAL_PITCH = 1.5
_CHINESE_PITCH = 2.0
_LOOSE_PITCH = 2.2
_WIDEST_PITCH = 3.2
_TIGHT = 1.4
# Shares of the column's width.
_NEARLY_FULL = 0.8
_WIDE_TITLE = 0.6
_OTHER_SIZE = 0.06  # as a share of the size
_DISPLAY = 1.3  # times the body's size
_PROSE_LINE = 45  # characters
_TITLE_LINES = 3
_TITLE_LIKE = re.compile(r"(?:\W++(?:[A-Z]\w*+|\w{1,4}+))++\)?|[^a-z，；。：]+")  # in Title Case, or one phrase
_OPEN_END = re.compile(r"(?:[,，、(（&/-]|\b(?i:the|of|and|or|to|in|for|a|an|with|by|under|on|from)|[和与及的或])$")


class _Seam(NamedTuple):
    """Where `line` meets the `last` of a paragraph. They are `adjacent` if not even a column's end parts them.

    `ended` says that the last line could be the paragraph's end, and `mid_sentence` that it plainly is not.
    """

    paragraph: Paragraph
    last: Line
    line: Line
    adjacent: bool
    ended: bool
    mid_sentence: bool


def usual_pitches(flow: Flow) -> dict[float, float]:
    """For each size, the usual distance between the baselines of a sentence that wraps."""
    seen: defaultdict[float, Counter[float]] = defaultdict(Counter)
    for above, line in pairwise(item for item in flow if isinstance(item, Line)):
        if above.frame is line.frame and above.size == line.size and above.room < _NEAR_EDGE:
            pitch = line.baseline - above.baseline
            if 0 < pitch < _WIDEST_PITCH * line.size and not above.ends_sentence:
                seen[line.size][round(pitch * 2) / 2] += 1
    return {
        size: max(pitch for pitch, count in counts.items() if count >= max(counts.values()) / 2)
        for size, counts in seen.items()
        if counts.total() > 2
    }


def continues(
    paragraph: Paragraph, line: Line, below: Line | None, pitches: Mapping[float, float], interrupted: bool
) -> bool:
    last = paragraph[-1]
    adjacent = last.frame is line.frame and not interrupted
    if line.opens:
        return False
    if len(paragraph) == 1 and last.number and last.is_number:
        return adjacent and takes_number(last, last.number, line)
    if not _same_size(last, line) or _ends_in_folio(last):
        return False
    ended = last.ends_sentence
    seam = _Seam(paragraph, last, line, adjacent, ended, not ended and line.text[0].islower() and not line.number)
    if _picks_up(seam):
        return True
    if (adjacent and not _is_close(seam, below, pitches)) or (
        line.number and starts_item(paragraph, line, line.number)
    ):
        return False
    if _changes_face(seam) and not (seam.mid_sentence and _is_full(seam)):
        return False
    if (seam.mid_sentence and last.width > last.frame.width / 2) or _wraps_as_title(seam):
        return True
    return _is_full(seam) and (_lines_up(seam) if adjacent else _lines_up_over_break(seam))


def wraps_as_display(paragraph: Paragraph, line: Line, body_size: float) -> bool:
    """Whether the line goes on with a heading in large or bold type, which a designer breaks anywhere.

    Its lines are set as tightly as text, and share an edge or their middle. Large ones may differ in colour.
    """
    last = paragraph[-1]
    if line.opens or line.number or last.frame is not line.frame or len(paragraph) > _TITLE_LINES:
        return False
    if last.size != line.size or last.ends_sentence or not 0 < line.baseline - last.baseline < _TIGHT * line.size:
        return False
    offsets = (last.left - line.left, last.right - line.right, (last.left + last.right - line.left - line.right) / 2)
    if min(map(abs, offsets)) > _INDENT * line.size or _ends_in_folio(last) or has_wide(line.text):
        return False
    if line.size >= _DISPLAY * body_size:
        return last.style.bold == line.style.bold and last.text.isupper() == line.text.isupper()
    stressed = (line.style.bold or line.size > body_size) and last.style == line.style
    in_capitals = last.text.isupper() and line.text.isupper() and last.width > _WIDE_TITLE * last.frame.width
    return (in_capitals and last.style == line.style) or (stressed and line.text[0].islower() and len(line.prints) == 1)


def _ends_in_folio(line: Line) -> bool:
    """Whether it is a contents entry, whose page number fills the line."""
    *others, end = line.pieces
    set_apart = bool(others) and end.text.isdecimal() and end.left - others[-1].right > _DEEP_INDENT * line.size
    return set_apart or LEADER_END.search(line.text[-24:]) is not None


def _same_size(last: Line, line: Line) -> bool:
    if abs(last.size - line.size) <= _OTHER_SIZE * line.size:
        return True
    sizes = [{part.style.size for part in each.prints if len(part.text) > 3} for each in (last, line)]
    return bool(sizes[0] & sizes[1]) and not last.ends_sentence


def _picks_up(seam: _Seam) -> bool:
    """Whether running prose plainly goes on, whatever the gap: a file may keep the page breaks of other paper."""
    paragraph, last, line = seam[:3]
    if len(paragraph[0].text) < _PROSE_LINE or line.number or last.style != line.style:
        return False
    if not seam.adjacent:
        return seam.mid_sentence or (len(paragraph) > 1 and not last.style.bold and _ends_open(last))
    near = len(paragraph) > 1 or line.baseline - last.baseline < _WIDEST_PITCH * line.size
    return seam.mid_sentence and near and len(last.text) > _PROSE_LINE / 2 and line.left < last.left + line.size


def _ends_open(line: Line) -> bool:
    return _OPEN_END.search(line.text[-8:]) is not None


def _is_close(seam: _Seam, below: Line | None, pitches: Mapping[float, float]) -> bool:
    """The measure is the paragraph's own pitch, or else that of the lines after the seam, or else the document's."""
    paragraph, last, line = seam[:3]
    pitch, size = line.baseline - last.baseline, max(line.size, last.size)
    usual = pitches.get(line.size) or size * (_CHINESE_PITCH if has_wide(line.text) else _USUAL_PITCH)
    if len(paragraph) > 1 and paragraph[-2].frame is last.frame and paragraph[-2].size == last.size:
        usual = last.baseline - paragraph[-2].baseline
    elif (
        below and below.size == line.size and line.room < _DEEP_INDENT and not (line.ends_sentence or seam.mid_sentence)
    ):
        usual = drop if size < (drop := below.baseline - line.baseline) < _WIDEST_PITCH * size else usual
    if not seam.ended and last.room < _AT_EDGE and (seam.mid_sentence or has_wide(last.text)):
        return 0 < pitch < max(usual + size, _LOOSE_PITCH * size)
    return 0 < pitch < usual + size * (_GAP_IN_A_SENTENCE if seam.mid_sentence else _PARAGRAPH_GAP)


def _emphasis(style: Style) -> tuple[bool, bool, bool, int]:
    return style.bold, style.italic, style.underline, style.colour


def _changes_face(seam: _Seam) -> bool:
    """A heading differs from its body, and a run-in heading from the end of the paragraph before it."""
    paragraph, last, line = seam[:3]
    before, after = last.prints[-1].style, line.prints[0].style
    other_han_font = before.font != after.font and is_wide(line.text) and is_wide(last.text[-1])
    if _emphasis(before) == _emphasis(after) and not other_han_font:
        return False
    if seam.ended:
        gains_emphasis = after.bold > before.bold or after.underline > before.underline
        one_face = len(paragraph) == len(last.prints) == 1 or (len(line.prints) == 1 and last.style != line.style)
        return gains_emphasis or one_face
    stressed = before.bold or before.underline or before.colour != after.colour
    if stressed and last.style != line.style and _is_all(paragraph, before):
        return not is_wide(line.text) or last.room > _AT_EDGE
    is_title = line.style.bold and line.room > _NEAR_EDGE and not line.ends_sentence
    return after.bold > before.bold and is_title and not _ends_open(last)


def _is_all(paragraph: Paragraph, style: Style) -> bool:
    """Whether the paragraph is as short as a title and, its number aside, all stressed in this way."""
    parts = (part for line in paragraph for part in line.prints if len(part.text) > 6)
    return len(paragraph) <= _TITLE_LINES and all(_emphasis(part.style) == _emphasis(style) for part in parts)


def _is_full(seam: _Seam) -> bool:
    """Whether the last line ended because the next word would not fit."""
    paragraph, last, line = seam[:3]
    if last.room < line.first_word_width / last.size + _SLACK:
        return True
    if last.width < last.frame.width / 2 or seam.ended:
        return False
    if len(paragraph) == 1 and last.number and _TITLE_LIKE.fullmatch(last.text, last.number.end):
        return False
    has_own_edge = any(abs(other.right - last.right) < last.size / 2 for other in (*paragraph[-2:-1], line))
    return has_own_edge or (last.right - last.frame.left > _NEARLY_FULL * last.frame.width and not last.style.bold)


def _wraps_as_title(seam: _Seam) -> bool:
    """Titles are broken for looks, before the line is full."""
    paragraph, last, line = seam[:3]
    if not seam.adjacent or seam.ended or last.style != line.style or line.number or len(paragraph) > _TITLE_LINES:
        return False
    if _ends_open(last) and (last.width > last.frame.width / 2 or last.style.bold):
        return True
    wide = last.width > _WIDE_TITLE * last.frame.width
    if last.number and len(last.pieces) > 1 and abs(last.pieces[1].left - line.left) < 2:  # hung under its number
        return last.style.bold and (wide or line.text[0] in "(（")
    centred = abs(last.left + last.right - line.left - line.right) < _AT_EDGE * line.size
    return wide and centred and abs(last.left - line.left) > 1 and last.indent > 1


def _lines_up(seam: _Seam) -> bool:
    """Only a paragraph's first line may start elsewhere than the rest."""
    paragraph, last, line = seam[:3]
    shift, chinese = (line.left - last.left) / line.size, bool(is_wide(line.text))
    if abs(shift) <= _INDENT:
        return not (seam.ended and chinese and last.indent > (_INDENT if len(paragraph) == 1 else _DEEP_INDENT))
    if len(paragraph) == 1:
        return shift < 0 or not seam.ended or (last.number is not None and not chinese)
    return (chinese and shift < 0 and not seam.ended) or (seam.mid_sentence and (shift < 0 or last.room < 1))


def _lines_up_over_break(seam: _Seam) -> bool:
    last, line = seam.last, seam.line
    in_line = line.indent < last.indent + _INDENT or abs(line.left - last.left) < line.size
    return not seam.ended and (in_line or last.number is not None)
