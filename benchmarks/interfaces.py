"""Each feature through the command, Python and HTTP, on one page, on ten and on thousands.

python -m benchmarks.interfaces PDF [--pages 1 10 2000]

The document is PDF's pages, repeated as often as needed. A command is a cold process; Python and HTTP are warm, and
give the median of a few calls, but for adding the file, which is done once. `benchmarks.page` times the page.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import pypdfium2

from benchmarks.processes import DOC2DIAL, served, timed
from doc2dial.library import Library

_QUESTION = "How soon must I report a claim?"
_CALLS = 5

Figures = dict[str, object]


def cut(source: Path, pages: int, out: Path) -> None:
    original, made = pypdfium2.PdfDocument(source), pypdfium2.PdfDocument.new()
    while len(made) < pages:
        made.import_pages(original, list(range(min(len(original), pages - len(made)))))
    made.save(out)


def by_command(file: Path, library: Path) -> Figures:
    where = "--library", library
    commands: dict[str, tuple[object, ...]] = {
        "help": ("--help",),
        "parse": ("parse", file, "--json"),
        "add": ("ingest", file, *where),
        "sync": ("ingest", file, *where),
        "ask": ("ask", _QUESTION, *where),
        "list": ("list", *where),
        "facts": ("facts", *where),
        "check": ("check", *where),
        "reindex": ("reindex", *where),
    }
    costs = {name: timed(*DOC2DIAL, *words) for name, words in commands.items()}
    return {"ms": {k: round(1000 * v.wall) for k, v in costs.items()}, "mb": {k: v.megabytes for k, v in costs.items()}}


def by_python(file: Path, folder: Path) -> Figures:
    with Library(folder) as library:
        added = _milliseconds({"add": lambda: library.ingest(file)}, 1)
        key = library.documents()[0].key
        calls: dict[str, Callable[[], object]] = {
            "ask": lambda: library.ask(_QUESTION),
            "search": lambda: library.search(_QUESTION),
            "list": library.documents,
            "tree": lambda: library.document(key),
            "facts": lambda: library.facts(limit=100),
            "page image": lambda: library.page_image(key, 1),
        }
        return {"ms": added | _milliseconds(calls, _CALLS)}


def by_http(file: Path, folder: Path) -> Figures:
    with served(folder) as (address, process), httpx.Client(base_url=address, timeout=None, trust_env=False) as client:

        def call(method: str, path: str, **options: object) -> httpx.Response:
            return client.request(method, path, **options).raise_for_status()  # type: ignore[arg-type]

        call("GET", "/api/health")
        added = _milliseconds(
            {"add": partial(call, "POST", "/api/documents", files={"file": (file.name, file.read_bytes())})}, 1
        )
        document = f"/api/documents/{call('GET', '/api/documents').json()[0]['key']}"
        chat = {"messages": [{"role": "user", "content": _QUESTION}]}
        calls = {
            "ask": partial(call, "POST", "/api/ask", json=chat),
            "completion": partial(call, "POST", "/v1/chat/completions", json=chat),
            "search": partial(call, "GET", "/api/search", params={"q": _QUESTION}),
            "list": partial(call, "GET", "/api/documents"),
            "tree": partial(call, "GET", f"{document}/tree"),
            "facts": partial(call, "GET", "/api/facts"),
            "page image": partial(call, "GET", f"{document}/pages/1"),
        }
        return {"ms": added | _milliseconds(calls, _CALLS), "mb": process.memory_info().rss // 2**20}


def _milliseconds(calls: Mapping[str, Callable[[], object]], times: int) -> dict[str, int]:
    def seconds(call: Callable[[], object]) -> Iterator[float]:
        for _ in range(times):
            started = time.perf_counter()
            call()
            yield time.perf_counter() - started

    return {name: round(1000 * median(seconds(call))) for name, call in calls.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdf", type=Path)
    parser.add_argument("--pages", type=int, nargs="+", default=[1, 10, 2000])
    options = parser.parse_args()
    # Commands go first: a child's peak memory starts from this process's.
    for name, interface in {"command": by_command, "python": by_python, "http": by_http}.items():
        for pages in options.pages:
            with TemporaryDirectory() as scratch:
                cut(options.pdf, pages, file := Path(scratch, "document.pdf"))
                figures = interface(file, Path(scratch, "library"))
                print(json.dumps({"pages": pages, "interface": name} | figures), flush=True)


if __name__ == "__main__":
    main()
