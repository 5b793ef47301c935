"""A manuscript and a house style become a PDF, and the list of its headings."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from doc2dial.synthetic.contents import ContentsEntry, set_contents
from doc2dial.synthetic.headings import body_left, cased, printed, set_heading, set_in_margin, slipped
from doc2dial.synthetic.house import House, Level
from doc2dial.synthetic.lines import Phrase
from doc2dial.synthetic.manuscript import ManuscriptPart
from doc2dial.synthetic.numbering import Counters
from doc2dial.synthetic.paint import paint
from doc2dial.synthetic.paragraphs import phrases, set_box, set_footnote, set_item, set_leader, set_table
from doc2dial.synthetic.sheet import Ink, TypesetSheet

_HEADINGS = ("heading", "unnumbered")
LINES_KEPT_WITH_HEADING = 2.5
FEWEST_ENTRIES = 3


@dataclass(frozen=True)
class TypesetHeading:
    """As printed. `top` is in points from the top of the page."""

    text: str
    level: int
    page: int
    top: float


@dataclass(frozen=True)
class Printed:
    pdf: bytes
    title: str
    pages: int
    headings: list[TypesetHeading]


def _numbers(parts: Sequence[ManuscriptPart], house: House) -> list[str]:
    counters, numbers = Counters(house.levels), []
    for part in parts:
        if part.role == "heading" and part.level == 0:
            counters = Counters(house.levels)
        counted = part.level and part.role in ("heading", "numbered", "skip")
        numbers.append(counters.next(part.level - 1) if counted else "")
    return numbers


class _Typesetter:
    def __init__(self, parts: Sequence[ManuscriptPart], house: House, random: Random) -> None:
        self.house, self.random, self.sheet = house, random, TypesetSheet(house)
        self.waiting = deque(zip(parts, _numbers(parts, house), strict=True))
        self.headings: list[TypesetHeading] = []
        self.references: list[tuple[Ink, int]] = []  # page numbers in the contents, and their headings
        self.open_levels: list[int] = []
        self.left = 0.0
        self.clause_start = self.margin_end = self.sheet.cursor
        face = house.face
        display = face._replace(han=house.heading_han or house.han, bold=house.title_bold)
        self.title_face = display._replace(
            size=round(house.size * house.title_scale), colour=house.accent * house.title_coloured
        )
        self.lines = {  # role: face, alignment
            "title": (self.title_face, house.title_align),
            "subtitle": (display._replace(size=round(house.size * house.title_scale**0.4)), house.title_align),
            "centre": (face, "centre"),
            "right": (face, "right"),
            "flush": (face, "left"),
            "small": (face._replace(size=house.size - 1.5), house.title_align),
        }

    def run(self) -> None:
        sheet, house = self.sheet, self.house
        actions: dict[str, Callable[[ManuscriptPart], object]] = {
            "text": self.paragraph,
            "stressed": self.paragraph,
            "item": lambda part: set_item(sheet, part.text, part.level, self.left),
            "row": self.table,
            "pair": self.table,
            "leader": self.leader,
            "foreword": self.foreword,
            "label": self.label,
            "display": self.display,
            "box": self.box,
            "contents": self.contents,
            "footnote": lambda part: set_footnote(sheet, part.text),
            "gap": lambda part: sheet.skip(house.size * (part.level or 1), at_top=True),
            "rule": lambda _: sheet.rule(colour=house.accent),
            "page": lambda _: sheet.new_page(),
            "columns": lambda _: sheet.set_columns(house.columns, house.facing),
            "facing": self.facing,
            "skip": lambda _: None,
        }
        while self.waiting:
            part, number = self.waiting.popleft()
            if part.role in (*_HEADINGS, "numbered"):
                sheet.cursor = max(sheet.cursor, self.margin_end)
                self.clause(part, number) if part.level else self.article(part)
            else:
                actions.get(part.role, self.line)(part)
                sheet.skip(house.gap * house.size * {"item": 0.6, "footnote": 0, "leader": 0.3}.get(part.role, 1))
        for ink, index in self.references:
            ink.text = str(self.headings[index].page)

    def record(self, text: str, level: int) -> None:
        """A heading's level is its depth in the tree, which is less than the house's where a level is passed over."""
        self.open_levels = [*(above for above in self.open_levels if 0 < above < level), level]
        depth = len(self.open_levels) if level else 0
        self.headings.append(TypesetHeading(text, depth, self.sheet.cursor.page + 1, round(self.sheet.cursor.y, 1)))

    def line(self, part: ManuscriptPart) -> None:
        face, align = self.lines[part.role]
        self.sheet.cursor = max(self.sheet.cursor, self.margin_end)
        self.sheet.write(phrases(part.text, face), align=align)

    def paragraph(self, part: ManuscriptPart) -> None:
        house, stressed = self.house, part.role == "stressed"
        face = house.face._replace(bold=stressed and not house.shaded, shaded=stressed and house.shaded)
        self.sheet.write(phrases(part.text, face), self.left, house.first_indent * house.size, house.align)

    def foreword(self, part: ManuscriptPart) -> None:
        self.sheet.need(self.house.size * self.house.leading * 6)
        self.record(part.text, part.level)
        self.line(part._replace(role="subtitle") if part.level == 1 else ManuscriptPart("flush", f"**{part.text}**"))

    def label(self, part: ManuscriptPart) -> None:
        levels = self.house.levels
        level = levels[part.level - 1] if part.level <= len(levels) else Level(bold=True)
        self.sheet.skip(level.above * self.house.size / 2)
        self.sheet.need(self.house.size * self.house.leading * LINES_KEPT_WITH_HEADING)
        set_heading(self.sheet, replace(level, place="line", ornament="", mark=""), "", part.text)
        self.sheet.skip(-self.house.gap * self.house.size)

    def display(self, part: ManuscriptPart) -> None:
        house = self.house
        face = house.face._replace(size=round(house.size * (1 + part.level**1.3 / 10)), colour=house.accent)
        self.sheet.write(phrases(part.text, face), align=house.title_align if part.level > 2 else "left")

    def box(self, part: ManuscriptPart) -> None:
        label, _, text = part.text.partition("|")
        face = self.house.face._replace(bold=True, colour=self.house.accent, size=self.house.size + part.level)
        set_box(self.sheet, Phrase(label, face), text, self.house.shaded)

    def facing(self, part: ManuscriptPart) -> None:
        sheet, resume = self.sheet, self.sheet.cursor
        sheet.cursor = self.clause_start._replace(column=1)
        for text in part.text.split("|"):
            sheet.write(phrases(text, self.house.face))
        self.margin_end, sheet.cursor = sheet.cursor._replace(column=0), resume

    def leader(self, part: ManuscriptPart) -> None:
        words, _, reference = part.text.partition("|")
        set_leader(self.sheet, phrases(words, self.house.face), reference, 0)

    def table(self, first: ManuscriptPart) -> None:
        rows = [first.text.split("|")]
        while (
            self.waiting
            and (part := self.waiting[0][0]).role == first.role
            and part.text.count("|") == len(rows[0]) - 1
        ):
            rows.append(self.waiting.popleft()[0].text.split("|"))
        is_table = first.role == "row"
        self.sheet.skip(3)
        set_table(self.sheet, rows, self.left * is_table, is_table and self.house.ruled_tables, header=is_table)
        self.sheet.skip(4)

    def article(self, part: ManuscriptPart) -> None:
        self.sheet.set_columns(1)
        self.sheet.new_page()
        self.record(part.text, 0)
        self.left = 0.0
        self.line(ManuscriptPart("title", part.text))
        self.sheet.skip(self.house.size)

    def clause(self, part: ManuscriptPart, number: str) -> None:
        sheet, house = self.sheet, self.house
        level = house.levels[part.level - 1]
        if self.random.random() < house.slips:
            level = slipped(level, self.random)
        if part.role == "unnumbered" and level.place == "run_in":
            level = replace(level, place="line", ending="")
        if level.new_page or level.own_page:
            sheet.new_page()
            sheet.skip(house.height / 4 * level.own_page, at_top=True)
        sheet.skip(level.above * house.size)
        sheet.need(
            house.size * house.leading * level.scale * (1.1 if level.place == "margin" else LINES_KEPT_WITH_HEADING)
        )
        self.left, self.clause_start = body_left(house, level), sheet.cursor
        if part.role == "numbered":
            plain = replace(level, place="run_in", scale=1.0, underline=False, italic=False, ornament="")
            self.run_in(plain, number, "", part.text)
            return
        title = cased(part.text, level)
        self.record(printed(level, number, title), part.level)
        if level.place == "margin":
            self.margin_end = set_in_margin(sheet, level, number, title)
        elif level.place == "run_in" and self.waiting and self.waiting[0][0].role == "text":
            self.run_in(level, number, title, self.waiting.popleft()[0].text)
        else:
            set_heading(sheet, level, number, title)
            sheet.skip(house.gap * house.size * (level.place == "run_in"))
        if level.own_page:
            sheet.new_page()

    def run_in(self, level: Level, number: str, title: str, text: str) -> None:
        set_heading(self.sheet, level, number, title, phrases(text, self.house.face))
        self.sheet.skip(self.house.gap * self.house.size)

    def contents(self, part: ManuscriptPart) -> None:
        sheet, house = self.sheet, self.house
        coming = [(entry, number) for entry, number in self.waiting if entry.role in _HEADINGS]
        entries = [
            ContentsEntry(index, entry.level, number, entry.text)
            for index, (entry, number) in enumerate(coming, len(self.headings) + 1)
            if entry.level <= part.level and entry.text
        ]
        if len(entries) >= FEWEST_ENTRIES:
            self.foreword(ManuscriptPart("foreword", part.text, len(self.open_levels) or 1))
            sheet.skip(house.size / 2)
            self.references += set_contents(sheet, entries, self.random)


def typeset(parts: Sequence[ManuscriptPart], house: House, seed: int = 0) -> Printed:
    """The same arguments give the same bytes."""
    random = Random(seed)
    setter = _Typesetter(parts, house, random)
    setter.run()
    title = next((part.text for part in parts if part.role == "title" or part[::2] == ("heading", 0)), "")
    chapters = [(heading.page, heading.top, heading.text) for heading in setter.headings if heading.level == 1]
    pdf = paint(setter.sheet, title, chapters, random)
    return Printed(pdf, title, len(setter.sheet.leaves), setter.headings)
