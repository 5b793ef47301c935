"""doc2dial beside its peers, in one run: parsing, ingest and a turn.

python -m benchmarks.peers WORK PDFS QUESTIONS DOCUMENTS [--only parsing ingest answers]

The peers are installed from PyPI into WORK/peers, unless that exists. Their imports and model loading are left out of
their figures; ours are whole commands, start-up included. `OMP_NUM_THREADS` is 1 for all.
"""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pypdfium2

from benchmarks.processes import DOC2DIAL, timed
from doc2dial.evaluation.questions import read_questions, spaced
from doc2dial.library import Library

_PACKAGES = ("pymupdf4llm", "pageindex", "liteparse", "bm25s", "sentence-transformers")
_PEER_TURNS = 15

Figures = dict[str, object]


def peer_seconds(work: Path, job: str, *arguments: object) -> float:
    python = work / "peers" / "bin" / "python"
    if not python.exists():
        timed(sys.executable, "-m", "venv", work / "peers")
        timed(python, "-m", "pip", "install", *_PACKAGES)
    return float(timed(python, "-P", Path(__file__).with_name("peer.py"), job, *arguments).output.split()[-1])


def parsing(work: Path, files: list[Path], pages: int) -> Iterator[Figures]:
    for workers in (1, 2):
        cost = timed(*DOC2DIAL, "parse", *files, "--json", "--schema", "none", "--workers", workers)
        rates = {"pages_per_cpu_second": round(pages / cost.cpu, 1), "pages_per_second": round(pages / cost.wall, 1)}
        yield {"tool": "doc2dial", "workers": workers, **rates, "megabytes": cost.megabytes}
    for tool in ("liteparse", "pageindex", "pymupdf4llm"):
        yield {"tool": tool, "pages_per_cpu_second": round(pages / peer_seconds(work, tool, *files), 1)}


def ingest(work: Path, files: list[Path], pages: int) -> Iterator[Figures]:
    with TemporaryDirectory(dir=work) as library:
        cost = timed(*DOC2DIAL, "ingest", *files, "--library", library, "--workers", 1)
    yield {"tool": "doc2dial", "pages_per_cpu_second": round(pages / cost.cpu, 1), "megabytes": cost.megabytes}
    yield {"tool": "hybrid", "pages_per_cpu_second": round(pages / peer_seconds(work, "hybrid_ingest", *files), 1)}


def answers(work: Path, questions: Path, documents: Path) -> Iterator[Figures]:
    """The peer is given our sections, and a sample of the turns."""
    asked = read_questions(questions)
    with TemporaryDirectory(dir=work) as scratch, Library(Path(scratch, "library")) as library:
        library.ingest(documents)
        batch, given = Path(scratch, "batch.jsonl"), Path(scratch, "given.json")
        batch.write_bytes(b"\n".join(msgspec.json.encode({"messages": each.messages}) for each in asked))
        cost = timed(*DOC2DIAL, "ask", "--batch", batch, "--library", library.settings.library)
        yield {"tool": "doc2dial", "cpu_ms_a_turn": round(1000 * cost.cpu / len(asked)), "megabytes": cost.megabytes}
        whole = [library.document(edition.key) for edition in library.documents()]
        sections = [
            " ".join([each.title, *part.path, part.text]) for each in whole for part in each.sections if part.text
        ]
        turns = [[message.content for message in each.messages] for each in spaced(asked, _PEER_TURNS)]
        given.write_text(json.dumps({"sections": sections, "turns": turns}))
        yield {
            "tool": "hybrid",
            "cpu_ms_a_turn": round(1000 * peer_seconds(work, "hybrid_answers", given) / len(turns)),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("work", "pdfs", "questions", "documents"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", default=["parsing", "ingest", "answers"])
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    options.work.mkdir(parents=True, exist_ok=True)
    files = sorted(options.pdfs.rglob("*.pdf"))
    pages = sum(len(pypdfium2.PdfDocument(file)) for file in files)
    jobs = {
        "parsing": parsing(options.work, files, pages),
        "ingest": ingest(options.work, files, pages),
        "answers": answers(options.work, options.questions, options.documents),
    }
    for job in options.only:
        for figures in jobs[job]:
            print(json.dumps({"job": job} | figures), flush=True)


if __name__ == "__main__":
    main()
