"""Which documents state something, or meet a bound on a value."""

from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.answer import Answer, Finding, Note, Stance, Status
from doc2dial.core.document import Fact
from doc2dial.core.schema import Relation
from doc2dial.core.text import letters
from doc2dial.core.values import QUANTITIES
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.handlers.cells import ComparisonCell, fact_cell, read_cell, stated_facts, tabulated
from doc2dial.dialogue.language import content_words, without
from doc2dial.dialogue.relations import relation_asked
from doc2dial.dialogue.request import Request
from doc2dial.retrieval.terms import content_terms

_ROWS_A_PAGE = 50
_READ_A_PAGE = 10
_HITS = 200
_SILENT_TITLES = 20


def list_documents(context: Context, request: Request) -> Answer:
    """List the documents that fit: from stored facts if those match the question, or else by reading each one."""
    topic = without("listing", without("negation", request.topic))
    asked = relation_asked(context.corpus, topic, request.pool, of_value=request.bound is not None)
    if asked is None:
        return _by_reading(context, request)
    stated = stated_facts(context, asked.relation, request.pool)
    named = _named_values(request, asked.relation, stated)
    qualifier = asked.qualifier.difference(*map(content_words, named))
    if qualifier and len(stated_facts(context, asked.relation, list(stated)[:_ROWS_A_PAGE], qualifier)) < max(
        min(len(stated), _ROWS_A_PAGE), 1
    ):
        return _by_reading(context, request)
    if qualifier:
        stated = stated_facts(context, asked.relation, request.pool, qualifier)
    return _by_facts(context, request, asked.relation, stated, named)


def _named_values(request: Request, relation: Relation, stated: dict[int, list[Fact]]) -> set[str]:
    """The values, such as "New York", that the question gives by name."""
    values = {fact.value for facts in stated.values() for fact in facts if fact.value}
    typed = letters(request.topic)
    return set() if relation.type in QUANTITIES else {one for one in values if letters(one) and letters(one) in typed}


def _by_facts(
    context: Context, request: Request, relation: Relation, stated: dict[int, list[Fact]], named: set[str]
) -> Answer:
    say = request.say
    values = [fact.value for facts in stated.values() for fact in facts if fact.value]
    wanted = request.bound.kept(values) if request.bound else named or None
    meeting = {key: [fact for fact in facts if wanted is None or fact.value in wanted] for key, facts in stated.items()}
    silent = [key for key in request.pool if key not in stated]
    if request.negated and wanted is None:
        found: dict[int, list[Fact]] = {key: [] for key in silent}
        silent = []
    elif request.negated:
        found = {key: stated[key] for key, facts in meeting.items() if not facts}
    else:
        found = {key: facts for key, facts in meeting.items() if facts}
    remaining = list(found)[request.page * _ROWS_A_PAGE :]
    cells = [
        fact_cell(context, say, relation, key, found[key]) if found[key] else ComparisonCell(key, Finding.NOT_STATED)
        for key in remaining[:_ROWS_A_PAGE]
    ]
    message = say("matching", label=relation.labelled(say.chinese), count=len(found), total=len(request.pool))
    answer = _listed(context, request, cells, message, len(remaining) - _ROWS_A_PAGE, silent)
    return answer if answer.results else replace(answer, confidence=1.0)


def _by_reading(context: Context, request: Request) -> Answer:
    """One page of documents is read, the likeliest first. Those that we are unsure of are listed last, as such."""
    say, total = request.say, len(request.pool)
    topic = without("negation", request.topic) if request.negated else request.topic
    weights = dict.fromkeys(content_terms(topic), 1.0)
    hits = context.corpus.index.by_words(weights, _HITS, request.pool) if weights else []
    keys = list(dict.fromkeys([*(hit.key for hit in hits), *request.pool]))
    read = min((request.page + 1) * _READ_A_PAGE, total)
    cells = [read_cell(context, request, key, topic) for key in keys[request.page * _READ_A_PAGE : read]]
    fitting = _fitting(request, cells)
    unsure = [cell for cell in cells if cell.finding is Finding.UNSURE or _lacks_value(request, cell)]
    silent = [cell.key for cell in cells if cell.finding is Finding.NOT_STATED and cell not in fitting]
    whole = read == total and not request.page
    message = say("looked_up_all" if whole else "looked_up", read=read, total=total, count=len(fitting))
    doubtful = [replace(cell, finding=Finding.UNSURE, stance=None) for cell in unsure]
    return _listed(context, request, fitting + doubtful, message, total - read, silent)


def _fitting(request: Request, cells: Sequence[ComparisonCell]) -> list[ComparisonCell]:
    """The cells that meet the question: within its bound, and covered unless it asks for what is not."""
    stated = [cell for cell in cells if cell.finding is Finding.STATED and not _lacks_value(request, cell)]
    if request.bound:
        kept = request.bound.kept([normal for cell in stated for normal in cell.normals])
        return [cell for cell in stated if kept.isdisjoint(cell.normals) == request.negated]
    if not request.negated:
        return [cell for cell in stated if cell.stance is not Stance.EXCLUDED]
    silent = [cell for cell in cells if cell.finding is Finding.NOT_STATED]
    return [cell for cell in stated if cell.stance is Stance.EXCLUDED] + silent


def _lacks_value(request: Request, cell: ComparisonCell) -> bool:
    return request.bound is not None and cell.finding is Finding.STATED and not cell.normals


def _listed(
    context: Context,
    request: Request,
    cells: Sequence[ComparisonCell],
    message: str,
    unread: int,
    silent: Sequence[int],
) -> Answer:
    say, named = request.say, silent[:_SILENT_TITLES]
    titles = [*map(context.title, named), *[say("others", count=len(silent) - len(named))] * (len(silent) > len(named))]
    notes = [Note(say("silent", titles=say("separator").join(titles)))] if silent else []
    notes += [Note(say("more", count=unread))] if unread > 0 else []
    answer = tabulated(context, cells)
    # "None of them" is an answer, unless it rests on documents that we could not read with confidence.
    doubtful = answer.status is Status.NOT_FOUND and any(cell.finding is Finding.UNSURE for cell in cells)
    status = Status.NOT_FOUND if doubtful else Status.ANSWERED
    return replace(answer, status=status, message=message, notes=tuple(notes), keys=tuple(named))
