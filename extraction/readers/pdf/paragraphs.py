"""Which lines belong together: paragraphs, list items and wrapped headings, over columns and pages."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from doc2dial.core.blocks import FURNITURE, Kind
from doc2dial.extraction.readers.pdf.lines import Flow, Line, Paragraph, Table
from doc2dial.extraction.readers.pdf.wrapping import continues, usual_pitches, wraps_as_display

_ASIDES = FURNITURE | {Kind.FOOTNOTE, Kind.SIDEBAR, Kind.FIGURE}


def paragraphs_of(flow: Flow, body_size: float) -> list[Paragraph | Table]:
    """What interrupts a paragraph, such as a footnote, a table or a page's furniture, comes after it."""
    gathering = _Gathering(usual_pitches(flow), body_size)
    for item, after in zip(flow, [*flow[1:], None], strict=False):
        if isinstance(item, Table):
            gathering.add_table(item)
        elif item.kind in _ASIDES:
            gathering.add_aside(item)
        elif item.kind is Kind.SECTION_TITLE:
            gathering.add_heading(item)
        else:
            gathering.add_body(item, after if isinstance(after, Line) and after.frame is item.frame else None)
    return gathering.items


@dataclass(slots=True)
class _Gathering:
    """The items so far, and those that may still grow. `suspended` is the body that a table or caption broke into."""

    pitches: Mapping[float, float]
    body_size: float
    items: list[Paragraph | Table] = field(default_factory=list)
    body: Paragraph = field(default_factory=list)
    suspended: Paragraph = field(default_factory=list)
    heading: Paragraph = field(default_factory=list)
    aside: Paragraph = field(default_factory=list)

    def add_table(self, table: Table) -> None:
        self.items.append(table)
        self.suspended, self.body, self.aside = self.suspended or self.body, [], []

    def add_aside(self, line: Line) -> None:
        last = self.aside[-1] if self.aside else None
        if last and last.kind is line.kind and line.kind in (Kind.FOOTNOTE, Kind.FIGURE) and not line.opens:
            self.aside.append(line)
        else:
            self.aside = self._start(line)

    def add_heading(self, line: Line) -> None:
        if self.heading and (not line.opens or self._resumes_heading(line)):
            self.heading.append(line)
        else:
            self.heading, self.body, self.suspended = self._start(line), [], []

    def add_body(self, line: Line, below: Line | None) -> None:
        if self._resumes_heading(line) and line.right < self.body[-1].left:
            self.heading.append(line)
            return
        if self.body and (
            continues(self.body, line, below, self.pitches, interrupted=bool(self.aside))
            or (not self.aside and wraps_as_display(self.body, line, self.body_size))
        ):
            self.body.append(line)
        elif self._resumes_body(line, below):
            self.body, self.suspended = self.suspended, []
            self.body.append(line)
        else:
            is_caption = line.number is not None and line.number.family == "figure"
            self.suspended, self.body = (self.suspended or self.body) if is_caption else [], self._start(line)
        self.aside = []

    def _start(self, line: Line) -> Paragraph:
        paragraph = [line]
        self.items.append(paragraph)
        return paragraph

    def _resumes_body(self, line: Line, below: Line | None) -> bool:
        if not self.suspended or self.suspended[-1].frame is line.frame or not line.text[0].islower():
            return False
        return continues(self.suspended, line, below, self.pitches, interrupted=True)

    def _resumes_heading(self, line: Line) -> bool:
        """Whether the line is the rest of a margin heading that the page's end cut short."""
        if not self.heading or not self.body or line.number or line.page != self.heading[-1].page + 1:
            return False
        last, beside = self.heading[-1], self.body[-1]
        at_foot = beside.page == last.page and beside.baseline < last.baseline + last.size
        unfinished = self.heading[0].number is not None or not beside.ends_sentence
        return at_foot and unfinished and line.style == last.style
