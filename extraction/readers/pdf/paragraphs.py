"""Which lines belong together: paragraphs, list items and wrapped headings, over columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

from doc2dial.core.blocks import FURNITURE, Kind
from doc2dial.extraction.readers.pdf.lines import Flow, Line, Table
from doc2dial.extraction.readers.pdf.sheet import has_wide, is_wide
from doc2dial.extraction.structure.numbering import Number

Paragraph = list[Line]

_ASIDES = FURNITURE | {Kind.FOOTNOTE, Kind.SIDEBAR, Kind.FIGURE}
_OTHER_SIZE = 0.06  # as a share of the size
# Distances in ems.
_INDENT = 0.7
_SLACK = 1.2
_PARAGRAPH_GAP = 0.28
_USUAL_PITCH, _HEADING_PITCH, _WIDEST_PITCH = 1.5, 2.0, 3.2
_NUMBER_DROP = 4.5
_NEARLY_FULL = 0.8  # of the column
_PROSE_LINE = 45  # characters
_TITLE_LINES = 3
_WIDE_TITLE = 0.6  # of the column
_DASHES = "-–—*o"
_NAMED = frozenset({"appendix", "part", "chapter", "article", "section", "章", "节", "部分", "附录"})
_COUNTED = frozenset({"章", "节", "部分", "条"})
_OPEN_END = re.compile(r"(?:[,，、(（&/-]|\b(?i:the|of|and|or|to|in|for|a|an|with|by|under|on|from)|[和与及的或])$")
_CITES = re.compile(r"(?i)\b(?:sections?|clauses?|articles?|paragraphs?|rs\.?|no\.|of|in|to|under|see|the)$")
_LEADER_END = re.compile(r"(?:[.·…_] ?){4,}\s*[(（\-]?\s?[\d.、IVXivx]*\s?[)）\-]?$")


def paragraphs_of(flow: Flow) -> list[Paragraph | Table]:
    """What interrupts a paragraph, such as a footnote or a page's furniture, comes after it."""
    pitches = _pitches(flow)
    items: list[Paragraph | Table] = []
    body: Paragraph = []
    heading: Paragraph = []
    aside: Paragraph = []
    interrupted = False
    for place, line in enumerate(flow):
        if isinstance(line, Table):
            items.append(line)
            body = aside = []
        elif line.kind in _ASIDES:
            if _adds_to_aside(aside, line):
                aside.append(line)
            else:
                items.append(aside := [line])
            interrupted = True
        elif line.kind is Kind.SECTION_TITLE:
            if heading and (not line.opens or _resumes(heading, body, line)):
                heading.append(line)
            else:
                items.append(heading := [line])
                body = []
        else:
            after = flow[place + 1] if place + 1 < len(flow) else None
            following = after if isinstance(after, Line) and after.frame is line.frame else None
            if body and _resumes(heading, body, line) and len(line.text) < 12 and line.right < body[-1].left:
                heading.append(line)
                continue
            if body and _continues(body, line, following, pitches, interrupted):
                body.append(line)
            else:
                items.append(body := [line])
            interrupted, aside = False, []
    return items


def _adds_to_aside(aside: Paragraph, line: Line) -> bool:
    same = bool(aside) and aside[-1].kind is line.kind and aside[-1].page == line.page
    return same and not line.opens and line.kind in (Kind.FOOTNOTE, Kind.FIGURE)


def _resumes(heading: Paragraph, body: Paragraph, line: Line) -> bool:
    """Whether the line is the rest of a margin heading that the page's end cut short."""
    if not heading or not body or line.number or line.page != heading[-1].page + 1:
        return False
    last = heading[-1]
    at_foot = body[-1].page == last.page and body[-1].baseline < last.baseline + last.size
    return (
        at_foot and line.style[:4] == last.style[:4] and (heading[0].number is not None or not body[-1].ends_sentence)
    )


def _pitches(flow: Flow) -> dict[float, float]:
    """For each size, the usual distance between the baselines of a sentence that wraps."""
    seen: defaultdict[float, Counter[float]] = defaultdict(Counter)
    for above, line in pairwise(item for item in flow if isinstance(item, Line)):
        if above.frame is line.frame and above.size == line.size and above.right > above.frame.right - 4 * above.size:
            pitch = line.baseline - above.baseline
            if 0 < pitch < _WIDEST_PITCH * line.size and not above.ends_sentence:
                seen[line.size][round(pitch * 2) / 2] += 1
    return {size: _widest_common(counts) for size, counts in seen.items() if counts.total() > 2}


def _widest_common(counts: Counter[float]) -> float:
    return max(pitch for pitch, count in counts.items() if count >= max(counts.values()) / 2)


