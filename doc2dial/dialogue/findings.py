"""From retrieval's evidence to the sections to cite, the words to mark, and the value to lead with."""

from dataclasses import dataclass, replace

from doc2dial.core.answer import Citation, Excerpt
from doc2dial.core.document import Fact, Section, Span
from doc2dial.core.text import fold_aligned
from doc2dial.core.values import QUANTITIES, find_values
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.facts import is_overruled, quoted_facts, value_of
from doc2dial.dialogue.language import Speech, cue, heard
from doc2dial.dialogue.relations import relation_asked
from doc2dial.dialogue.stance import asks_stance, stance_of
from doc2dial.retrieval.evidence import Evidence

RESULTS = 5
_SURE_HIGHLIGHT = 0.5
_LONGEST_LEAD = 60  # characters of a highlight that is little more than its value


@dataclass(frozen=True, slots=True)
class Lead:
    """A value that answers the question: its words, their place in the first result, and their normal form."""

    text: str
    span: Span
    normal: str | None


def results_of(
    context: Context, evidence: Evidence, question: str, lead: Lead | None = None, of_cover: bool = False
) -> tuple[Citation, ...]:
    """The best section, then the others that are quoted, then the next best. Only quoted ones have a highlight.

    With `of_cover` they have a stance even if the question does not ask for yes or no.
    """
    if not evidence.matches:
        return ()
    first = evidence.matches[0]
    passages = {(one.key, one.section): one.span for one in reversed(evidence.matches)}
    marks = {(key, index): passages.get((key, index), span) for key, index, span in evidence.quotations}
    places = dict.fromkeys([(first.key, first.section), *marks, *((one.key, one.section) for one in evidence.matches)])
    marks[first.key, first.section] = lead.span if lead else evidence.highlight or first.span
    results = [context.cite(*place, marks.get(place)) for place in list(places)[:RESULTS]]
    if evidence.sure and (of_cover or asks_stance(question)):
        for position, one in enumerate(results):
            if passage := one.highlight and passages.get((one.key, one.section), one.highlight):
                results[position] = replace(
                    one, stance=stance_of(context.section(one.key, one.section), passage, question, one.highlight)
                )
    return tuple(results)


def lead_of(context: Context, say: Speech, evidence: Evidence, question: str) -> Lead | None:
    """The stored fact that was asked for, or else a highlight that is a value. None unless we are sure of it."""
    if not evidence.sure or not evidence.matches or heard("yes_or_no", question):
        return None
    key, index = evidence.matches[0].key, evidence.matches[0].section
    section = context.section(key, index)
    asked = relation_asked(context.corpus, question, [key])
    if asked and asked.exactly and asked.relation.type in QUANTITIES:
        facts = quoted_facts(context, (one for one in evidence.quotations if (one.key, one.section) == (key, index)))
        if stating := [fact for fact in facts if fact.relation == asked.relation.name and not fact.in_heading]:
            lead, about = _from_fact(stating[0], section, say), stating[0].about
            if len({fact.value for fact in stating}) > 1:
                return None
            return replace(lead, text=f"{lead.text} ({about})") if all(fact.about for fact in stating) else lead
    marked = evidence.highlight
    if not marked or evidence.highlight_confidence < _SURE_HIGHLIGHT or marked.end - marked.start > _LONGEST_LEAD:
        return None
    if len(values := find_values(marked.of(section.text))) != 1:
        return None
    span = Span(marked.start + values[0].span.start, marked.start + values[0].span.end)
    for fact in quoted_facts(context, [Excerpt(key, index, span)]):
        if is_overruled(fact) and not fact.in_heading:
            return _from_fact(fact, section, say)
    rate = cue("rate").match(fold_aligned(section.text), span.end)
    return Lead(section.text[span.start : rate.end() if rate else span.end], marked, values[0].normal)


def _from_fact(fact: Fact, section: Section, say: Speech) -> Lead:
    return Lead(value_of(fact, section, say), fact.object, fact.value)
