"""Turns about the library or a document as a whole, or about nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from doc2dial.core.answer import Answer, Note, Status
from doc2dial.core.schema import ValueType
from doc2dial.dialogue.cells.stored import stated_cells
from doc2dial.dialogue.cells.table import tabulated
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.handlers.question import ask_which
from doc2dial.dialogue.relations import relations_of
from doc2dial.dialogue.reply import one_line
from doc2dial.dialogue.request import Intent, Request
from doc2dial.dialogue.searching import scope_of
from doc2dial.dialogue.suggestions import follow_ups, starters_by_key

_LISTED = 50
_HEADINGS = 200
_PINNED_TITLES = 3
_FEWEST_VALUES = 3
_WORDY = (ValueType.CLAUSE, ValueType.PHRASE)


def courtesy(context: Context, request: Request) -> Answer:
    offered = {} if request.intent is Intent.THANKS else starters_by_key(context)
    message, keys = request.say(request.intent.value), tuple(offered.values())
    return Answer(Status.ANSWERED, message=message, suggestions=tuple(offered), keys=keys, confidence=1.0)


def documents(context: Context, request: Request) -> Answer:
    """A page of the titles."""
    say, listings = request.say, context.corpus.listings
    remaining = [key for key in listings if key in context.allowed][request.page * _LISTED :]
    lines = [say("documents_line", title=context.title(key), name=listings[key].name) for key in remaining[:_LISTED]]
    offered = starters_by_key(context)
    return Answer(
        Status.ANSWERED,
        message="\n- ".join([say("documents", count=len(context.allowed)), *lines]),
        notes=(Note(say("more", count=len(remaining) - _LISTED)),) if len(remaining) > _LISTED else (),
        suggestions=tuple(offered),
        keys=(*remaining[:_LISTED], *offered.values()),
        confidence=1.0,
    )


def unavailable(context: Context, request: Request) -> Answer:
    """The turn names a document that is not here, or that the pin keeps out."""
    say = request.say
    if request.kept_out is None:
        return Answer(Status.NOT_FOUND, message=say("missing", name=one_line(request.missing)), confidence=0.0)
    pinned = sorted(context.allowed)[:_PINNED_TITLES]
    titles = say("separator").join(map(context.title, pinned))
    message = say("kept_out", pinned=titles, title=context.title(request.kept_out))
    return Answer(Status.NOT_FOUND, message=message, keys=(*pinned, request.kept_out), confidence=0.0)


def _of_one_document(handler: Callable[[Context, Request, int], Answer]) -> Callable[[Context, Request], Answer]:
    """Give the handler the document under discussion, or ask which one is meant."""

    @wraps(handler)
    def handle(context: Context, request: Request) -> Answer:
        keys = request.documents or context.state.focus or sorted(scope_of(context, request))
        return handler(context, request, keys[0]) if len(keys) == 1 else ask_which(context, request, keys)

    return handle


@_of_one_document
def chosen(context: Context, request: Request, key: int) -> Answer:
    """The turn only names a document."""
    return _about(context, request, key, request.say("chosen", title=context.title(key)))


@_of_one_document
def contents(context: Context, request: Request, key: int) -> Answer:
    """The tree of headings, down to the deepest level at which it is not too long."""
    say = request.say
    headed = [section for section in context.corpus.document(key).sections if section.path]
    deepest = max((len(section.path) for section in headed), default=0)
    while deepest > 1 and sum(len(section.path) <= deepest for section in headed) > _HEADINGS:
        deepest -= 1
    lines = [say("contents" if headed else "no_contents", title=context.title(key))]
    lines += [
        f"{'  ' * (len(section.path) - 1)}- {say('place', path=one_line(section.heading), page=section.page)}"
        for section in headed
        if len(section.path) <= deepest
    ]
    return _about(context, request, key, "\n".join(lines))


@_of_one_document
def summary(context: Context, request: Request, key: int) -> Answer:
    """The values that the document states, or its contents if they are few."""
    relations = [one for one in relations_of(context.corpus, [key]) if one.type not in _WORDY]
    cells = [cell for relation in relations for cell in stated_cells(context, request.say, relation, [key]).values()]
    if len(cells) < _FEWEST_VALUES:
        return contents(context, request)
    return replace(tabulated(context, cells), message=request.say("summary", title=context.title(key)))


def _about(context: Context, request: Request, key: int, message: str) -> Answer:
    return Answer(
        Status.ANSWERED,
        message=message,
        results=tuple(context.cite(key, section.index) for section in context.corpus.document(key).sections[:1]),
        suggestions=follow_ups(context, request.say, key, (), ""),
        keys=(key,),
        confidence=1.0,
    )
