"""A cell of a comparison or list: the answer to one question within one document."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from doc2dial.core.answer import Answer, Citation, Excerpt, Finding, Row, Stance, Status
from doc2dial.core.document import Fact, Section, Span
from doc2dial.core.schema import Relation, ValueType
from doc2dial.core.text import sentences
from doc2dial.dialogue.clauses import title_of
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.facts import is_overruled, quoted_facts, value_of
from doc2dial.dialogue.findings import lead_of, results_of
from doc2dial.dialogue.language import Speech, content_words
from doc2dial.dialogue.quotations import quotations_of, shortened, size_of
from doc2dial.dialogue.reply import usual_room
from doc2dial.dialogue.request import Request
from doc2dial.dialogue.searching import evidence_in
from doc2dial.retrieval.passages import introduction

_RESULTS_A_CELL = 3
_MOST_FACTS = 6
# Shares of the room of a whole reply: what each row brings to the table, and what it needs for its title and place.
_ROW_SHARE = 0.5
_FRAME_SHARE = 0.07
_UNSURE_SHARE = 0.3
_WORDY = (ValueType.CLAUSE, ValueType.PHRASE, ValueType.TEXT)


@dataclass(frozen=True, slots=True)
class ComparisonCell:
    """`excerpts` come in order of worth. `normals` are the normal forms of the values that the cell states."""

    key: int
    finding: Finding
    topic: str = ""
    value: str = ""
    normals: tuple[str, ...] = ()
    stance: Stance | None = None
    excerpts: tuple[Excerpt, ...] = ()
    results: tuple[Citation, ...] = ()
    confidence: float = 0.0


def read_cell(context: Context, request: Request, key: int, topic: str) -> ComparisonCell:
    """Ask one document, by the same path as the chat."""
    evidence = evidence_in(context, request, key, topic)
    if not evidence.quotations:
        return ComparisonCell(key, Finding.NOT_STATED, confidence=evidence.confidence)
    lead = lead_of(context, request.say, evidence, topic)
    results = results_of(context, evidence, topic if evidence.sure else "", lead)
    first = evidence.matches[0]
    above = introduction(context.section(key, first.section), first.span.start)
    # The best passage and its lead-in come first, since a row has less room than a reply.
    passages = [Excerpt(key, first.section, span) for span in (first.span, above) if span]
    likely = [Excerpt(key, one.section, one.span) for one in sorted(evidence.matches, key=lambda one: -one.probability)]
    quoted = [one for one in likely if any(_holds(whole, one) for whole in evidence.quotations)]
    cell = ComparisonCell(
        key, Finding.UNSURE, excerpts=(*passages, *quoted, *evidence.quotations), confidence=evidence.confidence
    )
    if not evidence.sure:
        return replace(cell, results=(replace(results[0], highlight=None),))
    value, normals = (lead.text, (lead.normal or "",)) if lead else ("", ())
    if not lead and (fact := next(filter(is_overruled, quoted_facts(context, passages)), None)):
        value, normals = value_of(fact, context.section(key, fact.section), request.say), (fact.value or "",)
    return replace(
        cell, finding=Finding.STATED, value=value, normals=normals, stance=results[0].stance, results=results
    )


def stated_facts(
    context: Context, relation: Relation, keys: Collection[int], qualifier: frozenset[str] = frozenset()
) -> dict[int, list[Fact]]:
    """Each document's facts of this relation, in its order. With a qualifier, only those whose clause has its words."""
    stated = defaultdict(list)
    for key, fact in context.corpus.facts(relation.name, keys):
        if not qualifier or qualifier <= _words_around(fact, context.section(key, fact.section)):
            stated[key].append(fact)
    return {key: sorted(stated[key], key=lambda fact: (fact.section, fact.object)) for key in keys if key in stated}


def stated_cells(context: Context, say: Speech, relation: Relation, keys: Collection[int]) -> dict[int, ComparisonCell]:
    """A cell, under the relation's label, for each of these documents that states it."""
    label = relation.labelled(say.chinese)
    stated = stated_facts(context, relation, keys)
    return {key: replace(fact_cell(context, say, relation, key, facts), topic=label) for key, facts in stated.items()}


