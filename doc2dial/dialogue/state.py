"""How the state of a conversation follows from a request and the reply to it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from doc2dial.core.answer import Answer, Excerpt, Exchange, State, Status
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import content_words, said, without
from doc2dial.dialogue.names.features import is_topical
from doc2dial.dialogue.quotations import excerpts_of
from doc2dial.dialogue.request import COURTESIES, MOVES, Intent, Request

_EXCHANGES_KEPT = 8


@dataclass(frozen=True, slots=True)
class ReplyOutcome:
    """What a reply did, whether it is known as data or read back from its text.

    `sources` are the documents that it drew on. `foreign_reply` is its text, if another assistant wrote it.
    `stranger` holds words of the turn that it took for the name of an absent document.
    """

    answered: bool
    quoted: tuple[Excerpt, ...] = ()
    sources: tuple[int, ...] = ()
    choices: tuple[int, ...] = ()
    foreign_reply: str = ""
    stranger: str = ""


def outcome_of(context: Context, answer: Answer) -> ReplyOutcome:
    quoted = tuple(excerpt for quotation in answer.quotations for excerpt in excerpts_of(quotation))
    choices = tuple(key for title in answer.choices if (key := context.directory.by_title.get(title)))
    answered, sources = answer.status is Status.ANSWERED, tuple(one.key for one in quoted[:1])
    return ReplyOutcome(answered, quoted, sources, choices, stranger=stranger_of(answer.message))


def stranger_of(message: str) -> str:
    """The words that this message says are no document's name and in no clause, if it says so."""
    return (said("stranger_unsure", message) or said("stranger", message) or {}).get("name", "")


def advance(context: Context, request: Request, outcome: ReplyOutcome) -> State:
    """The state after this request has had this outcome."""
    state = context.state
    question = request.question.replace(outcome.stranger, "") if outcome.stranger else request.question
    asks_anew = content_words(without("kind", without("comparing", question)))
    # After "and Aviva?", which names nothing here, the last question still stands.
    if request.intent in COURTESIES or ((request.intent is Intent.UNAVAILABLE or outcome.stranger) and not asks_anew):
        return state
    if request.intent in MOVES:
        if not (outcome.quoted and state.exchanges):
            return state
        shown = replace(state.exchanges[0], quoted=outcome.quoted)
        passed = tuple(dict.fromkeys([*state.rejected, *(one[:2] for one in state.exchanges[0].quoted[:1])]))
        return replace(state, exchanges=(shown, *state.exchanges[1:]), rejected=passed, choices=(), progress=1)
    earlier = state.exchanges[1:] if request.repeats else state.exchanges
    exchange = Exchange(question, outcome.quoted, outcome.foreign_reply)
    named = _named(context, request, outcome)
    return State(
        named=named,
        comparing=request.intent is Intent.COMPARE or (request.intent is Intent.UNAVAILABLE and state.comparing),
        focus=_focus(state, request, outcome) if not named else _among(named, state, request),
        exchanges=(exchange, *earlier)[:_EXCHANGES_KEPT],
        rejected=request.rejected,
        choices=outcome.choices,
        progress=request.page + 1 if request.intent in (Intent.LIST, Intent.DOCUMENTS, Intent.COMPARE) else 0,
        earlier=state.earlier if named == state.named else state.named,
    )


def following(state: State, keys: Mapping[int, int]) -> State:
    """The state with each document under the key that `keys` gives it now. Others are forgotten.

    Places in a document that has a new key are forgotten too, since its text may have changed.
    """

    def moved(old: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(keys[key] for key in old if key in keys))

    exchanges = tuple(
        replace(exchange, quoted=tuple(one for one in exchange.quoted if keys.get(one.key) == one.key))
        for exchange in state.exchanges
    )
    named = moved(state.named)
    return replace(
        state,
        named=named,
        comparing=state.comparing and len(named) > 1,
        focus=moved(state.focus),
        earlier=moved(state.earlier),
        exchanges=exchanges,
        rejected=tuple(place for place in state.rejected if keys.get(place[0]) == place[0]),
        choices=moved(state.choices) if all(key in keys for key in state.choices) else (),
    )


def keys_in(state: State) -> set[int]:
    """Every document that the state refers to."""
    quoted = (excerpt.key for exchange in state.exchanges for excerpt in exchange.quoted)
    return {*state.named, *state.focus, *state.earlier, *state.choices, *quoted, *(key for key, _ in state.rejected)}


def _named(context: Context, request: Request, outcome: ReplyOutcome) -> tuple[int, ...]:
    """The documents to stay in. If a name was ambiguous or doubtful, keep the document that answered."""
    documents, sources = request.documents, outcome.sources
    if outcome.foreign_reply and not any(context.corpus.listings[key].schema for key in documents):
        return ()  # another assistant moves freely between guides and articles, so they are only kept in focus
    if request.intent is Intent.COMPARE or not (sources and outcome.answered):
        return documents
    if documents:
        # Only another assistant can have answered from elsewhere, and the conversation has then moved on.
        return tuple(key for key in documents if key in sources)
    return tuple(key for key in request.likely if key in sources and not is_topical(context.corpus.listings[key]))


def _among(named: tuple[int, ...], state: State, request: Request) -> tuple[int, ...]:
    """Of several documents that one name fits, the likelier ones."""
    return tuple(key for key in request.likely or state.focus if key in named and len(named) > 1)


def _focus(state: State, request: Request, outcome: ReplyOutcome) -> tuple[int, ...]:
    if request.intent is Intent.LIST:
        return ()
    if outcome.sources and outcome.answered:
        return tuple(key for key in state.focus if key in outcome.sources) or outcome.sources
    return request.documents or state.focus or request.likely
