"""Which clauses and facts differ between two documents."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from difflib import SequenceMatcher

from rapidfuzz import fuzz, process

from doc2dial.core.difference import ClauseChange, Difference, FactChange
from doc2dial.core.document import Document, Section, Span
from doc2dial.core.numbering import number_of
from doc2dial.core.text import HAN, fold
from doc2dial.library.fact_table import statement

_WORD = re.compile(rf"\d+(?:[.,]\d+)+|[{HAN}]|[^\W{HAN}]+|\S")
_ALIKE_PERCENT = 60
_COMPARED_CHARACTERS, _COMPARED_SECTIONS = 1000, 200  # bounds on the search for a reworded and retitled clause


def compare(old: Document, new: Document) -> Difference:
    partners = _paired(old, new)
    clauses: list[tuple[float, ClauseChange]] = []
    place = -1
    for section in old.sections:
        if section.index not in partners:
            clauses.append((place + 0.5, ClauseChange("removed", section, None)))
            continue
        place = partners[section.index]
        other = new.sections[place]
        if edits := _edits(section.text, other.text):
            clauses.append((place, ClauseChange("changed", section, other, edits)))
        elif section.heading != other.heading:
            clauses.append((place, ClauseChange("moved", section, other)))
    taken = set(partners.values())
    clauses += [(each.index, ClauseChange("added", None, each)) for each in new.sections if each.index not in taken]
    return Difference(tuple(change for _, change in sorted(clauses, key=lambda pair: pair[0])), _facts(old, new))


def _paired(old: Document, new: Document) -> dict[int, int]:
    """Each old section's position in the new document, surest evidence first. Numbers shift, so they come last."""
    partners: dict[int, int] = {}
    free = {section.index: section for section in new.sections}

    def pair_by(mark: Callable[[Section], Hashable]) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, section in free.items():
            waiting[mark(section)].append(index)
        for section in old.sections:
            if section.index not in partners and (found := mark(section)) and waiting[found]:
                partners[section.index] = free.pop(waiting[found].popleft()).index

    pair_by(lambda section: (section.path, section.text))
    pair_by(lambda section: (_title(section.heading), section.text) if section.text else None)
    pair_by(lambda section: section.text)
    pair_by(lambda section: tuple(map(_title, section.path)) if _title(section.heading) else None)
    pair_by(lambda section: _title(section.heading))
    place = 0
    for section in old.sections:
        if section.index not in partners and section.text:
            near = range(place - _COMPARED_SECTIONS, place + _COMPARED_SECTIONS)
            texts = {index: free[index].text[:_COMPARED_CHARACTERS] for index in near if index in free}
            opening = section.text[:_COMPARED_CHARACTERS]
            if best := process.extractOne(opening, texts, scorer=fuzz.ratio, score_cutoff=_ALIKE_PERCENT):
                partners[section.index] = free.pop(best[2]).index
        place = partners.get(section.index, place)
    pair_by(lambda section: (section.path,))
    return partners


def _title(heading: str) -> str:
    number = number_of(heading)
    return fold(heading[number.end if number else 0 :]).strip(" .:、")


def _edits(old: str, new: str) -> tuple[tuple[Span, Span], ...]:
    """Word by word, so that lines wrapped anew are no change."""
    if old == new:
        return ()
    before, after = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    matcher = SequenceMatcher(None, [word[0] for word in before], [word[0] for word in after])
    return tuple(
        (_span(before, old_start, old_end), _span(after, new_start, new_end))
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        if tag != "equal"
    )


def _span(words: list[re.Match[str]], start: int, end: int) -> Span:
    last = words[end - 1].end() if end else 0
    return Span(words[start].start() if start < end else last, last)


def _facts(old: Document, new: Document) -> tuple[FactChange, ...]:
    before, after = _values(old), _values(new)
    changes = (
        FactChange(name, tuple(before[name] - after[name]), tuple(after[name] - before[name]))
        for name in sorted({*before, *after})
    )
    return tuple(change for change in changes if change.old or change.new)


def _values(document: Document) -> dict[str, Counter[str]]:
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for fact in document.facts:
        values[fact.relation][statement(document, fact).text] = 1
    return values
