"""Carrying out many tasks: in worker processes, on a Ray cluster, or here."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from doc2dial.admin.home import Home
from doc2dial.admin.report import Change, OnProgress, Outcome, Progress, quietly
from doc2dial.admin.scanning import shown_name
from doc2dial.admin.stages import Job, Product, Stamper, work
from doc2dial.admin.tasks import Prepared, Task, commit, prepare
from doc2dial.core.errors import Doc2DialError, InputError, LimitError, ModelError, UnreadableFileError
from doc2dial.extraction.recipe import Recipe
from doc2dial.extraction.workers import attempt, run_isolated
from doc2dial.store import documents


@dataclass(frozen=True, slots=True)
class Crew:
    """Who does the jobs. With no `workers` at all they run in this process, where a crash is not contained."""

    workers: int | None = None
    ray: str | None = None

    def run(self, jobs: Iterable[Job], seconds: float) -> Generator[tuple[Job, Product | Doc2DialError], None, None]:
        if self.ray:
            from doc2dial.admin.cluster import run_on_cluster

            yield from run_on_cluster(jobs, self.ray, seconds)
        elif self.workers == 0:
            yield from ((job, attempt(work, job)) for job in jobs)
        else:
            yield from run_isolated(work, jobs, self.workers, seconds)


def carry_out(
    home: Home, tasks: Sequence[Task], crew: Crew, progress: OnProgress = quietly, *, publish: bool = True
) -> list[Outcome]:
    """Each document is stored as it is finished, so an interrupted run loses only what was under way."""
    outcomes: list[Outcome] = []
    if not tasks:
        return outcomes
    home.embeddings.embedder(home.state())  # fail before the work, if it is going to
    total = len(tasks)
    with home.indexes.batch() as changed:

        def finish(outcome: Outcome) -> None:
            outcomes.append(outcome)
            progress(Progress("Extracting", len(outcomes), total, outcome))
            if publish:
                changed()

        progress(Progress("Extracting", 0, total))
        while tasks:
            tasks = _round(home, tasks, crew, finish)
        progress(Progress("Indexing", total, total))
    return outcomes


def _round(home: Home, tasks: Sequence[Task], crew: Crew, finish: Callable[[Outcome], None]) -> list[Task]:
    """Returns the tasks whose documents another writer changed meanwhile."""
    stamper = Stamper(Recipe.of(home.settings))
    under_way: dict[int, Prepared] = {}
    overtaken: list[Task] = []

    def store(prepared: Prepared, product: Product) -> None:
        if outcome := commit(home, prepared, product):
            finish(outcome)
        else:
            overtaken.append(prepared.task)

    def jobs() -> Iterator[Job]:
        for task in tasks:
            try:
                prepared = prepare(home, task, stamper)
            except (UnreadableFileError, LimitError, InputError) as error:
                finish(_failed(home, task, error))
                continue
            if isinstance(prepared, Outcome):
                finish(prepared)
            elif isinstance(prepared.work, Product):
                store(prepared, prepared.work)
            else:
                under_way[prepared.work.ticket] = prepared
                yield prepared.work

    with closing(crew.run(jobs(), home.settings.limits.seconds_per_file)) as results:
        for job, result in results:
            prepared = under_way.pop(job.ticket)
            if isinstance(result, ModelError):  # no fault of this file, and the next would fare the same
                raise result
            if isinstance(result, Doc2DialError):
                finish(_failed(home, prepared.task, result))
            else:
                store(prepared, result)
    return overtaken


def _failed(home: Home, task: Task, error: Doc2DialError) -> Outcome:
    """A file that did not go in is remembered. A failed re-extraction leaves the document as it was."""
    with home.database.write() as connection:
        record = documents.get(connection, task.document)
        if task.sync or task.upload is not None:
            documents.note_failure(connection, record.id, str(error), task.signature)
    name = shown_name(record.origin) if record.origin else record.name
    return Outcome(name, Change.FAILED, record.origin, record.key, error=str(error))
