"""Redoing what is stale, from the stored originals, while questions are answered."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from doc2dial.core.corrections import Corrections
from doc2dial.core.errors import Doc2DialError, InputError, LibraryError, NotFoundError
from doc2dial.core.report import Change, OnProgress, Outcome, Progress, Report, Stage
from doc2dial.extraction.recipe import Recipe
from doc2dial.ingest.flow import run_tasks
from doc2dial.ingest.jobs import Job, extract_and_embed
from doc2dial.ingest.stamps import Stamper, first_stale
from doc2dial.ingest.tasks import Task
from doc2dial.ingest.workers import Workers
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.store import documents, extractions, indexes, state
from doc2dial.store.records import Record
from doc2dial.store.storage import Storage


def reindex(
    storage: Storage, chosen: Collection[int] | None, stage: Stage | None, workers: Workers, progress: OnProgress
) -> Report:
    """Redo the stale stages of the documents with the `chosen` ids, or of all. `stage` is redone even if not stale."""
    report, current = Report(), storage.state()
    embedder = storage.embeddings.wanted(current)
    new_model = current.embedding_id and (embedder.name, embedder.id) != (current.embedding_model, current.embedding_id)
    if new_model or (stage is Stage.VECTORS and chosen is None):
        _switch_vectors(storage, embedder, workers, progress)
        report.notes.append(f"All vectors were made again, with {embedder.name or 'the shipped model'}.")
    elif stage is Stage.INDEX or storage.indexes.outdated(current):
        storage.indexes.rebuild()
        report.notes.append("The indexes were made again.")
    redo = None if stage is Stage.INDEX or (stage is Stage.VECTORS and chosen is None) else stage
    tasks = []
    for record, stale in staleness(storage):
        if chosen is None or record.id in chosen:
            if stale or redo:
                tasks.append(Task(record.id, Change.REDONE, redo=redo))
            else:
                report.outcomes.append(Outcome(record.name, Change.UNCHANGED, record.origin, record.key))
    storage.indexes.catch_up()
    report.outcomes += run_tasks(storage, tasks, workers, progress)
    return report


def staleness(storage: Storage) -> list[tuple[Record, Stage | None]]:
    """Each extracted document, and its first stage whose model, schema or code has changed."""
    stamper = Stamper(Recipe.of(storage.settings))
    with storage.database.read() as connection:
        records = {record.key: record for record in documents.everything(connection) if record.key}
        stamps = extractions.stamps_of(connection, records)

    def stale(key: int, record: Record) -> Stage | None:
        try:
            return first_stale(stamps[key], stamper.stamps(record.name, record.schema_choice))
        except InputError:  # its own schema is gone, which redoing it will report
            return Stage.FACTS

    return [(record, stale(key, record)) for key, record in records.items()]


def _fill_vectors(storage: Storage, space: str, embedder: Embedder, workers: Workers, progress: OnProgress) -> None:
    """Make the vectors that this space lacks."""
    with storage.database.read() as connection:
        keys = extractions.without_vectors(connection, space)
    jobs = _embedding_jobs(storage, keys, embedder)
    with closing(workers.run(extract_and_embed, jobs, storage.settings.limits.seconds_per_file)) as results:
        for done, (job, result) in enumerate(results, 1):
            if isinstance(result, Doc2DialError):
                raise LibraryError(f"{job.name} could not be embedded, so the old vectors stay in use. {result}")
            with storage.database.write() as connection:
                if documents.is_current(connection, job.id):
                    extractions.keep_vectors(connection, job.id, space, result.vectors)
            progress(Progress("Embedding", done, len(keys)))


def _embedding_jobs(storage: Storage, keys: Iterable[int], embedder: Embedder) -> Iterator[Job]:
    for key in keys:
        try:
            document = storage.load(key)
        except NotFoundError:  # purged meanwhile
            continue
        yield Job(key, document.source, Stage.VECTORS, document, Recipe(), Corrections((), {}), embedder, {})


def _switch_vectors(storage: Storage, embedder: Embedder, workers: Workers, progress: OnProgress) -> None:
    """Build a whole new space and index beside the old, then switch in one transaction.

    The space's name follows from the old one and the model, so an interrupted run is taken up where it stopped.
    """
    with storage.indexes.rebuilding() as old:
        space = hashlib.sha256(f"{old.space} {embedder.id}".encode()).hexdigest()[:12]
        target = replace(old, space=space, embedding_model=embedder.name, embedding_id=embedder.id)
        while storage.state().space != space:  # until no document has come in meanwhile
            _fill_vectors(storage, space, embedder, workers, progress)
            storage.indexes.retried(lambda _: storage.indexes.synced(target))
            _fill_vectors(storage, space, embedder, workers, progress)
            with storage.database.write() as connection:
                if not extractions.without_vectors(connection, space):
                    state.update(connection, embedding_model=embedder.name, embedding_id=embedder.id)
                    indexes.switch(connection, target)
                    extractions.drop_other_spaces(connection, space)
