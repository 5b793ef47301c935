"""What the stance model sees of a clause: its own wording, and that of the lines and headings that govern it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from doc2dial.core.blocks import CELL_BREAK
from doc2dial.core.document import Section, Span
from doc2dial.core.text import fold, fold_aligned, sentences, trimmed
from doc2dial.dialogue.language import content_words, cue, heard, without
from doc2dial.retrieval.passages import introduction, is_item, is_lead_in, table_at
from doc2dial.retrieval.terms import content_terms, terms

_WORDINGS = ("excludes", "grants", "restricts", "negation")
_LONGEST_LABEL = 60  # characters of a line such as "What is not covered" that stands in a section's text
_LABEL_REACH = 3000
_ASIDE = re.compile(r"[(（][^()（）]{6,}[)）]")
_INNER_BRACKETS = re.compile(r"[(（][^()（）]{1,5}[)）](?=[^()（）]*[)）])")
# The words of a text weigh less than a wording, and less still the more there are.
_WORD_VALUE = 0.6
_DAMPING = 0.25


def clause_in(section: Section, passage: Span, question: str, highlight: Span | None) -> Span:
    """The part of a passage that is most like the question's subject. The highlight counts as a word in common.

    A list's lead-in is chosen only for words of its own, since it governs its items anyway.
    """
    subject = _subject(question)

    def nearness(span: Span) -> tuple[int, bool, bool]:
        text = span.of(section.text)
        is_whole = not is_lead_in(text)
        marked = is_whole and highlight is not None and span.start <= highlight.start < span.end
        return len(subject & content_words(text)) + marked, marked, is_whole

    return max(_clauses(section.text, passage), key=nearness, default=passage)


def features_of(section: Section, clause: Span, question: str) -> dict[str, float]:
    """The features of one sentence, list item or table cell."""
    own, header = _own_words(section, clause)
    own = _governing(own, section.heading, question)
    in_table = table_at(section, clause.start)
    lead_in = None if in_table else introduction(section, clause.start)
    texts = {
        "clause": own,
        "lead_in": header or (lead_in.of(section.text) if lead_in else ""),
        "label": "" if in_table else _label(section, clause),
        "heading": section.heading,
        "path": " ".join(section.path[:-1]),
    }
    features = {f"{part}.{name}": 1.0 for part, text in texts.items() for name in _WORDINGS if heard(name, text)}
    nearest = (*list(texts.values())[:-2], *reversed(section.path))
    features[f"nearest.{next(filter(None, map(_wording, nearest)), 'none')}"] = 1.0
    topic = set(content_terms(question))  # what is asked about must not decide the answer
    for part in ("clause", "lead_in", "heading"):
        found = _words(texts[part]) - topic
        features |= {f"{part}:{word}": _WORD_VALUE / len(found) ** _DAMPING for word in found}
    return features


def _clauses(text: str, passage: Span) -> Iterator[Span]:
    """Its sentences, parted further between table cells and before a word such as "but"."""
    for start, end in sentences(passage.of(text)):
        sentence = Span(passage.start + start, passage.start + end)
        breaks = cue("clause_break").finditer(fold_aligned(sentence.of(text)))
        edges = [0, *(one.end() for one in breaks), end - start]
        yield from (trimmed(text, sentence.start + first, sentence.start + last) for first, last in pairwise(edges))


def _own_words(section: Section, clause: Span) -> tuple[str, str]:
    """The clause without its asides in brackets, and its column's header if that is one like "What is not covered".

    Any other cell of a table is read with the first verdict or number to its right.
    """
    text, table = section.text, table_at(section, clause.start)
    own = _ASIDE.sub("", _INNER_BRACKETS.sub("", clause.of(text)))
    cell = next((one for one in table if one.start < clause.end and one.end > clause.start), None)
    if cell is None:
        return own, ""
    above = (one for one in table if one.row == table[0].row != cell.row and one.column == cell.column)
    header = next((text[one.start : one.end] for one in above), "")
    if len(header) <= _LONGEST_LABEL and _wording(header):
        return own, header
    right = (text[one.start : one.end] for one in table if one.row == cell.row and one.column > cell.column)
    verdicts = (one for one in right if len(one) <= _LONGEST_LABEL and (_wording(one) or any(map(str.isdigit, one))))
    return f"{own} | {next(verdicts, '')}", ""


def _governing(clause: str, heading: str, question: str) -> str:
    """The words that decide about the question's subject. Limits, and exceptions of other things, decide nothing.

    Under a heading that grants the subject, a clause that does not repeat it is such an exception.
    """
    subject = _subject(question)
    clause = without("only_limits", clause)
    if exception := heard("exception", clause):
        rule, rest = clause[: exception.start()], clause[exception.end() :]
        if subject & content_words(rule) and subject & content_words(rest) <= content_words(rule):
            return rule
    is_granted = bool(subject) and subject <= content_words(heading) and _wording(heading) == "grants"
    return heading if is_granted and not subject <= content_words(clause) else clause


def _subject(question: str) -> frozenset[str]:
    return content_words(without("asks_cover", question))


def _label(section: Section, clause: Span) -> str:
    """The nearest line above that heads what follows it, and that excludes or grants."""
    return next((line for line in _labels(section.text, clause.start) if _wording(line)), "")


def _labels(text: str, offset: int) -> Iterator[str]:
    """The short lines and the lead-ins of lists before this offset, nearest first."""
    lines = text[max(offset - _LABEL_REACH, 0) : offset + 1].split("\n")
    for line, following in reversed(list(pairwise(lines))):
        is_open = line.strip() and CELL_BREAK not in line and not line.rstrip().endswith((".", "。", ";", "；"))
        if is_open and (len(line) <= _LONGEST_LABEL or is_item(following)):
            yield sentences(line)[-1].of(line)


def _wording(text: str) -> str | None:
    return next((name for name in ("excludes", "grants") if heard(name, text)), None)


def _words(text: str) -> set[str]:
    """Stems and their pairs, and Chinese characters and theirs."""
    found = terms(re.sub(r"n['’]t\b", " not", fold(text)))
    return {*found, *map(" ".join, pairwise(filter(str.isascii, found)))}
