"""Turns that ask about the library or a document as a whole, or about nothing."""

from itertools import islice

from doc2dial.core.answer import Answer, Status
from doc2dial.dialogue.answering import ask_which
from doc2dial.dialogue.language import heard, without
from doc2dial.dialogue.replies import one_line, place
from doc2dial.dialogue.state import Turn
from doc2dial.dialogue.suggestions import follow_ups, starters
from doc2dial.retrieval.wording import content_terms

_LISTED, _HEADINGS = 50, 200
_COURTESIES = ("greeting", "thanks", "help")


def courtesy(turn: Turn) -> Answer | None:
    kind = next((kind for kind in _COURTESIES if heard(kind, turn.query.turn.strip())), None)
    if kind is None:
        return None
    offered = () if kind == "thanks" else tuple(starters(turn.shelf.corpus, turn.shelf.keys))
    return Answer(Status.ANSWERED, turn.say(kind), suggestions=offered, focus=turn.only)


def catalogue(turn: Turn) -> Answer | None:
    if not heard("catalogue", turn.query.turn.strip()):
        return None
    shelf, say = turn.shelf, turn.say
    listed = islice((listing for key, listing in shelf.catalogue.listings.items() if key in shelf.keys), _LISTED)
    lines = [say("catalogue", count=len(shelf.keys))]
    lines += [f"- {say('catalogue_line', title=one_line(one.title), name=one.name)}" for one in listed]
    lines += [say("more", count=len(shelf.keys) - _LISTED)] if len(shelf.keys) > _LISTED else []
    return Answer(Status.ANSWERED, "\n".join(lines), suggestions=tuple(starters(shelf.corpus, shelf.keys)))


def wants_summary(turn: Turn) -> bool:
    """Either in so many words, or as "what is the Acme policy?"."""
    asked = without("kind", turn.query.asked)
    bare = not content_terms(without("summary", asked))
    return bool(
        turn.query.focus and heard("summary", turn.query.turn) and bare and (turn.named or content_terms(asked))
    )


def contents(turn: Turn) -> Answer | None:
    """The tree of a document, for a turn that asks for it or that only names the document."""
    shelf, say, asked = turn.shelf, turn.say, turn.query.asked
    wanted = (heard("contents", asked) and not content_terms(without("contents", asked))) or wants_summary(turn)
    if not wanted and not (turn.named and not content_terms(asked)):
        return None
    if (key := turn.only) is None:
        return ask_which(turn, sorted(turn.query.focus or shelf.keys))
    document, title = shelf.document(key), shelf.catalogue.title(key)
    headed = [section for section in document.sections if section.path]
    deepest = max((len(section.path) for section in headed), default=0)
    while deepest > 1 and sum(len(section.path) <= deepest for section in headed) > _HEADINGS:
        deepest -= 1
    lines = [say("contents" if headed else "no_contents", title=title)]
    lines += [
        f"{'  ' * (len(section.path) - 1)}- {say('place', path=one_line(section.heading), page=section.page)}"
        for section in headed
        if len(section.path) <= deepest
    ]
    results = tuple(shelf.cite(key, section) for section in document.sections[:1])
    lines = lines if wanted else [say("chosen", title=title)]
    lines += [say("source", place=place(say, one, titled=True), name=one.document) for one in results]
    return Answer(Status.ANSWERED, "\n".join(lines), results, (), follow_ups(shelf, say, key, -1, ()), focus=key)
