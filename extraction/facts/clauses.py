"""Splitting a document into clauses, and screening them for those that may state a relation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, takewhile

from doc2dial.core.blocks import CELL_BREAK, Run
from doc2dial.core.document import Document, Section, Span
from doc2dial.core.schema import Relation
from doc2dial.core.text import HAN, fold_aligned, is_chinese, sentences
from doc2dial.core.values import Conventions
from doc2dial.extraction.facts.illustrations import heads_an_illustration, opens_an_illustration

TITLE = "title"  # stands in place of the headings above the document's own title
_LONGEST = 2500
_LONGEST_LABEL = 60
_LEAD_CHARACTERS = 160
_EXCERPT_CHARACTERS = 4000  # with fewer characters and sections than these, a document is an excerpt
_EXCERPT_SECTIONS = 12
_SAMPLE_CLAUSES = 200
_LONGEST_EXAMPLE = 5  # sentences
_BESIDE_HAN = re.compile(rf"(?<=[{HAN}]) (?=[^|{HAN}])|(?<=[^|{HAN}]) (?=[{HAN}])")
_ITEM = re.compile(r"[•·▪●*-]|\(?\w{1,4}[.)、]|\d+(\.\d+)+\s|第.{1,6}[章节条]")
_DATED = re.compile(r"\d{4}年\d{1,2}月\d{1,2}日\s")  # a line of a law's history
_RUN_ON = re.compile(r"\.(?<=[a-zA-Z)\]]{4}\.)\s+(?=(?:\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}[.)]?)\s+[A-Z][A-Za-z])")
_OPEN_END = re.compile(r"(?:[,、]|\b(?:of|the|and|or|to|by|in|for|between|with|a))$")
_LABEL = re.compile(
    r"(?:[\d.]+\s*|\(\w+\)\s*)?[A-Z][\w’'/-]*(?:[\s,;]+(?:[A-Z][\w’'/-]*|of|and|to|for|on|the|&))*\s*[.:]?"
)
_FULL_HAN_LINE = re.compile(rf"[^|]{{28}}[{HAN}\d]$")


def flattened(folded: str) -> str:
    """Reduce white space to single spaces, and drop those between a Chinese character and any other kind."""
    flat = " ".join(folded.split())
    return flat if flat.isascii() else _BESIDE_HAN.sub("", flat)


@dataclass(slots=True)
class Clause:
    """A sentence, a heading or a table's row. `flat` is its text folded and flattened.

    `topic` holds the two headings above it; `lead` the label, list opening or table header that it follows.
    `article` is the index of the section that heads its part of a bundle, or -1.
    """

    index: int
    section: Section
    span: Span
    text: str
    flat: str
    topic: str
    lead: str = ""
    in_heading: bool = False
    article: int = -1


class Clauses:
    """The clauses of one document, searchable by cue."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.all = list(_clauses(document))
        self.starts = [0, *accumulate(len(clause.flat) + 1 for clause in self.all)]
        self.flat = "\n".join(clause.flat for clause in self.all)
        step = len(self.all) // _SAMPLE_CLAUSES + 1
        self.language = "zh" if is_chinese(" ".join(clause.text for clause in self.all[::step])) else "en"
        self.conventions = Conventions("\n".join(clause.text for clause in self.all))
        self.has_title = any(clause.topic == TITLE for clause in self.all)
        self.is_short = len(self.flat) < _EXCERPT_CHARACTERS and len(document.sections) < _EXCERPT_SECTIONS
        self.bounds: dict[int, Span] = {}
        self._illustrations: dict[int, bool] = {}
        self._under: dict[str, list[int]] = {}
        for clause in self.all:
            start = self.bounds[clause.article].start if clause.article in self.bounds else self.starts[clause.index]
            self.bounds[clause.article] = Span(start, self.starts[clause.index + 1])
            self._under.setdefault(f"{clause.topic} / {clause.lead}", []).append(clause.index)

    def near(self, clause: Clause, step: int) -> Clause | None:
        index = clause.index + step
        return self.all[index] if 0 <= index < len(self.all) else None

    def offset(self, clause: Clause) -> int:
        """Characters between the start of its article and the clause."""
        return self.starts[clause.index] - self.bounds[clause.article].start

    def runs(self, clause: Clause) -> list[Run]:
        """The printed lines of the clause; none in a format without pages."""
        runs = clause.section.heading_runs if clause.in_heading else clause.section.runs
        first = bisect_right(runs, clause.span.start, key=lambda run: run.end)
        last = bisect_left(runs, clause.span.end, key=lambda run: run.start)
        return [run for run in runs[first:last] if run.box and run.box.page <= len(self.document.pages)]

    def screened(self, relation: Relation) -> list[Clause]:
        """The clauses that hold a cue or stand under one, in the parts of the document where the relation is stated."""
        chosen = self.all
        if relation.cues or relation.headings:
            cues = [flattened(fold_aligned(cue)) for cue in relation.cues]
            headings = [flattened(fold_aligned(cue)) for cue in relation.headings] or (
                [] if relation.patterns else cues
            )
            indexes = set(self._holding(cues))
            for above, members in self._under.items():
                if any(cue in above for cue in ([*headings, *cues] if CELL_BREAK in above else headings)):
                    indexes.update(members)
            chosen = [self.all[index] for index in sorted(indexes)]
        chosen = [clause for clause in chosen if not self._is_illustration(clause)]
        if relation.front or relation.back:
            chosen = [clause for clause in chosen if self._at_an_end(clause, relation)]
        if relation.within and not self.is_short:
            inside = self._sections_under(relation.within)
            chosen = [clause for clause in chosen if clause.section.index in inside]
        if relation.outside:
            barred = self._sections_under(relation.outside)
            chosen = [clause for clause in chosen if clause.section.index not in barred]
        return chosen

    def _is_illustration(self, clause: Clause) -> bool:
        """Whether the clause stands under an example's heading, or in a paragraph that has turned to an example."""
        if clause.index not in self._illustrations:
            above = (*clause.topic.split(" / "), clause.lead)
            first = clause.section.text.rfind("\n", 0, clause.span.start) + 1
            earlier = (self.all[index] for index in range(clause.index, max(clause.index - _LONGEST_EXAMPLE, -1), -1))
            paragraph = takewhile(lambda one: one.section is clause.section and one.span.start >= first, earlier)
            self._illustrations[clause.index] = any(map(heads_an_illustration, above)) or any(
                opens_an_illustration(one.flat) for one in paragraph
            )
        return self._illustrations[clause.index]

    def _sections_under(self, headings: Iterable[str]) -> set[int]:
        words = [fold_aligned(word) for word in headings]
        paths = ((section.index, fold_aligned(" ".join(section.path[-2:]))) for section in self.document.sections)
        return {index for index, path in paths if any(word in f"{path} " for word in words)}

    def _holding(self, cues: Iterable[str]) -> Iterator[int]:
        for cue in cues:
            position = self.flat.find(cue)
            while position >= 0:
                if cue[0].isascii() and cue[0].isalpha() and "a" <= self.flat[position - 1 : position] <= "z":
                    position = self.flat.find(cue, position + 1)
                    continue
                index = bisect_right(self.starts, position) - 1
                yield index
                position = self.flat.find(cue, self.starts[index + 1])

    def _at_an_end(self, clause: Clause, relation: Relation) -> bool:
        remaining = self.bounds[clause.article].end - self.starts[clause.index + 1]
        return self.offset(clause) < (relation.front or 0) or remaining < (relation.back or 0)


