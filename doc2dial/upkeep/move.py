"""Putting documents in another collection."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from doc2dial.core.report import Change, Outcome, Report
from doc2dial.ingest.assignment import with_collection
from doc2dial.ingest.options import validated_collection
from doc2dial.store import documents, folders, state
from doc2dial.store.records import Record, Standing
from doc2dial.store.storage import Storage


def move(storage: Storage, records: Iterable[Record], whole_folders: Collection[Path], collection: str) -> Report:
    """Move documents with their duplicates. The `whole_folders` remember the collection for their new files."""
    collection = validated_collection(collection) or ""
    report = Report()
    with storage.database.write() as connection:
        inside = [
            each for each in documents.everything(connection) if not set(whole_folders).isdisjoint(each.path.parents)
        ]
        for record in documents.with_copies(connection, [*records, *inside]):
            documents.change(connection, record, replace(record, collection=collection))
            if record.standing == Standing.LIVE:
                change = Change.UNCHANGED if record.collection == collection else Change.MOVED
                report.outcomes.append(Outcome(record.name, change, record.origin, record.key, collection=collection))
        folders.replace_all(
            connection, with_collection(folders.collections_by_folder(connection), whole_folders, collection)
        )
        state.note_change(connection, publish=True)
    storage.indexes.catch_up()
    return report
