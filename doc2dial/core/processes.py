"""Worker processes that end with their parent, and sharing one long job with cores that have fallen idle.

Loky starts them without importing the caller's script again, so that script needs no `__main__` guard.
"""

import atexit
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache
from threading import Thread
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

if TYPE_CHECKING:
    from multiprocessing.synchronize import Semaphore

    from loky import ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

_BATCH_SECONDS = 0.4
_WORTH_A_HELPER_SECONDS = 2.0  # of work left for each process; a helper takes up to half of that to start
_BATCHES_AHEAD = 2  # so that a helper has its next batch while we are busy with our own
# Loky restarts a worker that grows by 300 MB, as one does when it loads a model. It would lose what it holds.
_NEVER_RESTARTED = {"LOKY_MAX_MEMORY_LEAK_SIZE": str(sys.maxsize)}

_idle_cores: "Semaphore | None" = None  # in a worker: the cores that its parent has no job for
_held: Callable[[Any], Any]  # in a helper: the function that it was given


def new_worker(env: Mapping[str, str] | None = None, idle_cores: "Semaphore | None" = None) -> "ProcessPoolExecutor":
    """A pool of one process, in which `spread` may use the `idle_cores`."""
    from loky import ProcessPoolExecutor

    env = {**_NEVER_RESTARTED, **(env or {})}
    return ProcessPoolExecutor(1, initializer=_begin, initargs=(os.getpid(), idle_cores), env=env)


def in_own_process(
    function: Callable[Arguments, Result], *arguments: Arguments.args, **keywords: Arguments.kwargs
) -> Result:
    """Call a function in a new process, so that what it imports is never loaded in this one.

    Torch, FAISS and LightGBM each bring an OpenMP library, and on macOS two of those abort the process.
    """
    worker = new_worker()
    try:
        result: Result = worker.submit(function, *arguments, **keywords).result()
        return result
    finally:
        worker.shutdown(kill_workers=True)


def in_process_for(
    library: str, function: Callable[Arguments, Result], *arguments: Arguments.args, **keywords: Arguments.kwargs
) -> Result:
    """As `in_own_process`, but the process is kept for later calls that name the same library."""
    result: Result = _kept_worker(library).submit(function, *arguments, **keywords).result()
    return result


@cache
def _kept_worker(_library: str) -> "ProcessPoolExecutor":
    atexit.register(_kept_worker.cache_clear)  # loky cannot tidy up once the interpreter is being taken apart
    return new_worker()


def spread(
    function: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    here: Callable[[Sequence[Item]], list[Result]] | None = None,
) -> list[Result]:
    """Return `function(items)`, worked out in batches. If that takes long and cores are idle, helpers share them.

    `here` does the same as `function`, and is used in this process. It need not be picklable.
    """
    here = here or function
    if _idle_cores is None:
        return here(items)
    batches, helpers = _Batches(items), list[_Helper]()
    results: list[list[Result] | Future[list[Result]]] = []
    try:
        while batches.left:
            started, batch = time.monotonic(), batches.take(1 + len(helpers))
            results.append(here(batch))
            batches.note(len(batch), time.monotonic() - started)
            while batches.seconds_left > _WORTH_A_HELPER_SECONDS * (1 + len(helpers)) and _idle_cores.acquire(False):
                helpers.append(_Helper(function))
            for helper in helpers:
                while batches.left and helper.has_room:
                    results.append(helper.submit(batches.take(1 + len(helpers))))
        return [result for batch in results for result in (batch.result() if isinstance(batch, Future) else batch)]
    finally:
        for helper in helpers:
            helper.worker.shutdown(kill_workers=True)
            _idle_cores.release()


@dataclass
class _Batches:
    """Hands out the items in order, in batches that are sized by the time that earlier ones took."""

    items: Sequence[Any]
    taken: int = 0
    timed: int = 0
    seconds: float = 1e-9

    @property
    def left(self) -> int:
        return len(self.items) - self.taken

    @property
    def seconds_left(self) -> float:
        """0 until there is enough to judge by: the first item also pays for loading a model or a font."""
        return self.left * self.seconds / self.timed if self.timed > 1 and self.seconds > _BATCH_SECONDS else 0

    def take(self, processes: int) -> Sequence[Any]:
        """Batches grow from one item, and shrink near the end so that all processes finish together."""
        fitting = int(_BATCH_SECONDS * self.timed / self.seconds)
        size = max(min(fitting, 2 * self.timed, self.left // (_BATCHES_AHEAD * processes)), 1)
        self.taken += size
        return self.items[self.taken - size : self.taken]

    def note(self, count: int, seconds: float) -> None:
        self.timed += count
        self.seconds += seconds


@dataclass
class _Helper:
    """A process that is sent the function once, since it may hold a whole file, and then batches."""

    function: Callable[[Any], Any]
    worker: "ProcessPoolExecutor" = field(default_factory=new_worker)
    pending: list[Future[Any]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._ready = self.worker.submit(_hold, self.function)

    @property
    def has_room(self) -> bool:
        self.pending = [future for future in self.pending if not future.done()]
        return self._ready.done() and self._ready.exception() is None and len(self.pending) < _BATCHES_AHEAD

    def submit(self, batch: Sequence[Any]) -> Future[Any]:
        self.pending.append(self.worker.submit(_call_held, batch))
        return self.pending[-1]


def _hold(function: Callable[[Any], Any]) -> None:
    global _held
    _held = function


def _call_held(batch: Sequence[Any]) -> Any:
    return _held(batch)


def _begin(parent: int, idle_cores: "Semaphore | None") -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    global _idle_cores
    _idle_cores = idle_cores
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    if sys.platform == "win32":  # an orphan keeps its parent's id there, but loky hands it a handle to wait on
        multiprocessing.parent_process().join()
    else:
        while os.getppid() == parent:
            time.sleep(1)
    os._exit(1)
