"""A turn, parsed once: what it wants, of which documents, and about what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from doc2dial.core.text import is_chinese
from doc2dial.dialogue.bounds import Bound, read_bound
from doc2dial.dialogue.clause_numbers import Reference, reference_in
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import Speech, content_words, heard, ordinal_in, without
from doc2dial.dialogue.names.naming import Naming, read_names
from doc2dial.dialogue.pools import listed_pool
from doc2dial.dialogue.relations import relation_asked, relations_of
from doc2dial.dialogue.relisting import relisted

MOST_COMPARED = 8
MOST_CHOICES = 6
_CHARACTERS_READ = 4000


class Intent(StrEnum):
    GREETING = "greeting"
    THANKS = "thanks"
    HELP = "help"
    DOCUMENTS = "documents"
    MORE = "more"
    NEXT = "next"
    PREVIOUS = "previous"
    UNAVAILABLE = "unavailable"
    CHOOSE = "choose"
    CONTENTS = "contents"
    SUMMARY = "summary"
    CLAUSE = "clause"
    COMPARE = "compare"
    LIST = "list"
    QUESTION = "question"


COURTESIES = (Intent.GREETING, Intent.THANKS, Intent.HELP)
MOVES = (Intent.MORE, Intent.NEXT, Intent.PREVIOUS)


@dataclass(frozen=True, slots=True)
class Request:
    """`question` is the turn's `text` without names of documents. `topic` also lacks the words that compare or list.

    `documents` were named, now or earlier, and limit the search; `likely` ones are preferred in it. `missing` is a
    name that no document has, and `kept_out` a document that the pin excludes. A list is drawn from `pool`.
    A turn such as "and Larkspur?" `repeats` the last question. `page` counts from 0 in a reply that has several.
    """

    intent: Intent
    question: str
    say: Speech
    topic: str = ""
    text: str = ""
    documents: tuple[int, ...] = ()
    likely: tuple[int, ...] = ()
    missing: str = ""
    kept_out: int | None = None
    pool: tuple[int, ...] = ()
    negated: bool = False
    bound: Bound | None = None
    reference: Reference | None = None
    repeats: bool = False
    rejected: tuple[tuple[int, int], ...] = ()
    page: int = 0


def parse(context: Context, turn: str) -> Request:
    """Read a turn in the light of the conversation's state."""
    text = turn.strip()[:_CHARACTERS_READ]
    return _command(context, text) or _choice(context, text) or _follow_up(context, text) or _question(context, text)


def _command(context: Context, text: str) -> Request | None:
    """Parse a greeting or a command such as "more". None for any other turn."""
    state, say = context.state, _speech(context, text)
    if state.exchanges and heard("wrong", text):
        shown = [(excerpt.key, excerpt.section) for excerpt in state.exchanges[0].quoted[:1]]
        return replace(_repeated(context, state.named, state.comparing), rejected=(*state.rejected, *shown))
    intent = next((one for one in (*COURTESIES, Intent.DOCUMENTS, *MOVES) if heard(one.value, text)), None)
    if intent is Intent.MORE and state.exchanges and not state.exchanges[0].quoted:
        last = _repeated(context, state.named, state.comparing)
        if last.intent in (Intent.LIST, Intent.DOCUMENTS, Intent.COMPARE):
            return replace(last, page=state.progress)
    return Request(intent, text, say, documents=state.named) if intent else None


def _choice(context: Context, text: str) -> Request | None:
    """A turn that picks from the choices just offered, or asks to compare them."""
    choices = context.state.choices
    if not choices or not context.state.exchanges:
        return None
    if len(choices) > 1 and heard("compare_choices", text):
        request = _repeated(context, choices, several=True)
        if len(choices) < MOST_CHOICES:
            return request
        schemas = {context.corpus.listings[key].schema for key in choices}
        pool = context.state.named or [key for key in context.allowed if context.corpus.listings[key].schema in schemas]
        return replace(
            request,
            intent=Intent.LIST,
            documents=context.state.named,
            pool=tuple(dict.fromkeys([*choices, *sorted(pool)])),
        )
    position = 0 if len(choices) == 1 and heard("agreement", text) else ordinal_in(text)
    if position is not None:
        picked = list(choices[position : position + 1])
    else:
        words = content_words(text)
        picked = [key for key in choices if context.title(key) == text]
        picked = picked or [key for key in choices if words and words <= content_words(context.title(key))]
    return _repeated(context, picked) if len(picked) == 1 else None


def _follow_up(context: Context, text: str) -> Request | None:
    """A turn that compares the last two documents ("which is longer?"), or asks the last list anew ("and dental?")."""
    state = context.state
    if not state.exchanges:
        return None
    pair = state.named if state.comparing else tuple(dict.fromkeys([*state.earlier, *state.named]))
    if heard("compare_last", text) and 1 < len(pair) <= MOST_COMPARED and state.named:
        return _repeated(context, pair, several=True)
    is_after_a_list = state.progress and not (state.named or state.focus)
    question = relisted(state.exchanges[0].question, text) if is_after_a_list else ""
    if not question or read_names(context.corpus, text, (), ()).named:
        return None
    return _listing(context, Request(Intent.QUESTION, question, _speech(context, text)))


