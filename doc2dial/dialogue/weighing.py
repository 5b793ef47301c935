"""The evidence for one turn: its sections in order, the words that answer, and whether the documents say at all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from doc2dial.core.answer import Message
from doc2dial.core.document import Fact, Section, Span
from doc2dial.dialogue.relations import EXACT, MENTIONED
from doc2dial.dialogue.replies import shortened, title_of
from doc2dial.dialogue.search import Search
from doc2dial.dialogue.shelf import Models
from doc2dial.retrieval import reader
from doc2dial.retrieval.probe import Query
from doc2dial.retrieval.profile import Numbers
from doc2dial.retrieval.ranker import Ranker
from doc2dial.retrieval.ranking import Candidate, candidate, judged, reranked, shortlist, with_verdicts
from doc2dial.retrieval.wording import content_terms


@dataclass(frozen=True, slots=True)
class Evidence:
    """`doubt` is above zero where the documents are taken not to say."""

    candidates: list[Candidate]
    highlight: Span | None
    doubt: float


def weigh(
    query: Query,
    history: Sequence[Message],
    found: Search,
    ranker: Ranker,
    models: Models,
    rejected: Section | None = None,
) -> Evidence:
    """`rejected` is a section that the user has just said is not the one."""
    candidates = shortlist(found.features, found.profiles, ranker.first)
    candidates = [one for one in candidates if one.section is not rejected] or candidates
    if not rejected and (outright := _asked_outright(query, found, candidates)):
        rest = [one for one in candidates if one.row != outright.row]
        highlight = _stated(query, outright) or reading(query, history, outright, models).span
        return Evidence([outright, *rest], highlight, -np.inf)
    close = judged(query, candidates)
    columns = with_verdicts(found.features, close)
    best, *others = reranked(close, columns, ranker.second)
    finding = reading(query, history, best, models)
    highlight = _stated(query, best) or finding.span
    doubt = ranker.refusal(grounds(found, close, best, finding))
    return Evidence([best, *others, *candidates[len(close) :]], highlight, float(doubt[0]))


def grounds(found: Search, close: Sequence[Candidate], best: Candidate, finding: reader.Finding) -> dict[str, Numbers]:
    """What the choice to decline rests on: one row."""
    position = [one.row for one in close].index(best.row)
    columns = {name: values[position : position + 1] for name, values in with_verdicts(found.features, close).items()}
    read = {"probability": best.probability, "answerable": finding.answerable, "confidence": finding.confidence}
    return columns | {name: np.array([value], np.float32) for name, value in read.items()}


def reading(query: Query, history: Sequence[Message], best: Candidate, models: Models) -> reader.Finding:
    section = best.section
    return reader.read(query.asked, section.text, heading=section.heading, history=history, model=models.reader)


def _stated(query: Query, best: Candidate) -> Span | None:
    """The span of a stored fact, where the question asks for just that."""
    facts = [fact for fact in facts_asked(query, best) if query.relations[fact.relation] == EXACT]
    if not facts:
        return None
    # Several in one section are a list, such as of exclusions, or values with a condition each.
    objects = [fact.object for fact in facts if fact.relation == facts[0].relation]
    if len({fact.value for fact in facts}) == 1 and facts[0].value:
        return facts[0].object
    return shortened(best.section.text, Span(min(objects).start, max(span.end for span in objects)))


def facts_asked(query: Query, one: Candidate) -> list[Fact]:
    stated = (fact for fact in one.document.facts if fact.section == one.section.index and not fact.in_heading)
    asked = [fact for fact in stated if query.relations.get(fact.relation, 0) >= MENTIONED]
    return sorted(asked, key=lambda fact: (-query.relations[fact.relation], -fact.confidence))


def _asked_outright(query: Query, found: Search, candidates: Sequence[Candidate]) -> Candidate | None:
    """In the one document under discussion, the section whose heading or fact the question repeats and no more."""
    wanted = set(content_terms(query.asked))
    if len(query.focus) != 1 or not wanted:
        return None
    ranks = {one.row: rank for rank, one in enumerate(candidates)}
    (key,) = query.focus
    facts = next(profile.document.facts for profile in found.profiles if profile.key == key)
    stating = {fact.section for fact in facts if query.relations.get(fact.relation) == EXACT}
    rows = []
    for row, (number, position) in enumerate(found.features.places):
        profile = found.profiles[number]
        section = profile.sections[position]
        if profile.key == key and section.text:
            headed = wanted.issubset(content_terms(section.heading)) and wanted == set(
                content_terms(title_of(section.heading))
            )
            if headed or section.index in stating:
                rows.append((not headed, ranks.get(row, len(ranks)), row))
    return candidate(found.features, found.profiles, min(rows)[2], 1.0) if rows else None
