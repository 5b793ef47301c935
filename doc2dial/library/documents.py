"""Listing the documents that a viewer may see, and opening their versions, files and pages."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

from doc2dial.core.blocks import Box
from doc2dial.core.document import Document, Span, section_at
from doc2dial.core.errors import InputError, LibraryError, NotFoundError
from doc2dial.core.filters import Filter
from doc2dial.core.records import Edition, Failure
from doc2dial.core.text import fold
from doc2dial.library.access import Access, Within
from doc2dial.store import documents, lookup
from doc2dial.store.lookup import Collections, Order

if TYPE_CHECKING:
    from PIL.Image import Image


class Facets(NamedTuple):
    """What documents can be filtered by: each value in alphabetical order, with how many documents have it."""

    tags: dict[str, int]
    kinds: dict[str, int]
    publishers: dict[str, int]


def listed(
    access: Access,
    search: str = "",
    offset: int = 0,
    limit: int | None = None,
    collection: str | None = None,
    removed: bool = False,
    order: Order = "name",
    descending: bool = False,
    within: Within = None,
) -> list[Edition]:
    if order not in get_args(Order):
        raise InputError(f"Documents cannot be ordered by {order}. Choose from: {', '.join(get_args(Order))}.")
    collections = _collections(access, collection, removed)
    if order == "title":
        whole = listed(access, search, collection=collection, removed=removed, within=within)
        return sorted(whole, key=lambda each: fold(each.title), reverse=descending)[offset:][:limit]
    if within is not None:
        whole = listed(access, search, 0, None, collection, removed, order, descending)
        keys = (
            {each.key for each in whole if within.matches(each)}
            if isinstance(within, Filter)
            else access.resolved(within)
        )
        return [each for each in whole if each.key in keys][offset:][:limit]
    with access.storage.database.read() as connection:
        found = lookup.listed(connection, collections, search, offset, limit, removed, order, descending)
    return access.shown(found)


def count(access: Access, search: str, collection: str | None, removed: bool, within: Within) -> int:
    if within is not None:
        return len(listed(access, search, collection=collection, removed=removed, within=within))
    collections = _collections(access, collection, removed)
    with access.storage.database.read() as connection:
        return lookup.count(connection, collections, search, removed)


def _collections(access: Access, collection: str | None, removed: bool) -> Collections:
    """The collections to list, or None for all. Only admins may list removed documents."""
    if removed:
        access.as_admin()
    if collection is None:
        return access.collections
    return [collection] if access.viewer.sees(collection) else []


def narrowed(access: Access, within: Within, filter: Filter) -> Within:
    if not filter.narrows:
        return within
    if within is None:
        return filter
    if keys := access.resolved(within) & access.resolved(filter):
        return keys
    raise NotFoundError("No document matches the filter among those that were named.")


def facets(access: Access) -> Facets:
    editions = access.current()
    return Facets(
        _counted(tag for each in editions for tag in each.tags),
        _counted(each.identity.kind for each in editions),
        _counted(each.identity.publisher for each in editions),
    )


def _counted(values: Iterable[str]) -> dict[str, int]:
    """Values that differ only in case count as one, under the first spelling."""
    spellings: dict[str, str] = {}
    counts = Counter(spellings.setdefault(fold(value), value) for value in values if value)
    return {value: counts[value] for value in sorted(counts, key=fold)}


def collection_sizes(access: Access) -> dict[str, int]:
    with access.storage.database.read() as connection:
        return lookup.collection_sizes(connection, access.collections)


def versions(access: Access, key: int) -> list[Edition]:
    return list({edition.version: edition for edition in access.history(key)}.values())


def previous(access: Access, key: int) -> Edition:
    edition = access.edition(key)
    if earlier := [each for each in versions(access, key) if each.version < edition.version]:
        return earlier[-1]
    raise NotFoundError(f"{edition.name} has no earlier version. Name a second document to compare it with.")


def load(access: Access, key: int) -> Document:
    return access.storage.document(access.edition(key).key)


def original(access: Access, key: int) -> Path:
    edition = access.edition(key)
    path = access.storage.originals.path(edition.file)
    if not path.is_file():
        raise LibraryError(f"The original of {edition.name} is missing. Run `doc2dial check --repair`.")
    return path


def page_image(access: Access, key: int, page: int, scale: float) -> "Image":
    from doc2dial.extraction.pages import render_page

    document = load(access, key)
    if not 1 <= page <= len(document.pages):
        raise NotFoundError(f"{document.source} has no page {page} to show.")
    return render_page(original(access, key), page, scale)


def boxes(access: Access, key: int, section: int, span: Span | None, in_heading: bool) -> list[Box]:
    from doc2dial.extraction.pages import boxes_of

    document = load(access, key)
    part = section_at(document, section)
    text, runs = (part.heading, part.heading_runs) if in_heading else (part.text, part.runs)
    return boxes_of(original(access, key), text, runs, span or Span(0, len(text))) if document.pages else []


def failures(access: Access) -> list[Failure]:
    with access.as_admin().database.read() as connection:
        return documents.failures(connection)


def dismiss_failure(access: Access, failure_id: int) -> None:
    if any(failure.id == failure_id for failure in failures(access)):
        with access.as_admin().database.write() as connection:
            documents.note_failure(connection, failure_id, None)
