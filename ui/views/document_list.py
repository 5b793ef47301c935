"""The list of documents, and what an admin does to one or many of them."""

from typing import Literal

from doc2dial.core.errors import LibraryError, UnreadableFileError
from doc2dial.core.text import fold
from doc2dial.core.viewer import UNASSIGNED
from doc2dial.library import Change, Progress, Report, Stage
from doc2dial.ui.errors import explain
from doc2dial.ui.events import Position, Reply, SearchText, Visit
from doc2dial.ui.filters import FilterField, filter_of
from doc2dial.ui.views.view import ROWS, Keys, View, paging_of

Column = Literal["title", "collection", "pages", "facts", "version", "added_at"]

_FAILURES_SHOWN = 50


def documents(
    visit: Visit,
    search: SearchText = "",
    removed: bool = False,
    order: Column = "title",
    descending: bool = False,
    offset: Position = 0,
    **chosen: FilterField,
) -> Reply:
    library, admin = visit.library, visit.library.viewer.admin
    removed, filter = removed and admin, filter_of(chosen)
    within = library.narrowed(None, filter)
    paging = paging_of(library.count(search, removed=removed, within=within), offset)
    editions = library.documents(
        search, paging.offset, ROWS, removed=removed, order=order, descending=descending, within=within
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
        shown={
            "filter": filter,
            "collection": filter.collection,
            "removed": removed,
            "order": order,
            "descending": descending,
        },
        narrowed=bool(search) or filter.narrows,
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


def tag_form(visit: Visit, keys: Keys) -> Reply:
    editions = [visit.library.edition(key) for key in keys]
    had = sorted({tag for each in editions for tag in each.tags}, key=fold)
    known = visit.library.facets().tags
    return {"dialog": visit.render("document_list.tag_form", editions=editions, had=had, known=known)}


def tag_documents(
    visit: Visit, keys: Keys, add: str, had: list[str] | None = None, kept: list[str] | None = None
) -> Reply:
    """`had` are the tags that the form showed, and `kept` those that are still ticked."""
    visit.library.tag(*keys, add=[add], remove={*(had or ())} - {*(kept or ())})
    return {"notice": visit.say("tags_saved")}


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
        tag_form,
        tag_documents,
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
