"""The online flow: from a turn and the state before it, to an answer and the state after it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from doc2dial.core.answer import Answer, Citation, Message, Quotation, Row, State, Status
from doc2dial.core.errors import InputError
from doc2dial.core.text import is_chinese
from doc2dial.dialogue.context import Checked, Context, Synonyms, allowed_keys
from doc2dial.dialogue.handlers import HANDLERS
from doc2dial.dialogue.history import read_state
from doc2dial.dialogue.language import Speech
from doc2dial.dialogue.llm.consult import consult
from doc2dial.dialogue.llm.endpoint import Endpoint
from doc2dial.dialogue.reply import rendered
from doc2dial.dialogue.request import parse
from doc2dial.dialogue.searching import query_of, scope_of
from doc2dial.dialogue.state import advance, following, keys_in, outcome_of
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.options import Options
from doc2dial.retrieval.query import Query


def respond(
    corpus: Corpus,
    messages: Sequence[Message],
    *,
    within: Collection[int] | None = None,
    options: Options | None = None,
    synonyms: Synonyms | None = None,
    checked: Checked | None = None,
    state: State | None = None,
) -> Answer:
    """Answer the last message. `within` limits the answer to the documents with these keys.

    `state` is that of the last answer. Without it, the state is read from the text of the earlier messages.
    """
    context = Context(corpus, allowed_keys(corpus, within), State(), options or Options(), synonyms or {}, checked)
    return next(stream(context, messages, state))


def stream(
    context: Context, messages: Sequence[Message], state: State | None = None, endpoint: Endpoint | None = None
) -> Iterator[Answer]:
    """The answer to the last message, after its growing drafts if a language model writes it. The last is final."""
    context = _in_conversation(context, messages, state)
    if not context.allowed:
        say = Speech(is_chinese(messages[-1].content))
        yield rendered(Answer(Status.NOT_FOUND, message=say("empty"), confidence=0.0), say)
        return
    request = parse(context, messages[-1].content)
    answer = HANDLERS[request.intent](context, request)
    if endpoint:
        answer = yield from consult(endpoint, context, request, messages, answer)
    state = advance(context, request, outcome_of(context, answer))
    yield rendered(_with_state(context, answer, state), request.say)


def query_for(
    corpus: Corpus, messages: Sequence[Message], within: Collection[int] | None = None
) -> tuple[Query, frozenset[int]]:
    """The query that `respond` would search with, and the keys that it would search. No model is run."""
    context = _in_conversation(Context(corpus, allowed_keys(corpus, within)), messages, None)
    request = parse(context, messages[-1].content)
    return query_of(context, request), scope_of(context, request)


def _in_conversation(context: Context, messages: Sequence[Message], state: State | None) -> Context:
    if not messages or messages[-1].role != "user" or not messages[-1].content.strip():
        raise InputError("There is no question to answer. The last message must be the user's, and not empty.")
    if state is None:
        return replace(context, state=read_state(context, messages[:-1]))
    return replace(context, state=following(state, {key: key for key in keys_in(state) & context.allowed}))


def _with_state(context: Context, answer: Answer, state: State) -> Answer:
    """The answer with the state after it, the document under discussion, and every document that it shows."""
    discussed = state.named or state.focus or tuple(context.allowed)
    focus = discussed[0] if len(discussed) == 1 else None
    quotations = [*answer.quotations, *(note.quotation for note in answer.notes if note.quotation)]
    parts: list[Citation | Row | Quotation] = [*answer.results, *answer.rows, *quotations]
    shown = [*answer.keys, *state.choices, focus, *(part.key for part in parts)]
    return replace(answer, state=state, focus=focus, keys=tuple(sorted({key for key in shown if key})))
