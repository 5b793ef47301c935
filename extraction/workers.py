"""Running a function on many files in worker processes, so that a crash or a hang costs only its own file."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from multiprocessing.synchronize import Semaphore
from typing import TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor
from loky.backend import get_context

from doc2dial.core.errors import Doc2DialError, LimitError, UnreadableFileError
from doc2dial.core.models import cores
from doc2dial.core.processes import new_worker

Job = TypeVar("Job")
Result = TypeVar("Result")

_LONGEST_WAIT_SECONDS = 3600  # a lock refuses a timeout of infinity, which the limit may be
_CRASHED = "The reader crashed or ran out of memory on it. Try saving the file again."
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


def run_isolated(
    function: Callable[[Job], Result], jobs: Iterable[Job], workers: int | None, seconds: float
) -> Iterator[tuple[Job, Result | Doc2DialError]]:
    """Each job with its result or its error, as they finish. Jobs are drawn only as workers fall free.

    Each worker is a pool of its own, so the job that killed it is known. Once no job is waiting, those that
    still run may `spread` their work over the cores that fall idle.
    """
    waiting, idle = iter(jobs), list[ProcessPoolExecutor]()
    running: dict[Future[Result | Doc2DialError], tuple[Job, ProcessPoolExecutor, float]] = {}
    finished: list[tuple[Job, Result | Doc2DialError]] = []
    kept, idle_cores = workers or cores(), get_context().Semaphore(0)
    try:
        while True:
            for _, job in zip(range(kept - len(running)), waiting, strict=False):
                worker, future = _submit(idle, idle_cores, function, job)
                running[future] = job, worker, time.monotonic() + seconds
            for _ in range(kept - len(running)):
                idle_cores.release()
            kept = len(running)
            yield from finished
            if not running:
                return
            soonest = min(deadline for *_, deadline in running.values())
            wait(running, min(soonest - time.monotonic(), _LONGEST_WAIT_SECONDS), FIRST_COMPLETED)
            finished = []
            for future, (job, worker, deadline) in list(running.items()):
                if future.done() or time.monotonic() >= deadline:
                    del running[future]
                    if future.done() and future.exception() is None:
                        finished.append((job, future.result()))
                        idle.append(worker)
                    else:
                        finished.append((job, _cause(future.exception() if future.done() else None, seconds)))
                        worker.shutdown(kill_workers=True)
    finally:
        for _, worker, _ in running.values():
            worker.shutdown(kill_workers=True)
        for worker in idle:
            worker.shutdown()


def attempt(function: Callable[[Job], Result], job: Job) -> Result | Doc2DialError:
    """The function's result, or what went wrong in words for the user."""
    try:
        return function(job)
    except Doc2DialError as error:
        return error
    except BrokenProcessPool:  # that of a helper
        return UnreadableFileError(_CRASHED)
    except OSError as error:
        return UnreadableFileError(f"{error.strerror or error}.")
    except Exception as error:
        return UnreadableFileError(f"Reading it failed unexpectedly ({type(error).__name__}: {error}).")


def _cause(error: BaseException | None, seconds: float) -> Doc2DialError:
    if error is None:
        return LimitError(
            f"Reading it took longer than the limit of {seconds:g} seconds. Split it, or raise the limit."
        )
    if isinstance(error, BrokenProcessPool):
        return UnreadableFileError(_CRASHED)
    raise error


def _submit(
    idle: list[ProcessPoolExecutor], idle_cores: Semaphore, function: Callable[[Job], Result], job: Job
) -> tuple[ProcessPoolExecutor, Future[Result | Doc2DialError]]:
    """To an idle worker that has not been killed meanwhile, or else to a new one."""
    while idle:
        with suppress(BrokenProcessPool):
            worker = idle.pop()
            return worker, worker.submit(attempt, function, job)
    worker = new_worker(_ONE_THREAD, idle_cores)
    return worker, worker.submit(attempt, function, job)
