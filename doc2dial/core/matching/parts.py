"""Cutting two documents into parts at the same headings.

A line can be a heading in one document and body text in the other, because a person corrected it or a model missed it.
That is no change of the text, so such a line begins a part in both. Headings are taken as printed, not as retitled.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from doc2dial.core.document import Section, Span
from doc2dial.core.text import fold_aligned, letters, trimmed

_LINE = re.compile(r"\S.*")
_AFTER_HEADING = re.compile(r"\s*(?:[.:：。—–]|-+(?=\s))?\s*")
_INITIAL_CHARACTERS = 2
_FOLLOWING_LETTERS = 12
_FOLLOWING_LINES = 20


class Place(NamedTuple):
    """Some words of a section's text, or of its heading."""

    section: int
    span: Span
    in_heading: bool = False

    def text_in(self, sections: Sequence[Section]) -> str:
        """The whole text or heading that the span indexes."""
        section = sections[self.section]
        return section.heading if self.in_heading else section.text

    def words_in(self, sections: Sequence[Section]) -> str:
        return self.span.of(self.text_in(sections))

    def overlaps(self, other: "Place") -> bool:
        same_text = (self.section, self.in_heading) == (other.section, other.in_heading)
        return same_text and self.span.overlaps(other.span)


@dataclass(frozen=True, slots=True)
class Part:
    """A heading and the text below it: a whole section, or a stretch of one. `path` ends with the heading."""

    path: tuple[str, ...]
    text: str
    heading_at: Place
    text_at: Place

    @property
    def heading(self) -> str:
        return self.path[-1] if self.path else ""


def squeezed(text: str) -> str:
    """Folded and without white space. Each character stands for one of the text's."""
    return "".join(fold_aligned(text).split())


def bare(heading: str) -> str:
    """Squeezed, and without a closing full stop, colon or dash, which a heading keeps only on a line of its own."""
    return squeezed(heading).rstrip(".:。—–-") or squeezed(heading)


def visible_offsets(text: str, span: Span | None = None) -> list[int]:
    """The offset of each character that `squeezed` keeps, within a span or in all of the text."""
    return [at for at in range(*(span or (0, len(text)))) if not text[at].isspace()]


def printed_heading(section: Section) -> str:
    return section.printed or section.heading


def parts_of(old: Sequence[Section], new: Sequence[Section]) -> tuple[list[Part], list[Part]]:
    before, after = _Lines(old), _Lines(new)
    if before.texts == after.texts:
        return list(_parts(old, {})), list(_parts(new, {}))
    openings = {*before.openings(), *after.openings()}
    headings = {heading for heading, _ in openings}
    old_leads, new_leads = list(before.leads(headings)), list(after.leads(headings))
    disputed = {lead.heading for lead in old_leads if lead.apart} & (after.headings - before.headings).keys()
    disputed |= {lead.heading for lead in new_leads if lead.apart} & (before.headings - after.headings).keys()

    def cuts(leads: Sequence[_Lead]) -> dict[int, dict[int, Span]]:
        """By section and offset, the longest lead that is followed like a heading, or that one document lacks."""
        found = defaultdict[int, dict[int, Span]](dict)
        for lead in leads:
            if (lead.heading, lead.following) in openings or (lead.apart and lead.heading in disputed):
                found[lead.section][lead.span.start] = lead.span
        return found

    return list(_parts(old, cuts(old_leads))), list(_parts(new, cuts(new_leads)))


class _Lead(NamedTuple):
    """The opening words of a line of text, which are a heading somewhere.

    `following` are the next letters. `apart` means that the line ends there, or a full stop, colon or dash comes next.
    """

    section: int
    span: Span
    heading: str
    following: str
    apart: bool


class _Lines:
    """A document's headings and lines of text, in reading order."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self.places: list[Place] = []
        self.texts: list[tuple[str, bool]] = []
        for section in sections:
            if section.path:
                self.places.append(Place(section.index, Span(0, len(section.heading)), in_heading=True))
                self.texts.append((printed_heading(section), True))
            for line in _LINE.finditer(section.text):
                self.places.append(Place(section.index, Span(*line.span())))
                self.texts.append((line[0], False))
        self.headings = Counter(squeezed(text) for text, is_heading in self.texts if is_heading)

    def openings(self) -> Iterator[tuple[str, str]]:
        """Each heading with the first letters after it."""
        for number, (text, is_heading) in enumerate(self.texts):
            if is_heading:
                yield squeezed(text), self._following(number, len(text))

    def leads(self, headings: set[str]) -> Iterator[_Lead]:
        """The lines that open with one of these squeezed headings. A line's shorter leads come first."""
        lengths = defaultdict[str, set[int]](set)
        for heading in filter(None, headings):
            lengths[heading[:_INITIAL_CHARACTERS]].add(len(heading))
        for number, (text, is_heading) in enumerate(self.texts):
            line = "" if is_heading else squeezed(text)
            for length in sorted(lengths.get(line[:_INITIAL_CHARACTERS], ())):
                if length <= len(line) and line[:length] in headings:
                    end = visible_offsets(text)[length - 1] + 1
                    apart = length == len(line) or bool(text[end : _body_start(text, end)].strip())
                    section, (start, _), _ = self.places[number]
                    yield _Lead(section, Span(start, start + end), line[:length], self._following(number, end), apart)

    def _following(self, number: int, offset: int) -> str:
        found = letters(self.texts[number][0][offset:])
        for text, _ in self.texts[number + 1 : number + _FOLLOWING_LINES]:
            if len(found) >= _FOLLOWING_LETTERS:
                break
            found += letters(text)
        return found[:_FOLLOWING_LETTERS]


def _parts(sections: Sequence[Section], cuts: dict[int, dict[int, Span]]) -> Iterator[Part]:
    paths: dict[int | None, tuple[str, ...]] = {}
    for section in sections:
        index, text = section.index, section.text
        above = paths.get(section.parent, section.path[:-1])
        path = paths[index] = (*above, printed_heading(section)) if section.path else ()
        heading_at, start = Place(index, Span(0, len(section.heading)), in_heading=True), 0
        for cut in (*cuts.get(index, {}).values(), Span(len(text), len(text))):
            body = trimmed(text, min(start, cut.start), cut.start)
            if path or body.start < body.end:
                yield Part(path, body.of(text), heading_at, Place(index, body))
            path, heading_at, start = (*above, cut.of(text)), Place(index, cut), _body_start(text, cut.end)


def _body_start(text: str, heading_end: int) -> int:
    """Past the full stop, colon or dash that follows a run-in heading on its line."""
    line_end = text.find("\n", heading_end)
    match = _AFTER_HEADING.match(text, heading_end, len(text) if line_end < 0 else line_end)
    return match.end() if match else heading_end
