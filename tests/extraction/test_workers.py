import os
import subprocess
import sys
import time

from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.extraction.workers import run_isolated


def test_a_crash_or_an_error_costs_only_its_own_job():
    def work(job):
        return os._exit(9) if job == "crash" else int(job)

    results = dict(run_isolated(work, ["1", "crash", "x", "2", "3"], 2, float("inf")))
    assert [results[job] for job in "123"] == [1, 2, 3]
    assert "crashed" in str(results["crash"])
    assert isinstance(results["x"], UnreadableFileError)


def test_a_hang_is_stopped():
    [(_, result)] = run_isolated(time.sleep, [3600], 1, 0.5)
    assert isinstance(result, LimitError)


GROWING = """
import os, time
from doc2dial.extraction.workers import run_isolated

def work(job):
    os.ballast = b"x" * job * 20_000_000
    time.sleep(1.1)  # loky measures a worker once a second
    return job

print([result for _, result in run_isolated(work, range(4), 1, 600)])
"""


def test_a_worker_that_has_grown_is_replaced_without_a_word():
    env = os.environ | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1000"}
    done = subprocess.run([sys.executable, "-c", GROWING], env=env, capture_output=True, text=True, check=True)
    assert (done.stdout.strip(), done.stderr) == ("[0, 1, 2, 3]", "")
