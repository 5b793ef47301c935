"""How soon the page shows its evidence, and whether many conversations at once keep apart.

python -m benchmarks.page WORK TEXT... [--pages 2000] [--conversations 20]

Policies of 20 pages and one long manual are generated as in benchmarks.scale, typeset as PDFs, and kept in WORK with
their library. The engine's time is that of `Conversation.ask` in this process. The page's is that of the same turn in
Chromium against `doc2dial serve`: from Enter until the section is painted, and until the page image is painted too.
"""

import argparse
import json
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path
from random import Random
from textwrap import wrap
from threading import Event
from typing import NamedTuple

import httpx
import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright
from reportlab.pdfgen.canvas import Canvas

from benchmarks.processes import served
from benchmarks.scale import Figures, Writer
from doc2dial.core.text import is_chinese
from doc2dial.library import Library

_FACTOR, _ALLOWANCE_MS = 1.5, 200  # the target: within so many times the engine's time, plus so much
_MEASURED = 10
_PATIENCE_MS = 600_000
_FONTS = {"#": ("Helvetica-Bold", 20), "##": ("Helvetica-Bold", 14), "###": ("Helvetica-Bold", 11)}
_TOP = 770
_BOTTOM = 90
_LEFT = 72
_LINE_CHARACTERS = 88
_MANUAL = "Omnibus Service Manual"
_TURN = """async (question) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const [box, thread] = [document.querySelector("textarea"), document.querySelector(".thread")];
    box.value = question;
    const started = performance.now();
    box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    await new Promise((done) => {
        new MutationObserver(() => thread.querySelector(".waiting") || done()).observe(thread, { childList: true });
    });
    await painted();
    const text = performance.now() - started;
    await document.querySelector(".sheet img")?.decode();
    await painted();
    return [text, performance.now() - started, Boolean(document.querySelector(".sheet img"))];
}"""


class Policy(NamedTuple):
    title: str
    questions: list[str]


def policies(writer: Writer, first: int = 0) -> Iterator[list[str]]:
    """The paragraphs of one English policy after another, in Markdown."""
    texts = map(writer.document, count(first))
    return (text.strip().split("\n\n") for text in texts if not is_chinese(text))


def typeset(paragraphs: Iterable[str], path: Path, pages: int | None = None) -> None:
    canvas, top = Canvas(str(path)), float(_TOP)
    for paragraph in paragraphs:
        marker, _, heading = paragraph.partition(" ")
        font, size = _FONTS.get(marker, ("Helvetica", 10))
        top -= size
        for line in wrap(heading if marker in _FONTS else paragraph, _LINE_CHARACTERS):
            if top < _BOTTOM:
                if canvas.getPageNumber() == pages:
                    canvas.save()
                    return
                canvas.showPage()
                top = _TOP
            canvas.setFont(font, size)
            canvas.drawString(_LEFT, top, line)
            top -= 1.4 * size
    canvas.save()


def manual(writer: Writer) -> Iterator[str]:
    """Policies without end, their chapters numbered through."""
    yield f"# {_MANUAL}"
    chapter = 0
    for policy in policies(writer, 10_000):
        for paragraph in policy[1:]:
            chapter += paragraph.startswith("## ")
            yield re.sub(r"^(#+) \d+", rf"\1 {chapter}", paragraph)


def build(writer: Writer, work: Path, pages: int, conversations: int) -> tuple[list[Policy], list[Policy]]:
    """The conversations about the short policies, and those about the manual."""
    files, short = work / "files", []
    files.mkdir(parents=True, exist_ok=True)
    for paragraphs in islice(policies(writer), max(conversations, _MEASURED + 1)):
        title = paragraphs[0].removeprefix("# ")
        short.append(Policy(title, [f"What is the grace period of the {title}?", "What about the waiting period?"]))
        if not (path := files / f"{title}.pdf").exists():
            typeset(paragraphs, path)
    if not (path := files / f"manual-{pages}.pdf").exists():
        typeset(manual(writer), path, pages)
    with Library(work / "library") as library:
        library.ingest(files)
        sections = [one for one in library.document(library.find(path.name).key).sections if len(one.text) > 400]
    picked = [" ".join(one.text.split()[:14]) for one in Random(0).sample(sections, 2 * _MEASURED + 2)]
    pairs = zip(picked[::2], picked[1::2], strict=True)
    return short, [Policy(_MANUAL, [f"In the {_MANUAL}: {first}?", f"{second}?"]) for first, second in pairs]


