"""Writing a plan's records to the database, and making a task of each document to extract."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from doc2dial.core.report import Change
from doc2dial.ingest.fingerprints import Fingerprint
from doc2dial.ingest.inventory import take_inventory
from doc2dial.ingest.options import IngestOptions
from doc2dial.ingest.plan import NEW, Plan, make_plan
from doc2dial.ingest.scan import Scan
from doc2dial.ingest.tasks import Task
from doc2dial.store import documents, folders, state
from doc2dial.store.database import Connection
from doc2dial.store.storage import Storage


def register(
    storage: Storage, plan: Plan, found: Scan, fingerprints: Mapping[Path, Fingerprint], options: IngestOptions
) -> tuple[Plan, list[Task]]:
    """Plan again under the writers' lock, so that no other writer interferes. Returns that plan and its tasks."""
    storage.indexes.catch_up()  # first: under a database file put back by hand, they hold keys that will be given again
    if not plan.writes:
        return plan, []
    with storage.database.write() as connection:
        plan = make_plan(take_inventory(connection), found, fingerprints, options)
        tasks = _write(connection, plan, fingerprints, options)
    if not tasks:
        storage.indexes.catch_up()
    return plan, tasks


def _write(
    connection: Connection, plan: Plan, fingerprints: Mapping[Path, Fingerprint], options: IngestOptions
) -> list[Task]:
    """Write the plan's records. New files get theirs now, so that they can be removed while they are being read."""
    for old, new in plan.edits.values():
        documents.change(connection, old, new)
    if plan.folders is not None:
        folders.replace_all(connection, plan.folders)
    for document in plan.mended:
        documents.note_failure(connection, document, None)
    if any((old.key, old.collection) != (new.key, new.collection) for old, new in plan.edits.values()):
        state.note_change(connection, publish=True)
    numbers = iter(state.take_numbers(connection, sum(record.id == NEW for record, _ in plan.extract)))
    added, tasks = [], []
    for record, change in plan.extract:
        if record.id == NEW:
            record = replace(record, id=next(numbers))
            added.append(record)
        seen = fingerprints[Path(str(record.origin))].signature
        tasks.append(Task(record.id, change, sync=True, signature=seen, schema=options.schema))
    documents.add(connection, added)
    return sorted(tasks, key=lambda task: task.change is Change.DUPLICATE)  # last, to reuse the first copy's reading
