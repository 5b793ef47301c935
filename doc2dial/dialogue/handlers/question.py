"""An ordinary question: answer it, ask which document is meant, or say that no clear answer was found."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from doc2dial.core.answer import Answer, Citation, Excerpt, Note, Status
from doc2dial.core.document import Span
from doc2dial.core.text import is_chinese
from doc2dial.dialogue.clause_numbers import title_of
from doc2dial.dialogue.confusion import without_confusion
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.findings import lead_of, results_of
from doc2dial.dialogue.language import content_words, heard, is_product
from doc2dial.dialogue.names.strangers import stranger_in
from doc2dial.dialogue.names.usage import has_words
from doc2dial.dialogue.notes import corrections_in, notes_on
from doc2dial.dialogue.quotations import quotations_of
from doc2dial.dialogue.relations import relation_asked, relations_of
from doc2dial.dialogue.request import MOST_CHOICES, Request
from doc2dial.dialogue.searching import evidence_for, query_of, scope_of
from doc2dial.dialogue.suggestions import follow_ups
from doc2dial.retrieval.evidence import Evidence
from doc2dial.retrieval.query import Query
from doc2dial.retrieval.terms import content_terms

_AS_LIKELY = 0.5  # of the best passage's probability
_CLOSEST = 3
_MUCH_BETTER = 2.0  # times the BM25 score in the document under discussion


def answer_question(context: Context, request: Request) -> Answer:
    query, scope = query_of(context, request), scope_of(context, request)
    if checked := _checked(context, request, scope):
        return checked
    evidence = without_confusion(context, request, evidence_for(context, query, scope), request.question)
    if not content_words(request.question) and not (query.questions and any(map(str.isalnum, request.question))):
        evidence = replace(evidence, sure=False, quotations=(), confidence=0.0)
    if stranger := _stranger(context, request, evidence):
        answer = not_found(context, request, query, _doubted(evidence), scope)
        return replace(
            answer, message=request.say("stranger_unsure" if answer.quotations else "stranger", name=stranger)
        )
    if _is_better_answered_elsewhere(context, request, query, evidence):
        evidence = _doubted(evidence)
    if len(fitting := _fitting(context, request, query, evidence)) > 1:
        return ask_which(context, request, fitting, results_of(context, evidence, ""), evidence.confidence)
    if evidence.sure and evidence.quotations:
        return from_evidence(context, request, evidence)
    return not_found(context, request, query, evidence, scope)


def from_evidence(context: Context, request: Request, evidence: Evidence) -> Answer:
    """The answer that sure evidence gives."""
    lead = lead_of(context, request.say, evidence, request.question)
    results = results_of(context, evidence, request.question, lead)
    answer = quoting(context, request, evidence.quotations, results)
    return replace(answer, lead=lead.text if lead else "", confidence=evidence.confidence)


def quoting(context: Context, request: Request, excerpts: Sequence[Excerpt], results: Sequence[Citation]) -> Answer:
    """An answer that quotes these excerpts of one document."""
    quotations = quotations_of(context, excerpts)
    shown = [results[0].section, *(quotation.section for quotation in quotations)]
    return Answer(
        Status.ANSWERED,
        results=tuple(results),
        quotations=quotations,
        notes=notes_on(context, request.say, quotations) if quotations else (),
        suggestions=follow_ups(context, request.say, results[0].key, shown, request.question),
        confidence=1.0,
    )


def ask_which(
    context: Context, request: Request, keys: Sequence[int], results: Sequence[Citation] = (), confidence: float = 0.0
) -> Answer:
    """Offer the first few of these documents, say how many more there are, and offer to compare them."""
    say, hidden = request.say, len(keys) - MOST_CHOICES
    return Answer(
        Status.CLARIFY,
        message=say("clarify"),
        results=tuple(results),
        choices=tuple(map(context.title, keys[:MOST_CHOICES])),
        notes=(Note(say("others_fit", count=hidden)),) if hidden > 0 else (),
        suggestions=(say("compare_them"),) if results else (),
        confidence=confidence,
    )


def _checked(context: Context, request: Request, scope: Collection[int]) -> Answer | None:
    """The whole lines of the clause that an admin has chosen for this question, if there is one."""
    if (
        not context.checked
        or request.rejected
        or not (found := context.checked(request.text or request.question, scope))
    ):
        return None
    key, index, span = found
    text = context.section(key, index).text
    lines = Span(text.rfind("\n", 0, span.start) + 1, f"{text}\n".index("\n", max(span.end - 1, 0)))
    return replace(
        quoting(context, request, [Excerpt(key, index, lines)], [context.cite(key, index, span)]), checked=True
    )


def not_found(context: Context, request: Request, query: Query, evidence: Evidence, scope: Collection[int]) -> Answer:
    say = request.say
    quotations = quotations_of(context, evidence.quotations)[:_CLOSEST]
    answer = Answer(
        Status.NOT_FOUND,
        message=say("unsure" if quotations else "not_found"),
        results=results_of(context, evidence, request.question),
        quotations=quotations,
        notes=tuple(corrections_in(context, say, quotations)),
        confidence=evidence.confidence,
    )
    if len(scope) != 1:
        return answer
    (key,) = scope
    others = _elsewhere(context, request, query, key)
    return replace(
        answer,
        message=say("unsure_in" if quotations else "not_found_in", title=context.title(key)),
        notes=(*answer.notes, Note(say("elsewhere"))) if others else answer.notes,
        choices=tuple(map(context.title, others)),
        suggestions=follow_ups(context, say, key, (), request.question),
        keys=(key,),
    )


def _elsewhere(context: Context, request: Request, query: Query, key: int) -> list[int]:
    """Another document that answers what this one does not. It is offered, never quoted."""
    others = scope_of(context, replace(request, documents=())) - {key}
    weights = dict.fromkeys(content_terms(request.question), 1.0)
    if not others or not weights:
        return []
    here, there = (context.corpus.index.by_words(weights, 1, keys) for keys in ([key], others))
    if not there or (here and there[0].score < _MUCH_BETTER * here[0].score):
        return []
    other = there[0].key
    return [other] if evidence_for(context, Query(query.text, focus=frozenset([other])), [other]).sure else []


def _doubted(evidence: Evidence) -> Evidence:
    """The same evidence for a turn that is as likely as not about another document."""
    return replace(evidence, sure=False, confidence=evidence.confidence / 2)


def _stranger(context: Context, request: Request, evidence: Evidence) -> str:
    """Words that the best document lacks, and that may name a rival of it which is not here."""
    if not evidence.matches:
        return ""
    best, exchanges = evidence.matches[0], context.state.exchanges
    labels = [label for one in relations_of(context.corpus, [best.key]) for label in (one.label, one.label_zh)]
    name = stranger_in(context.corpus, request.text or request.question, best.key, labels)
    if name and name.split()[0] in request.question:  # or else it was read as a name of the document
        return name
    # Even an everyday word may be a brand, if all that it finds is the last answer again.
    turn = heard("brand_or_topic", request.question)
    if not (turn and exchanges and exchanges[0].quoted and is_product(context.corpus.listings[best.key].schema)):
        return ""
    is_repeated = (best.key, best.section) == exchanges[0].quoted[0][:2]
    return turn["words"] if is_repeated and not has_words(context.corpus.document(best.key), turn["words"]) else ""


def _is_better_answered_elsewhere(context: Context, request: Request, query: Query, evidence: Evidence) -> bool:
    """Whether the conversation's document is in another language, and one of another kind surely answers.

    Across languages only meaning is matched, so a change of subject is easily missed.
    """
    if not evidence.sure or request.documents != context.state.named or len(request.documents) != 1:
        return False
    best, listings = evidence.matches[0], context.corpus.listings
    if is_chinese(context.text(Excerpt(best.key, best.section, best.span))) == is_chinese(request.question):
        return False
    is_unnamed = request.text == request.question
    others = _elsewhere(context, request, query, best.key) if is_unnamed else []
    return any(listings[key].schema != listings[best.key].schema for key in others)


def _fitting(context: Context, request: Request, query: Query, evidence: Evidence) -> list[int]:
    """The rival products that the turn fits equally, best first, unless they all say the same."""
    listings, state = context.corpus.listings, context.state
    settled = len(query.focus) == 1 or any(exchange.foreign_reply for exchange in state.exchanges)
    if settled or not evidence.matches or not is_product(listings[evidence.matches[0].key].schema):
        return []
    leaders = {one.key: one for one in reversed(evidence.matches)}
    best = evidence.matches[0]
    rivals = {key for key in query.focus or scope_of(context, request) if is_product(listings[key].schema)}
    topic = content_words(title_of(context.section(best.key, best.section).heading))
    sure_of_topic = evidence.sure or (bool(topic) and topic >= content_words(request.question) > frozenset())
    texts = {}
    for key in dict.fromkeys(one.key for one in evidence.matches if one.key in rivals and sure_of_topic):
        section = context.section(key, leaders[key].section)
        same_topic = bool(topic) and content_words(title_of(section.heading)) == topic
        if same_topic or leaders[key].probability >= _AS_LIKELY * best.probability:
            texts[key] = section.text
    asked = relation_asked(context.corpus, request.question)
    if asked and asked.exactly:
        for key, fact in context.corpus.facts(asked.relation.name, rivals):
            texts.setdefault(key, str(fact.value))
    return list(texts) if len(set(texts.values())) > 1 else []
