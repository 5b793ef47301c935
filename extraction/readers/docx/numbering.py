"""Word's automatic numbers, which the file does not store: they are counted as the paragraphs go by."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from doc2dial.extraction.readers.docx.package import Element, W, integer, is_on, value
from doc2dial.extraction.readers.docx.styles import Properties, Styles, properties
from doc2dial.extraction.readers.numerals import numeral

BULLET = "•"
_PLACEHOLDER = re.compile("%([1-9])")


class Number(NamedTuple):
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
        self._begun: set[tuple[str | None, int]] = set()

    def next(self, paragraph: Properties) -> Number | None:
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

        text = BULLET if _form(level) == "bullet" else _PLACEHOLDER.sub(shown, value(level, "lvlText") or "")
        return Number(text + " " * (value(level, "suff") != "nothing"), properties(level.find(f"{W}rPr")))
