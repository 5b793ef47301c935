import os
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
