"""What a reader needs beside a quotation: the clauses that it refers to, a definition, corrections, the edition."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from doc2dial.core.answer import Excerpt, Note, Quotation
from doc2dial.core.document import Document, Span
from doc2dial.core.text import HAN, fold, is_chinese, sentences, trimmed
from doc2dial.dialogue.clause_numbers import find_clause, references_in, title_of
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.facts import is_overruled, printed, quoted_facts, value_of
from doc2dial.dialogue.language import Speech, heard
from doc2dial.dialogue.names.editions import edition_label, editions_of
from doc2dial.dialogue.quotations import excerpts_of, quotations_of, shortened
from doc2dial.retrieval.recent import by_identity

_QUOTED_NOTES = 2
_REFERENCES_TRIED = 4
_ENGLISH_LETTERS = 200
_CHINESE_LETTERS = 80
_DEFINITION_CHARACTERS = 900
# A term that is all over the document, such as "Policy", needs no definition.
_COMMON_SHARE = 0.25
_FEW_USES = 4
_SECTIONS_COUNTED = 200
_DEFINED = re.compile(
    r"""(?:^|(?<=[.。] ))[\W\d]{0,8}["“]?(?P<term>[A-Z][\w -]{2,40}?)["”]?\s*(?:shall )?(?:means?|refers to)\b"""
    rf"""|(?:^|所称)[\W\d]{{0,8}}(?P<han>[{HAN}]{{2,12}}?)[”】\s，：]*(?:是指|[：\s]指)""",
    re.MULTILINE,
)


class _Definition(NamedTuple):
    term: str
    section: int
    span: Span


def notes_on(context: Context, say: Speech, quotations: Sequence[Quotation]) -> tuple[Note, ...]:
    """The notes on the first quotation. None of them repeats a section that is quoted already."""
    first = quotations[0]
    text = "\n".join(line.text for line in first.lines)
    shown = {quotation.section for quotation in quotations}
    notes = []
    for words, (key, index, span) in (
        *_references(context, say, first.key, text),
        *_terms(context, say, first.key, text),
    ):
        if index not in shown:
            shown.add(index)
            room = _CHINESE_LETTERS if is_chinese(text) else _ENGLISH_LETTERS
            excerpt = Excerpt(key, index, shortened(context.section(key, index).text, span, room))
            notes += [Note(words, quotation) for quotation in quotations_of(context, [excerpt])]
    return (*corrections_in(context, say, quotations), *_edition(context, say, first.key), *notes[:_QUOTED_NOTES])


def corrections_in(context: Context, say: Speech, quotations: Sequence[Quotation]) -> Iterator[Note]:
    """A note on each quoted value that an admin has corrected."""
    for quotation in quotations:
        section = context.section(quotation.key, quotation.section)
        for fact in filter(is_overruled, quoted_facts(context, excerpts_of(quotation))):
            yield Note(say("read_as", printed=printed(fact, section), value=value_of(fact, section, say)))


def _edition(context: Context, say: Speech, key: int) -> Iterator[Note]:
    directory = context.directory
    if others := [edition_label(directory, one) for one in editions_of(directory, key) if one != key]:
        yield Note(say("edition", edition=edition_label(directory, key), others=say("separator").join(others)))


def _references(context: Context, say: Speech, key: int, text: str) -> Iterator[tuple[str, Excerpt]]:
    for reference in references_in(text)[:_REFERENCES_TRIED]:
        start, end = reference.spans[0]
        if not heard("cross_reference", text[:start]) or heard("other_document", text[end:]):
            continue
        if clause := find_clause(context.corpus.document(key), reference):
            yield say("see"), Excerpt(key, clause.section.index, clause.span)


def _terms(context: Context, say: Speech, key: int, text: str) -> Iterator[tuple[str, Excerpt]]:
    """The definition of the longest uncommon defined term that the text uses."""
    document, folded = context.corpus.document(key), fold(text)
    counted = document.sections[:_SECTIONS_COUNTED]
    used = [
        one for one in _glossary(document) if (one.term in text if one.term.isascii() else fold(one.term) in folded)
    ]
    for term, index, span in sorted(used, key=lambda one: -len(one.term)):
        if sum(term in section.text for section in counted) <= max(_FEW_USES, _COMMON_SHARE * len(counted)):
            yield say("defined", term=term), Excerpt(key, index, span)
            return


@by_identity(128)
def _glossary(document: Document) -> list[_Definition]:
    """Each defined term, with the words that define it."""
    entries = []
    for section in document.sections:
        text, term = section.text, title_of(section.heading)
        if text and len(term) > 1 and heard("glossary", " ".join(section.path[:-1])):
            entries.append(_Definition(term, section.index, Span(0, len(text))))
        elif "mean" in text or "指" in text or "refers to" in text:
            for match in _DEFINED.finditer(text):
                rest = sentences(text[match.end() : match.end() + _DEFINITION_CHARACTERS])
                span = trimmed(text, match.start(), match.end() + (rest[0].end if rest else 0))
                entries.append(_Definition(match["term"] or match["han"], section.index, span))
    return entries
