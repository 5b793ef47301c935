"""A reply in the document's own words: the answer with its conditions, its source, and what it points to."""

import re
from collections.abc import Iterator, Sequence

from doc2dial.core.answer import Citation
from doc2dial.core.document import Document, Section, Span
from doc2dial.core.numbering import number_of
from doc2dial.core.text import fold, is_chinese, sentences, trimmed
from doc2dial.dialogue.clauses import find_clause, references_in
from doc2dial.dialogue.language import Speech, heard
from doc2dial.retrieval.recent import by_identity
from doc2dial.retrieval.wording import wording

# In English characters; Chinese gets a third as many.
_QUOTED, _ASIDE, _HEADING = 900, 240, 120
_SHORT_ANSWER = 0.4  # of its sentence: then it is also given alone, first
_NOTES = 2
# A term that is all over the document, such as "Policy", needs no gloss.
_COMMON_TERM, _FEW_USES, _SECTIONS_COUNTED = 0.25, 4, 200
_DEFINED = re.compile(
    r"""(?:^|(?<=[.。] ))[\W\d]{0,8}["“]?(?P<term>[A-Z][\w -]{2,40}?)["”]?\s*(?:shall )?(?:means?|refers to)\b"""
    r"""|(?:^|所称)[\W\d]{0,8}(?P<han>[\u3400-\u9fff]{2,12}?)[”】\s，：]*(?:是指|[：\s]指)""",
    re.MULTILINE,
)


def reply_from(say: Speech, document: Document, citation: Citation) -> str:
    section = document.sections[citation.section]
    source = say("source", place=place(say, citation, titled=True), name=citation.document)
    quoted = _with_conditions(section, citation.highlight) if citation.highlight else []
    introduces = not quoted or (quoted[-1].end == len(section.text) and _leads(section.text))
    parts = [f"- {one_line(one.heading)}" for one in document.sections if introduces and one.parent == section.index]
    if citation.highlight is None:
        return "\n".join([say("subsections", heading=section.heading) if parts else section.heading, *parts, source])
    words, quotation = citation.highlight.of(section.text), " … ".join(_excerpt(section.text, span) for span in quoted)
    lines = [one_line(words)] if len(words) < _SHORT_ANSWER * len(quotation) else []
    notes = [*dict.fromkeys(_references(say, document, section, quotation))]
    notes += [note for note in _terms(say, document, section, quotation) if not _repeats(note, notes)]
    return "\n".join([*lines, say("quotation", text=quotation), *parts, source, *notes[:_NOTES]])


def place(say: Speech, citation: Citation, titled: bool = False) -> str:
    path = (citation.title, *citation.path) if titled or not citation.path else citation.path
    return say("place", path=path_text(path), page=citation.page)


def path_text(path: Sequence[str]) -> str:
    return " › ".join(one_line(part, _HEADING) for part in path)


def one_line(text: str, size: int | None = None) -> str:
    line = " ".join(text.split())
    return line if size is None or len(line) <= size else f"{line[:size]}…"


