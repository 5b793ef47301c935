"""Timing a command, and running a server, for the benchmarks."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

DOC2DIAL = (sys.executable, "-m", "doc2dial")


class Cost(NamedTuple):
    """`cpu` seconds count the workers too; `megabytes` is the peak of the largest single process."""

    cpu: float
    wall: float
    megabytes: int
    output: str


def timed(*command: object) -> Cost:
    started = time.monotonic()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    cpu, wall = usage.ru_utime + usage.ru_stime, time.monotonic() - started
    return Cost(round(cpu, 2), round(wall, 2), usage.ru_maxrss // 1024, output)


@contextmanager
def served(library: Path) -> Iterator[tuple[str, psutil.Process]]:
    """The address and the process of `doc2dial serve`, on a free port of loopback."""
    command = [*DOC2DIAL, "serve", "--library", str(library), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            lines = process.stderr or ()
            address = next(found[0] for line in lines if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
            yield address, psutil.Process(process.pid)
        finally:
            process.terminate()
