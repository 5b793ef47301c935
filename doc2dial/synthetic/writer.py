"""Writing a random manuscript to suit a house: front matter, a tree of clauses, and what follows them."""

from collections.abc import Iterator
from random import Random

from doc2dial.core.text import letters
from doc2dial.synthetic.house import House
from doc2dial.synthetic.manuscript import ManuscriptPart
from doc2dial.synthetic.numbering import marker
from doc2dial.synthetic.prose import Prose
from doc2dial.synthetic.real_text import RealText

_LENGTH = {"en": (7_000, 15_000), "zh": (2_400, 5_500)}  # characters
_BUNDLED = {"policy": 0.08, "contract": 0.03, "statute": 0.02}
FEWEST_CHAPTERS = 3
SKIPPED_NUMBERS = 0.012
SUBHEADS = {"en": 0.07, "zh": 0.02}
LONG_RUNS = 0.08  # families of many brief clauses, which reach two-digit numbers


class _Writer:
    def __init__(self, house: House, prose: Prose, length: float) -> None:
        self.house, self.prose, self.random = house, prose, prose.random
        self.room = length

    def article(self) -> Iterator[ManuscriptPart]:
        prose = self.prose
        yield ManuscriptPart("columns")
        yield from prose.passage("opening")
        defined_at = self.random.choice([0, 1, 2, -1] if self.house.language == "en" else [3, 4, -1, -1])
        flat = len(self.house.levels) == 1 or self.house.levels[0].nested < 0.3
        defined_at = -1 if self.house.genre in ("manual", "brochure") else defined_at
        count = 0
        while count < FEWEST_CHAPTERS or self.room > 0:
            yield from self.definitions() if count == defined_at else self.clause(1, brief=flat and prose.chance(0.5))
            count += 1
        yield from prose.passage("closing")
        for number in range(1, self.random.choice([1, 1, 1, 2, 3])):
            yield from self.annex(number)

    def clause(self, depth: int, brief: bool = False) -> Iterator[ManuscriptPart]:
        level, prose = self.house.levels[depth - 1], self.prose
        if prose.chance(SKIPPED_NUMBERS):
            yield ManuscriptPart("skip", level=depth)
        if level.place == "margin" and depth > 1 and prose.chance(0.04):
            yield ManuscriptPart("unnumbered", prose.title("point"), depth)
        else:
            yield ManuscriptPart(
                "heading", "" if not level.titles or prose.chance(level.bare) else prose.title(level.titles), depth
            )
        nested = depth < len(self.house.levels) and not brief and self.room > 0 and prose.chance(level.nested)
        beside = level.place == "margin" or not level.titles
        if not nested or beside or prose.chance(0.25 * (level.titles != "chapter" or self.house.language == "en")):
            yield from self.spend(prose.body(brief or nested))
            if prose.chance(self.house.designed):
                yield from self.spend(prose.design(depth))
            if self.house.facing and not nested and prose.chance(0.7):
                yield from self.spend(prose.passage("facing"))
            elif not nested and level.titles and level.place != "margin" and depth < len(self.house.levels):
                yield from self.subheads(depth + 1) if prose.chance(SUBHEADS[self.house.language]) else ()
        if nested or (level.nested == 1 and depth < len(self.house.levels)):
            yield from self.family(depth + 1)

    def family(self, depth: int) -> Iterator[ManuscriptPart]:
        """Siblings: headings, numbered paragraphs with no title, or now and then both."""
        level, prose = self.house.levels[depth - 1], self.prose
        if prose.chance(level.passed):
            yield from self.family(depth + 1)
            return
        brief = prose.chance(LONG_RUNS) and self.room > 0 and level.titles != "chapter"
        count = self.random.randint(9, 16) if brief else self.random.randint(1 + prose.chance(0.85), level.most)
        untitled = bool(level.number) and prose.chance(level.untitled)
        for number in range(count):
            if self.room < 0 and number > 1 and not brief:
                return
            if level.number and level.untitled and untitled != prose.chance(0.06):
                first, *rest = self.spend(prose.body(brief))
                yield from (ManuscriptPart("numbered", first.text, depth), *rest)
            else:
                yield from self.clause(depth, brief)

    def subheads(self, depth: int) -> Iterator[ManuscriptPart]:
        """Unnumbered headings in a numbered document."""
        level = self.house.levels[depth - 1]
        if level.titles and (level.bold or level.underline or level.italic) and not self.house.plain:
            for _ in range(self.random.randint(1, 3)):
                yield ManuscriptPart("unnumbered", self.prose.title("topic"), depth)
                yield from self.spend(self.prose.body(brief=True))

    def definitions(self) -> Iterator[ManuscriptPart]:
        """A chapter of defined terms. They look like run-in headings, and are not."""
        prose, levels = self.prose, self.house.levels
        yield ManuscriptPart("heading", prose.words.say("definitions") if levels[0].titles else "", 1)
        titled = len(levels) > 1 and (levels[1].place == "margin" or prose.chance(0.08))
        titled = titled and levels[1].titles == "clause" and levels[1].place != "run_in"
        article = next((depth for depth, level in enumerate(levels, 1) if level.continuous), 1)
        if article > 1 and not titled:
            yield ManuscriptPart(
                "heading", prose.words.say("definitions") if levels[article - 1].titles else "", article
            )
            yield ManuscriptPart("text", prose.words.say("defined"))
            numbered = False
        else:
            yield from [ManuscriptPart("text", prose.words.say("defined"))] * (
                prose.chance(0.7) or not levels[0].titles
            )
            numbered = len(levels) > 1 and bool(levels[1].number) and prose.chance(0.5)
        pattern, template = (
            prose.words.template("definition"),
            self.random.choice(["", prose.markers[0], prose.words.say("term_marker")]),
        )
        count = self.random.randint(3, self.random.choice([9, 13, 25]))
        if self.house.stacked_terms and not titled:
            yield from self.spend(self.stacked_terms(count))
            return
        texts = sorted((prose.definition(pattern).strip() for _ in range(count)), key=letters)
        if prose.chance(0.3):
            self.random.shuffle(texts)
        for number, text in enumerate(texts, 1):
            if titled:
                parts = [
                    ManuscriptPart("heading", prose.words.say("term"), 2),
                    ManuscriptPart("text", prose.words.say("explanation")),
                ]
            elif numbered:
                parts = [ManuscriptPart("numbered", text, 2)]
            else:
                parts = [
                    ManuscriptPart("item", f"{marker(template, number)}|{text}", 1)
                    if template
                    else ManuscriptPart("text", text)
                ]
            yield from self.spend(parts + list(prose.listing(2) if prose.chance(0.08) else ()))

    def stacked_terms(self, count: int) -> list[ManuscriptPart]:
        """Each term above its meaning, in alphabetical order."""
        words, level, parts = self.prose.words, self.random.choice([2, 3, 3, 9]), []
        meaning = self.random.choice(["<explanation>", "<meaning>", "<gloss>", "<gloss>"])
        for term in sorted({words.say("term") for _ in range(count + 3)}):
            parts += [ManuscriptPart("label", term, level), ManuscriptPart("text", words.fill(meaning))]
            parts += self.prose.listing(2) if self.prose.chance(0.1) else ()
        return parts

    def annex(self, number: int) -> Iterator[ManuscriptPart]:
        prose = self.prose
        yield ManuscriptPart("page" if prose.chance(0.6) else "gap")
        name = marker(prose.words.say("Annex"), number)
        yield ManuscriptPart("unnumbered", f"{name}{prose.words.say('annex_title')}".strip(), 1)
        yield from prose.body(brief=True) if prose.chance(0.7) else ()
        yield from self.random.choice([prose.table, prose.listing, prose.directory])()

    def spend(self, parts: list[ManuscriptPart]) -> list[ManuscriptPart]:
        self.room -= sum(len(part.text) + 12 for part in parts)
        return parts


def write_manuscript(house: House, real_text: RealText, random: Random) -> list[ManuscriptPart]:
    prose, length = Prose(house, real_text, random), random.uniform(*_LENGTH[house.language])
    if not prose.chance(_BUNDLED.get(house.genre, 0)):
        return [*prose.passage("front"), *_Writer(house, prose, length).article()]
    parts = []
    for name in ("Title", "rider", "rider")[: random.randint(2, 3)]:
        parts += [ManuscriptPart("heading", prose.words.say(name), 0), *_Writer(house, prose, length / 3).article()]
    return parts
