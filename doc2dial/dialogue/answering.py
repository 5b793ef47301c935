"""The choice to answer, ask back or decline."""

from collections.abc import Iterable, Sequence

from doc2dial.core.answer import Answer, Citation, Status
from doc2dial.core.document import Section
from doc2dial.dialogue.clauses import Clause, find_clause, reference_in
from doc2dial.dialogue.replies import place, reply_from, shortened, title_of
from doc2dial.dialogue.search import Search, are_rivals, search
from doc2dial.dialogue.shelf import Models
from doc2dial.dialogue.state import Turn
from doc2dial.dialogue.suggestions import follow_ups
from doc2dial.dialogue.weighing import Evidence, facts_asked, weigh
from doc2dial.retrieval import reader
from doc2dial.retrieval.passages import searchable
from doc2dial.retrieval.ranker import load_ranker
from doc2dial.retrieval.ranking import Candidate, shortlist
from doc2dial.retrieval.wording import content_terms

RESULTS = 5
_NEAREST, _CHOICES = 3, 6
_AS_LIKELY = 0.25  # of the leading document's probability
_SPEAKS_OF_IT = 0.0  # the judge's verdict
_ASKS_MORE = 3  # terms beside a clause's number: then the number is only part of a question


def answer_question(turn: Turn, models: Models, rejected: Section | None = None) -> Answer:
    found = search(turn.shelf, turn.query)
    if by_number := _by_number(turn, found, models):
        return by_number
    evidence = weigh(turn.query, turn.history, found, load_ranker(models.ranker), models, rejected)
    best, *others = evidence.candidates
    results = (turn.shelf.cite(best.key, best.section, evidence.highlight), *_cited(turn, others))[:RESULTS]
    asks_nothing = not content_terms(turn.query.turn) and not (
        turn.query.replies and any(map(str.isalnum, turn.query.turn))
    )
    if evidence.doubt > 0 or asks_nothing:
        return _declined(turn, results, _elsewhere(turn, found))
    if len(fitting := _fitting(turn, evidence)) > 1:
        return ask_which(turn, fitting, results)
    return answered(turn, results)


def answered(turn: Turn, results: Sequence[Citation]) -> Answer:
    best, query = results[0], turn.query
    reply = reply_from(turn.say, turn.shelf.document(best.key), best)
    suggestions = follow_ups(turn.shelf, turn.say, best.key, best.section, (query.asked, *query.questions))
    return Answer(Status.ANSWERED, reply, tuple(results), suggestions=suggestions, focus=best.key)


def ask_which(turn: Turn, keys: Sequence[int], results: Sequence[Citation] = ()) -> Answer:
    choices, lines = _offered(turn, keys)
    return Answer(Status.CLARIFY, "\n".join([turn.say("clarify"), *lines]), tuple(results), choices)


def _declined(turn: Turn, results: Sequence[Citation], elsewhere: Sequence[int] = ()) -> Answer:
    say, key = turn.say, turn.only
    results = sorted(results, key=lambda one: one.key not in turn.query.focus)
    nearest = [one for one in results if key in (None, one.key)][:_NEAREST]
    lines = [say("not_found") if key is None else say("not_found_in", title=turn.shelf.catalogue.title(key))]
    if nearest:
        lines += [say("nearest"), *(f"- {place(say, one, titled=key is None)}" for one in nearest)]
    choices, offers = _offered(turn, elsewhere)
    lines += [say("elsewhere"), *offers] if offers else []
    suggestions = () if key is None else follow_ups(turn.shelf, say, key, -1, turn.query.questions)
    return Answer(Status.NOT_FOUND, "\n".join(lines), tuple(results), choices, suggestions, focus=key)


def _offered(turn: Turn, keys: Sequence[int]) -> tuple[tuple[str, ...], list[str]]:
    titles = tuple(dict.fromkeys(turn.shelf.catalogue.title(key) for key in keys[:_CHOICES]))
    return titles, [turn.say("choice", number=number, title=title) for number, title in enumerate(titles, 1)]


def _cited(turn: Turn, candidates: Iterable[Candidate]) -> list[Citation]:
    return [turn.shelf.cite(one.key, one.section) for one in list(candidates)[:RESULTS]]


def _fitting(turn: Turn, evidence: Evidence) -> list[int]:
    """The rival products that the turn fits about equally, unless they all say the same."""
    leaders: dict[int, Candidate] = {}
    for one in evidence.candidates:
        leaders.setdefault(one.key, one)
    best, focus = evidence.candidates[0], turn.query.focus
    open_question = bool(focus) or not turn.query.replies
    fitting = [
        one
        for one in leaders.values()
        if (one.key in focus or not focus)
        and (one.probability >= _AS_LIKELY * best.probability or (open_question and _same_topic(turn, one, best)))
        and (one is best or are_rivals(turn.shelf, best.key, one.key))
    ]
    return [one.key for one in fitting] if len({one.section.text for one in fitting}) > 1 else [best.key]


def _same_topic(turn: Turn, one: Candidate, other: Candidate) -> bool:
    if facts_asked(turn.query, one) and facts_asked(turn.query, other):
        return True
    headings = [content_terms(title_of(candidate.section.heading)) for candidate in (one, other)]
    return bool(headings[0]) and headings[0] == headings[1]


def _elsewhere(turn: Turn, found: Search) -> list[int]:
    """A rival product that has what the one under discussion lacks."""
    if not found.rivals:
        return []
    key, number, _ = found.rivals[0]
    text = searchable(turn.shelf.document(key), turn.shelf.corpus.passages(key).spans[number])
    return [key] if reader.judge(turn.query.asked, [text])[0] > _SPEAKS_OF_IT else []


def _by_number(turn: Turn, found: Search, models: Models) -> Answer | None:
    """The clause that the turn asks for by its number. None if the turn is to be searched for like any other."""
    query, shelf = turn.query, turn.shelf
    if not (reference := reference_in(query.asked)):
        return None
    rest = query.asked
    for start, end in sorted(reference.spans, reverse=True):
        rest = f"{rest[:start]} {rest[end:]}"
    asks_more = len([term for term in content_terms(rest) if term.isascii() or len(term) > 1]) >= _ASKS_MORE
    nearest = shortlist(found.features, found.profiles, load_ranker(models.ranker).first)
    keys = dict.fromkeys([*(one.key for one in nearest), *(profile.key for profile in found.profiles)])
    keys = dict.fromkeys(key for key in keys if key in query.focus) or keys
    clauses: dict[int, Clause] = {key: one for key in keys if (one := find_clause(shelf.document(key), reference))}
    if asks_more and (not clauses or nearest[0].key not in clauses):
        return None
    if not clauses:
        return _declined(turn, _cited(turn, nearest))
    results: list[Citation] = []
    for key, clause in clauses.items():
        text, span = clause.section.text, shortened(clause.section.text, clause.span)
        if asks_more and not results and (part := reader.read(rest, clause.span.of(text), model=models.reader).span):
            span = part._replace(start=clause.span.start + part.start, end=clause.span.start + part.end)
        results.append(shelf.cite(key, clause.section, span if span.end > span.start else None))
    shown = {(one.key, one.section) for one in results}
    results += _cited(turn, (one for one in nearest if (one.key, one.section.index) not in shown))
    if len(clauses) > 1 and not asks_more:
        return ask_which(turn, list(clauses), results[:RESULTS])
    return answered(turn, results[:RESULTS])
