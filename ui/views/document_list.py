"""The list of documents, and what an admin does to one or many of them."""

from typing import Annotated, Literal

from pydantic import Field

from doc2dial.core.errors import LibraryError, UnreadableFileError
from doc2dial.core.viewer import UNASSIGNED
from doc2dial.library import Change, Progress, Report, Stage
from doc2dial.ui.errors import explain
from doc2dial.ui.events import Position, Reply, SearchText, Visit
from doc2dial.ui.views.view import ROWS, View, paging_of

Column = Literal["title", "collection", "pages", "facts", "version", "added_at"]
Keys = Annotated[list[Position], Field(min_length=1, max_length=ROWS)]

_FAILURES_SHOWN = 50


def documents(
    visit: Visit,
    search: SearchText = "",
    collection: str | None = None,
    removed: bool = False,
    order: Column = "title",
    descending: bool = False,
    offset: Position = 0,
) -> Reply:
    library, admin = visit.library, visit.library.viewer.admin
    removed = removed and admin
    paging = paging_of(library.count(search, collection=collection, removed=removed), offset)
    editions = library.documents(
        search, paging.offset, ROWS, collection=collection, removed=removed, order=order, descending=descending
    )
    failures = library.failures() if admin and not removed else []
    causes = [explain(UnreadableFileError(each.cause), visit.language, admin) for each in failures[:_FAILURES_SHOWN]]
    collections = library.collections()
    html = visit.render(
        "document_list.view",
        editions=editions,
        failures=list(zip(failures, causes, strict=False)),
        failed=len(failures),
        paging=paging,
        collections=collections,
        shown={"collection": collection, "removed": removed, "order": order, "descending": descending},
        narrowed=bool(search or collection),
        removed_count=library.count(removed=True) if admin else 0,
        admin=admin,
    )
    names = visit.render("library.collection_names", names=sorted(collections.keys() - {UNASSIGNED}))
    return {"parts": {"list": html, "collections": names}}


def name_form(visit: Visit, key: Position) -> Reply:
    return {"dialog": visit.render("document_list.name_form", edition=visit.library.edition(key))}


def rename_document(visit: Visit, key: Position, name: str, aliases: str, publisher: str, date: str) -> Reply:
    """`aliases` has one on each line."""
    edition = visit.library.rename(key, name, aliases=aliases.splitlines(), publisher=publisher, date=date)
    return {"notice": visit.say("document_renamed", title=edition.title)}


def reset_name(visit: Visit, key: Position) -> Reply:
    return {"notice": visit.say("document_renamed", title=visit.library.reset_name(key).title)}


def move_form(visit: Visit, keys: Keys) -> Reply:
    editions = [visit.library.edition(key) for key in keys]
    names = sorted(visit.library.collections().keys() - {UNASSIGNED})
    return {"dialog": visit.render("document_list.move_form", editions=editions, names=names)}


def move_documents(visit: Visit, keys: Keys, collection: str) -> Reply:
    visit.library.move(*keys, collection=collection)
    return {"notice": visit.say("documents_moved", count=len(keys), collection=collection.strip())}


def remove_documents(visit: Visit, keys: Keys) -> Reply:
    visit.library.remove(*keys)
    return {"notice": visit.say("documents_removed", count=len(keys))}


def restore_documents(visit: Visit, keys: Keys) -> Reply:
    _raise_failure(visit.library.reinstate(*keys))
    return {"notice": visit.say("documents_restored", count=len(keys))}


def reindex(visit: Visit, keys: Keys | None = None, ticket: str = "") -> Reply:
    """Read these documents again from their originals, or without keys redo whatever is stale."""
    with visit.reporting(ticket) as tell:

        def progress(now: Progress) -> None:
            tell(visit.say("reindexing", done=now.done, total=now.total))

        report = visit.library.reindex(*keys or (), stage=Stage.READING if keys else None, progress=progress)
    if keys:
        _raise_failure(report)
    redone = report.counts[Change.REDONE]
    return {"notice": visit.say("reindexed" if redone or report.failures else "nothing_stale", count=redone)}


def dismiss_failure(visit: Visit, failure: Position) -> Reply:
    visit.library.dismiss_failure(failure)
    return {"notice": ""}


VIEW = View(
    documents,
    (
        name_form,
        rename_document,
        reset_name,
        move_form,
        move_documents,
        remove_documents,
        restore_documents,
        reindex,
        dismiss_failure,
    ),
    search="search_documents",
)


def _raise_failure(report: Report) -> None:
    if report.failures:
        raise LibraryError(f"{report.failures[0].name}: {report.failures[0].error}")
