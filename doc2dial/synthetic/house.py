"""House styles: everything about how a document looks, drawn at random from `houses.toml`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any, Literal

import msgspec

from doc2dial.synthetic.fonts import TextFace

WHITE = 0xFFFFFF
_RANGE = re.compile(r"(-?[\d.]*\d)\.\.(-?[\d.]+)")
_DOTTED = re.compile(r"\{(?:n|I|A|path|up|word|circle)\}(?!\))|第")  # numbers that a child's can extend
_CHANCE = re.compile(r"(\d+)%")


@dataclass(frozen=True)
class Level:
    """One level of headings. Lengths are in ems of the body text."""

    number: str = ""  # a template of `numbering.py`
    continuous: bool = False  # counts on from one parent to the next
    place: Literal["line", "run_in", "stacked", "margin"] = "line"
    align: str = "left"
    scale: float = 1.0
    bold: bool = False
    italic: bool = False
    underline: bool = False
    coloured: bool = False
    colour: int = 0  # in place of the house's accent
    latin: str | None = None
    han: str | None = None
    case: Literal["kept", "upper", "title", "sentence"] = "kept"
    spread: bool = False  # 总　　则
    number_look: Literal["same", "plain", "bold", "only"] = "same"
    between: str = " "
    ending: str = ""
    indent: float = 0.0
    tab: float = 0.0  # from the number to the title
    hang: bool = False  # wrapped lines, and the body, start under the title
    body_indent: float = 0.0
    above: float = 0.6
    below: float = 0.0
    ornament: Literal["", "rule", "overline", "band", "banner", "box"] = ""  # a banner is dark, with white words
    new_page: bool = False
    own_page: bool = False
    mark: str = ""  # a symbol before each heading
    titles: str = "clause"  # a vocabulary list; "" for articles that have only a number
    untitled: float = 0.0  # share of numbered paragraphs that are not headings
    bare: float = 0.0  # share of headings that are only a number
    passed: float = 0.0  # share of parents whose children belong to the next level
    nested: float = 0.5  # share of these that have the next level under them
    most: int = 6  # siblings


@dataclass(frozen=True)
class House:
    """Page lengths are in points, text lengths in ems."""

    language: str
    genre: str
    levels: tuple[Level, ...]
    width: float = 595.0
    height: float = 842.0
    side: float = 72.0
    top: float = 72.0
    bottom: float = 72.0
    columns: int = 1
    facing: bool = False  # clauses keep to the left column, and their exclusions stand in the right
    latin: str = "serif"
    han: str = "SimSun"
    bold_han: str = ""
    heading_han: str | None = None
    size: float = 10.0
    leading: float = 1.2
    gap: float = 0.5
    first_indent: float = 0.0
    align: str = "left"
    accent: int = 0
    title_scale: float = 1.6
    title_bold: bool = True
    title_align: str = "centre"
    title_coloured: bool = False
    margin: float = 0.0  # the width kept for headings beside the text
    numbers_apart: bool = False  # clause numbers are stored after the rest of the page
    item_indent: float = 1.0
    item_tab: float = 2.0  # 0 sets the marker in the paragraph
    bold_markers: bool = False
    bold_terms: bool = False
    ruled_tables: bool = True
    shaded: bool = False  # stressed paragraphs are shaded rather than bold
    leader: str = "."
    entry: str = "{text}"  # a line of the contents where there is no leader, which may have its {page}
    continued: str = ""  # repeats the {chapter}, in its own type, above its later pages
    designed: float = 0.0  # share of sections with a box, a slogan, a lead-in or the like
    stacked_terms: bool = False  # a defined term has a line of its own, and looks like a heading
    header: str = ""  # left|centre|right, with {title}, {chapter}, {page} and {pages}
    footer: str = "|{page}|"
    header_rule: bool = False
    furniture_bold: bool = False
    watermark: str = ""
    frame: bool = False
    double_strike: bool = False  # bold is faked by printing twice
    scanned: bool = False  # looks like the text layer that OCR leaves
    plain: bool = False  # typewritten: no bold, italics or underlining
    slips: float = 0.0  # share of headings that stray from the style

    @property
    def face(self) -> TextFace:
        return TextFace(self.latin, self.han, self.size, bold_han=self.bold_han)

    def face_of(self, level: Level) -> TextFace:
        return TextFace(
            level.latin or self.latin,
            level.han or self.han,
            round(self.size * level.scale * 2) / 2 if level.scale != 1 else self.size,
            level.bold,
            level.italic,
            level.underline,
            colour=WHITE if level.ornament == "banner" else (level.colour or self.accent) * level.coloured,
            bold_han=self.bold_han,
        )


@cache
def _styles() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "houses.toml").read_text(encoding="utf-8"))


def _draw(value: Any, random: Random) -> Any:
    if isinstance(value, list):
        return _draw(random.choice(value), random)
    if isinstance(value, dict):
        drawn: dict[str, Any] = {}
        for name in _draw(value.get("like", ""), random).split():
            drawn |= _draw(_styles()["like"][name], random)
        return drawn | {key: _draw(item, random) for key, item in value.items() if key != "like"}
    if isinstance(value, str) and (bounds := _RANGE.fullmatch(value)):
        return round(random.uniform(float(bounds[1]), float(bounds[2])), 2)
    if isinstance(value, str) and (chance := _CHANCE.fullmatch(value)):
        return random.random() < int(chance[1]) / 100
    return value


def house_from(settings: Mapping[str, Any]) -> House:
    """A house from a table whose keys `1`, `2`, ... are its levels."""
    levels = [settings[key] for key in sorted(settings) if key.isdigit()]
    return msgspec.convert({**settings, "levels": levels}, House)


def random_house(random: Random) -> tuple[str, House]:
    """A style's name, and one house in that style."""
    styles = _styles()["style"]
    [name] = random.choices(list(styles), [style["weight"] for style in styles.values()])
    house = house_from(_draw(styles[name], random))
    levels = list(house.levels)
    for depth in range(1, len(levels)):
        level, above = levels[depth], levels[depth - 1]
        level = replace(level, scale=min(level.scale, above.scale))
        if house.language == "zh" and not (above.bold or above.han):
            level = replace(level, bold=False, han=None)
        if level.number and level.number == above.number and "{path}" not in level.number:
            level = replace(level, number="({a})" if level.number != "({a})" else "({i})")
        if "{path}" in level.number and not _DOTTED.search(above.number):
            level = replace(level, number="{n}." if above.number != "{n}." else "({n})")
        levels[depth] = level
    if house.columns > 1:
        house = replace(house, size=min(house.size, 10), side=min(house.side, 60), item_tab=min(house.item_tab, 1.8))
    return name, replace(house, levels=tuple(levels))
