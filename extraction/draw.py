"""What was read, drawn on the pages: each block's box, kind and place in the order, and the tree's headings."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from doc2dial.core.blocks import FURNITURE, Block, Box, Kind, Reading, Run
from doc2dial.core.document import Document, Section
from doc2dial.core.errors import InputError
from doc2dial.extraction.pages import render_page

_SCALE = 2.0  # pixels a point
_LABEL_SIZE = 6.5  # points
_HEADING = "#d1242f"
_BODY = "#0969da"
_FURNITURE = "#8c959f"
_OTHER = "#bc4c00"
_COLOURS = {
    **dict.fromkeys((Kind.TEXT, Kind.TITLE, Kind.SECTION_TITLE), _BODY),
    **dict.fromkeys(FURNITURE, _FURNITURE),
    Kind.TABLE: "#1a7f37",
    Kind.CONTENTS_ENTRY: "#8250df",
}


class _Mark(NamedTuple):
    """A heading is filled, with its label above it; a block's label stands to its left."""

    box: Box
    colour: str
    label: str = ""
    heading: bool = False


def draw(original: Path, reading: Reading, document: Document, out: Path) -> None:
    """Write a PDF, whose bookmarks are the tree, or, if `out` has another suffix, a folder with a PNG for each page."""
    if not reading.pages:
        raise InputError("Only PDFs and images have pages to draw on. Leave out --draw for this file.")
    marks = defaultdict(list)
    for mark in (*_block_marks(reading.blocks), *_heading_marks(document.sections)):
        marks[mark.box.page].append(mark)
    pictures = (
        _marked(render_page(original, number, _SCALE), page.width, marks[number])
        for number, page in enumerate(reading.pages, 1)
    )
    if out.suffix.lower() == ".pdf":
        out.parent.mkdir(parents=True, exist_ok=True)
        _write_pdf(pictures, reading, document, out)
    else:
        out.mkdir(parents=True, exist_ok=True)
        for number, picture in enumerate(pictures, 1):
            picture.save(out / f"{original.stem}-{number:0{len(str(len(reading.pages)))}}.png")


def _block_marks(blocks: Sequence[Block]) -> Iterator[_Mark]:
    """Furniture has no place in the order."""
    order = 0
    for block in blocks:
        colour = _COLOURS.get(block.kind, _OTHER)
        order += block.kind not in FURNITURE
        name = "" if colour == _BODY else block.kind.value.replace("_", " ")
        label = name if block.kind in FURNITURE else f"{name} {order}".strip()
        for part, box in enumerate(_hulls(block.runs, by_column=not block.cells)):
            yield _Mark(box, colour, label + "+" * bool(part))
        for cell in block.cells:
            runs = block.runs[bisect_left(block.runs, (cell.start,)) : bisect_left(block.runs, (cell.end,))]
            yield from (_Mark(box, colour, heading=cell.header) for box in _hulls(runs, by_column=False))


def _heading_marks(sections: Sequence[Section]) -> Iterator[_Mark]:
    """Each is labelled with its depth in the tree."""
    for section in sections:
        for box in _hulls(section.heading_runs, by_column=True):
            yield _Mark(box, _HEADING, f"H{len(section.path)}", heading=True)


def _hulls(runs: Iterable[Run], by_column: bool) -> list[Box]:
    """A box round the runs on each page or, with `by_column`, in each column."""
    hulls: list[Box] = []
    for box in (run.box for run in runs if run.box):
        last = hulls[-1] if hulls else None
        if last is None or last.page != box.page or (by_column and box.bottom < last.top):
            hulls.append(box)
        else:
            left, top = min(last.left, box.left), min(last.top, box.top)
            hulls[-1] = Box(box.page, left, top, max(last.right, box.right), max(last.bottom, box.bottom))
    return hulls


def _marked(picture: Image.Image, width: float, marks: Sequence[_Mark]) -> Image.Image:
    scale, pen = picture.width / width, ImageDraw.Draw(picture, "RGBA")
    font = ImageFont.load_default(_LABEL_SIZE * _SCALE)
    for box, colour, label, heading in marks:
        left, top, right, bottom = (scale * edge for edge in box[1:])
        pen.rectangle((left - 1, top - 1, right + 1, bottom + 1), f"{colour}30" if heading else None, colour)
        if heading:
            pen.text((left, top - 2), label, colour, font, "lb", stroke_width=2, stroke_fill="white")
        else:
            x = max(left - 4, pen.textlength(label, font))
            pen.text((x, top + 2), label, colour, font, "ra", stroke_width=2, stroke_fill="white")
    return picture


def _write_pdf(pictures: Iterable[Image.Image], reading: Reading, document: Document, out: Path) -> None:
    canvas = Canvas(str(out))
    canvas.setTitle(document.title)
    for number, (picture, page) in enumerate(zip(pictures, reading.pages, strict=True), 1):
        picture.save(jpeg := BytesIO(), "JPEG", quality=80)
        canvas.setPageSize((page.width, page.height))
        canvas.drawImage(ImageReader(BytesIO(jpeg.getvalue())), 0, 0, page.width, page.height)
        for section in document.sections:
            if section.path and section.page == number:
                canvas.bookmarkPage(str(section.index))
        canvas.showPage()
    for section in document.sections:
        if section.path:
            canvas.addOutlineEntry(section.heading, str(section.index), len(section.path) - 1)
    canvas.save()
