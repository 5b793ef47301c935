"""Setting a heading: on its own line, run into its paragraph, under its number, or in the margin."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from doc2dial.synthetic.house import House, Level
from doc2dial.synthetic.lines import Phrase
from doc2dial.synthetic.paragraphs import PALE, set_numbered
from doc2dial.synthetic.sheet import Cursor, TypesetSheet

_MINOR_WORDS = frozenset(["a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"])


def cased(title: str, level: Level) -> str:
    if level.spread and len(title) == 2:
        return "　".join(title)
    if level.case == "title":
        words = title.lower().split()
        return " ".join(word if at and word in _MINOR_WORDS else word.capitalize() for at, word in enumerate(words))
    return {"upper": title.upper(), "sentence": title.capitalize()}.get(level.case, title)


def printed(level: Level, number: str, title: str) -> str:
    """The heading's text as a reader would copy it."""
    between = " " if level.place == "stacked" or (level.tab and level.align != "centre") else level.between
    return between.join(filter(None, (number, title)))


def slipped(level: Level, random: Random) -> Level:
    """A level's style with a slip in it, as a careless typist might set one heading."""
    slips = [
        replace(level, indent=max(0.0, level.indent + random.uniform(-1.5, 1.5))),
        replace(level, above=random.uniform(0, 1.5)),
        replace(level, tab=0.0, between=random.choice(["", " ", "  "]) if level.between != " " else "  "),
        replace(level, number_look="plain"),
        replace(level, bold=not level.bold and level.place != "run_in"),
        replace(level, underline=False, ending=level.ending.replace(".", ":")),
    ]
    if level.place == "run_in" and level.titles:
        slips += [replace(level, place="line", ending=level.ending.strip())] * 2
    return random.choice(slips)


def body_left(house: House, level: Level) -> float:
    """Where the text under a heading starts."""
    return house.size * (house.margin + level.body_indent + (level.indent + level.tab) * level.hang)


def _phrases(house: House, level: Level, number: str, title: str) -> tuple[Phrase, Phrase]:
    face = house.face_of(level)
    plain = house.face._replace(size=face.size)
    number_faces = {"plain": plain, "bold": plain._replace(bold=True)} if level.ornament != "banner" else {}
    number_face = number_faces.get(level.number_look, face._replace(underline=face.underline and not level.tab))
    return Phrase(number, number_face), Phrase(title, plain if level.number_look == "only" and number else face)


def set_in_margin(sheet: TypesetSheet, level: Level, number: str, title: str) -> Cursor:
    """Leaves the cursor for the body beside the heading, and returns where the heading ends."""
    house = sheet.house
    label, words = _phrases(house, level, number, title)
    left, right = level.indent * house.size, (house.margin - 0.8) * house.size
    if not level.tab:
        return sheet.write_beside(
            [Phrase(number + level.between * bool(number), label.face), words], left, right - left
        )[1]
    inks, _ = sheet.write_beside([label], left, right)
    for ink in inks:
        ink.late = house.numbers_apart
    left += max(level.tab * house.size, sum(ink.width for ink in inks) + 3)
    return sheet.write_beside([words], left, max(right - left, 2.1 * words.face.size))[1]


def set_heading(sheet: TypesetSheet, level: Level, number: str, title: str, run_on: Sequence[Phrase] = ()) -> None:
    """`run_on` is the paragraph that a run-in heading leads."""
    house, start = sheet.house, sheet.cursor
    label, name = _phrases(house, level, number or level.mark, title)
    number = number or level.mark
    ending = (level.ending if run_on or level.place != "run_in" else level.ending.strip(" -–—")) if title else ""
    if run_on and title and not ending:
        ending = ". " if house.language == "en" else "　"
    ending_face = name.face._replace(underline=False)
    words = [name, Phrase(ending, ending_face), *run_on]
    left = level.indent * house.size
    wrap_at = body_left(house, level) if run_on or level.hang else left * (not house.first_indent)
    align = house.align if run_on else level.align
    if level.place == "stacked" and number:
        sheet.write([label], left, align=align)
        sheet.skip(level.below * house.size)
        sheet.write(words, left, align=align)
    elif level.tab and number and align != "centre":
        for ink in set_numbered(sheet, label, words, left, level.tab * house.size, wrap_at, align):
            ink.late = house.numbers_apart
    else:
        between = level.between if number and (title or run_on) else ""
        sheet.write([label, Phrase(between, label.face), *words], wrap_at, left - wrap_at, align)
    if run_on or sheet.cursor[:2] != start[:2]:
        return
    if level.ornament == "rule":
        sheet.rule(colour=name.face.colour)
    elif level.ornament == "overline":
        sheet.shape(0, start.y - 3, sheet.width, start.y - 2.3, name.face.colour)
    elif level.ornament == "banner":
        sheet.shape(-3, start.y - 2, sheet.width + 3, sheet.cursor.y + 2, level.colour or house.accent)
    elif level.ornament:
        band = level.ornament == "band"
        sheet.shape(-3, start.y - 1, sheet.width + 3, sheet.cursor.y + 1, PALE * band, filled=band)
    sheet.skip(level.below * house.size + 3 * bool(level.ornament))
