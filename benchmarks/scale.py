"""Whether a library stays quick as it grows.

python -m benchmarks.scale WORK TEXT... [--pages 1000 10000 100000] [--format pdf|md] [--workers N] [--build-only]

Policies of 20 pages are generated from word chains fitted to the .md and .txt files under TEXT; three in ten are
Chinese. A page is 3,000 characters of English or 900 of Chinese. Each has a name of its own and a few facts to
ask about. Files and libraries stay in WORK, and a later run measures them again without building them again.
"""

import argparse
import json
import re
import time
import urllib.request
from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from benchmarks.processes import DOC2DIAL, served, timed
from doc2dial.core.answer import Message
from doc2dial.core.text import is_chinese
from doc2dial.library import Library

Figures = dict[str, object]

_PAGES_A_DOCUMENT = 20
_CONVERSATIONS = 50
_SONG = "STSong-Light"
_SIZES = (10, 20, 14, 12)  # points, of the body and of each level of heading
_LINE_WIDTH = 475  # points
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_CHARACTERS = "安邦昌达恩福光华吉佳锦康乐隆茂宁鹏祺荣瑞顺泰旺祥欣鑫益永裕悦泽臻"


class Language(NamedTuple):
    page: int
    joint: str
    title: str
    facts: tuple[tuple[str, str], ...]
    named: str
    follow_up: str
    unnamed: str


_ENGLISH = Language(
    3000,
    " ",
    "{name} Health Policy",
    (
        ("Grace period", "You have a grace period of {days} days to pay a late premium."),
        ("Waiting period", "The insured person's cover begins after a waiting period of {days} days."),
    ),
    "What is the grace period of the {name} policy?",
    "What about the waiting period?",
    "What does it say about {words}?",
)
_CHINESE = Language(
    900,
    "",
    "{name}健康保险条款",
    (("宽限期", "投保人逾期未交保险费的，宽限期为{days}日。"), ("等待期", "被保险人的等待期为{days}日。")),
    "{name}健康保险的宽限期是多久？",
    "等待期呢？",
    "{words}是怎么规定的？",
)


class Chain:
    """Text in which each word follows the last as it might in the source."""

    def __init__(self, texts: Sequence[str], language: Language) -> None:
        pattern = r"[A-Za-z][a-z'-]*[,.]?|\d+" if language.joint else r"[\u4e00-\u9fff]{1,2}[，。]?"
        self.words, self.joint = re.findall(pattern, "\n".join(texts)), language.joint
        self.after: dict[str, list[str]] = defaultdict(list)
        for word, following in zip(self.words, self.words[1:] + self.words[:1], strict=True):
            self.after[word].append(following)

    def text(self, random: Random, characters: int) -> str:
        words, length = [random.choice(self.words)], 0
        while length < characters:
            words.append(random.choice(self.after[words[-1]]))
            length += len(words[-1]) + len(self.joint)
        return self.joint.join(words)


