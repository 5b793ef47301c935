"""Making, listing and undoing corrections. Each change returns the document's key afterwards."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from doc2dial.core.corrections import Correction, HeadingCorrection
from doc2dial.core.document import Fact, Span
from doc2dial.core.errors import InputError, LibraryError, NotFoundError
from doc2dial.core.report import Change
from doc2dial.library import anchors, documents
from doc2dial.library.access import Access
from doc2dial.library.facts import check_relations
from doc2dial.store import corrections
from doc2dial.store.corrections import StoredCorrection


def made_to(access: Access, key: int) -> list[StoredCorrection]:
    storage, document = access.as_admin(), access.edition(key).document
    with storage.database.read() as connection:
        return corrections.by_document(connection, document).get(document, [])


def correct_heading(access: Access, key: int, section: int, title: str | None, level: int | None) -> int:
    return _store(access, key, [anchors.altered(_heading(access, key, section), title, level)])


def remove_heading(access: Access, key: int, section: int) -> int:
    return _store(access, key, [replace(_heading(access, key, section), level=None, title=None)])


def add_heading(access: Access, key: int, section: int, span: Span, level: int | None) -> int:
    access.as_admin()
    return _store(access, key, [anchors.new_heading(documents.load(access, key), section, span, level)])


def correct_fact(access: Access, key: int, old: Fact | None, new: Fact | None) -> int:
    access.as_admin()
    if old is None and new is None:
        raise InputError("Give the fact that is wrong, the one that is right, or both.")
    check_relations(access, [new.relation] if new else [])
    document = documents.load(access, key)
    wrong = [anchors.of_fact(document, old, wrong=True)] if old else []
    return _store(access, key, wrong + ([anchors.of_fact(document, new)] if new else []))


def undo(access: Access, key: int, correction_id: int) -> int:
    if all(each.id != correction_id for each in made_to(access, key)):
        raise NotFoundError(f"This document has no correction {correction_id}. It may have been undone already.")
    return _store(access, key, [], [correction_id])


def _heading(access: Access, key: int, section: int) -> HeadingCorrection:
    earlier = [each.correction for each in made_to(access, key)]
    return anchors.of_heading(documents.load(access, key), section, earlier)


def _store(access: Access, key: int, added: Sequence[Correction], dropped: Collection[int] = ()) -> int:
    """Store corrections together with the document that they make. No file is read, so this needs no worker."""
    from doc2dial.ingest.flow import run_tasks
    from doc2dial.ingest.tasks import Task
    from doc2dial.ingest.workers import Workers

    storage, edition = access.as_admin(), access.edition(key)
    task = Task(
        edition.document, Change.REDONE, added=tuple(added), dropped=frozenset(dropped), author=access.viewer.name
    )
    (outcome,) = run_tasks(storage, [task], Workers(0))
    if outcome.error:
        raise LibraryError(f"{edition.name} could not be corrected: {outcome.error}")
    if outcome.key is None:
        raise NotFoundError(f"{edition.name} has been removed. Add it again to correct it.")
    return outcome.key
