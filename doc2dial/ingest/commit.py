"""Storing a job's result in one transaction.

Nothing is locked while a job runs, so a commit first finds out whether the document changed meanwhile.
"""

from dataclasses import replace

from doc2dial.core.errors import Doc2DialError, ModelError
from doc2dial.core.report import Change, Outcome, Stage
from doc2dial.ingest.jobs import Result
from doc2dial.ingest.pending import moved_to
from doc2dial.ingest.prepare import Prepared
from doc2dial.ingest.tasks import failed, outcome_of
from doc2dial.store import corrections, documents, extractions, state
from doc2dial.store.database import Connection
from doc2dial.store.records import Record, Standing
from doc2dial.store.storage import Storage


def commit(storage: Storage, prepared: Prepared, result: Result | Doc2DialError) -> Outcome | None:
    """Store the document in one transaction. None if it, or the embedding model, changed since it was prepared."""
    if isinstance(result, ModelError):  # no fault of this file, and the next would fare the same
        raise result
    if isinstance(result, Doc2DialError):
        return failed(storage, prepared.task, result)
    task, old, new, file = prepared.task, prepared.old, prepared.new, prepared.file
    document, encoder = result.document, prepared.job.encoder
    kept = old.key if old.file == file and task.redo is not Stage.VECTORS and not task.damaged else None
    kept = kept if kept and storage.load(kept) == document else None
    if prepared.data:
        storage.originals.keep(file, prepared.data)
    with storage.database.write() as connection:
        now, record = state.get(connection), documents.get(connection, old.id)
        if (
            record.revision != old.revision
            or now.space != prepared.state.space
            or now.embedding_id not in (prepared.state.embedding_id, encoder.id)
        ):
            if not extractions.needs(connection, file):
                storage.originals.path(file).unlink(missing_ok=True)
            return None
        if prepared.data:  # again, since files are dropped under this lock
            storage.originals.keep(file, prepared.data)
        if result.reading:
            extractions.keep_reading(connection, file, prepared.stamps.reading, result.reading)
        key = kept or extractions.add(connection, old.id, file, document, result.found_facts, prepared.stamps)
        corrections.drop(connection, task.dropped)
        corrections.save(connection, old.id, moved_to(key, prepared.job.corrections, result.corrections))
        if not kept:
            extractions.keep_vectors(connection, key, now.space, result.vectors)
            if now.embedding_id != encoder.id:
                state.update(connection, embedding_model=encoder.name, embedding_id=encoder.id)
            state.note_change(connection, publish=False)
        else:
            extractions.restamp(connection, key, result.found_facts, prepared.stamps)
        if old.key and old.file != file:
            _retire_uploaded_copies(connection, record)
        documents.change(connection, old, replace(new, key=key))
        if prepared.data:
            documents.note_failure(connection, old.id, None)
        change = Change.CHANGED if task.change is Change.ADDED and old.key and old.file != file else task.change
        outcome = outcome_of(connection, replace(new, key=key), change, max(len(document.pages), 1))
        return replace(outcome, lapsed=result.corrections.count(None))


def _retire_uploaded_copies(connection: Connection, updated: Record) -> None:
    """Uploads that only repeated a document must not take its place, with the old text, when it is updated."""
    if not updated.duplicate:
        for copy in documents.copies(connection, updated):
            if copy.key and copy.duplicate and copy.origin is None:
                documents.change(connection, copy, replace(copy, standing=Standing.PRUNED, key=None))
