"""Where jobs run: in worker processes, on a Ray cluster, or in this process."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass

from doc2dial.core.errors import Doc2DialError
from doc2dial.extraction.workers import attempt, run_isolated
from doc2dial.ingest.jobs import Job, Result


@dataclass(frozen=True, slots=True)
class Workers:
    """`count` processes, or one a core if it is None. With 0, jobs run in this process, where a crash is not contained.

    `ray` is the address of a cluster to use instead.
    """

    count: int | None = None
    ray: str | None = None

    def run(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], seconds: float
    ) -> Generator[tuple[Job, Result | Doc2DialError], None, None]:
        """Each job with its result or its error, as they finish. `seconds` is the time limit of one."""
        if self.ray:
            from doc2dial.ingest.cluster import run_on_cluster

            yield from run_on_cluster(work, jobs, self.ray, seconds)
        elif self.count == 0:
            yield from ((job, attempt(work, job)) for job in jobs)
        else:
            yield from run_isolated(work, jobs, self.count, seconds)
