"""A cell that is filled by reading its document, as the chat does."""

from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.answer import Citation, Excerpt, Finding
from doc2dial.core.text import letters
from doc2dial.core.values import QUANTITIES
from doc2dial.dialogue.cells.cell import ComparisonCell
from doc2dial.dialogue.cells.sentences import best_sentences
from doc2dial.dialogue.clause_numbers import title_of
from doc2dial.dialogue.confusion import without_confusion
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.facts import is_overruled, quoted_facts, value_of
from doc2dial.dialogue.findings import lead_of, results_of
from doc2dial.dialogue.language import content_words, heard, without
from doc2dial.dialogue.relations import relation_asked
from doc2dial.dialogue.request import Request
from doc2dial.dialogue.searching import evidence_in
from doc2dial.dialogue.stance import asks_cover, asks_permission, is_open
from doc2dial.retrieval.evidence import Evidence
from doc2dial.retrieval.terms import content_terms, terms

# The confidence from which a cell counts as stated. It is below the chat's, since the document is certain here.
STATED = 0.5
_STATED_IN_OTHER_WORDS = 0.7  # for a verdict or a value from a clause that does not name what was asked about


def read_cell(context: Context, request: Request, key: int, topic: str) -> ComparisonCell:
    """Ask one document. The cell is unsure if there is only a close clause, and not stated if there is none."""
    evidence = without_confusion(context, request, evidence_in(context, request, key, topic), topic)
    if not evidence.quotations:
        return ComparisonCell(key, Finding.NOT_STATED, confidence=evidence.confidence)
    excerpts = best_sentences(context, evidence, topic)
    bar = _STATED_IN_OTHER_WORDS if _lacks_subject(context, excerpts, topic) else STATED
    evidence = replace(evidence, sure=evidence.confidence >= bar)
    cell = ComparisonCell(key, Finding.UNSURE, excerpts=excerpts, confidence=evidence.confidence)
    if not evidence.sure:
        return replace(cell, results=(context.cite(key, evidence.matches[0].section),))
    lead = lead_of(context, request.say, evidence, topic)
    results = results_of(context, _narrowed(evidence, excerpts), topic, lead, _implies_cover(context, key, topic))
    value, normals = (lead.text, (lead.normal,) if lead.normal else ()) if lead else ("", ())
    if not lead and (fact := next(filter(is_overruled, quoted_facts(context, excerpts[:1])), None)):
        value, normals = value_of(fact, context.section(key, fact.section), request.say), (fact.value or "",)
    stance = _deciding(results).stance if asks_cover(topic) else None
    cell = replace(cell, finding=Finding.STATED, value=value, normals=normals, results=results)
    return replace(cell, stance=stance, of_permission=asks_permission(topic))


def _implies_cover(context: Context, key: int, topic: str) -> bool:
    """Whether a policy is asked about a bare subject, such as bungee jumping, which it may cover or exclude."""
    schema = context.corpus.schemas.get(context.corpus.listings[key].schema or "")
    is_a_policy = schema is not None and schema.family == "insurance"
    return is_a_policy and is_open(topic) and relation_asked(context.corpus, topic, [key]) is None


def _narrowed(evidence: Evidence, excerpts: tuple[Excerpt, ...]) -> Evidence:
    """With each section's best sentence in place of its passages, so that the stance is that of what is quoted."""
    best = {one.section: one.span for one in reversed(excerpts)}
    matches = [one._replace(span=best.get(one.section, one.span)) for one in evidence.matches]
    return replace(evidence, matches=matches, quotations=excerpts)


def _deciding(results: Sequence[Citation]) -> Citation:
    """The result that gives the stance. A definition has none of its own, and yields to a clause that uses its term."""
    best, *others = results
    term = letters(title_of(best.path[-1])) if any(heard("glossary", one) for one in best.path[:-1]) else ""
    return next((one for one in others if term and one.stance and term in letters(one.text)), best)


def _lacks_subject(context: Context, excerpts: Sequence[Excerpt], topic: str) -> bool:
    """Whether the question is about cover of something, or a value by its name, that the excerpts do not mention.

    Any list of exclusions is close to a question of cover, and any period to a question about another period.
    """
    text = context.headed_text(excerpts)
    if asks_cover(topic):
        subject = content_terms(without("asks_cover", topic))
        words = {term for term in subject if term.isascii() or len(term) > 1} or set(subject)
        return bool(words) and words.isdisjoint(terms(text))
    asked = relation_asked(context.corpus, topic)
    if not (asked and asked.exactly and asked.by_label and asked.relation.type in QUANTITIES):
        return False
    labels = map(content_words, filter(None, (asked.relation.label, asked.relation.label_zh)))
    return not any(label <= content_words(text) for label in labels)
