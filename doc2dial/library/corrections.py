"""Making, listing and undoing corrections. Each change returns the document's key afterwards."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from doc2dial.core.corrections import Correction, ListedCorrection, StoredCorrection
from doc2dial.core.document import Fact, Span
from doc2dial.core.errors import LibraryError, NotFoundError
from doc2dial.core.report import Change, Report
from doc2dial.library import activity, anchors
from doc2dial.library.access import Access
from doc2dial.library.documents import load
from doc2dial.library.facts import check_relations
from doc2dial.store import corrections, documents
from doc2dial.store.activity import Action
from doc2dial.store.database import Connection
from doc2dial.store.records import Record


def listed(access: Access, key: int | None) -> list[ListedCorrection]:
    """The corrections of this key's document, or of every document that answers."""
    storage = access.as_admin()
    chosen = None if key is None else [access.edition(key).document]
    with storage.database.read() as connection:
        records = [documents.get(connection, each) for each in chosen or corrections.corrected_documents(connection)]
        return [each for record in records if chosen or record.key for each in _listed(connection, record)]


def correct_heading(access: Access, key: int, section: int, title: str | None, level: int | None) -> int:
    access.as_admin()
    return _store(access, key, anchors.altered(anchors.of_heading(load(access, key), section), title, level))


def remove_heading(access: Access, key: int, section: int) -> int:
    access.as_admin()
    return _store(access, key, replace(anchors.of_heading(load(access, key), section), level=None, title=None))


def add_heading(access: Access, key: int, section: int, span: Span, level: int | None) -> int:
    access.as_admin()
    return _store(access, key, anchors.new_heading(load(access, key), section, span, level))


def correct_fact(access: Access, key: int, old: Fact | None, new: Fact | None) -> int:
    access.as_admin()
    check_relations(access, [new.relation] if new else [])
    return _store(access, key, anchors.of_facts(load(access, key), old, new))


def undo(access: Access, key: int, correction_id: int) -> int:
    if all(each.id != correction_id for each in listed(access, key)):
        raise NotFoundError(f"This document has no correction {correction_id}. It may have been undone already.")
    return _store(access, key, None, [correction_id])


def _listed(connection: Connection, record: Record) -> Iterator[ListedCorrection]:
    """Each correction at its place in the current text, or if it has lapsed, in the text where it last held."""
    found = corrections.of_document(connection, record.id)
    if not found.stored:
        return
    key = record.key or max(found.sections)
    current = found.sections.get(key) or corrections.sections_of(connection, key)
    for each, followed in zip(found.stored, found.followed(current), strict=True):
        where, correction = (key, followed) if followed else (each.key, each.correction)
        path = (current if followed else found.sections[where])[correction.place.section].path
        yield ListedCorrection(each.id, where, correction, each.author, each.made_at, record.name, path, not followed)


def _store(access: Access, key: int, made: Correction | None, dropped: Collection[int] = ()) -> int:
    """Store a correction, or drop some, together with the document that results. The file is not read again."""
    from doc2dial.ingest.flow import run_tasks
    from doc2dial.ingest.tasks import Task
    from doc2dial.ingest.workers import Workers

    storage, edition = access.as_admin(), access.edition(key)
    added = (StoredCorrection(corrections.NEW, key, made, access.viewer.name, datetime.now(UTC)),) if made else ()
    task = Task(edition.document, Change.REDONE, added=added, dropped=frozenset(dropped))
    (outcome,) = run_tasks(storage, [task], Workers(0))
    if outcome.error:
        raise LibraryError(f"{edition.name} could not be corrected: {outcome.error}")
    if outcome.key is None:
        raise NotFoundError(f"{edition.name} has been removed. Add it again to correct it.")
    activity.logged(access, Report([outcome]), Action.CORRECTED if made else Action.CORRECTION_UNDONE)
    return outcome.key
