"""Clauses that are asked for by number: "4.2", "第十条", "Part D clause 5", "11(i)"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from doc2dial.core.document import Document, Section, Span
from doc2dial.core.numbering import Number, number_of, numbers_of
from doc2dial.core.text import fold_aligned, trimmed
from doc2dial.core.values import find_values
from doc2dial.dialogue.language import cue
from doc2dial.retrieval.recent import by_identity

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
_COUNTERS = re.compile(r"\d+|[a-z]+")
_MEASURES = r"[第\s部分章节条款项]"
_PARAGRAPH = "款"  # an unnumbered paragraph of a Chinese article
_DECIMAL = re.compile(r"\d+\.\d+")
_OPENING = 80  # characters
_NOUN_BEFORE = re.compile(r"\b(?:the|an?|any|this|that|my|which|what|every|medical|health|existing)\s+$")
_CONTENTS_LINE = re.compile(r"[.…·]{4}")
_OUTER_FIRST = ("appendix", "part", "部分", "chapter", "章", "节", "article", "section", "条", _PARAGRAPH)
_PRINTED_AS = {"schedule": "appendix", "annex": "appendix", "exhibit": "appendix"}
_NOT_CLAUSES = ("bullet", "figure")
_DIVISIONS = {"部分", "章", "节", "part", "chapter", "appendix", "附录"}


class ClauseLabel(NamedTuple):
    """A number as values, (4, 2) for "4.2" and (2,) for "(ii)", with its kind where it has one: "part", "条"."""

    values: tuple[int, ...]
    kind: str = ""


@dataclass(frozen=True, slots=True)
class Reference:
    """`labels` run from the outermost to the clause itself; `spans` are their words in the text that refers."""

    labels: tuple[ClauseLabel, ...]
    spans: tuple[Span, ...]

    @property
    def is_paragraph_alone(self) -> bool:
        """Whether it gives a paragraph's number without its article's."""
        return self.labels[0].kind == _PARAGRAPH


@dataclass(frozen=True, slots=True)
class Provision:
    """The text that a number stands for: a section, or an item in it."""

    section: Section
    span: Span


def references_in(text: str) -> list[Reference]:
    folded = fold_aligned(text)
    matches = (match for match in _REFERENCE.finditer(folded) if not _is_a_word(folded, match))
    return [Reference((_label(match),), (Span(*match.span()),)) for match in matches]


def _is_a_word(folded: str, match: re.Match[str]) -> bool:
    """Whether what looks like a clause's number is an ordinary word, as the "I" of "the part I lost" is."""
    return match["named"] in ("a", "i") and bool(_NOUN_BEFORE.search(folded, 0, match.start()))


def reference_in(question: str) -> Reference | None:
    """Join all the clause numbers of a question into one reference, as in "condition J in Section I"."""
    cited = (one for one in references_in(question) if _is_cited(question, one))
    found = sorted(cited, key=lambda one: _depth(one.labels[0]))
    return Reference(tuple(one.labels[0] for one in found), tuple(one.spans[0] for one in found)) if found else None


def _is_cited(question: str, reference: Reference) -> bool:
    """A bare number is a clause's only if it is no quantity, and the words around it treat it as a clause."""
    folded, (start, end) = fold_aligned(question), reference.spans[0]
    if reference.labels[0].kind or not _DECIMAL.fullmatch(folded, start, end):
        return True
    if any(value.span.start < end and start < value.span.end for value in find_values(question)):
        return False
    announced = not any(map(str.isalnum, folded[:start])) or cue("cites_before").search(folded, 0, start)
    return bool(announced and cue("cites_after").match(folded, end)) or bool(cue("cites_surely").match(folded, end))


def title_of(heading: str) -> str:
    """A heading without its number."""
    number = number_of(heading)
    return " ".join(heading[number.end if number else 0 :].split()).strip(" .:：、–—-")


def find_paragraph(section: Section, reference: Reference) -> Provision | None:
    """Find a section's nth paragraph, as 第二款 asks, with its items. If an item is named, find only that."""
    position = [label.kind for label in reference.labels].index(_PARAGRAPH)
    paragraphs: list[Span] = []
    for line in re.finditer(r".+", section.text):
        if paragraphs and _printed(line[0][:_OPENING]):
            paragraphs[-1] = Span(paragraphs[-1].start, line.end())
        else:
            paragraphs.append(Span(*line.span()))
    (number,) = reference.labels[position].values or (0,)
    if not 0 < number <= len(paragraphs):
        return None
    span = paragraphs[number - 1]
    wanted = [label.values for label in reference.labels[position + 1 :]]
    items = (
        one for chain, one in _items(section, ()) if chain[-1].values in wanted and span.start <= one.start < span.end
    )
    item = next(items, None)
    return Provision(section, Span(item.start, min(item.end, span.end)) if item else span)


