"""A clause that is asked for by its number."""

from dataclasses import replace

from doc2dial.core.answer import Answer, Citation, Status
from doc2dial.dialogue.clause_numbers import Provision, Reference, find_clause, find_paragraph
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.findings import RESULTS
from doc2dial.dialogue.handlers.browsing import read_out
from doc2dial.dialogue.handlers.question import answer_question, ask_which, from_evidence
from doc2dial.dialogue.language import content_words, without, without_spans
from doc2dial.dialogue.request import Request
from doc2dial.dialogue.searching import evidence_for, query_of, scope_of
from doc2dial.retrieval.terms import content_terms

_DOCUMENTS_TRIED = 12
_HITS = 40
# With so many other words, or pairs of Chinese characters, the number is only part of a question.
_ASKS_MORE = 3


def show_clause(context: Context, request: Request) -> Answer:
    if (reference := request.reference) is None:
        return answer_question(context, request)
    clauses = {key: one for key in _likeliest(context, request) if (one := _find(context, key, reference))}
    rest = without("this_clause", without_spans(request.question, reference.spans))
    if sum(term.isascii() or len(term) > 1 for term in content_terms(rest)) >= _ASKS_MORE:
        return _asked_of_clause(context, request, clauses) or answer_question(context, request)
    if not clauses:
        if content_words(without("asks_about_clause", rest)):
            return answer_question(context, request)
        return Answer(Status.NOT_FOUND, message=request.say("no_clause"), confidence=0.0)
    if len(clauses) > 1:
        results = [context.cite(key, one.section.index, one.span) for key, one in clauses.items()]
        return ask_which(context, request, list(clauses), results[:RESULTS])
    ((key, clause),) = clauses.items()
    answer = read_out(context, request, key, clause.section, clause.span)
    return replace(answer, results=(*answer.results, *_following(context, answer.results[0]))[:RESULTS])


def _likeliest(context: Context, request: Request) -> list[int]:
    """The documents under discussion, or else a few that may have the number."""
    query, scope = query_of(context, request), scope_of(context, request)
    if query.focus:
        return sorted(query.focus)[:_DOCUMENTS_TRIED]
    weights = dict.fromkeys(content_terms(request.question), 1.0)
    hits = context.corpus.index.by_words(weights, _HITS, scope) if weights else []
    return list(dict.fromkeys([*(hit.key for hit in hits), *sorted(scope)]))[:_DOCUMENTS_TRIED]


def _find(context: Context, key: int, reference: Reference) -> Provision | None:
    """Look up a bare paragraph number, as in 本条第一款, in the section that was last shown."""
    if not reference.is_paragraph_alone:
        return find_clause(context.corpus.document(key), reference)
    shown = next((exchange.quoted[0] for exchange in context.state.exchanges if exchange.quoted), None)
    return find_paragraph(context.section(key, shown.section), reference) if shown and shown.key == key else None


def _asked_of_clause(context: Context, request: Request, clauses: dict[int, Provision]) -> Answer | None:
    """The answer to a question about one clause, if that clause and its parts surely hold it."""
    if len(clauses) != 1:
        return None
    ((key, clause),) = clauses.items()
    path = clause.section.path
    outside = {(key, one.index) for one in context.corpus.document(key).sections if one.path[: len(path)] != path}
    query = query_of(context, request)
    evidence = evidence_for(context, replace(query, rejected=query.rejected | outside), [key])
    return from_evidence(context, request, evidence) if evidence.sure and evidence.quotations else None


def _following(context: Context, first: Citation) -> list[Citation]:
    """The sections nearest to this one, which fill the rest of the five results."""
    sections = context.corpus.document(first.key).sections
    near = sorted(sections, key=lambda one: (abs(one.index - first.section), one.index < first.section))
    return [context.cite(first.key, one.index) for one in near[1:RESULTS]]