def fact_cell(context: Context, say: Speech, relation: Relation, key: int, facts: Sequence[Fact]) -> ComparisonCell:
    """Every different value that the document states, each with its condition and its clause."""
    labels = content_words(relation.label), content_words(relation.label_zh)
    headings = {fact.section: title_of(context.section(key, fact.section).heading) for fact in facts}
    general = {index for index, heading in headings.items() if any(one <= content_words(heading) for one in labels)}
    values: dict[tuple[str, str], Fact] = {}
    for fact in sorted(facts, key=lambda fact: (fact.section not in general, -fact.confidence)):
        section = context.section(key, fact.section)
        condition = " ".join(fact.words(section, fact.condition).split()) if fact.condition else ""
        values.setdefault((value_of(fact, section, say), condition), fact)
    kept = {}
    for (value, condition), fact in list(values.items())[:_MOST_FACTS]:
        # Among several values, the heading tells what each is about.
        about = condition or (headings[fact.section] if len(headings) > 1 and fact.section not in general else "")
        kept[f"{value} ({about})" if about else value] = fact
    firsts = [
        next(one for one in kept.values() if one.section == index)
        for index in dict.fromkeys(one.section for one in kept.values())
    ]
    results = [context.cite(key, one.section, None if one.in_heading else one.object) for one in firsts]
    return ComparisonCell(
        key,
        Finding.STATED,
        value=say("separator").join(
            one for one, fact in kept.items() if relation.type not in _WORDY or is_overruled(fact)
        ),
        normals=tuple(fact.value for fact in kept.values() if fact.value),
        excerpts=tuple(Excerpt(key, fact.section, fact.clause) for fact in kept.values() if not fact.in_heading),
        results=tuple(results),
        confidence=max(fact.confidence for fact in facts),
    )


def tabulated(context: Context, cells: Sequence[ComparisonCell], in_full: bool = False) -> Answer:
    """The cells as rows. The rows that have something to quote share the room, unless it is wanted `in_full`."""
    usual = usual_room(" ".join(context.text(excerpt) for cell in cells for excerpt in cell.excerpts[:1]))
    spare = (_ROW_SHARE - _FRAME_SHARE) * usual * len(cells) - sum(len(cell.value) for cell in cells)
    unsure = sum(cell.finding is Finding.UNSURE for cell in cells)
    stated = sum(cell.finding is Finding.STATED for cell in cells)
    each = (spare - unsure * _UNSURE_SHARE * usual) / max(stated, 1)
    rows: list[Row] = []
    results: list[Citation] = []
    for cell in cells:
        room = usual if in_full else each if cell.finding is Finding.STATED else _UNSURE_SHARE * usual
        quotations = quotations_of(context, _fitted(context, cell, int(room)))
        shown = {quotation.section for quotation in quotations}
        cited = [*cell.results[:1], *(one for one in cell.results[1:] if one.section in shown)][:_RESULTS_A_CELL]
        position = len(results) if cited else None
        title = context.title(cell.key)
        rows.append(
            Row(
                cell.key,
                title,
                cell.finding,
                cell.topic,
                cell.value,
                cell.stance,
                quotations,
                cell.confidence,
                position,
            )
        )
        results += cited
    sure = [cell.confidence for cell in cells if cell.finding is Finding.STATED]
    status = Status.ANSWERED if sure else Status.NOT_FOUND
    confidence = min(sure) if sure else max((cell.confidence for cell in cells), default=0.0)
    return Answer(status, results=tuple(results), rows=tuple(rows), confidence=confidence)


def _fitted(context: Context, cell: ComparisonCell, room: int) -> list[Excerpt]:
    """The excerpts of most worth that fit the room. The first is cut down to the sentences around its highlight."""
    kept: list[Excerpt] = []
    for excerpt in cell.excerpts:
        widened = [*(one for one in kept if not _holds(excerpt, one)), excerpt]
        if any(_holds(one, excerpt) for one in kept) or len({one.section for one in widened}) > _RESULTS_A_CELL:
            continue
        if size_of(context, widened) <= room:
            kept = widened if kept and widened[0].section == kept[0].section else [excerpt, *widened[:-1]]
        elif not kept:
            kept = [_cut(context, excerpt, cell.results[0].highlight if cell.results else None, room)]
    return kept


def _cut(context: Context, excerpt: Excerpt, highlight: Span | None, room: int) -> Excerpt:
    text, span = context.section(excerpt.key, excerpt.section).text, excerpt.span
    if highlight and span.start <= highlight.start < span.end and shortened(text, span, room).end < highlight.end:
        starts = [span.start + one.start for one in sentences(span.of(text))]
        span = Span(max(start for start in (span.start, *starts) if start <= highlight.start), span.end)
    return excerpt._replace(span=shortened(text, span, room))


def _holds(whole: Excerpt, part: Excerpt) -> bool:
    return whole.section == part.section and whole.span.start <= part.span.start and part.span.end <= whole.span.end


def _words_around(fact: Fact, section: Section) -> frozenset[str]:
    return content_words(f"{section.heading} {fact.words(section, fact.clause)}")