def _continues(
    paragraph: Paragraph, line: Line, following: Line | None, pitches: Mapping[float, float], interrupted: bool
) -> bool:
    last = paragraph[-1]
    if line.opens:
        return False
    adjacent = last.frame is line.frame and not interrupted
    if len(paragraph) == 1 and last.number and last.is_number:
        return adjacent and _takes_number(last, last.number, line)
    if not _same_size(last, line) or _LEADER_END.search(last.text[-24:]):
        return False
    ended = last.ends_sentence
    mid_sentence = not ended and line.text[0].islower() and line.number is None
    if _picks_up(paragraph, line, mid_sentence, adjacent):
        return True
    if adjacent and not _is_close(paragraph, line, following, pitches, mid_sentence):
        return False
    if line.number and _starts_item(paragraph, line, line.number):
        return False
    if _changes_face(paragraph, line, ended) and not (mid_sentence and _is_full(paragraph, line, following)):
        return False
    if mid_sentence and last.width > last.frame.width / 2:
        return True
    if adjacent and not ended and _wraps_as_title(paragraph, line):
        return True
    if not _is_full(paragraph, line, following) or (ended and not adjacent and not is_wide(line.text)):
        return False
    return _lines_up(paragraph, line, ended) if adjacent else _lines_up_over_break(last, line, ended)


def _picks_up(paragraph: Paragraph, line: Line, mid_sentence: bool, adjacent: bool) -> bool:
    """Whether running prose plainly goes on, whatever the gap: a file may keep the page breaks of other paper."""
    last = paragraph[-1]
    if len(paragraph[0].text) < _PROSE_LINE or line.number or last.style != line.style:
        return False
    if not adjacent:
        return mid_sentence or (len(paragraph) > 1 and not last.style.bold and bool(_OPEN_END.search(last.text[-8:])))
    near = len(paragraph) > 1 or line.baseline - last.baseline < _WIDEST_PITCH * line.size
    return mid_sentence and near and len(last.text) > _PROSE_LINE / 2 and line.left < last.left + line.size


def _same_size(last: Line, line: Line) -> bool:
    if abs(last.size - line.size) <= _OTHER_SIZE * line.size:
        return True
    sizes = {part.style.size for part in last.prints if len(part.text) > 3}
    return any(part.style.size in sizes and len(part.text) > 3 for part in line.prints) and not last.ends_sentence


def _takes_number(alone: Line, number: Number, line: Line) -> bool:
    """A number on a line of its own belongs to the title or item under it."""
    drop = (line.baseline - alone.baseline) / max(line.size, alone.size)
    if (line.number and line.number.family != "A.") or number.family == "条" or not 0 < drop < _NUMBER_DROP:
        return False
    stands_out = line.style.bold or line.size > alone.size or line.text.isupper()
    titled = not line.ends_sentence and (stands_out or line.width < _WIDE_TITLE * line.frame.width)
    if number.family in _NAMED:
        return (
            titled
            and line.style.bold >= alone.style.bold
            and line.text[0] != "("
            and (line.style.bold or line.size >= alone.size)
        )
    return titled or drop < _HEADING_PITCH


def _is_close(
    paragraph: Paragraph, line: Line, following: Line | None, pitches: Mapping[float, float], mid_sentence: bool
) -> bool:
    last = paragraph[-1]
    pitch, size = line.baseline - last.baseline, max(line.size, last.size)
    usual = pitches.get(line.size, _HEADING_PITCH * size if has_wide(line.text) else _USUAL_PITCH * size)
    if len(paragraph) > 1 and paragraph[-2].frame is last.frame and paragraph[-2].size == last.size:
        usual = last.baseline - paragraph[-2].baseline
    elif following and not line.ends_sentence and following.size == line.size and not mid_sentence:
        below = following.baseline - line.baseline
        usual = below if line.right > line.frame.right - 3 * size and size < below < _WIDEST_PITCH * size else usual
    if not last.ends_sentence and last.right > last.frame.right - 1.5 * size and (mid_sentence or has_wide(last.text)):
        return 0 < pitch < max(usual + size, 2.2 * size)
    return 0 < pitch < usual + _PARAGRAPH_GAP * size * (2.5 if mid_sentence else 1)


