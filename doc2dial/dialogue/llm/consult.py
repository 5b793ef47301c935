"""A language model chooses the clauses that answer a question or a comparison. If it fails, the local answer stands."""

import logging
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from doc2dial.core.answer import Answer, Finding, Message, Quotation, Row, Status
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import content_words
from doc2dial.dialogue.llm.answers import answer_of, comparison_of
from doc2dial.dialogue.llm.candidates import SECTIONS, SECTIONS_SHARE, sections_to_send
from doc2dial.dialogue.llm.choice import SCHEMA, ModelChoice, choices
from doc2dial.dialogue.llm.endpoint import Endpoint, UnusableError, complete
from doc2dial.dialogue.llm.prompt import prompt_for
from doc2dial.dialogue.request import Intent, Request
from doc2dial.dialogue.searching import evidence_in, query_of, scope_of
from doc2dial.dialogue.state import keys_in, stranger_of
from doc2dial.retrieval.search import Match, search

_LEAST_ROW_SIZE = 6000  # bytes of the request for one row of a comparison

_log = logging.getLogger(__name__)


def consult(
    endpoint: Endpoint, context: Context, request: Request, messages: Sequence[Message], local: Answer
) -> Generator[Answer, None, Answer]:
    """Yield drafts whose `reply` grows by checked sentences, and return the answer that takes the place of `local`.

    Nothing is sent for other kinds of turn, for a question back, where an admin has chosen the clause, or where the
    turn may be about a document that is not here.
    """
    if local.checked or local.status is Status.CLARIFY or stranger_of(local.message):
        return local
    if request.intent is Intent.QUESTION:
        return (yield from _question(endpoint, context, request, messages, local))
    if request.intent is Intent.COMPARE and content_words(request.topic):
        return _comparison(endpoint, context, request, messages, local)
    return local


def _question(
    endpoint: Endpoint, context: Context, request: Request, messages: Sequence[Message], local: Answer
) -> Generator[Answer, None, Answer]:
    found = search(context.corpus, query_of(context, request), scope_of(context, request), context.options, SECTIONS)
    matches = _with_quoted(found, local.quotations)
    if not (candidates := _candidates(context, matches, endpoint.size)):
        return local
    # The model's words may draw on anything that it has read, so they go when any of these documents is withheld.
    read = tuple(sorted({*keys_in(context.state), *(candidate.key for candidate in candidates)}))
    turns = [*messages, Message("user", request.question)] if request.repeats else messages
    answer, shown = local, ""
    try:
        for choice in _ask(endpoint, context, turns, candidates, matches):
            answer = answer_of(context, request, choice, matches, local)
            if answer.status is Status.ANSWERED and answer.message:
                answer = replace(answer, keys=read)
                if answer.message != shown:
                    shown = answer.message
                    yield Answer(Status.ANSWERED, shown, answer.results, message=shown, keys=read)
    except UnusableError as error:
        _warn(error)
        return local
    return answer


def _comparison(
    endpoint: Endpoint, context: Context, request: Request, messages: Sequence[Message], local: Answer
) -> Answer:
    """One request for each row, with that document's text alone, so that no row can tell of another document."""
    each = replace(endpoint, size=max(endpoint.size // len(local.rows), min(endpoint.size, _LEAST_ROW_SIZE)))
    questions = [message for message in messages if message.role == "user"]

    def prepared(row: Row) -> Iterator[ModelChoice]:
        topic = row.topic or request.topic
        found = evidence_in(context, request, row.key, topic).matches if row.key else ()
        matches = _with_quoted(found, row.quotations if row.finding is Finding.STATED else ())
        if not (candidates := _candidates(context, matches, each.size)):
            return iter(())
        return _ask(each, context, [*questions, Message("user", topic)], candidates, matches)

    with ThreadPoolExecutor(len(local.rows)) as pool:
        chosen = list(pool.map(_final, [prepared(row) for row in local.rows]))
    return comparison_of(context, request, chosen, local) if any(chosen) else local


def _with_quoted(matches: Sequence[Match], quotations: Sequence[Quotation]) -> list[Match]:
    """The passages to send. Those that the local answer quotes come first, so that the model can always agree."""
    lines = (Match(one.key, one.section, line.span, 0.0) for one in quotations for line in one.lines)
    places = {(one.key, one.section) for one in quotations}
    return sorted([*matches, *lines], key=lambda match: (match.key, match.section) not in places)


def _candidates(context: Context, matches: Sequence[Match], size: int) -> tuple[Quotation, ...]:
    return sections_to_send(context, matches, int(SECTIONS_SHARE * size))


def _ask(
    endpoint: Endpoint,
    context: Context,
    messages: Sequence[Message],
    candidates: Sequence[Quotation],
    matches: Sequence[Match],
) -> Iterator[ModelChoice]:
    """Ask the model. Nothing is sent until the iterator is first advanced."""
    prompt = prompt_for(context, candidates, messages, endpoint.size)
    return choices(context, complete(endpoint, prompt, SCHEMA), candidates, matches)


def _final(growing: Iterator[ModelChoice]) -> ModelChoice | None:
    try:
        return next(iter(deque(growing, 1)), None)
    except UnusableError as error:
        _warn(error)
        return None


def _warn(error: UnusableError) -> None:
    _log.warning("The language model was not used (%s), so the local answer is shown.", error)