def find_clause(document: Document, reference: Reference) -> Provision | None:
    """The heading with this number, or else the numbered paragraph."""
    kinds = [label.kind for label in reference.labels]
    if _PARAGRAPH in kinds:
        article = Reference(reference.labels[: kinds.index(_PARAGRAPH)], ())
        found = find_clause(document, article) if article.labels else None
        return found and (find_paragraph(found.section, reference) if found.span.start == 0 else found)
    *outer, wanted = reference.labels
    fits = [
        ((-fit, is_item, len(chain), not clause.section.text), clause)
        for chain, is_item, clause in _places(document).get(wanted.values[-1:], ())
        if (fit := _fit(chain, wanted)) and all(any(_same(one, label) for one in chain[:-1]) for label in outer)
    ]
    return min(fits, key=lambda pair: pair[0])[1] if fits else None


@by_identity(128)
def _places(document: Document) -> dict[tuple[int, ...], list[tuple[tuple[ClauseLabel, ...], bool, Provision]]]:
    """Index every numbered heading and paragraph, with its full number, by the last part of that number."""
    chains: list[tuple[ClauseLabel, ...]] = []
    places = defaultdict(list)
    for section in document.sections:
        above = () if section.parent is None else chains[section.parent]
        own = _printed(section.heading)
        chains.append((*above, own) if own else above)
        if own:
            places[own.values[-1:]].append((chains[-1], False, Provision(section, Span(0, len(section.text)))))
        for chain, span in _items(section, chains[-1]):
            places[chain[-1].values[-1:]].append((chain, True, Provision(section, span)))
    return dict(places)


def _fit(chain: tuple[ClauseLabel, ...], wanted: ClauseLabel) -> int:
    """Score a match: 3 for the same number, 2 if the parents' numbers complete it, 1 for another kind of number."""
    own = chain[-1]
    if _same(own, wanted):
        return 3 if own.kind == wanted.kind or len(own.values) > 1 else 1
    for first in range(len(chain) - 1):
        values: tuple[int, ...] = ()
        for label in chain[first:]:
            values = label.values if label.values[: len(values)] == values != label.values else values + label.values
        if values == wanted.values:
            return 2
    return 0


def _same(printed: ClauseLabel, wanted: ClauseLabel) -> bool:
    other_kind = printed.kind != wanted.kind and not _DIVISIONS.isdisjoint((printed.kind, wanted.kind))
    return printed.values == wanted.values and not (other_kind and printed.kind)


def _items(section: Section, chain: tuple[ClauseLabel, ...]) -> Iterator[tuple[tuple[ClauseLabel, ...], Span]]:
    """The numbered paragraphs of a section. Each runs to the next one that is numbered in its way, or outside it."""
    text = section.text
    openings = {at: text[at : at + _OPENING] for at in (match.start() for match in _ITEM_START.finditer(text))}
    starts = [at for at, line in openings.items() if _printed(line) and not _CONTENTS_LINE.search(line)]
    open_items: list[tuple[Number, ClauseLabel, int]] = []

    def closed(depth: int, end: int) -> Iterator[tuple[tuple[ClauseLabel, ...], Span]]:
        while len(open_items) > depth:
            yield (*chain, *(label for _, label, _ in open_items)), trimmed(text, open_items[-1][2], end)
            open_items.pop()

    for start, number in zip(starts, numbers_of([openings[at] for at in starts]), strict=True):
        if number and (label := _printed(openings[start])):
            schemes = [*(one.scheme for one, _, _ in open_items), number.scheme]
            yield from closed(schemes.index(number.scheme), start)
            open_items.append((number, label, start + number.end))
    yield from closed(0, len(text))


def _printed(text: str) -> ClauseLabel | None:
    number = number_of(text)
    if not number or number.family in _NOT_CLAUSES:
        return None
    if not number.family.isalpha():
        counters = _COUNTERS.findall(fold_aligned(text[: number.end]))
        return ClauseLabel(_values(counters) if any(map(str.isalpha, counters)) else number.values)
    counters = _COUNTERS.findall(fold_aligned(text[: number.end]))[1:] if number.family.isascii() else []
    return ClauseLabel(_values(counters) if len("".join(counters)) == 1 else number.values, number.family)


def _label(match: re.Match[str]) -> ClauseLabel:
    if match["counted"]:
        number = number_of(f"第{re.sub(_MEASURES, '', match['counted'])}条")
        return ClauseLabel(number.values if number else (), match["measure"] or "条")
    kind = _PRINTED_AS.get(match["kind"], match["kind"] or "")
    return ClauseLabel(_values(_COUNTERS.findall(match["named"] or match["bare"])), kind)


def _values(counters: Iterable[str]) -> tuple[int, ...]:
    """A numeral's value, Roman or not. Other letters get negative values, so that "(b)" is not "(2)"."""

    def value(counter: str) -> int:
        number = number_of(f"({counter})") if not counter.strip("0123456789ivx") else None
        return number.values[0] if number else -ord(counter[0])

    return tuple(map(value, counters))


def _depth(label: ClauseLabel) -> int:
    return _OUTER_FIRST.index(label.kind) if label.kind in _OUTER_FIRST else len(_OUTER_FIRST)
