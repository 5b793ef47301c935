"""Which documents state something, or meet a bound on a value."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from doc2dial.core.answer import Answer, Finding, Note, Stance, Status
from doc2dial.core.document import Fact
from doc2dial.core.schema import Relation
from doc2dial.core.text import letters
from doc2dial.core.values import QUANTITIES
from doc2dial.dialogue.bounds import Bound
from doc2dial.dialogue.cells.answering import answer_cell
from doc2dial.dialogue.cells.cell import ComparisonCell
from doc2dial.dialogue.cells.stored import fact_cell, stated_facts
from doc2dial.dialogue.cells.table import tabulated
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.expiry import expiry_cell
from doc2dial.dialogue.language import Speech, content_words, heard, without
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
    if request.bound and heard("expiry", topic) and not content_words(without("expiry", topic)):
        return _by_expiry(context, request, request.bound)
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
    unlike = [key for key, facts in stated.items() if not _applies(request.bound, [one.value for one in facts])]
    if request.negated and wanted is None:
        found: dict[int, list[Fact]] = {key: [] for key in silent}
        silent = []
    elif request.negated:
        found = {key: stated[key] for key, facts in meeting.items() if not facts and key not in unlike}
    else:
        found = {key: facts for key, facts in meeting.items() if facts}
    remaining = list(found)[request.page * _ROWS_A_PAGE :]
    cells = [
        fact_cell(context, say, relation, key, found[key]) if found[key] else ComparisonCell(key, Finding.NOT_STATED)
        for key in remaining[:_ROWS_A_PAGE]
    ]
    message = say("matching", label=relation.labelled(say.chinese), count=len(found), total=len(request.pool))
    answer = _listed(
        context, request, cells, message, len(remaining) - _ROWS_A_PAGE, {"not_comparable": unlike, "silent": silent}
    )
    return answer if answer.results else replace(answer, confidence=1.0)


def _by_expiry(context: Context, request: Request, bound: Bound) -> Answer:
    """The documents whose end date meets the bound, the earliest first."""
    say = request.say
    cells = {key: expiry_cell(context, say, key) for key in request.pool}
    known = [cell for cell in cells.values() if cell]
    kept = bound.kept([normal for cell in known for normal in cell.normals])
    found = sorted(
        (cell for cell in known if kept.isdisjoint(cell.normals) == request.negated), key=lambda one: one.normals
    )
    remaining = found[request.page * _ROWS_A_PAGE :]
    message = say("matching", label=say("expiry"), count=len(found), total=len(cells))
    left_out = {"no_expiry": [key for key, cell in cells.items() if not cell]}
    answer = _listed(context, request, remaining[:_ROWS_A_PAGE], message, len(remaining) - _ROWS_A_PAGE, left_out)
    return answer if answer.results else replace(answer, confidence=1.0)


def _by_reading(context: Context, request: Request) -> Answer:
    """One page of documents is read, the likeliest first. Those that we are unsure of are listed last, as such."""
    say, total = request.say, len(request.pool)
    topic = without("negation", request.topic) if request.negated else request.topic
    weights = dict.fromkeys(content_terms(topic), 1.0)
    hits = context.corpus.index.by_words(weights, _HITS, request.pool) if weights else []
    keys = list(dict.fromkeys([*(hit.key for hit in hits), *request.pool]))
    read = min((request.page + 1) * _READ_A_PAGE, total)
    cells = [answer_cell(context, request, key, topic) for key in keys[request.page * _READ_A_PAGE : read]]
    fitting = _fitting(request, cells)
    unsure = [cell for cell in cells if cell.finding is Finding.UNSURE or _lacks_value(request, cell)]
    silent = [cell.key for cell in cells if cell.finding is Finding.NOT_STATED and cell not in fitting]
    whole = read == total and not request.page
    message = say("looked_up_all" if whole else "looked_up", read=read, total=total, count=len(fitting))
    doubtful = [replace(cell, finding=Finding.UNSURE, stance=None) for cell in unsure]
    return _listed(context, request, fitting + doubtful, message, total - read, {"silent": silent})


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
    return cell.finding is Finding.STATED and not _applies(request.bound, cell.normals)


def _applies(bound: Bound | None, values: Sequence[str | None]) -> bool:
    return bound is None or any(value and bound.applies_to(value) for value in values)


def _listed(
    context: Context,
    request: Request,
    cells: Sequence[ComparisonCell],
    message: str,
    unread: int,
    left_out: Mapping[str, Sequence[int]],
) -> Answer:
    """`left_out` holds the documents that get no row, by the string that says why."""
    say = request.say
    named = tuple(key for keys in left_out.values() for key in keys[:_SILENT_TITLES])
    notes = [Note(say(why, titles=_titles(context, say, keys))) for why, keys in left_out.items() if keys]
    notes += [Note(say("more", count=unread))] if unread > 0 else []
    answer = tabulated(context, cells)
    # "None of them" is an answer, unless it rests on documents that we could not read with confidence.
    doubtful = answer.status is Status.NOT_FOUND and any(cell.finding is Finding.UNSURE for cell in cells)
    status = Status.NOT_FOUND if doubtful else Status.ANSWERED
    return replace(answer, status=status, message=message, notes=tuple(notes), keys=named)


def _titles(context: Context, say: Speech, keys: Sequence[int]) -> str:
    titles = [context.title(key) for key in keys[:_SILENT_TITLES]]
    others = [say("others", count=len(keys) - len(titles))] if len(keys) > len(titles) else []
    return say("separator").join(titles + others)