def _clauses(document: Document) -> Iterator[Clause]:
    index, article = 0, -1
    for section in document.sections:
        topic = " / ".join(flattened(fold_aligned(heading))[:_LEAD_CHARACTERS] for heading in section.path[-2:])
        if heading := section.heading:
            article = section.index if section.level == 0 else article
            above = TITLE if section.level == 0 else topic.rpartition(" / ")[0]
            flat = flattened(fold_aligned(heading))
            yield Clause(index, section, Span(0, len(heading)), heading, flat, above, "", True, article)
            index += 1
        title = None if section.path else _title_span(document.title, section.text)
        lead, listing = "", False
        for span in _spans(section.text, title):
            text = span.of(section.text)
            flat = flattened(fold_aligned(text))
            new_block = section.text[span.start - 1 : span.start] == "\n"
            if new_block and listing and not _ITEM.match(flat) and len(flat) > _LONGEST_LABEL:
                lead = "" if CELL_BREAK not in flat else lead
            if span == title:
                yield Clause(index, section, span, text, flat, TITLE, "", False, article)
            else:
                yield Clause(index, section, span, text, flat, topic, lead, False, article)
            index += 1
            listing = True
            if CELL_BREAK in flat:
                lead = lead if CELL_BREAK in lead else flat[:_LEAD_CHARACTERS]
            elif flat.endswith(":") or (len(text) <= _LONGEST_LABEL and _LABEL.fullmatch(text)):
                lead, listing = flat[-_LEAD_CHARACTERS:], False


def _title_span(title: str, text: str) -> Span | None:
    match = re.search(r"\s*".join(map(re.escape, "".join(title.split())[:_LEAD_CHARACTERS])), text[:_LONGEST])
    whole_line = match and match[0] and text[match.end() : match.end() + 1] in ("", "\n")
    return (
        Span(*match.span()) if match and whole_line and text[match.start() - 1 : match.start()] in ("", "\n") else None
    )


def _spans(text: str, title: Span | None) -> Iterator[Span]:
    """Sentences, put together again where a page, a column or the file's line wrapping broke one."""
    current: Span | None = None
    for span in (part for sentence in sentences(text) for part in _at_numbers(text, sentence)):
        if current and _goes_on(text, current, span, title):
            current = Span(current.start, span.end)
            continue
        if current:
            yield from _bounded(current)
        current = span
    if current:
        yield from _bounded(current)


def _at_numbers(text: str, sentence: Span) -> Iterator[Span]:
    """Cut where the next numbered clause runs on in the same paragraph: "… in writing. 8.7 Neither party …"."""
    start = sentence.start
    for match in _RUN_ON.finditer(text, *sentence):
        yield Span(start, match.start() + 1)
        start = match.end()
    yield Span(start, sentence.end)


def _goes_on(text: str, before: Span, after: Span, title: Span | None) -> bool:
    if title and (before.start == title.start or after.start == title.start):
        return before.start == title.start and after.end <= title.end
    tail, head = (
        fold_aligned(text[max(before.start, before.end - 40) : before.end]),
        text[after.start : after.start + 40],
    )
    if tail[-1] in ".。!?:;" or after.end - before.start > _LONGEST or _ITEM.match(fold_aligned(head)):
        return False
    if text.find(CELL_BREAK, before.start, after.end) >= 0 or _DATED.match(head) or _DATED.match(text, before.start):
        return False
    return head[0].islower() or bool(_OPEN_END.search(tail) or (not tail.isascii() and _FULL_HAN_LINE.search(tail)))


def _bounded(span: Span) -> Iterator[Span]:
    return (Span(start, min(start + _LONGEST, span.end)) for start in range(span.start, span.end, _LONGEST))
