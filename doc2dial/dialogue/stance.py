"""Whether a clause covers or excludes what was asked about."""

from doc2dial.core.answer import Stance
from doc2dial.core.document import Section, Span
from doc2dial.core.text import sentences
from doc2dial.dialogue.language import content_words, heard
from doc2dial.retrieval.passages import introduction, table_at

_LONGEST_LABEL = 60  # characters of a line such as "What is not covered" that stands in a section's text
_LABEL_REACH = 3000


def asks_stance(question: str) -> bool:
    """Whether the question is whether something is covered or allowed, and not how much or when."""
    return bool(heard("asks_stance", question)) and not heard("asks_amount", question)


def stance_of(section: Section, passage: Span, question: str, highlight: Span | None = None) -> Stance:
    """Covered or excluded, by the sentence most like the question, or else by the lead-in or heading above it."""
    wanted = content_words(question)
    spans = [Span(passage.start + start, passage.start + end) for start, end in sentences(passage.of(section.text))]

    def nearness(span: Span) -> tuple[int, bool]:
        marked = highlight is not None and span.start <= highlight.start < span.end
        return len(wanted & content_words(span.of(section.text))) + marked, marked

    sentence = max(spans, key=nearness, default=passage)
    for text in (sentence.of(section.text), *_above(section, sentence, wanted), *reversed(section.path)):
        if heard("includes", text) and not heard("excludes", text[:_LONGEST_LABEL]):
            return Stance.COVERED
        if heard("excludes", text):
            return Stance.EXCLUDED
    return Stance.COVERED


def _above(section: Section, sentence: Span, wanted: frozenset[str]) -> list[str]:
    """The header of its column in a table; or its list's lead-in, and the short lines before it, nearest first."""
    text = section.text
    if table := table_at(section, sentence.start):
        cells = [cell for cell in table if cell.start < sentence.end and cell.end > sentence.start]
        nearest = max(cells, key=lambda cell: len(wanted & content_words(text[cell.start : cell.end])), default=None)
        return [
            text[cell.start : cell.end]
            for cell in table
            if nearest and cell.row == table[0].row and cell.column == nearest.column
        ]
    lead_in = introduction(section, sentence.start)
    lines = text[max(sentence.start - _LABEL_REACH, 0) : sentence.start].split("\n")[:-1]
    labels = [
        line for line in reversed(lines) if len(line) <= _LONGEST_LABEL and not line.endswith((".", "。", ";", "；"))
    ]
    return [*([lead_in.of(text)] if lead_in else []), *labels]
