"""The text under a heading, and the things in it that look like headings but are not."""

import re
from collections.abc import Callable, Iterator
from random import Random

from doc2dial.synthetic.house import House
from doc2dial.synthetic.manuscript import ManuscriptPart, parse_manuscript
from doc2dial.synthetic.numbering import marker
from doc2dial.synthetic.real_text import RealText, TitledPassage
from doc2dial.synthetic.vocabulary import Vocabulary

# The share of a genre's titles, and of its sentences, that come from real text when there is some.
_REAL_SHARES = {
    ("en", "contract"): (0.85, 0.95), ("en", "policy"): (0.3, 0.55), ("en", "statute"): (0.5, 0.65),
    ("en", "notice"): (0.4, 0.7), ("en", "guide"): (0.8, 0.9), ("en", "manual"): (0.3, 0.5),
    ("en", "brochure"): (0.25, 0.5),
    ("zh", "contract"): (0.25, 0.55), ("zh", "policy"): (0.8, 0.92), ("zh", "statute"): (0.1, 0.4),
    ("zh", "notice"): (0.1, 0.3), ("zh", "guide"): (0.7, 0.85),
}  # fmt: skip
_PLAIN_GENRES = ("guide", "notice", "manual", "brochure")
_DEFINED_TERM = re.compile(r"(?<=[a-z] )(?:[A-Z][a-z]{3,}(?: [A-Z][a-z]+)*|we|you|your|policy)\b")
_CLAUSE_END = {"en": re.compile(r"[,;:.?] |[.?]$"), "zh": re.compile("[，；：。？]")}


