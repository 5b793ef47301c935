"""Whether a library survives `kill -9` at random moments of `ingest` and `reindex`.

python -m benchmarks.crash [--kills 50] [--database URL]

Each round changes, adds, renames and deletes small Markdown files, starts a command, and kills it. The clock starts
once its imports are done, and runs for a random share of the time that such a command last took. Then `check` must
pass, and after a rerun the library must hold each file once, with each of its versions once.
"""

import argparse
import json
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from doc2dial.library import Library, Stage

_FILES = 12
_CHANGED = 6
_JOBS = ("ingest", "ingest", Stage.READING.value, Stage.VECTORS.value)


def _text(number: int, version: int) -> str:
    return f"# Plan {number} Policy\n\n## Grace period\n\nThe insured has a grace period of {version + 1} days.\n"


def _do(library: Library, files: Path, job: str) -> None:
    report = library.ingest(files, prune=True) if job == "ingest" else library.reindex(stage=Stage(job))
    assert not report.failures, report.failures


def _victim(folder: Path, job: str, database: str | None) -> None:
    """It extracts in its own process, so that the time is spent where a kill could do harm."""
    with Library(folder / "warm", workers=0) as warm:
        warm.upload("warm.md", _text(0, time.time_ns()).encode())
    with Library(folder / "library", database=database, workers=0) as library:
        print(flush=True)
        _do(library, folder / "files", job)
        print(flush=True)


class Trial:
    def __init__(self, folder: Path, database: str | None) -> None:
        self.folder, self.files, self.database, self.random = folder, folder / "files", database, Random(0)
        self.library = Library(folder / "library", database=database, workers=0)
        self.held: dict[str, tuple[int, int]] = {}  # each file's number and version
        self.seconds: dict[str, float] = {}
        self.files.mkdir()
        for number in range(_FILES):
            self._save(f"{number}.md", number, 1)
        self.last_number = _FILES
        _do(self.library, self.files, "ingest")

    def round(self, job: str) -> bool:
        """Whether the command was killed before it finished. The first of each kind is only timed."""
        if job == "ingest":
            self._edit()
        command = [sys.executable, "-m", "benchmarks.crash", "--victim", str(self.folder), job]
        with subprocess.Popen([*command, "--database", self.database or ""], stdout=subprocess.PIPE) as process:
            assert process.stdout and process.stdout.readline()
            started = time.monotonic()
            if job in self.seconds:
                time.sleep(self.random.uniform(0, self.seconds[job]))
                process.kill()
            finished = bool(process.stdout.readline())
            if finished:
                self.seconds[job] = time.monotonic() - started
        assert finished or process.returncode == -signal.SIGKILL
        self._verify_sound()
        _do(self.library, self.files, job)
        self._verify_sound()
        self._verify_whole()
        return not finished

    def _edit(self) -> None:
        renamed, deleted, *changed = self.random.sample(sorted(self.held), _CHANGED + 2)
        for name in changed:
            self._save(name, self.held[name][0], self.held[name][1] + 1)
        self.last_number += 1
        self._save(f"{self.last_number}.md", self.last_number, 1)
        self.held[f"r{self.last_number}.md"] = self.held.pop(renamed)
        (self.files / renamed).rename(self.files / f"r{self.last_number}.md")
        del self.held[deleted]
        (self.files / deleted).unlink()

    def _save(self, name: str, number: int, version: int) -> None:
        self.held[name] = number, version
        (self.files / name).write_text(_text(number, version))

    def _verify_sound(self) -> None:
        assert not (problems := self.library.check().problems), problems
        assert len({hit.key for hit in self.library.search("grace period", 100)}) == self.library.count()

    def _verify_whole(self) -> None:
        editions = self.library.documents()
        assert sorted(edition.name for edition in editions) == sorted(self.held)
        for edition in editions:
            number, version = self.held[edition.name]
            stored = [self.library.original(each.key).read_text() for each in self.library.versions(edition.key)]
            assert stored == [_text(number, each + 1) for each in range(version)]
            assert f" {version + 1} days" in self.library.document(edition.key).sections[-1].text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--database", help="an empty PostgreSQL database")
    parser.add_argument("--victim", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.victim:
        return _victim(Path(options.victim[0]), options.victim[1], options.database or None)
    kills, rounds = Counter[str](), 0
    with TemporaryDirectory() as folder:
        trial = Trial(Path(folder), options.database)
        while kills.total() < options.kills:
            job = _JOBS[rounds % len(_JOBS)]
            kills["ingest" if job == "ingest" else f"reindex {job}"] += trial.round(job)
            rounds += 1
    return print(json.dumps({"rounds": rounds, "kills": kills, "all_recovered": True}))


if __name__ == "__main__":
    main()