class Writer:
    def __init__(self, folders: Sequence[Path], suffix: str = "md") -> None:
        self.suffix = suffix
        paths = sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".md", ".txt"))
        texts = [path.read_text("utf-8", errors="replace") for path in paths]
        self.chains = {
            language: Chain([text for text in texts if is_chinese(text[:2000]) == (language is _CHINESE)], language)
            for language in (_ENGLISH, _CHINESE)
        }

    def file_name(self, number: int) -> str:
        return f"{number:05}.{self.suffix}"

    def content(self, number: int) -> bytes:
        markdown = self.document(number)
        return printed(markdown, _language(number)) if self.suffix == "pdf" else markdown.encode()

    def document(self, number: int) -> str:
        """As Markdown."""
        language, random = _language(number), Random(number)
        chain, clauses = self.chains[language], []
        remaining = _PAGES_A_DOCUMENT * language.page
        while remaining > 0:
            length = min(int(language.page * random.uniform(0.1, 0.7)), remaining)
            clauses.append((self._heading(language, random), chain.text(random, length)))
            remaining -= length
        for heading, text in language.facts:
            clauses.insert(random.randrange(len(clauses)), (heading, text.format(days=random.randint(5, 99))))
        lines = [f"# {language.title.format(name=_name(number))}"]
        for place, (heading, text) in enumerate(clauses):
            chapter, clause = divmod(place, 6)
            lines += [f"## {chapter + 1} {self._heading(language, random)}"] if clause == 0 else []
            lines += [f"### {chapter + 1}.{clause + 1} {heading}", text]
        return "\n\n".join(lines) + "\n"

    def conversations(self, documents: int) -> Iterator[tuple[list[str], str | None]]:
        """Questions, and the file that should answer them: a named product and a follow-up, or no product at all."""
        random = Random(0)
        for _ in range(_CONVERSATIONS):
            number = random.randrange(documents)
            language = _language(number)
            yield [language.named.format(name=_name(number)), language.follow_up], self.file_name(number)
            yield [language.unnamed.format(words=self._heading(language, random))], None

    def _heading(self, language: Language, random: Random) -> str:
        return re.sub("[,.，。]", "", self.chains[language].text(random, language.page // 200)).capitalize()


def _language(number: int) -> Language:
    return _CHINESE if number % 10 >= 7 else _ENGLISH


def _name(number: int) -> str:
    parts: Sequence[str] = _CHARACTERS if _language(number) is _CHINESE else _SYLLABLES
    code = (number + 1) * 1_000_003  # a prime, so that names differ and neighbours are unlike
    return "".join(parts[code // len(parts) ** place % len(parts)] for place in range(4)).capitalize()


def printed(markdown: str, language: Language) -> bytes:
    """A PDF of exactly 20 pages with no bookmarks, so that its headings must be found from their looks."""
    registerFont(UnicodeCIDFont(_SONG))
    lines = []
    for paragraph in markdown.split("\n\n"):
        level, text = len(paragraph) - len(paragraph.lstrip("#")), paragraph.strip("# \n")
        font, size = ("Helvetica-Bold" if level else "Helvetica") if language.joint else _SONG, _SIZES[level]
        count = _LINE_WIDTH // size
        wide = [text[start : start + count] for start in range(0, len(text), count)]
        wrapped = simpleSplit(text, font, size, _LINE_WIDTH) if language.joint else wide
        lines += [(line, font, size, 1.25 * size + 6 * (place == 0)) for place, line in enumerate(wrapped)]
    canvas = Canvas(BytesIO(), invariant=True)
    for page in range(_PAGES_A_DOCUMENT):
        y = 800.0
        start, end = (len(lines) * each // _PAGES_A_DOCUMENT for each in (page, page + 1))
        for line, font, size, step in lines[start:end]:
            canvas.setFont(font, size)
            canvas.drawString(60, y := y - step, line)
        canvas.setFont("Helvetica", 8)
        canvas.drawString(295, 30, str(page + 1))
        canvas.showPage()
    return bytes(canvas.getpdfdata())


def build(writer: Writer, folder: Path, pages: int, workers: int) -> Figures:
    """A build that was interrupted goes on, and only the pages that it then adds are timed."""
    record, files, library = folder / "built.json", folder / "files", folder / "library"
    if not record.exists():
        files.mkdir(parents=True, exist_ok=True)
        for number in range(pages // _PAGES_A_DOCUMENT):
            if not (path := files / writer.file_name(number)).exists():
                path.write_bytes(writer.content(number))
        with Library(library) as opened:
            added = pages - opened.count() * _PAGES_A_DOCUMENT
        cost = timed(*DOC2DIAL, "ingest", files, "--library", library, "--workers", workers)
        figures = {
            "timed_pages": added,
            "ingest_cpu_ms_a_page": round(1000 * cost.cpu / added, 2) if added else None,
            "ingest_wall_s": cost.wall,
            "ingest_peak_mb": cost.megabytes,
            "disk_mb": sum(path.stat().st_size for path in library.rglob("*")) // 2**20,
        }
        record.write_text(json.dumps(figures))
    return dict(json.loads(record.read_text()))


def upkeep(writer: Writer, folder: Path) -> Figures:
    """Each from a cold process. The document that is added is removed again."""
    where = "--library", folder / "library"
    extra = folder / "extra" / f"extra.{writer.suffix}"
    extra.parent.mkdir(exist_ok=True)
    extra.write_bytes(writer.content(Random().randrange(10**6, 10**7)))
    commands: dict[str, tuple[object, ...]] = {
        "sync": ("ingest", folder / "files"),
        "add": ("ingest", extra),
        "remove": ("remove", extra),
        "ask": ("ask", _ENGLISH.named.format(name=_name(0))),
    }
    timings = {name: timed(*DOC2DIAL, *arguments, *where) for name, arguments in commands.items()}
    return {f"{name}_{kind}_s": each[at] for name, each in timings.items() for at, kind in enumerate(("cpu", "wall"))}


def turns(folder: Path, conversations: Sequence[tuple[list[str], str | None]]) -> Figures:
    """In this process, with no document cached beforehand."""
    seconds, right = defaultdict[str, list[float]](list), []
    with Library(folder / "library", create=False) as library:
        library.warm_up()
        for questions, wanted in conversations:
            messages = []
            for question in questions:
                messages.append(Message("user", question))
                started = time.process_time()
                answer = library.ask(messages)
                seconds["named" if wanted else "unnamed"].append(time.process_time() - started)
                messages.append(Message("assistant", answer.reply))
                if wanted:
                    right.append(answer.status == "answered" and answer.results[0].document == wanted)
    seconds["all"] = seconds["named"] + seconds["unnamed"]
    percentiles = {kind: (1000 * np.percentile(each, [50, 95])).round().tolist() for kind, each in seconds.items()}
    return {"turn_cpu_ms_p50_p95": percentiles, "right_document": round(100 * sum(right) / len(right), 1)}


def server(folder: Path, questions: Sequence[str]) -> Figures:
    """From its start to its first answer, and its memory after all of them."""
    started = time.monotonic()
    with served(folder / "library") as (address, process):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        figures: Figures = {}
        peak = 0
        for question in questions:
            body, headers = json.dumps({"question": question}).encode(), {"Content-Type": "application/json"}
            opener.open(urllib.request.Request(f"{address}/api/ask", body, headers)).read()
            figures.setdefault("server_first_answer_wall_s", round(time.monotonic() - started, 2))
            figures.setdefault("server_first_answer_cpu_s", round(sum(process.cpu_times()[:2]), 2))
            peak = max(peak, process.memory_info().rss // 2**20)
        return figures | {"server_mb": peak}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--format", choices=("pdf", "md"), default="pdf")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--build-only", action="store_true")
    options = parser.parse_args()
    writer = Writer(options.text, options.format)
    for pages in options.pages:
        folder = options.work / f"{pages}-{options.format}"
        figures = {"pages": pages} | build(writer, folder, pages, options.workers)
        if not options.build_only:
            conversations = list(writer.conversations(pages // _PAGES_A_DOCUMENT))
            figures |= upkeep(writer, folder) | turns(folder, conversations)
            figures |= server(folder, [questions[0] for questions, _ in conversations])
        print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
