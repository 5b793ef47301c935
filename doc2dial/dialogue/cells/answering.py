"""The one way from a question and a document to a cell."""

from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.answer import Finding
from doc2dial.core.document import Fact
from doc2dial.core.values import QUANTITIES, find_values
from doc2dial.dialogue.cells.cell import ComparisonCell
from doc2dial.dialogue.cells.reading import read_cell
from doc2dial.dialogue.cells.stored import fact_cell, stated_facts
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import content_words
from doc2dial.dialogue.relations import AskedRelation, relation_asked
from doc2dial.dialogue.request import Request
from doc2dial.dialogue.stance import asks_cover

_QUALIFIED = 0.5  # of a qualifier's words: a fact that is about more of them is the one meant
_OTHERS_READ = 50


def answer_cell(context: Context, request: Request, key: int, topic: str) -> ComparisonCell:
    """Read the document, and if a period or an amount is asked for, give the stored ones that the question means.

    Stored facts are passed over where the reading is surer of a value in sections that have none of them. Otherwise a
    sure reading's clause is quoted after theirs.
    """
    read = read_cell(context, request, key, topic)
    asked = relation_asked(context.corpus, topic, [key])
    if not (asked and asked.relation.type in QUANTITIES) or request.rejected or asks_cover(topic):
        return read
    stated = stated_facts(context, asked.relation, [key]).get(key, [])
    facts = stated if asked.exactly else _about(context, key, stated, asked.qualifier)
    is_sure = read.finding is Finding.STATED
    is_apart = {one.section for one in facts}.isdisjoint(one.section for one in read.excerpts)
    if is_sure and not facts and _drops_qualifier(context, request, asked, read):
        results = (replace(read.results[0], highlight=None),)
        return ComparisonCell(key, Finding.UNSURE, excerpts=read.excerpts, results=results, confidence=read.confidence)
    has_value = any(find_values(context.text(one)) for one in read.excerpts[:1])
    if not facts or (is_sure and is_apart and has_value and read.confidence > max(one.confidence for one in facts)):
        return read
    stored = fact_cell(context, request.say, asked.relation, key, facts)
    if not (is_sure and (asked.exactly or is_apart)):
        return stored
    best = read.results[0]
    excerpts = (*stored.excerpts, *(one for one in read.excerpts if one.section == best.section))
    is_cited = any(one.section == best.section for one in stored.results)
    return replace(stored, excerpts=excerpts, results=stored.results if is_cited else (*stored.results, best))


def _drops_qualifier(context: Context, request: Request, asked: AskedRelation, read: ComparisonCell) -> bool:
    """Whether the reading is silent on what the value was asked for, though another document has a value for that."""
    if asked.exactly or not asked.qualifier.isdisjoint(content_words(context.headed_text(read.excerpts))):
        return False
    others = stated_facts(context, asked.relation, (request.documents or request.pool)[:_OTHERS_READ])
    return any(_about(context, key, facts, asked.qualifier) for key, facts in others.items())


def _about(context: Context, key: int, facts: Sequence[Fact], qualifier: frozenset[str]) -> list[Fact]:
    """The facts that are about the qualifier, as "36 months" is about pre-existing conditions."""
    subjects = {one: content_words(f"{one.about} {context.section(key, one.section).heading}") for one in facts}
    return [one for one, words in subjects.items() if len(qualifier & words) > _QUALIFIED * len(qualifier)]
