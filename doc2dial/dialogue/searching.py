"""From a request to the query that retrieval gets, and the documents that it may search."""

from collections.abc import Collection
from dataclasses import replace

from doc2dial.core.answer import Exchange
from doc2dial.core.text import is_chinese
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.names.editions import superseded
from doc2dial.dialogue.relations import relation_asked
from doc2dial.dialogue.request import Request
from doc2dial.retrieval.evidence import Evidence, find_evidence
from doc2dial.retrieval.query import Query
from doc2dial.retrieval.terms import phrase

_MOSTLY = 0.6  # of a question's words: a way of asking that has so many stands for the question


def scope_of(context: Context, request: Request) -> frozenset[int]:
    """The documents that were named, or else the newest edition of each that is allowed."""
    return frozenset(request.documents) or context.allowed - superseded(context.directory, context.allowed)


def query_of(context: Context, request: Request) -> Query:
    exchanges = context.state.exchanges[1:] if request.repeats else context.state.exchanges
    scope = scope_of(context, request)
    focus = scope.intersection([*request.likely, *context.state.focus]) or request.documents
    return Query(
        _expanded(context, request.topic or request.question, request.documents or None),
        tuple(exchange.question for exchange in exchanges),
        tuple(_reply_text(context, exchange) for exchange in exchanges),
        scope if len(scope) == 1 else frozenset(focus),
        frozenset(request.rejected),
    )


def evidence_for(context: Context, query: Query, within: Collection[int]) -> Evidence:
    """The dialogue's one call of retrieval."""
    return find_evidence(context.corpus, query, within, context.options)


def evidence_in(context: Context, request: Request, key: int, topic: str) -> Evidence:
    """What one document says on a topic, as if the user had named it and asked."""
    alone = replace(request, topic=topic, documents=(key,))
    query = query_of(context, alone)
    # Earlier turns matter only to a follow-up, and what was quoted of one document says nothing about another.
    follows = context.state.comparing and request.documents == context.state.named
    return evidence_for(context, replace(query, questions=query.questions if follows else (), replies=()), [key])


def _reply_text(context: Context, exchange: Exchange) -> str:
    return exchange.foreign_reply or "\n".join(map(context.text, exchange.quoted))


def _expanded(context: Context, question: str, keys: Collection[int] | None) -> str:
    """The question, followed by the documents' terms for the user's synonyms and for a schema's way of asking."""
    spelled = phrase(question)
    added = [
        term for term, ways in context.synonyms.items() if any(way.strip() and phrase(way) in spelled for way in ways)
    ]
    asked = relation_asked(context.corpus, question, keys)
    if asked and asked.verbatim and not asked.by_label and asked.share >= _MOSTLY:
        titles = "".join(context.title(key) for key in list(keys or ())[:1])
        added.append(asked.relation.labelled(is_chinese(titles or question)))
    added = [term for term in added if phrase(term) not in spelled]
    return f"{question} ({', '.join(added)})" if added else question
