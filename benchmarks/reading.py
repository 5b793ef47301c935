"""How fast and how faithfully PDFs are read.

python -m benchmarks.reading speed FOLDER       pages per CPU second, leaving out files that need OCR
python -m benchmarks.reading words FOLDER       letters and digits lost or doubled, against PDFium's raw text
python -m benchmarks.reading headings FOLDER    labelled headings that begin a block (labels lie beside the PDFs)
python -m benchmarks.reading spans FOLDER       answers in FOLDER/questions.jsonl that stand whole in one section
python -m benchmarks.reading ocr FOLDER         characters kept at 200 dpi, on --pages evenly spread pages of each PDF
python -m benchmarks.reading memory FOLDER      peak memory on one PDF of --pages pages, made from those in the folder
"""

import argparse
import json
import resource
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from io import BytesIO
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2 as pdfium
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from doc2dial.core.blocks import FURNITURE, Kind, Reading
from doc2dial.core.numbering import number_of
from doc2dial.core.text import letters
from doc2dial.extraction.readers.pdf import read_pdf
from doc2dial.extraction.structure import build_document

Figures = dict[str, object]

_DPI = 200
_ALIKE = 90
_NOT_HEADINGS = FURNITURE | {Kind.TABLE, Kind.CONTENTS_ENTRY, Kind.FOOTNOTE, Kind.FIGURE}


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 3)


def readings(folder: Path) -> Iterator[tuple[Path, Reading, float]]:
    for path in sorted(folder.rglob("*.pdf")):
        data, started = path.read_bytes(), time.process_time()
        reading = read_pdf(path.name, data)
        yield path, reading, time.process_time() - started


def page_texts(reading: Reading) -> dict[int, str]:
    texts: defaultdict[int, str] = defaultdict(str)
    for block in reading.blocks:
        for run in block.runs:
            texts[run.box.page if run.box else block.page] += block.text[run.start : run.end]
    return texts


def speed(folder: Path, _: int) -> Figures:
    timed = [(len(r.pages), seconds) for _, r, seconds in readings(folder) if not any(p.scanned for p in r.pages)]
    pages, seconds = map(sum, zip(*timed, strict=True))
    return {"documents": len(timed), "pages": pages, "pages_per_cpu_second": round(pages / seconds)}


def words(folder: Path, _: int) -> Figures:
    """Hidden text counts as lost. Merged cells are repeated, so doubling is counted only on pages without tables."""
    total, lost, doubled = 0, Counter[str](), Counter[str]()
    for path, reading, _seconds in readings(folder):
        texts = page_texts(reading)
        tabled = {run.box.page for block in reading.blocks if block.cells for run in block.runs if run.box}
        with closing(pdfium.PdfDocument(path)) as document:
            for number, (page, read) in enumerate(zip(document, reading.pages, strict=True), 1):
                if not read.scanned:
                    raw = Counter(letters(page.get_textpage().get_text_bounded()))
                    ours = Counter(letters(texts[number]))
                    total += raw.total()
                    lost[path.name] += (raw - ours).total()
                    doubled[path.name] += 0 if number in tabled else (ours - raw).total()
    worst = (lost + doubled).most_common(8)
    return {"characters": total, "lost": lost.total(), "doubled": doubled.total(), "worst": worst}


def headings(folder: Path, _: int) -> Figures:
    found = []
    for path, reading, _seconds in readings(folder):
        starts = defaultdict(list)
        for block in reading.blocks:
            if block.kind not in _NOT_HEADINGS:
                starts[block.page].append(_with_and_without_number(block.text[:300]))
        for heading in json.loads(path.with_suffix(".json").read_text("utf-8"))["headings"]:
            wanted = _with_and_without_number(heading["text"])
            pairs = (pair for forms in starts[heading["page"]] for pair in zip(wanted, forms, strict=True))
            found.append(any(one and fuzz.ratio(one, other[: len(one)]) >= _ALIKE for one, other in pairs))
    return {"headings": len(found), "begin_a_block": percent(sum(found), len(found))}


