"""doc2dial beside its peers, in one run: parsing, ingest and whole conversations.

python -m benchmarks.peers WORK SCORER FOLDER [--only parsing conversations]

SCORER is the data's score.py, and FOLDER holds labelled PDFs, as varied/dev does. The peers are installed from PyPI
into WORK/peers, unless that exists. Their imports and model loading are left out of their figures; ours are whole
commands, start-up included. `OMP_NUM_THREADS` is 1 for all.
"""

import argparse
import json
import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

from benchmarks.processes import DOC2DIAL, timed

_PACKAGES = ("pymupdf4llm", "pageindex", "liteparse", "bm25s", "PyStemmer", "sentence-transformers")

Figures = dict[str, object]


class Peers:
    """The command that runs a peer's job, and the CPU seconds that the jobs report."""

    def __init__(self, work: Path) -> None:
        python = work / "peers" / "bin" / "python"
        if not python.exists():
            timed(sys.executable, "-m", "venv", work / "peers")
            timed(python, "-m", "pip", "install", *_PACKAGES)
        self.command = (str(python), "-P", str(Path(__file__).with_name("peer.py")))
        self._log = work / "seconds"
        self._log.unlink(missing_ok=True)
        os.environ["PEER_SECONDS"] = str(self._log)

    def seconds(self) -> list[float]:
        """Of each job since the last call."""
        found = list(map(float, self._log.read_text().split()))
        self._log.unlink()
        return found


def parsing(peers: Peers, files: Sequence[Path], pages: int) -> Iterator[Figures]:
    for workers in (1, 2):
        cost = timed(*DOC2DIAL, "parse", *files, "--json", "--schema", "none", "--workers", workers)
        rates = {"pages_per_cpu_second": round(pages / cost.cpu, 1), "pages_per_second": round(pages / cost.wall, 1)}
        yield {"tool": "doc2dial", "workers": workers, **rates, "megabytes": cost.megabytes}
    for tool in ("liteparse", "pageindex", "pymupdf4llm"):
        timed(*peers.command, tool, *files)
        yield {"tool": tool, "pages_per_cpu_second": round(pages / peers.seconds()[0], 1)}


def conversations(peers: Peers, scorer: Path, files: Sequence[Path], pages: int) -> Iterator[Figures]:
    """The scorer's figures for each tool, with the speed of its ingest."""

    def scored(command: Sequence[str]) -> dict[str, float]:
        os.environ["DOC2DIAL"] = shlex.join(command)
        figures: dict[str, float] = json.loads(timed(sys.executable, scorer, "conversations", files[0].parent).output)
        return figures

    figures = scored(peers.command)
    ingest, *turns = peers.seconds()
    figures["cpu_ms_per_turn"] = round(1000 * sum(turns) / figures["turns"])
    yield {"tool": "hybrid", "ingest_pages_per_cpu_second": round(pages / ingest, 1), **figures}
    with TemporaryDirectory() as library:
        cost = timed(*DOC2DIAL, "ingest", *files, "--library", library, "--workers", 1)
    yield {"tool": "doc2dial", "ingest_pages_per_cpu_second": round(pages / cost.cpu, 1), **scored(DOC2DIAL)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("work", "scorer", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", default=["parsing", "conversations"])
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    options.work.mkdir(parents=True, exist_ok=True)
    peers, files = Peers(options.work.resolve()), sorted(options.folder.glob("*.pdf"))
    pages = sum(len(pypdfium2.PdfDocument(file)) for file in files)
    jobs = {
        "parsing": parsing(peers, files, pages),
        "conversations": conversations(peers, options.scorer, files, pages),
    }
    for job in options.only:
        for figures in jobs[job]:
            print(json.dumps({"job": job} | figures), flush=True)


if __name__ == "__main__":
    main()