def _question(context: Context, text: str) -> Request:
    state = context.state
    pinned = context.allowed if len(context.allowed) < len(context.directory.keys) else ()
    current = state.named or state.focus or (pinned if len(pinned) <= MOST_COMPARED else ())
    labels = [label for one in relations_of(context.corpus) for label in (one.label, one.label_zh)]
    naming = read_names(context.corpus, text, current, labels)
    named = [key for key in naming.named if key in context.allowed]
    outside = [key for key in naming.named if key not in context.allowed and (naming.several or not named)]
    if naming.missing or outside:
        request = Request(Intent.UNAVAILABLE, naming.rest, _speech(context, text), documents=state.named)
        return replace(request, missing=naming.missing, kept_out=next(iter(outside), None))
    documents, several = _documents(context, text, naming, named)
    asked = without("comparing", naming.rest) if several else naming.rest
    # "Compare A and B" starts afresh, where "and B?" or "how does that compare with B?" goes on.
    afresh = heard("summary", text) or (naming.several and heard("compare", text))
    if named and state.exchanges and not content_words(asked) and not afresh:
        return _repeated(context, documents, several)
    request = _classified(context, text, naming.rest, documents, several, named_now=bool(named))
    return replace(request, text=text, likely=tuple(key for key in naming.likely if key in context.allowed))


def _documents(context: Context, text: str, naming: Naming, named: list[int]) -> tuple[Sequence[int], bool]:
    """The documents that the turn is about, and whether it is asked of each of them."""
    state = context.state
    if not named:
        return state.named, state.comparing
    earlier = [key for key in state.named or state.focus if key not in named]
    if not naming.several and heard("compare", text):
        if earlier and (state.comparing or len(earlier) == 1) and not set(named) & set(state.named or state.focus):
            return [*earlier, *named], True
        return named, 1 < len(named) <= MOST_COMPARED
    return named, naming.several


def _repeated(context: Context, documents: Sequence[int], several: bool = False) -> Request:
    """The last question again, of these documents."""
    question = context.state.exchanges[0].question
    if heard(Intent.DOCUMENTS.value, question):
        intent = Intent.CHOOSE if documents != context.state.named else Intent.DOCUMENTS
        return Request(intent, question, _speech(context, question), documents=tuple(documents), repeats=True)
    named_now = tuple(documents) != context.state.named
    return replace(_classified(context, question, question, documents, several, named_now), repeats=True)


def _classified(
    context: Context, text: str, question: str, documents: Sequence[int], several: bool, named_now: bool
) -> Request:
    """The request of a turn whose names have been read. `question` is `text` without them."""
    say, negated = _speech(context, question if content_words(question) else text), bool(heard("negation", question))
    request = Request(Intent.QUESTION, question, say, topic=question, documents=tuple(documents), negated=negated)
    if several and len(documents) > 1:
        words = heard("list", question)
        topic = without("comparing", without("list", question) if words and not words["sort"] else question)
        return replace(request, intent=Intent.COMPARE, topic=topic, documents=request.documents[:MOST_COMPARED])
    if not named_now and (listing := _listing(context, request)):
        return listing
    if heard("contents", question) and not content_words(without("contents", question)):
        return replace(request, intent=Intent.CONTENTS)
    if _wants_summary(context, text, question, named_now):
        return replace(request, intent=Intent.SUMMARY)
    if named_now and not content_words(question) and not reference_in(question):
        return replace(request, intent=Intent.CHOOSE)
    if reference := reference_in(question):
        return replace(request, intent=Intent.CLAUSE, reference=reference)
    return request


def _listing(context: Context, request: Request) -> Request | None:
    """The request as a list, if it is one. Within a document, "which plans...?" is not, and "which policies...?" is."""
    question, state = request.question, context.state
    inside = bool(state.named or state.focus) or len(context.allowed) == 1
    words = heard("list", question)
    if not (words or heard("compare_outright", question)) or (inside and not heard("whole_documents", question)):
        return None
    bound, topic = read_bound(without("comparing", without("list", question)))
    asked = relation_asked(context.corpus, without("negation", topic), of_value=bound is not None)
    is_of_a_value = (asked and (words or asked.by_label)) or (bound and heard("expiry", topic))
    if not is_of_a_value and not heard("whole_documents", question):
        return None
    if not (pool := listed_pool(context, words, asked)):
        return None
    negated = bool(heard("negation", topic))
    return replace(request, intent=Intent.LIST, topic=topic, documents=(), pool=pool, bound=bound, negated=negated)


def _wants_summary(context: Context, text: str, question: str, named_now: bool) -> bool:
    """Whether the turn asks for a summary, outright or as "what is the Acme policy?"."""
    asked = without("kind", question)
    in_document = named_now or bool(context.state.named or context.state.focus) or len(context.allowed) == 1
    bare = not content_words(without("summary", asked))
    return bool(in_document and heard("summary", text) and bare and (named_now or content_words(asked)))


def _speech(context: Context, text: str) -> Speech:
    """Choose the reply's language: that of the text, or of the last question if the text has no letters."""
    texts = (text, *(exchange.question for exchange in context.state.exchanges))
    worded = next((one for one in texts if any(map(str.isalpha, one))), "")
    return Speech(is_chinese(worded) or bool(heard("chinese_question", worded)))