def shortened(text: str, span: Span, size: int = _QUOTED) -> Span:
    """The span's first sentences, as many as fit."""
    size //= 3 if is_chinese(span.of(text)[:size]) else 1
    if span.end - span.start <= size:
        return span
    ends = [end for _, end in sentences(span.of(text)[: size + 1]) if size // 4 < end <= size]
    return trimmed(text, span.start, span.start + (ends[-2] if len(ends) > 1 else size))


def title_of(heading: str) -> str:
    """A heading without its number."""
    number = number_of(heading)
    return one_line(heading[number.end if number else 0 :]).strip(" .:：、–—-")


def _with_conditions(section: Section, highlight: Span) -> list[Span]:
    """The sentences around the highlight, the lead-in of its list or the head of its table, and a proviso."""
    text = section.text
    spans = sentences(text)
    inside = [at for at, span in enumerate(spans) if span.start < highlight.end and span.end > highlight.start]
    if not inside:
        return [highlight]
    first, last = inside[0], inside[-1]
    if last + 1 < len(spans) and heard("proviso", spans[last + 1].of(text)):
        last += 1
    while _leads(spans[inside[-1]].of(text)) and last + 1 < len(spans) and _listed(text, spans[last + 1]):
        last += 1
    body = Span(spans[first].start, spans[last].end)
    if shortened(text, body).end < highlight.end:
        body = Span(highlight.start, body.end)
    lead = _table_head(section, body.start) or _lead_in(text, spans, first)
    return [lead, body] if lead else [body]


def _repeats(note: str, notes: list[str]) -> bool:
    return any(note.rpartition("“")[2] == other.rpartition("“")[2] for other in notes)


def _leads(sentence: str) -> bool:
    return sentence.endswith((":", "："))


def _listed(text: str, sentence: Span) -> bool:
    """Whether the sentence is on a line that starts with a number or a bullet."""
    start = text.rfind("\n", 0, sentence.start) + 1
    return number_of(text[start : sentence.end]) is not None


def _table_head(section: Section, offset: int) -> Span | None:
    """The header row of the table that this offset lies in, below it."""
    for table in section.tables:
        head = [cell for cell in table if cell.header and cell.row == 0]
        if head and head[-1].end < offset < table[-1].end:
            return Span(head[0].start, head[-1].end)
    return None


def _lead_in(text: str, spans: list[Span], item: int) -> Span | None:
    while item > 0 and _listed(text, spans[item]):
        item -= 1
        if _leads(spans[item].of(text)):
            return spans[item]
    return None


def _excerpt(text: str, span: Span, size: int = _QUOTED) -> str:
    kept = shortened(text, span, size)
    words = one_line(kept.of(text)).strip("| ")  # a table row may open or end with an empty cell
    return words + ("…" if kept.end < span.end and text[kept.end - 1] not in ".。" else "")


def _place_of(say: Speech, section: Section, offset: int) -> str:
    return say("place", path=one_line(section.heading, _HEADING), page=section.page_at(offset))


def _references(say: Speech, document: Document, section: Section, quotation: str) -> Iterator[str]:
    for reference in references_in(quotation)[: 2 * _NOTES]:
        start, end = reference.spans[0]
        if not heard("cross_reference", quotation[:start]) or heard("other_document", quotation[end:]):
            continue
        clause = find_clause(document, reference)
        if clause and clause.section is not section and clause.span.end > clause.span.start:
            where = _place_of(say, clause.section, clause.span.start)
            yield say("see", place=where, text=_excerpt(clause.section.text, clause.span, _ASIDE))


def _terms(say: Speech, document: Document, section: Section, quotation: str) -> Iterator[str]:
    """The definition of the longest defined term that the quotation uses."""
    folded = fold(quotation)
    used = [one for one in _glossary(document) if (one[0] in quotation if one[0].isascii() else fold(one[0]) in folded)]
    for term, where, span in sorted(used, key=lambda one: -len(one[0])):
        uses = sum(term in one.text for one in document.sections[:_SECTIONS_COUNTED])
        if where is not section and uses <= max(
            _FEW_USES, _COMMON_TERM * min(len(document.sections), _SECTIONS_COUNTED)
        ):
            text = _excerpt(where.text, span, _ASIDE)
            yield say("defined", term=term, place=_place_of(say, where, span.start), text=text)
            return


@by_identity(128)
def _glossary(document: Document) -> list[tuple[str, Section, Span]]:
    """Each defined term, with the words that define it."""
    entries = []
    for section in document.sections:
        text, term = section.text, title_of(section.heading)
        if text and len(term) > 1 and wording().glossary.search(fold(" ".join(section.path[:-1]))):
            entries.append((term, section, Span(0, len(text))))
        elif "mean" in text or "指" in text or "refers to" in text:
            for match in _DEFINED.finditer(text):
                rest = sentences(text[match.end() : match.end() + _QUOTED])
                span = trimmed(text, match.start(), match.end() + (rest[0].end if rest else 0))
                entries.append((match["term"] or match["han"], section, span))
    return entries