class Prose:
    def __init__(self, house: House, real_text: RealText, random: Random) -> None:
        self.random, self.language = random, house.language
        self.words = Vocabulary(house.language, house.genre, random)
        self.passages = real_text.get((house.language, "guide" if house.genre in _PLAIN_GENRES else "legal"), [])
        shares: tuple[float, float] = _REAL_SHARES[house.language, house.genre] if self.passages else (0, 0)
        self.real_titles, self.real_sentences = shares
        self.space = " " if house.language == "en" else ""
        self.bold_terms = house.bold_terms
        self.markers = self.words.template("markers").split()
        self.wordiness = random.choice([1, 1, 1.5, 2, 3])
        self.designs = [self.words.template("design") for _ in range(4)] if house.designed else []
        self.titles: set[str] = set()
        self.unsaid: list[str] = []
        self.extras: dict[Callable[[], Iterator[ManuscriptPart]], float] = {
            self.paragraphs: 5,
            self.listing: random.uniform(2, 7),
            self.stressed: random.uniform(0, 1.2),
            self.table: random.uniform(0, 1) * (house.genre != "statute"),
            self.directory: random.uniform(0, 0.7) * (house.genre != "statute"),
            self.aside: random.uniform(0, 2.5),
        }

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def title(self, kind: str) -> str:
        """A heading's words. If they come from real text, so do the sentences that follow."""
        self.unsaid = []
        if self.chance(self.real_titles * (1 if kind in ("clause", "question") else 0.2)):
            passage: TitledPassage = self.random.choice(self.passages)
            self.unsaid = passage.sentences[::-1]
            return passage.title
        tries = [self.words.say(kind) for _ in range(1 if kind == "topic" else 4)]
        self.titles.add(title := min(tries, key=self.titles.__contains__))
        return title

    def sentence(self) -> str:
        if not self.unsaid and self.chance(self.real_sentences):
            self.unsaid = self.random.choice(self.passages).sentences[self.random.randint(0, 3) :: -1]
        text = self.unsaid.pop() if self.unsaid else self.words.say("sentence")
        if not self.bold_terms or "**" in text:
            return text
        if self.language == "en":
            return _DEFINED_TERM.sub(r"**\g<0>**", text)
        return f"**{self.words.say('term')}**{text}" if self.chance(0.15) else text

    def paragraph(self) -> str:
        count = 1 + int(self.random.expovariate(2 / self.wordiness))
        return self.space.join(self.sentence() for _ in range(count))

    def fragment(self) -> str:
        """A few words with no full stop, as a list item has."""
        if self.chance(0.5):
            return self.words.say("item")
        return _CLAUSE_END[self.language].split(self.sentence().replace("**", ""))[0] or self.words.say("item")

    def paragraphs(self) -> Iterator[ManuscriptPart]:
        yield ManuscriptPart("text", self.paragraph())

    def listing(self, depth: int = 1) -> Iterator[ManuscriptPart]:
        if depth == 1:
            yield ManuscriptPart(
                "text", self.space.join([self.sentence()] * self.chance(0.3) + [self.words.say("lead")])
            )
        template = self.markers[depth - 1] if self.chance(0.8) else self.words.template("markers").split()[0]
        whole, ending = self.chance(0.35), self.words.template("ending")
        names = not whole and self.chance(0.2)
        count = self.random.choice([2, 2, 3, 3, 4, 5, 6, 9] if depth == 1 else [2, 2, 3])
        for number in range(1, count + 1):
            parent = depth < len(self.markers) and self.chance(0.12 / depth)
            last = self.words.say("stop") if ending and number == count else self.words.fill(ending)
            text = self.words.say("named") if names else self.sentence() if whole else self.fragment() + last
            yield ManuscriptPart(
                "item", f"{marker(template, number)}|{self.words.say('lead') if parent else text}", depth
            )
            if parent:
                yield from self.listing(depth + 1)

    def stressed(self) -> Iterator[ManuscriptPart]:
        if self.language == "en" and self.chance(0.5):
            yield ManuscriptPart("text", self.paragraph().upper())
        else:
            yield ManuscriptPart("stressed", self.sentence())

    def table(self) -> Iterator[ManuscriptPart]:
        yield from self.passage("caption") if self.chance(0.3) else ()
        columns = [self.words.template("cell") for _ in range(self.random.randint(1, 3))]
        yield ManuscriptPart("row", "|".join(self.words.say("column") for _ in range(len(columns) + 1)))
        first = self.random.choice(["<term>", "**<term>**", "<item>", "#", "#. <clause>"])
        for number in range(1, self.random.randint(3, 8)):
            yield ManuscriptPart("row", self.words.fill("|".join([first.replace("#", str(number)), *columns])))

    def directory(self) -> Iterator[ManuscriptPart]:
        """Offices and their addresses, or labels and their values."""
        template = self.words.template("entry")
        for number in range(1, self.random.randint(3, 9)):
            yield from parse_manuscript(self.words.fill(marker(template, number)).splitlines())

    def aside(self) -> Iterator[ManuscriptPart]:
        yield from self.passage("aside")

    def design(self, depth: int) -> list[ManuscriptPart]:
        """What a designer adds to a section at this depth. A document keeps to a few kinds."""
        lines = self.random.choice(self.designs).replace("<text>", self.paragraph()).replace("#", str(depth + 1))
        return parse_manuscript(self.words.fill(line) for line in lines.splitlines())

    def passage(self, name: str) -> list[ManuscriptPart]:
        """One of the vocabulary's set pieces, such as a cover or a signature block."""
        lines = (line.replace("<text>", self.paragraph()) for line in self.words.template(name).splitlines())
        return parse_manuscript(self.words.fill(line) for line in lines)

    def definition(self, pattern: str) -> str:
        return self.words.fill(pattern) + self.space + self.sentence() * self.chance(0.3)

    def body(self, brief: bool = False) -> list[ManuscriptPart]:
        """The parts under one heading; the first is a paragraph."""
        parts = list(self.listing() if self.chance(0.06 if brief else 0.18) else self.paragraphs())
        while self.chance(0.12 if brief else 0.36):
            [extra] = self.random.choices(list(self.extras), list(self.extras.values()))
            parts += extra()
        return parts
