"""Bringing back documents that were removed, from their stored originals."""

from collections.abc import Iterable
from dataclasses import replace

from doc2dial.core.errors import NotFoundError
from doc2dial.core.report import Change, Report
from doc2dial.ingest.flow import run_tasks
from doc2dial.ingest.tasks import Task
from doc2dial.ingest.workers import Workers
from doc2dial.store import documents, lookup
from doc2dial.store.records import Record, Standing
from doc2dial.store.storage import Storage


def reinstate(storage: Storage, records: Iterable[Record], workers: Workers) -> Report:
    """Bring each document back in its last version, with its earlier ones and its corrections."""
    ids = {record.id for record in records}
    with storage.database.write() as connection:
        last_files = {edition.document: edition.file for edition in lookup.history(connection, ids)}
        if not last_files:
            raise NotFoundError("Nothing is stored of these documents. Add their files again.")
        for document, file in last_files.items():
            if (old := documents.get(connection, document)).key is None:
                signature = old.signature if old.file == file else None
                documents.change(connection, old, replace(old, standing=Standing.LIVE, file=file, signature=signature))
    return Report(run_tasks(storage, [Task(document, Change.ADDED) for document in last_files], workers))
