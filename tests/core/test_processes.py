import os
import subprocess
import sys
import time

import psutil
import pytest

from doc2dial.core import processes
from doc2dial.core.errors import LimitError
from doc2dial.core.processes import in_own_process, spread
from doc2dial.extraction.workers import run_isolated
from tests.support.sharing import always_shared


def test_what_a_function_imports_in_its_own_process_stays_there():
    def work(word):
        import this  # noqa: F401

        return word, os.getpid()

    word, process = in_own_process(work, "clause")
    assert word == "clause" and process != os.getpid() and "this" not in sys.modules


def slow_job(folder):
    """A job whose items are slow until a second process has done one. Each gives its square and its process."""

    def squares(numbers):
        (folder / str(os.getpid())).touch()
        time.sleep(0.05 * len(numbers) * (len(list(folder.iterdir())) == 1))
        return [(number**2, os.getpid()) for number in numbers]

    return lambda count: spread(squares, range(count))


def test_a_long_job_is_shared_with_an_idle_core_and_keeps_its_order(tmp_path):
    [(_, results)] = run_isolated(slow_job(tmp_path), [2000], 2, 600)
    assert [square for square, _ in results] == [number**2 for number in range(2000)]
    assert len({process for _, process in results}) == 2


def test_no_more_processes_work_than_were_allowed(tmp_path):
    def job(count):
        processes._WORTH_A_HELPER_SECONDS = 0
        return slow_job(tmp_path)(count)

    [(_, results)] = run_isolated(job, [40], 1, 600)
    assert len({process for _, process in results}) == 1


def test_an_error_in_a_helper_is_the_error_of_the_job(monkeypatch):
    parent = os.getpid()

    def refuse(numbers):
        if os.getpid() != parent:
            raise LimitError("Too large.")
        return list(numbers)

    always_shared(monkeypatch)
    with pytest.raises(LimitError, match="Too large"):
        spread(refuse, range(10))


def test_a_worker_that_loads_a_large_model_is_kept():
    def load():
        sys.model = b"w" * 400_000_000
        time.sleep(1.1)  # loky looks at the memory once a second

    with processes.new_worker() as worker:
        first = worker.submit(os.getpid).result()
        worker.submit(load).result()
        assert worker.submit(os.getpid).result() == first


def test_a_worker_ends_when_its_parent_is_killed():
    code = (
        "import os, time; from doc2dial.core.processes import new_worker;"
        "worker = new_worker(); print(worker.submit(os.getpid).result(), flush=True);"
        "worker.submit(time.sleep, 600).result()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    deadline = time.monotonic() + 60
    while worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.1)
