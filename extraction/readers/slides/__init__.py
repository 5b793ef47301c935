"""PowerPoint decks: each slide is a section, with its text in reading order, its tables, charts and notes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from doc2dial.core.blocks import Block, Kind, Metadata, Reading, Style
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.archive import Archive, Element
from doc2dial.extraction.readers.diagrams import DIAGRAM, RELATION, diagram_blocks
from doc2dial.extraction.readers.embedded import picture_text
from doc2dial.extraction.readers.flow import check_pages, paragraph
from doc2dial.extraction.readers.markup import LINE_BREAK, StyledPiece, blocks_of, unstyled
from doc2dial.extraction.readers.numerals import numeral
from doc2dial.extraction.readers.sheets.display import displayed
from doc2dial.extraction.readers.slides.canvas import SlideCanvas, TextPaint, is_hidden
from doc2dial.extraction.readers.symbols import BULLET, MARKS, symbols_of
from doc2dial.extraction.readers.tables import GridCell, table

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.HEADER)
_FORMS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
_ENDINGS = {"ParenBoth": "({}) ", "ParenR": "{}) ", "Plain": "{} "}
_LEVEL_WITH = 20  # shapes whose tops are within this fraction of the slide's height are side by side


def read_pptx(name: str, data: bytes, limits: Limits) -> Reading:
    archive = Archive(data, limits, "a PowerPoint deck", ".pptx")
    try:
        deck = Presentation(BytesIO(data))
        slides = list(deck.slides)
    except Exception as error:  # python-pptx has no error class for a damaged file
        raise archive.damaged from error
    check_pages(len(slides), limits)
    blocks: list[Block] = []
    for number, slide in enumerate(slides, 1):
        if slide.element.get("show") not in ("0", "false"):
            blocks += _Slide(slide, (deck.slide_width or 1, deck.slide_height or 1), archive, limits).read(number)
    return Reading(name, tuple(blocks), metadata=Metadata(deck.core_properties.title, deck.core_properties.author))


class _Slide:
    def __init__(self, slide: Any, size: tuple[int, int], archive: Archive, limits: Limits) -> None:
        self._slide, self._size, self._archive, self._limits = slide, size, archive, limits
        self._canvas = SlideCanvas(slide, archive)

    def read(self, number: int) -> list[Block]:
        """The first slide's centred title is the deck's. A slide without a title is headed by its number."""
        title, slide = self._slide.shapes.title, self._slide
        heading = [] if title is None else self._paragraphs(title.element, self._canvas.paint_of(title))
        words = " ".join(block.text for block in heading)
        body = list(self._shapes(shape for shape in slide.shapes if shape != title and self._is_on_slide(shape)))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            body += self._paragraphs(notes.element, TextPaint(), Kind.FOOTNOTE)
        if words and number == 1 and title.placeholder_format.type == PP_PLACEHOLDER.CENTER_TITLE:
            return [paragraph([(words, Style())], Kind.TITLE), *body]
        return [paragraph([(words or f"Slide {number}", Style())], level=1), *body] if words or body else []

    def _is_on_slide(self, shape: Any) -> bool:
        if None in (shape.left, shape.top, shape.width, shape.height):
            return True
        (width, height), right, bottom = self._size, shape.left + shape.width, shape.top + shape.height
        return bool(shape.left < width and shape.top < height and right >= 0 and bottom >= 0)

    def _shapes(self, shapes: Iterable[Any]) -> Iterator[Block]:
        step = self._size[1] / _LEVEL_WITH
        for shape in sorted(shapes, key=lambda shape: (round((shape.top or 0) / step), shape.left or 0)):
            if is_hidden(shape) or self._canvas.is_covered(shape):
                continue
            if isinstance(shape, GroupShape):
                yield from self._shapes(shape.shapes)
            elif getattr(shape, "has_table", False):
                yield self._table(shape.table)
            elif getattr(shape, "has_chart", False):
                yield from _chart(shape.chart)
            else:
                is_furniture = shape.is_placeholder and shape.placeholder_format.type in _FURNITURE
                kind = Kind.FOOTER if is_furniture else Kind.TEXT
                yield from self._paragraphs(shape.element, self._canvas.paint_of(shape), kind)
                yield from self._linked(shape.element)

    def _linked(self, shape: Element) -> Iterator[Block]:
        """Read the SmartArt and the pictures that a shape refers to."""
        links = {
            key: link.target_part.blob for key in shape.xpath(".//@r:dm | .//@r:embed") if (link := self._link(key))
        }
        for diagram in shape.iter(DIAGRAM):
            yield from diagram_blocks(self._archive.parse(links.get(diagram.get(f"{RELATION}dm"), b"")), Style())
        for picture in shape.iter(qn("a:blip")):
            yield from picture_text(links.get(picture.get(f"{RELATION}embed"), b""), self._limits)

    def _link(self, key: str) -> Any:
        link = self._slide.part.rels.get(key)
        return None if link is None or link.is_external else link

    def _paragraphs(self, holder: Element, paint: TextPaint, kind: Kind = Kind.TEXT) -> list[Block]:
        blocks: list[Block] = []
        counts: dict[int, int] = {}
        for line in holder.iter(qn("a:p")):
            runs = line.iterchildren(qn("a:r"), qn("a:fld"), qn("a:br"))
            shown = (run for run in runs if _is_blank(run) or self._canvas.shows(run.find(qn("a:rPr")), paint))
            pieces = unstyled((_text(run), _is_raised(run)) for run in shown)  # so that only a title is a heading
            if any(piece.text.strip() for piece in pieces):
                blocks += blocks_of([StyledPiece(_marker(line, counts), Style()), *pieces], kind)
        return blocks

    def _table(self, grid: Any) -> Block:
        paint = self._canvas.paint_of_cell
        return table(
            [
                GridCell(
                    " ".join(block.text for block in self._paragraphs(cell._tc, paint(cell._tc))),
                    rows=cell.span_height if cell.is_merge_origin else 1,
                    columns=cell.span_width if cell.is_merge_origin else 1,
                    header=number == 0 and grid.first_row,
                )
                for cell in row.cells
                if not cell.is_spanned
            ]
            for number, row in enumerate(grid.rows)
        )


def _is_blank(run: Element) -> bool:
    return not run.findtext(qn("a:t"), "").strip()


def _is_raised(run: Element) -> bool:
    settings = run.find(qn("a:rPr"))
    return settings is not None and not settings.get("baseline", "0").startswith(("0", "-"))


def _text(run: Element) -> str:
    if run.tag == qn("a:br"):
        return LINE_BREAK
    settings = run.find(qn("a:rPr"))
    if settings is not None and settings.get("strike", "noStrike") != "noStrike":
        return ""
    text: str = run.findtext(qn("a:t"), "")
    for font in run.iter(qn("a:latin"), qn("a:sym")):
        symbols = symbols_of(font.get("typeface", ""))
        text = text.translate(
            {code: shown for code, shown in symbols.items() if code > 0xFF or font.tag == qn("a:latin")}
        )
    return text


def _marker(line: Element, counts: dict[int, int]) -> str:
    """Count a numbered paragraph and return its number, or else return any bullet of its own."""
    settings = line.find(qn("a:pPr"))
    settings = line if settings is None else settings
    level, numbering, bullet = (
        int(settings.get("lvl", 0)),
        settings.find(qn("a:buAutoNum")),
        settings.find(qn("a:buChar")),
    )
    for deeper in [each for each in counts if each > level or (each == level and numbering is None)]:
        del counts[deeper]
    if numbering is not None:
        counts[level] = counts.get(level, int(numbering.get("startAt", 1)) - 1) + 1
        scheme = numbering.get("type", "")
        ending = next((form for name, form in _ENDINGS.items() if scheme.endswith(name)), "{}. ")
        return ending.format(numeral(counts[level], _FORMS.get(scheme[:7], "decimal")))
    if bullet is None:
        return ""
    font = "".join(each.get("typeface", "") for each in settings.iter(qn("a:buFont")))
    symbol = bullet.get("char", BULLET).translate(symbols_of(font))
    return f"{symbol if symbol in MARKS else BULLET} "


def _chart(chart: Any) -> Iterator[Block]:
    """Read a chart as its title, and a table of its categories and series."""
    if chart.has_title and chart.chart_title.has_text_frame:
        yield from blocks_of([StyledPiece(chart.chart_title.text_frame.text, Style())], Kind.CAPTION)
    with suppress(NotImplementedError, ValueError):  # python-pptx lacks some kinds of chart
        for plot in chart.plots:
            series = list(plot.series)
            rows = zip(plot.categories, *(each.values for each in series), strict=False)
            if body := [[GridCell(displayed(value, "General")) for value in row] for row in rows]:
                yield table([[GridCell(name, header=True) for name in ("", *(each.name for each in series))], *body])
