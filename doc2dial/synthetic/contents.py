"""Setting a table of contents: with page numbers, or as a bare list in up to three columns."""

from collections.abc import Sequence
from math import ceil
from random import Random
from typing import NamedTuple

from doc2dial.synthetic.headings import cased, printed
from doc2dial.synthetic.lines import Phrase
from doc2dial.synthetic.paragraphs import set_leader
from doc2dial.synthetic.sheet import Ink, TypesetSheet


class ContentsEntry(NamedTuple):
    heading: int  # its position among the document's headings
    level: int
    number: str
    title: str


def set_contents(sheet: TypesetSheet, entries: Sequence[ContentsEntry], random: Random) -> list[tuple[Ink, int]]:
    """Returns the page numbers' inks with their headings, to be filled in when those have been set."""
    house, references = sheet.house, []
    deepest = max(entry.level for entry in entries)
    columns = random.choice([1, 2, 3]) if house.genre == "policy" and not house.leader else 1
    sheet.set_columns(columns)
    for position, entry in enumerate(entries):
        if position and position % ceil(len(entries) / columns) == 0:
            sheet.next_column()
        level = house.levels[entry.level - 1]
        text = printed(level, entry.number, cased(entry.title, level))
        words = [Phrase(text, house.face._replace(bold=level.bold and entry.level < deepest))]
        left = house.size * (house.first_indent + 1.5 * (entry.level - 1)) / columns
        if house.leader:
            references.append((set_leader(sheet, words, "0", left), entry.heading))
        else:
            page = 3 + position // 2
            sheet.write([Phrase(house.entry.format(text=text, page=page), words[0].face)], left)
        sheet.skip(house.gap * house.size / 2)
    sheet.set_columns(1)
    return references
