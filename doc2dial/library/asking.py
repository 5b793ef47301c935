"""Questions and searches, within what one viewer may see."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from doc2dial import dialogue
from doc2dial.core.answer import Answer, Citation, Message, State
from doc2dial.core.errors import InputError, LimitError, NotFoundError
from doc2dial.core.filters import Filter
from doc2dial.core.limits import Limits
from doc2dial.core.settings import Settings
from doc2dial.core.text import encodable
from doc2dial.dialogue.context import Context, allowed_keys
from doc2dial.dialogue.llm.endpoint import Endpoint
from doc2dial.dialogue.state import following, keys_in
from doc2dial.library.access import Access, Within
from doc2dial.library.checked import find as find_checked
from doc2dial.retrieval import evidence
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.options import Options
from doc2dial.retrieval.query import Query
from doc2dial.retrieval.search import search as search_passages

HISTORY_MESSAGES = 80
_MOST_RESULTS = 200


def validated_question(question: str, limits: Limits) -> str:
    if not question.strip():
        raise InputError("The question is empty. Type what you want to know.")
    if len(question) > limits.question_characters:
        raise LimitError(f"The question is over the limit of {limits.question_characters} characters. Shorten it.")
    return encodable(question)


def answers(
    access: Access, messages: Sequence[Message], within: Within, state: State | None = None
) -> Iterator[Answer]:
    """The answer, after its drafts if a language model writes it. `state` is that of the answer before."""
    settings = access.storage.settings
    if not messages or messages[-1].role != "user":
        raise InputError("The last message must be the user's question.")
    earlier = [Message(each.role, encodable(each.content)) for each in messages[-HISTORY_MESSAGES - 1 : -1]]
    longest = settings.limits.question_characters
    earlier = [Message("user", each.content[:longest]) if each.role == "user" else each for each in earlier]
    messages = [*earlier, Message("user", validated_question(messages[-1].content, settings.limits))]
    corpus = access.corpus()
    keys = _keys(access, corpus.listings, within)
    if isinstance(within, Filter) and corpus.listings and not keys:
        raise NotFoundError("No document matches the filter. Widen it, or take it off.")
    context = context_of(access, corpus, keys)
    state = state and _brought_up_to_date(access, corpus.listings, state)
    yield from dialogue.stream(context, messages, state, _endpoint(settings))


def context_of(access: Access, corpus: Corpus, keys: Collection[int] | None) -> Context:
    """What the dialogue needs to answer from the documents with these keys, or from all."""
    synonyms, checked = access.storage.settings.synonyms, partial(find_checked, access)
    return Context(corpus, allowed_keys(corpus, keys), options=_options(access), synonyms=synonyms, checked=checked)


def warm_up(access: Access) -> None:
    """Load the models by finding the starters. Nothing is sent to the phrasing endpoint."""
    if access.corpus().listings:
        evidence.prepare(_options(access))
        starters(access, None)


def starters(access: Access, within: Within) -> list[str]:
    corpus = access.corpus()
    return dialogue.starters(corpus, _keys(access, corpus.listings, within), _options(access))


def search(access: Access, query: str, limit: int, within: Within) -> list[Citation]:
    """Sections as the chat would rank them, each with its best passage as the highlight."""
    query = validated_question(query, access.storage.settings.limits)
    if not 0 < limit <= _MOST_RESULTS:
        raise LimitError(f"Ask for 1 to {_MOST_RESULTS} results.")
    corpus = access.corpus()
    found: dict[tuple[int, int], Citation] = {}
    matches = search_passages(corpus, Query(query), _keys(access, corpus.listings, within), _options(access), limit)
    for key, index, span, _ in matches:
        if len(found) < limit and (key, index) not in found:
            listing, section = corpus.listings[key], corpus.document(key).sections[index]
            place = listing.name, listing.title, section.path, section.page_at(span.start)
            found[key, index] = Citation(key, index, *place, section.text, span if span.end else None)
    return list(found.values())


def _endpoint(settings: Settings) -> Endpoint | None:
    if not settings.phrasing_url:
        return None
    key = settings.phrasing_key.get_secret_value() if settings.phrasing_key else None
    model = settings.phrasing_model or ""
    return Endpoint(settings.phrasing_url, model, key, settings.phrasing_timeout, settings.phrasing_size)


def _options(access: Access) -> Options:
    return Options(access.storage.settings.ranker_model, access.storage.settings.reader_model)


def _brought_up_to_date(access: Access, listed: Collection[int], state: State) -> State:
    """The state with each document in the version that answers now."""
    current = {key: key if key in listed else next(iter(access.answering([key])), None) for key in keys_in(state)}
    return following(state, {key: now for key, now in current.items() if now})


def _keys(access: Access, listed: Collection[int], within: Within) -> set[int] | None:
    """The listed keys of these documents."""
    if within is None:
        return None
    keys = access.resolved(within)
    unindexed = [key for key in keys if key not in listed]  # an import is under way, so an earlier key still answers
    return {key for key in (*keys, *(each.key for key in unindexed for each in access.history(key))) if key in listed}
