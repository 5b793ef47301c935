"""Clauses that are asked for by number: "4.2", "第十条", "Part D clause 5", "11(i)"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from doc2dial.core.document import Document, Section, Span
from doc2dial.core.text import fold_aligned, trimmed
from doc2dial.extraction.structure.numbering import number_of

_COUNTER = r"(?:\d{1,3}|[ivx]{1,5}|[a-z])"
_NUMBER = rf"(?:[a-z]\.?(?=\d))?{_COUNTER}(?:\.\d{{1,3}})*(?:\.[a-z]\b)?(?: ?\({_COUNTER}\))*"
_KINDS = (
    "part|chapter|article|section|clause|paragraph|para|condition|item|rule|exclusion|schedule|appendix|annex|exhibit"
)
_UNIT = r"\s?(?:%|per|year|month|day|hour|times|million|lakh|crore|[倍万亿元年个岁天米])"
_REFERENCE = re.compile(
    rf"(?:\b(?P<kind>{_KINDS})s?\s+|§\s*)(?P<named>{_NUMBER})(?![a-z\d'’])"
    r"|(?P<counted>第\s*[\d零〇一二两三四五六七八九十百千]+\s*(?P<measure>部分|[章节条款项])|\d+条)(?![.\d])"
    rf"|(?<![a-z\d$£€¥.,])(?<!rs\s)(?P<bare>(?:[a-z]\.?)?\d{{1,2}}(?:(?:\.\d{{1,2}})+(?:\({_COUNTER}\))*|(?:\({_COUNTER}\))+)|[a-z]\.\d{{1,2}})"
    rf"(?![a-z\d]|{_UNIT})条?"
)
_ITEM_START = re.compile(r"^|(?<=[.;:；。：] )|(?<=[；。：])", re.MULTILINE)
_CONTENTS_LINE = re.compile(r"[.…·]{4}")
_OUTER_FIRST = ("appendix", "part", "部分", "chapter", "章", "节", "article", "section", "条")
_PRINTED_AS = {"schedule": "appendix", "annex": "appendix", "exhibit": "appendix"}
_NOT_CLAUSES = ("bullet", "figure")
_DIVISIONS = {"部分", "章", "节", "part", "chapter", "appendix", "附录"}


class Label(NamedTuple):
    """A number as values, (4, 2) for "4.2" and (2,) for "(b)", with its kind where it has one: "part", "条"."""

    values: tuple[int, ...]
    kind: str = ""
    letters: str = ""


@dataclass(frozen=True, slots=True)
class Reference:
    """`labels` run from the outermost to the clause itself; `spans` are their words in the text that refers."""

    labels: tuple[Label, ...]
    spans: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Clause:
    section: Section
    span: Span


def references_in(text: str) -> list[Reference]:
    return [Reference((_label(match),), (Span(*match.span()),)) for match in _REFERENCE.finditer(fold_aligned(text))]


def reference_in(question: str) -> Reference | None:
    """All the numbers of a question as one address, as in "condition J in Section I"."""
    found = sorted(references_in(question), key=lambda one: _depth(one.labels[0]))
    return Reference(tuple(one.labels[0] for one in found), tuple(one.spans[0] for one in found)) if found else None


def find_clause(document: Document, reference: Reference) -> Clause | None:
    """The heading with this number, or else the numbered paragraph."""
    *outer, wanted = reference.labels
    chains: list[tuple[Label, ...]] = []
    fits: list[tuple[tuple[int, ...], Clause]] = []
    for section in document.sections:
        above = () if section.parent is None else chains[section.parent]
        own = _printed(section.heading)
        chains.append((*above, own) if own else above)
        places = [(chains[-1], Span(0, len(section.text)))] if own else []
        for place, (chain, span) in enumerate([*places, *_items(section, chains[-1])]):
            if (fit := _fit(chain, wanted)) and all(any(_same(one, label) for one in chain[:-1]) for label in outer):
                is_item = place >= len(places)
                fits.append(((-fit, is_item, len(chain), not section.text), Clause(section, span)))
    return min(fits, key=lambda pair: pair[0])[1] if fits else None


def _fit(chain: tuple[Label, ...], wanted: Label) -> int:
    """3 for the very number, 2 for one that the numbers above it complete, 1 for a number of another kind."""
    own = chain[-1]
    if _same(own, wanted):
        return 3 if own.kind == wanted.kind or not (own.kind or wanted.kind) or len(own.values) > 1 else 1
    for first in range(len(chain) - 1):
        values, letters = chain[first].values, chain[first].letters
        for label in chain[first + 1 :]:
            values = label.values if label.values[: len(values)] == values != label.values else values + label.values
            letters += "" if label.letters == letters else label.letters
        if letters == wanted.letters and _values(values, letters) == _values(wanted.values, letters):
            return 2
    return 0


def _values(values: tuple[int, ...], letters: str) -> tuple[int, ...]:
    """ "(i)" may be the first or the ninth, so where the letters agree only the leading numbers need to."""
    return (len(values), *values[:-1]) if letters[-1:] in ("i", "v", "x") else values


def _same(printed: Label, wanted: Label) -> bool:
    if printed.kind != wanted.kind and (printed.kind in _DIVISIONS or (printed.kind and wanted.kind in _DIVISIONS)):
        return False
    if printed.letters and printed.letters == wanted.letters:
        return printed.values[1:] == wanted.values[1:]
    roman = bool(printed.kind) and not (printed.letters + wanted.letters).strip("ivx")
    return printed.values == wanted.values and (printed.letters == wanted.letters or roman)


def _items(section: Section, chain: tuple[Label, ...]) -> Iterator[tuple[tuple[Label, ...], Span]]:
    """The numbered paragraphs of a section. Each runs to the next one that is numbered in the same way, or outside it."""
    text = section.text
    open_items: list[tuple[object, Label, int]] = []

    def closed(depth: int, end: int) -> Iterator[tuple[tuple[Label, ...], Span]]:
        while len(open_items) > depth:
            yield (*chain, *(label for _, label, _ in open_items)), trimmed(text, open_items[-1][2], end)
            open_items.pop()

    for start in (match.start() for match in _ITEM_START.finditer(text)):
        line = text[start : start + 80]
        number, label = number_of(line), _printed(line)
        if number and label and not _CONTENTS_LINE.search(line):
            scheme = number.scheme if number.family not in ("(i)", "i.") or len(label.letters) > 1 else None
            schemes = [one for one, _, _ in open_items]
            if scheme is None:  # "(i)" goes on from "(h)", or else starts a list of its own
                lettered = open_items and open_items[-1][1].letters == chr(ord(label.letters) - 1)
                scheme = schemes[-1] if lettered else number.scheme
            yield from closed(schemes.index(scheme) if scheme in schemes else len(schemes), start)
            open_items.append((scheme, label, start + number.end))
    yield from closed(0, len(text))


def _printed(text: str) -> Label | None:
    number = number_of(text)
    if not number or number.family in _NOT_CLAUSES:
        return None
    words = re.findall(r"[a-z]+", fold_aligned(text[: number.end]))
    kind = number.family if number.family.isalpha() else ""
    return Label(number.values, kind, "".join(words[1:] if kind else words))


def _label(match: re.Match[str]) -> Label:
    if match["counted"]:
        digits = re.sub(r"[第\s部分章节条款项]", "", match["counted"])
        number = number_of(f"第{digits}条")
        return Label(number.values if number else (), match["measure"] or "条")
    parts = re.findall(r"\d+|[a-z]+", match["named"] or match["bare"])
    numbers = [number_of(f"({part})") for part in parts]
    values = tuple(number.values[0] if number else 0 for number in numbers)
    kind = _PRINTED_AS.get(match["kind"], match["kind"] or "")
    return Label(values, kind, "".join(part for part in parts if part.isalpha()))


def _depth(label: Label) -> int:
    return _OUTER_FIRST.index(label.kind) if label.kind in _OUTER_FIRST else len(_OUTER_FIRST)
