"""Turning a task into a job: which stages are stale, and what the first of them starts from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from doc2dial.core.document import Document
from doc2dial.core.errors import InputError, LimitError, UnreadableFileError
from doc2dial.core.paths import shown_name
from doc2dial.core.report import Change, Outcome, Stage
from doc2dial.extraction.readers import check_file
from doc2dial.extraction.recipe import Recipe
from doc2dial.ingest.jobs import Job
from doc2dial.ingest.options import schema_choice
from doc2dial.ingest.pending import corrections_for
from doc2dial.ingest.scan import cause_of, signed_content
from doc2dial.ingest.stamps import Stamper, first_stale
from doc2dial.ingest.tasks import Task, failed, outcome_of
from doc2dial.retrieval.passages import Embedding
from doc2dial.store import documents, extractions, state
from doc2dial.store.database import Connection
from doc2dial.store.embeddings import vectors_by_text
from doc2dial.store.originals import name_of
from doc2dial.store.records import LibraryState, Record, Stamps, Standing
from doc2dial.store.storage import Storage


@dataclass(frozen=True, slots=True)
class Prepared:
    """A job, and what `commit` needs to store its result.

    `old` is the record as it was read, and `new` as it will be. `data` is the content, if it came with the task.
    `state` is the library's when the job was made.
    """

    task: Task
    job: Job
    old: Record
    new: Record
    file: str
    data: bytes | None
    stamps: Stamps
    state: LibraryState


class JobQueue:
    """Prepares each task only when a worker is free for it, so that few files are in memory at once."""

    def __init__(self, storage: Storage, tasks: Sequence[Task]) -> None:
        self._storage = storage
        self._tasks = tasks
        self._stamper = Stamper(Recipe.of(storage.settings))
        self._running: dict[int, Prepared] = {}
        self._skipped: list[Outcome] = []

    def __iter__(self) -> Iterator[Job]:
        for task in self._tasks:
            try:
                prepared = prepare(self._storage, task, self._stamper)
            except (UnreadableFileError, LimitError, InputError) as error:
                prepared = failed(self._storage, task, error)
            if isinstance(prepared, Outcome):
                self._skipped.append(prepared)
            else:
                self._running[prepared.job.id] = prepared
                yield prepared.job

    def finish(self, job: Job) -> Prepared:
        return self._running.pop(job.id)

    def take_skipped(self) -> list[Outcome]:
        """The outcomes, since the last call, of tasks that needed no job or could not be given one."""
        skipped, self._skipped = self._skipped, []
        return skipped


def prepare(storage: Storage, task: Task, stamper: Stamper) -> Prepared | Outcome:
    """Make the job for a task, or return its outcome if there is nothing to do."""
    with storage.database.read() as connection:
        old = documents.get(connection, task.document)
        if old.standing != Standing.LIVE:
            return Outcome(old.name, Change.REMOVED, old.origin)
        new, data = _source(storage, task, replace(old, schema_choice=schema_choice(old, task.schema)))
        file = str(new.file)
        applied, corrected_stage = corrections_for(connection, old, task)
        stamps = stamper.stamps(new.name, new.schema_choice)
        key = old.key if old.file == file else None
        before = extractions.stamps_of(connection, [key]).get(key) if key else None
        if before and (task.added or task.dropped):
            stamps = stamps._replace(reading=before.reading)
        stale = first_stale(before, stamps) if before else Stage.STRUCTURE
        first = next((stage for stage in Stage if stage in (stale, task.redo, corrected_stage)), None)
        if first is None and new.schema_choice == old.schema_choice:
            return outcome_of(connection, old, Change.UNCHANGED)

        material: bytes | Document
        if key and first not in (Stage.READING, Stage.STRUCTURE):
            material = replace(extractions.load(connection, key), facts=extractions.found_facts(connection, key))
        elif task.redo is not Stage.READING and (reading := _reading(connection, task, file, stamps.reading)):
            first, material = Stage.STRUCTURE, reading
        else:
            first, material = Stage.READING, data or _original(storage, file)
        current = state.get(connection)
        known = _known_vectors(connection, task, old, current.space)
    encoder = storage.embeddings.encoder(current)
    recipe = stamper.recipe(new.schema_choice)
    job = Job(old.id, new.name, first or Stage.VECTORS, material, recipe, applied, encoder, known)
    return Prepared(task, job, old, new, file, data, stamps, current)


def _known_vectors(connection: Connection, task: Task, record: Record, space: str) -> dict[str, Embedding]:
    """The vectors that need not be made again, by their passages' text."""
    if record.key is None or task.damaged or task.redo is Stage.VECTORS:
        return {}
    stored = extractions.vectors_of(connection, record.key, space)
    return vectors_by_text(extractions.load(connection, record.key), stored) if stored else {}


def _source(storage: Storage, task: Task, record: Record) -> tuple[Record, bytes | None]:
    """Read the task's new content, if it has any. Returns the record as that content changes it, and the content."""
    if task.upload is not None:
        check_file(task.name or record.name, len(task.upload), storage.settings.limits)
        file = name_of(task.name or record.name, task.upload)
        origin_file = record.file_at_origin if record.origin and record.file_at_origin != file else None
        name = record.name if record.origin else task.name or record.name
        return replace(record, name=name, file=file, origin_file=origin_file), task.upload
    if not task.sync or record.origin is None:
        return record, None
    name = shown_name(record.origin)
    try:
        status = record.origin.stat()
        check_file(name, status.st_size, storage.settings.limits)
        seen, data = signed_content(record.origin, status)
    except OSError as error:
        raise UnreadableFileError(cause_of(error)) from error
    file = name_of(name, data)
    if file == record.origin_file:  # still what an upload replaced
        return replace(record, name=name, signature=seen), None
    return replace(record, name=name, file=file, signature=seen, origin_file=None), data


def _reading(connection: Connection, task: Task, file: str, stamp: str) -> bytes | None:
    stored = extractions.reading(connection, file)
    return stored[1] if stored and (stored[0] == stamp or task.added or task.dropped) else None


def _original(storage: Storage, file: str) -> bytes:
    if data := storage.originals.read(file):
        return data
    raise UnreadableFileError("Its stored original is missing or damaged. Run `doc2dial check --repair`.")