def _with_and_without_number(text: str) -> tuple[str, str]:
    number = number_of(text)
    return letters(text), letters(text[number.end if number else 0 :])


def spans(folder: Path, _: int) -> Figures:
    sections = {
        path.name: [letters(section.heading + section.text) for section in build_document(reading).sections]
        for path, reading, _seconds in readings(folder)
    }
    golds = [json.loads(line)["gold"] for line in (folder / "questions.jsonl").read_text("utf-8").splitlines()]
    wanted = {(tuple(gold["documents"]), span) for gold in golds if gold for span in gold.get("spans") or ()}
    missed = [
        span for names, span in wanted if not any(letters(span) in text for name in names for text in sections[name])
    ]
    return {
        "spans": len(wanted),
        "whole_in_a_section": percent(len(wanted) - len(missed), len(wanted)),
        "missed": missed,
    }


def rasterised(document: pdfium.PdfDocument, indexes: Sequence[int]) -> bytes:
    first, *rest = (document[index].render(_DPI / 72).to_pil().convert("L") for index in indexes)
    first.save(out := BytesIO(), "PDF", resolution=_DPI, quality=80, save_all=True, append_images=rest)
    return out.getvalue()


def ocr(folder: Path, pages: int) -> Figures:
    """A character is kept if it is there, and in order if it is in the longest common subsequence."""
    tally = Counter[str]()
    worst, seconds = [], 0.0
    for path, reading, _seconds in readings(folder):
        texts, count = page_texts(reading), len(reading.pages)
        indexes = sorted({count * (2 * n + 1) // (2 * (pages or 2)) for n in range(pages or 2)})
        with closing(pdfium.PdfDocument(path)) as document:
            data, started = rasterised(document, indexes), time.process_time()
        scanned = page_texts(read_pdf(path.name, data))
        seconds += time.process_time() - started
        for number, index in enumerate(indexes, 1):
            truth, read = letters(texts[index + 1]), letters(scanned[number])
            kept = (Counter(truth) & Counter(read)).total()
            tally.update(pages=1, characters=len(truth), kept=kept, ordered=LCSseq.similarity(truth, read))
            worst.append((percent(LCSseq.similarity(truth, read), max(len(truth), 1)), f"{path.name} p{index + 1}"))
    return {
        "pages": tally["pages"],
        "characters_kept": percent(tally["kept"], tally["characters"]),
        "in_order": percent(tally["ordered"], tally["characters"]),
        "pages_per_cpu_second": round(tally["pages"] / seconds, 2),
        "worst_in_order": sorted(worst)[:5],
    }


def memory(folder: Path, pages: int) -> Figures:
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        path = Path(scratch, "long.pdf")
        fresh.submit(_concatenate, sorted(folder.rglob("*.pdf")), pages or 2000, path).result()
        return fresh.submit(_peak, path).result()


def _concatenate(sources: list[Path], pages: int, out: Path) -> None:
    long = pdfium.PdfDocument.new()
    for source in map(pdfium.PdfDocument, cycle(sources)):
        long.import_pages(source, list(range(min(len(source), pages - len(long)))))
        if len(long) == pages:
            break
    long.save(out)


def _peak(path: Path) -> Figures:
    started = time.process_time()
    reading = read_pdf(path.name, path.read_bytes())
    return {
        "pages": len(reading.pages),
        "file_megabytes": round(path.stat().st_size / 2**20),
        "peak_megabytes": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10),
        "pages_per_cpu_second": round(len(reading.pages) / (time.process_time() - started)),
    }


def main() -> None:
    measures = {measure.__name__: measure for measure in (speed, words, headings, spans, ocr, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=0, help="by default 2 for ocr, and 2000 for memory")
    options = parser.parse_args()
    figures = measures[options.measure](options.folder, options.pages)
    print(json.dumps({"measure": options.measure, "folder": options.folder.name, **figures}, ensure_ascii=False))


if __name__ == "__main__":
    main()
