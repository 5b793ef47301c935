"""A period or an amount that was asked for by its name, and a clause that states another one."""

from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.answer import Excerpt
from doc2dial.core.schema import Relation
from doc2dial.core.values import QUANTITIES
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.facts import quoted_facts
from doc2dial.dialogue.relations import relation_asked, relations_of
from doc2dial.dialogue.request import Request
from doc2dial.retrieval.evidence import SURE, Evidence
from doc2dial.retrieval.search import Match
from doc2dial.retrieval.terms import phrase

_FACTS_QUOTED = 3


def without_confusion(context: Context, request: Request, evidence: Evidence, question: str) -> Evidence:
    """The evidence, unless its best passage has another value than the one asked for: the policy's term for a wait.

    To the search, all periods are alike. The stored facts then answer, and a document that has none does not.
    After the user has turned an answer down, the search's next one stands.
    """
    if request.rejected or not evidence.matches:
        return evidence
    best = Excerpt(*evidence.matches[0][:3])
    asked = relation_asked(context.corpus, question, [best.key])
    if not (asked and asked.by_label and _is_another(context, best, asked.relation, question)):
        return evidence
    facts = [fact for _, fact in context.corpus.facts(asked.relation.name, [best.key]) if not fact.in_heading]
    facts = sorted(facts, key=lambda fact: (bool(fact.about), -fact.confidence))[:_FACTS_QUOTED]
    if facts and asked.exactly:
        quotations = tuple(dict.fromkeys(Excerpt(best.key, fact.section, fact.clause) for fact in facts))
        matches = [Match(*one, 1 / len(quotations)) for one in quotations]
        confidence = facts[0].confidence
        return Evidence(matches, quotations, facts[0].object, confidence, confidence, confidence >= SURE)
    if _state(context, [one for one in evidence.quotations if one.key == best.key], asked.relation):
        return evidence
    return replace(evidence, quotations=(), confidence=0.0, sure=False)


def _is_another(context: Context, best: Excerpt, wanted: Relation, question: str) -> bool:
    """Whether the passage states another value of the same type, which the question does not mention."""
    if wanted.type not in QUANTITIES or _state(context, [best], wanted):
        return False
    heading, stated = context.section(best.key, best.section).heading, quoted_facts(context, [best])
    alike = (one for one in relations_of(context.corpus, [best.key]) if one.type is wanted.type)
    others = (one for one in alike if not _names(question, one))
    return any(_names(heading, one) or one.name in {fact.relation for fact in stated} for one in others)


def _state(context: Context, excerpts: Sequence[Excerpt], relation: Relation) -> bool:
    text = context.headed_text(excerpts)
    return _names(text, relation) or any(fact.relation == relation.name for fact in quoted_facts(context, excerpts))


def _names(text: str, relation: Relation) -> bool:
    return any(phrase(label) in phrase(text) for label in (relation.label, relation.label_zh) if label)
