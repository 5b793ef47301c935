"""Setting everything that is not a heading: paragraphs, items, tables, leaders and footnotes."""

import re
from collections.abc import Sequence

from doc2dial.synthetic.fonts import TextFace, em_width
from doc2dial.synthetic.lines import Phrase
from doc2dial.synthetic.sheet import Ink, TypesetSheet

_MARKS = re.compile(r"(\*\*|(?<!_)__(?!_))")
CELL_PADDING = 4.0
TABLE_LEADING = 1.3
PALE = 0xE9EDF2
RULE_GREY = 0x777777


def phrases(text: str, face: TextFace) -> list[Phrase]:
    """Text with `**bold**` and `__underlined__` stretches."""
    found, bold, underline = [], False, False
    for piece in _MARKS.split(text):
        if piece in ("**", "__"):
            bold, underline = bold ^ (piece == "**"), underline ^ (piece == "__")
        elif piece:
            found.append(Phrase(piece, face._replace(bold=face.bold or bold, underline=face.underline or underline)))
    return found


def set_numbered(
    sheet: TypesetSheet, number: Phrase, words: Sequence[Phrase], left: float, tab: float, wrap_at: float, align: str
) -> list[Ink]:
    """A number at `left`, words `tab` after it and wrapped lines at `wrap_at`. Returns the number's ink."""
    sheet.need(number.face.size * sheet.house.leading * 1.01)
    inks, end = sheet.write_beside([number], left, sheet.width)
    start = left + max(tab, sum(ink.width for ink in inks) + number.face.size * 0.3)
    sheet.write(words, wrap_at, start - wrap_at, align)
    sheet.cursor = max(sheet.cursor, end)
    return inks


def set_item(sheet: TypesetSheet, text: str, depth: int, left: float) -> None:
    house = sheet.house
    mark, _, words = text.partition("|")
    number = Phrase(mark, house.face._replace(bold=house.bold_markers))
    if house.item_tab:
        left += house.size * (house.item_indent + house.item_tab * (depth - 1))
        tab = house.item_tab * house.size
        set_numbered(sheet, number, phrases(words, house.face), left, tab, left + tab, house.align)
    else:
        space = "" if house.language == "zh" else " "
        first = house.size * (house.first_indent + (house.item_indent * depth if space else 0))
        sheet.write([number, *phrases(space + words, house.face)], left, first, house.align)


def set_table(sheet: TypesetSheet, rows: Sequence[Sequence[str]], left: float, ruled: bool, header: bool) -> None:
    house = sheet.house
    weights = [max(len(cell) for cell in column) ** 0.5 + 1 for column in zip(*rows, strict=True)]
    widths = [(sheet.width - left) * weight / sum(weights) for weight in weights]
    face = house.face._replace(size=house.size - 0.5) if ruled else house.face
    for number, row in enumerate(rows):
        heads = header and number == 0
        cells = [phrases(cell, face._replace(bold=heads)) for cell in row]
        depth = max(len(sheet.lines(cell, width - 2 * CELL_PADDING)) for cell, width in zip(cells, widths, strict=True))
        height = depth * face.size * TABLE_LEADING + 2 * CELL_PADDING
        sheet.need(height * (1 + heads))
        start, x = sheet.cursor, left
        for cell, width in zip(cells, widths, strict=True):
            sheet.cursor = start._replace(y=start.y + CELL_PADDING)
            if ruled and heads and house.accent:
                sheet.shape(x, start.y, x + width, start.y + height, PALE)
            if ruled:
                sheet.shape(x, start.y, x + width, start.y + height, RULE_GREY, filled=False)
            sheet.write(cell, x + CELL_PADDING, width=width - 2 * CELL_PADDING, leading=TABLE_LEADING)
            x += width
        sheet.cursor = start._replace(y=start.y + height)


def set_box(sheet: TypesetSheet, label: Phrase, text: str, filled: bool) -> None:
    """A shaded or outlined box of text, under a label such as "Warning" if there is one."""
    face, width = sheet.house.face, sheet.width - 4 * CELL_PADDING
    lines = len(sheet.lines(phrases(text, face), width)) + 3
    sheet.need(lines * face.size * sheet.house.leading + 4 * CELL_PADDING)
    start = sheet.cursor
    for words in ([label], phrases(text, face)):
        sheet.skip(CELL_PADDING * bool(words[0].text), at_top=True)
        sheet.write(words, 2 * CELL_PADDING, width=width)
    sheet.skip(CELL_PADDING)
    if sheet.cursor[:2] == start[:2]:
        sheet.shape(0, start.y, sheet.width, sheet.cursor.y, PALE if filled else sheet.house.accent, filled)
    sheet.skip(CELL_PADDING)


def set_leader(sheet: TypesetSheet, words: Sequence[Phrase], reference: str, left: float) -> Ink:
    """Words, dots and a reference at the right. Returns the reference's ink, to be corrected later."""
    face = sheet.house.face
    end = sheet.write(words, left, width=sheet.width - left - 3 * face.size)[-1]
    [line] = sheet.lines([Phrase(reference, face)], sheet.width)
    start, x = end.x + end.width + 2, sheet.origin + sheet.width - max(line.width, face.size)
    leader = sheet.house.leader or "."
    count = int((x - start - 2) / (face.size * em_width(leader, face.font(han=not leader.isascii()))))
    for dots in sheet.lines([Phrase((leader * count).strip(), face)], sheet.house.width):
        sheet.put(dots, start, end.y)
    return sheet.put(line, x, end.y)[0]


def set_footnote(sheet: TypesetSheet, text: str) -> None:
    """At the foot of the page, if that is still free."""
    house = sheet.house
    step = house.size * 1.2
    lines = sheet.lines(phrases(text, house.face._replace(size=house.size - 2)), sheet.width)
    if sheet.columns > 1 or sheet.leaf.footnotes or sheet.cursor.y + step * (len(lines) + 4) > sheet.bottom:
        return
    sheet.leaf.footnotes = len(lines) + 1
    sheet.shape(0, sheet.bottom + step / 2, sheet.width / 3, sheet.bottom + step / 2 + 0.5)
    for number, line in enumerate(lines):
        for ink in sheet.put(line, sheet.origin, sheet.bottom + step * (number + 1.7)):
            ink.late = True