def window(browser: Browser, address: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(_PATIENCE_MS)
    page.goto(address)
    page.wait_for_selector(".welcome")
    return page


def latency(library: Library, page: Page, conversations: list[Policy]) -> Figures:
    """The first conversation warms both sides up, and is reported apart."""
    rows = []
    for conversation in conversations[: _MEASURED + 1]:
        chat = library.converse()
        for question in conversation.questions:
            started = time.perf_counter()
            chat.ask(question)
            rows.append([1000 * (time.perf_counter() - started), *page.evaluate(_TURN, question)])
        page.get_by_label("New conversation").click()
        page.wait_for_selector(".welcome")
    engine, text, image, _ = np.array([row for row in rows[2:] if row[-1]]).T
    allowed = _FACTOR * engine + _ALLOWANCE_MS
    times = {"engine": engine, "section": text, "page_image": image}
    return {
        "turns_with_a_page": len(engine),
        **{f"{name}_ms_p50_p95": np.percentile(each, [50, 95]).round().tolist() for name, each in times.items()},
        "section_in_time": int((text <= allowed).sum()),
        "page_image_in_time": int((image <= allowed).sum()),
        "first_turn_ms": dict(zip(times, map(round, rows[0]), strict=False)),
    }


def upload(writer: Writer, address: str, work: Path, stop: Event) -> list[int]:
    """Add policies through the server until told to stop. Returns each one's HTTP status."""
    statuses = []
    with httpx.Client(base_url=address, trust_env=False, timeout=_PATIENCE_MS / 1000) as client:
        for number, paragraphs in enumerate(policies(writer, 1_000_000)):
            if stop.is_set():
                break
            typeset(paragraphs, work / "upload.pdf")
            file = f"upload-{number}.pdf", (work / "upload.pdf").read_bytes()
            statuses.append(client.post("/api/documents", files={"file": file}).status_code)
    return statuses


def crowd(writer: Writer, browser: Browser, address: str, work: Path, conversations: list[Policy]) -> Figures:
    """Each window asks about its own policy, all at the same moment, and must show only that and its own turns."""
    pages = [window(browser, address) for _ in conversations]
    errors: list[object] = []
    mixed, waits, stop = 0, [], Event()
    for page in pages:
        page.emulate_media(reduced_motion="reduce")  # or the windows' animations would take the server's cores
        page.on("pageerror", lambda error: errors.append(error))
        page.on("response", lambda response: None if response.status < 400 else errors.append(response.url))
    with ThreadPoolExecutor(1) as pool:
        uploads = pool.submit(upload, writer, address, work, stop)
        try:
            for turn in range(2):
                for page, policy in zip(pages, conversations, strict=True):
                    page.evaluate(f"(question) => void (window.turn = ({_TURN})(question))", policy.questions[turn])
                for page, policy in zip(pages, conversations, strict=True):
                    waits.append(page.evaluate("window.turn")[0])
                    errors += page.locator(".notice.failed").all_inner_texts()
                    shown = [page.locator(part).all_inner_texts() for part in (".question", ".chip", ".evidence h2")]
                    mixed += shown != [policy.questions[: turn + 1], [policy.title], [policy.title]]
        finally:
            stop.set()
    return {
        "conversations": len(pages),
        "turns": len(waits),
        "errors": len(errors) + sum(status != 200 for status in uploads.result()),
        "mixed_up": mixed,
        "documents_ingested_meanwhile": len(uploads.result()),
        "section_ms_p50_p95": np.percentile(waits, [50, 95]).round().tolist(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--conversations", type=int, default=20)
    options = parser.parse_args()
    writer, work = Writer(options.text), options.work
    short, long = build(writer, work, options.pages, options.conversations)
    shutil.rmtree(work / "served", ignore_errors=True)
    folder = shutil.copytree(work / "library", work / "served")
    with served(folder) as (address, _), Library(folder) as library, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = window(browser, address)
        for pages, conversations in ((20, short), (options.pages, long)):
            print(json.dumps({"document_pages": pages} | latency(library, page, conversations)), flush=True)
        if options.conversations:
            print(json.dumps(crowd(writer, browser, address, work, short[: options.conversations])), flush=True)


if __name__ == "__main__":
    main()
