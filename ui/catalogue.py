"""The library's lists: documents, their facts side by side, and the questions that they did not answer."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from doc2dial.core.errors import LibraryError
from doc2dial.extraction.readers import SUFFIXES
from doc2dial.library import Change, Progress, Stage
from doc2dial.library.fact_table import Row
from doc2dial.ui.events import Position, Reply, Search, Visit

ROWS, FACT_ROWS, FAILURES_SHOWN = 50, 20, 50


class Paging(NamedTuple):
    """`total` is None where it is not counted."""

    offset: int
    shown: int
    step: int
    more: bool
    total: int | None = None


def library_frame(visit: Visit) -> Reply:
    library = visit.library
    limits, admin = library.settings.limits, library.viewer.admin
    collections = library.collections()
    return {"html": visit.render("library.frame", admin=admin, limits=limits, suffixes=SUFFIXES, names=collections)}


def documents(visit: Visit, search: Search = "", offset: Position = 0) -> Reply:
    library, admin = visit.library, visit.library.viewer.admin
    paging = _paging(library.count(search), offset, ROWS)
    failures = library.failures() if admin else []
    html = visit.render(
        "library.documents",
        editions=library.documents(search, paging.offset, ROWS),
        failures=failures[:FAILURES_SHOWN],
        failed=len(failures),
        paging=paging,
        searched=bool(search),
        admin=admin,
    )
    return {"parts": {"list": html}}


def facts(visit: Visit, search: Search = "", relations: str = "", offset: Position = 0) -> Reply:
    """`relations` are names with commas between. With none, each kind of document has a table of its own facts."""
    library, chosen = visit.library, [name for name in relations.split(",") if name]
    paging = _paging(library.count(search), offset, FACT_ROWS)
    table = library.fact_table(chosen, None, search, paging.offset, FACT_ROWS)
    groups = [(table.rows, chosen)] if chosen and table.rows else _by_schema(table.rows)
    labels, counts = visit.labels(), library.relations()
    labels = {name: labels.get(name, name) for name in (*counts, *chosen)}
    html = visit.render(
        "library.facts",
        groups=groups,
        chosen=chosen,
        labels=labels,
        query=urlencode({"relation": chosen, "search": search}, doseq=True),
        paging=paging,
    )
    return {"parts": {"list": html}}


def gaps(visit: Visit, offset: Position = 0) -> Reply:
    turns = visit.library.gaps(offset, ROWS + 1)
    paging = Paging(offset, len(turns[:ROWS]), ROWS, len(turns) > ROWS)
    return {"parts": {"list": visit.render("library.gaps", turns=turns[:ROWS], paging=paging)}}


def remove_document(visit: Visit, key: Position) -> Reply:
    report = visit.library.remove(key)
    return {"notice": visit.say("document_removed", name=report.outcomes[0].name)}


def reindex(visit: Visit, key: Position | None = None, ticket: str = "") -> Reply:
    """Read one document again from its original, or without a key redo whatever is stale."""
    with visit.reporting(ticket) as tell:

        def progress(now: Progress) -> None:
            tell(visit.say("reindexing", done=now.done, total=now.total))

        keys, stage = ((), None) if key is None else ((key,), Stage.READING)
        report = visit.library.reindex(*keys, stage=stage, progress=progress)
    if key is not None and report.failures:
        raise LibraryError(f"{report.failures[0].name}: {report.failures[0].error}")
    redone = report.counts[Change.REDONE]
    return {"notice": visit.say("reindexed" if redone or report.failures else "nothing_stale", count=redone)}


def dismiss_failure(visit: Visit, failure: Position) -> Reply:
    visit.library.dismiss_failure(failure)
    return {"notice": ""}


EVENTS = (library_frame, documents, facts, gaps, remove_document, reindex, dismiss_failure)


def _by_schema(rows: Sequence[Row]) -> list[tuple[Sequence[Row], list[str]]]:
    """The rows of each schema, the largest group first, with their relations."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.listing.schema].append(row)
    return [(group, _columns(group)) for group in sorted(groups.values(), key=len, reverse=True)]


def _columns(rows: Sequence[Row]) -> list[str]:
    """Relations with values, which compare at a glance, before those with clauses; then the most often stated."""
    stated = Counter(name for row in rows for name in row.cells)
    valued = {name for row in rows for name, cell in row.cells.items() if cell[0].fact.value}
    return sorted(stated, key=lambda name: (name not in valued, -stated[name]))


def _paging(total: int, offset: int, step: int) -> Paging:
    """Past the end, as after removing the last page's only row, it is the last page."""
    offset = min(offset, max(0, (total - 1) // step * step))
    return Paging(offset, min(step, total - offset), step, offset + step < total, total)
