"""The offline flow, from files to an index that answers.

`ingest` works out which documents need work. `run_tasks` does that work, for uploads, corrections and reindexing too.
"""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from doc2dial.core.report import OnProgress, Outcome, Progress, Report, quietly
from doc2dial.ingest.commit import commit
from doc2dial.ingest.fingerprints import fingerprints_of
from doc2dial.ingest.inheritance import inheriting, with_new_keys
from doc2dial.ingest.inventory import take_inventory
from doc2dial.ingest.jobs import extract_and_embed
from doc2dial.ingest.options import IngestOptions, validated
from doc2dial.ingest.plan import make_plan
from doc2dial.ingest.prepare import JobQueue
from doc2dial.ingest.register import register
from doc2dial.ingest.reports import expected_outcomes, report_of
from doc2dial.ingest.scan import scan
from doc2dial.ingest.tasks import Task
from doc2dial.ingest.workers import Workers
from doc2dial.store.storage import Storage


def ingest(
    storage: Storage,
    paths: Iterable[Path | str],
    options: IngestOptions,
    workers: Workers,
    progress: OnProgress,
    dry_run: bool = False,
) -> Report:
    """Bring the library into step with these files and folders."""
    options = validated(options, storage.settings)
    found = scan(paths)
    with storage.database.read() as connection:
        inventory = take_inventory(connection)
    fingerprints = fingerprints_of(found, inventory.records, storage.settings.limits, progress)
    plan = make_plan(inventory, found, fingerprints, options)
    if dry_run:
        return report_of(found, plan, options, expected_outcomes(plan, fingerprints))
    plan, tasks = register(storage, plan, found, fingerprints, options)
    outcomes = run_tasks(storage, tasks, workers, progress)
    outcomes = with_new_keys(outcomes, run_tasks(storage, inheriting(storage, inventory.records), workers))
    return report_of(found, plan, options, outcomes)


def run_tasks(
    storage: Storage, tasks: Sequence[Task], workers: Workers, progress: OnProgress = quietly, *, publish: bool = True
) -> list[Outcome]:
    """Extract, embed and store each document, and publish them to the indexes in batches.

    Each document is stored as soon as it is finished, so an interrupted run loses only those under way.
    """
    outcomes: list[Outcome] = []
    if not tasks:
        return outcomes
    with storage.indexes.batch() as publish_when_due, closing(_finished(storage, tasks, workers)) as finished:
        progress(Progress("Extracting", 0, len(tasks)))
        for outcome in finished:
            outcomes.append(outcome)
            progress(Progress("Extracting", len(outcomes), len(tasks), outcome))
            if publish:
                publish_when_due()
        progress(Progress("Indexing", len(tasks), len(tasks)))
    return outcomes


def _finished(storage: Storage, tasks: Sequence[Task], workers: Workers) -> Generator[Outcome, None, None]:
    """Each task's outcome. A document that another writer changed while it was being extracted is done again."""
    while tasks:
        queue, tasks = JobQueue(storage, tasks), []
        with closing(workers.run(extract_and_embed, queue, storage.settings.limits.seconds_per_file)) as results:
            for job, result in results:
                prepared = queue.finish(job)
                if outcome := commit(storage, prepared, result):
                    yield outcome
                else:
                    tasks.append(prepared.task)
                yield from queue.take_skipped()
        yield from queue.take_skipped()