def _starts_item(paragraph: Paragraph, line: Line, number: Number) -> bool:
    """As against a sentence that happens to wrap before a number."""
    first, last = paragraph[0], paragraph[-1]
    rest = line.text[number.end :].lstrip()
    cited = _CITES.search(last.text[-12:]) is not None
    tabbed = 1 < len(line.pieces) < 4 and len(line.pieces[0].text) <= number.end + 1
    turns_bold = line.prints[0].style.bold and not last.prints[-1].style.bold and not cited
    if tabbed and not (abs(line.left - last.left) < 2 and (cited or last.text[-1] == ",")):
        return True
    if number.family in _COUNTED and line.text[number.end : number.end + 1] in ("", " "):
        return True
    if number.family == "1" or (number.family == "A." and line.text[1:2] == " "):  # also how sentences start
        return turns_bold or (last.ends_sentence and number.family == "1" and rest[:1].isupper())
    if number.family in _NAMED | {"figure", "step"} and (rest[:1].islower() or rest[:1] in (",", ")")):
        return False
    if (last.ends_sentence and not cited) or turns_bold or (number.family == "bullet" and line.text[0] not in _DASHES):
        return True
    if first.number is None:
        return False
    if first.number.scheme == number.scheme and abs(first.left - line.left) < line.size:
        is_next = number.values[-1:] == tuple(value + 1 for value in first.number.values[-1:])
        if is_next or last.left > line.left + 2:
            return True
    return len(paragraph) == 1 and not cited and rest[:1].isupper()


def _changes_face(paragraph: Paragraph, line: Line, ended: bool) -> bool:
    """A heading differs from its body, and a run-in heading from the end of the paragraph before it."""
    last = paragraph[-1]
    before, after = last.prints[-1].style, line.prints[0].style
    if before[2:] == after[2:] and (before.font == after.font or not (is_wide(line.text) and is_wide(last.text[-1]))):
        return False
    if ended:
        return (
            after.bold > before.bold
            or after.underline > before.underline
            or len(paragraph) == 1 == len(last.prints)
            or (len(line.prints) == 1 and before != line.style and last.style != line.style)
        )
    uniform = all(
        part.style[2:] == before[2:] for other in paragraph[:3] for part in other.prints if len(part.text) > 6
    )
    if (
        uniform
        and len(paragraph) <= 3
        and last.style != line.style
        and (before.bold or before.underline or before.colour != after.colour)
    ):
        return not is_wide(line.text) or last.right < last.frame.right - 1.5 * last.size
    return (
        after.bold > before.bold
        and line.style.bold
        and line.right < line.frame.right - 4 * line.size
        and not line.ends_sentence
        and not _OPEN_END.search(last.text[-8:])
    )


def _is_full(paragraph: Paragraph, line: Line, following: Line | None) -> bool:
    """Whether the last line ended because the next word would not fit."""
    last = paragraph[-1]
    if last.frame.right - last.right < line.first_word_width + _SLACK * last.size:
        return True
    if last.width < last.frame.width / 2 or last.ends_sentence:
        return False
    neighbours = [*paragraph[-2:-1], line]  # an indented passage has an edge of its own
    return any(abs(other.right - last.right) < 0.6 * last.size for other in neighbours) or (
        last.right - last.frame.left > _NEARLY_FULL * last.frame.width and not last.style.bold
    )


def _wraps_as_title(paragraph: Paragraph, line: Line) -> bool:
    """Titles are broken for looks, before the line is full."""
    last = paragraph[-1]
    if last.style != line.style or line.number or len(paragraph) > _TITLE_LINES:
        return False
    if _OPEN_END.search(last.text[-8:]) and (last.width > last.frame.width / 2 or last.style.bold):
        return True
    if last.number and len(last.pieces) > 1 and abs(last.pieces[1].left - line.left) < 2:  # hung under its number
        return last.style.bold and (line.text[0] in "(（" or last.width > _WIDE_TITLE * last.frame.width)
    centred = abs(last.left + last.right - line.left - line.right) < 1.5 * line.size and abs(last.left - line.left) > 1
    return centred and last.width > _WIDE_TITLE * last.frame.width and last.left > last.frame.left + last.size


def _lines_up(paragraph: Paragraph, line: Line, ended: bool) -> bool:
    """Only a paragraph's first line may start elsewhere than the rest."""
    last = paragraph[-1]
    shift = (line.left - last.left) / line.size
    if abs(shift) <= _INDENT:
        first_line_indent = len(paragraph) == 1 and last.left > last.frame.left + _INDENT * last.size
        return not (
            ended and (is_wide(line.text) and (first_line_indent or last.left > last.frame.left + 3 * last.size))
        )
    if len(paragraph) > 1:
        return (
            not ended
            and (shift < 0 or (is_wide(line.text) is None and last.right > last.frame.right - last.size))
            and line.text[0].islower() | (is_wide(line.text) is not None)
        )
    return shift < 0 or not ended or (last.number is not None and not is_wide(line.text))


def _lines_up_over_break(last: Line, line: Line, ended: bool) -> bool:
    if ended:
        return False
    indents = [each.left - each.frame.left for each in (last, line)]
    return (
        last.number is not None
        or indents[1] < indents[0] + _INDENT * line.size
        or abs(line.left - last.left) < line.size
    )
