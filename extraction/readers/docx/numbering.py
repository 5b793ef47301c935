"""Word's automatic numbers, which the file does not store: they are counted as the paragraphs go by."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from doc2dial.extraction.readers.archive import Element
from doc2dial.extraction.readers.docx.package import W, integer, is_on, value
from doc2dial.extraction.readers.docx.styles import Properties, Styles, properties
from doc2dial.extraction.readers.numerals import numeral
from doc2dial.extraction.readers.symbols import BULLET, MARKS, symbols_of

_SWITCH = re.compile(r"\\([ls])\s*(\d+)")
# The lists that a LISTNUM field may name, with the form of each level.
_FIELD_LISTS = {
    "NumberDefault": "1) a) i) (1) (a) (i) 1. a. i.",
    "OutlineDefault": "I. A. 1. a) (1) (a) (i) (a) (i)",
}
_FIELD_FORMS = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_PLACEHOLDER = re.compile("%([1-9])")


class ListNumber(NamedTuple):
    text: str  # with the space that follows it
    run: Properties


class _List(NamedTuple):
    """A `w:num`. Those of one `definition` count on from each other, except where they override a start."""

    definition: str | None
    levels: dict[int, Element]
    starts: dict[int, int]


def _depth(element: Element) -> int:
    return integer(element.get(f"{W}ilvl"))


def _form(level: Element | None) -> str:
    """Newer formats come with an older one to fall back on, which is listed last."""
    forms = [] if level is None else list(level.iter(f"{W}numFmt"))
    return str(forms[-1].get(f"{W}val")) if forms else "decimal"


class Numbering:
    def __init__(self, parts: Sequence[Element], styles: Styles) -> None:
        definitions = {d.get(f"{W}abstractNumId"): d for part in parts for d in part.iter(f"{W}abstractNum")}
        instances = {num.get(f"{W}numId"): num for part in parts for num in part.iter(f"{W}num")}
        self._lists: dict[str | None, _List] = {}
        for name, instance in instances.items():
            key = value(instance, "abstractNumId")
            if link := value(definitions.get(key), "numStyleLink"):
                key = value(instances.get(styles[link].paragraph.get("numId")), "abstractNumId")
            levels = {_depth(level): level for level in definitions[key].iter(f"{W}lvl")} if key in definitions else {}
            overrides = instance.findall(f"{W}lvlOverride")
            levels |= {_depth(override): level for override in overrides for level in override.iter(f"{W}lvl")}
            starts = {_depth(o): integer(start) for o in overrides if (start := value(o, "startOverride")) is not None}
            self._lists[name] = _List(key, levels, starts)
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._named = {
            value(definition, "name"): name
            for name, found in self._lists.items()
            if (definition := definitions.get(found.definition)) is not None
        }
        self._latest: tuple[str | None, int] = "NumberDefault", 0  # the list and depth of the last number
        self._begun: set[tuple[str | None, int]] = set()

    def next(self, paragraph: Properties) -> ListNumber | None:
        """Count this paragraph, and give its number if it has one."""
        name = paragraph.get("numId")
        if name not in self._lists:
            return None
        definition, levels, starts = self._lists[name]
        style = paragraph.get("pStyle")
        linked = next((at for at, level in levels.items() if style and value(level, "pStyle") == style), 0)
        depth = integer(paragraph.get("ilvl"), linked)
        if depth not in levels:
            return None
        self._latest = name, depth
        level, counts = levels[depth], self._counts[definition]
        for at in range(depth + 1):
            if at in starts and (name, at) not in self._begun:
                counts.pop(at, None)
            self._begun.add((name, at))
            start = starts.get(at, integer(value(levels.get(at), "start")))
            counts[at] = counts[at] + (at == depth) if at in counts else start
        for below in [at for at in counts if at > depth]:
            if depth < integer(value(levels.get(below), "lvlRestart"), below):
                del counts[below]

        def shown(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            form = _form(levels.get(at))
            if is_on(value(level, "isLgl")) and form != "decimalZero":
                form = "decimal"
            return "" if form == "none" or at not in counts else numeral(counts[at], form)

        run, text = properties(level.find(f"{W}rPr")), _PLACEHOLDER.sub(shown, value(level, "lvlText") or "")
        if _form(level) == "bullet":
            symbol = text.translate(symbols_of(run.get("latinFont", "")))
            text = symbol if symbol and symbol in MARKS + "✔✘" else BULLET
        return ListNumber(text + " " * (value(level, "suff") != "nothing"), run)

    def of_field(self, instruction: str, paragraph: Properties) -> str:
        """Count a LISTNUM or AUTONUM field, and return its number. By default it goes on with the list before it."""
        kind, _, rest = instruction.strip().partition(" ")
        switches = {letter: int(digits) for letter, digits in _SWITCH.findall(rest)}
        name, depth = self._latest
        if paragraph.get("numId") in self._lists:
            name, depth = paragraph["numId"], integer(paragraph.get("ilvl")) + 1
        if kind != "LISTNUM":
            name, depth = "LegalDefault", 0
        elif given := _SWITCH.sub("", rest).partition("\\")[0].strip(' "'):
            name, depth = self._named.get(given, given), depth if self._named.get(given, given) == name else 0
        depth = min(max(switches.get("l", depth + 1) - 1, 0), 8)
        counts = self._counts[self._lists[name].definition if name in self._lists else name]
        if "s" in switches:
            counts[depth] = switches["s"] - 1
        if name in self._lists:
            number = self.next({"numId": str(name), "ilvl": str(depth)})
            return number.text if number else ""
        self._latest = name, depth
        self._counts[name] = counts = {at: counts.get(at, 1) for at in range(depth)} | {depth: counts.get(depth, 0) + 1}
        if name == "LegalDefault":
            return "".join(f"{count}." for count in counts.values()) + " "
        form = _FIELD_LISTS.get(str(name), _FIELD_LISTS["NumberDefault"]).split()[depth]
        return re.sub(r"\w", lambda sample: numeral(counts[depth], _FIELD_FORMS[sample[0]]), form) + " "
