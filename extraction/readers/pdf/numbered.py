"""What a number at the start of a line means for the paragraph before it."""

import re

from doc2dial.core.numbering import Number
from doc2dial.extraction.readers.pdf.lines import Line, Paragraph

_CHINESE_DIVISIONS = frozenset({"章", "节", "部分", "条"})
_DIVISIONS = frozenset({"appendix", "part", "chapter", "article", "section", "章", "节", "部分", "附录"})
_DASHES = "-–—*o"  # bullets that are also ordinary text
_CITES = re.compile(r"(?i)\b(?:sections?|clauses?|articles?|paragraphs?|rs\.?|no\.|of|in|to|under|see|the)$")
_NEXT_LINE = 2.0  # ems between baselines
_FURTHEST_TITLE = 4.5  # ems between baselines
_SHORT = 0.6  # of the column's width


def takes_number(alone: Line, number: Number, line: Line) -> bool:
    """A number on a line of its own belongs to the title or item under it. A Chinese article needs no title."""
    drop = (line.baseline - alone.baseline) / max(line.size, alone.size)
    if (line.number and line.number.family != "A.") or number.family == "条" or not 0 < drop < _FURTHEST_TITLE:
        return False
    stands_out = line.style.bold or line.size > alone.size or line.text.isupper()
    is_title = not line.ends_sentence and (stands_out or line.width < _SHORT * line.frame.width)
    if number.family not in _DIVISIONS:
        return is_title or drop < _NEXT_LINE
    is_as_strong = line.style.bold or (line.size >= alone.size and not alone.style.bold)
    return is_title and is_as_strong and line.text[0] != "("


def starts_item(paragraph: Paragraph, line: Line, number: Number) -> bool:
    """As against a sentence that happens to wrap before a number."""
    last, after = paragraph[-1], line.text[number.end :]
    initial = after.lstrip()[:1]
    cited = _CITES.search(last.text[-12:]) is not None
    tabbed = 1 < len(line.pieces) < 4 and len(line.pieces[0].text) <= number.end + 1
    turns_bold = line.prints[0].style.bold and not last.prints[-1].style.bold and not cited
    if tabbed and not (abs(line.left - last.left) < 2 and (cited or last.text[-1] == ",")):
        return True
    if number.family == "1.1" and after[:2].istitle() and after[1:2].islower():  # no sentence reads "2.22Hull"
        return True
    if number.family in _CHINESE_DIVISIONS and after[:1] in ("", " "):
        return True
    if number.family == "1" or (number.family == "A." and line.text[1:2] == " "):  # as sentences start, too
        return turns_bold or (last.ends_sentence and number.family == "1" and initial.isupper())
    if number.family in _DIVISIONS | {"figure", "step"} and (initial.islower() or initial in (",", ")")):
        return False
    if (last.ends_sentence and not cited) or turns_bold or (number.family == "bullet" and line.text[0] not in _DASHES):
        return True
    return _is_sibling(paragraph, line, number) or bool(
        len(paragraph) == 1 and last.number and not cited and initial.isupper()
    )


def _is_sibling(paragraph: Paragraph, line: Line, number: Number) -> bool:
    """Whether the paragraph is an item of the same list: the one before this, or one whose text hangs."""
    first = paragraph[0]
    if not first.number or first.number.scheme != number.scheme or abs(first.left - line.left) > line.size:
        return False
    is_next = number.values[-1:] == tuple(value + 1 for value in first.number.values[-1:])
    return is_next or paragraph[-1].left > line.left + 2
