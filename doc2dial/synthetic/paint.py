"""Painting filled pages as a PDF, with their running headers, watermarks and scanner's wobble."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from random import Random

from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas

from doc2dial.synthetic.fonts import needs_installed_font
from doc2dial.synthetic.house import House
from doc2dial.synthetic.lines import Phrase
from doc2dial.synthetic.sheet import Cursor, DrawnShape, Ink, TypesetSheet

SHADE = 0xD9D9D9
FURNITURE_GREY = 0x555555
# PDF text rendering modes.
FILL = 0
STROKE = 1
FILL_AND_STROKE = 2


def _add_furniture(sheet: TypesetSheet, fields: Mapping[str, object]) -> None:
    house = sheet.house
    right = house.width - house.side
    face = house.face._replace(
        size=max(6.5, house.size * 0.85), bold=house.furniture_bold, colour=FURNITURE_GREY * bool(house.accent)
    )
    for template, y in ((house.header, house.top - 22), (house.footer, house.height - house.bottom + 26)):
        for place, text in enumerate(template.split("|")):
            for number, words in enumerate(text.format_map(fields).split("\n")):
                for line in sheet.lines([Phrase(words, face)], (right - house.side) * 0.62)[:1]:
                    x = house.side + (right - house.side - line.width) * place / 2
                    sheet.put(line, x, y + number * face.size * 1.15)
    if house.header_rule and house.header:
        sheet.leaf.shapes.append(DrawnShape(house.side, house.top - 8, right, house.top - 7.6, face.colour))
    if house.frame:
        bottom = house.height - house.bottom + 6
        sheet.leaf.shapes.append(DrawnShape(house.side - 8, house.top - 5, right + 8, bottom, filled=False))
        if house.facing and sheet.leaf.columns > 1:
            sheet.leaf.shapes.append(DrawnShape(house.width / 2, house.top - 5, house.width / 2 + 0.5, bottom))


def _add_continued(sheet: TypesetSheet, chapter: str) -> None:
    house = sheet.house
    face = house.face_of(replace(house.levels[0], ornament=""))
    for line in sheet.lines([Phrase(house.continued.format(chapter=chapter), face)], house.width - 2 * house.side)[:1]:
        sheet.put(line, house.side, house.top - face.size / 2 - 2)


def _as_scanned(inks: Sequence[Ink], house: House, random: Random) -> Iterator[Ink]:
    """One font and colour, sizes guessed a line at a time, and a slight skew."""
    skew, scales = random.uniform(-0.004, 0.004), dict[float, float]()
    for ink in inks:
        scale = scales.setdefault(ink.y, random.uniform(0.86, 1.0))
        face = house.face._replace(size=round(ink.face.size * scale, 1))
        font = face.font(han=ink.font == ink.face.font(han=True))
        spread = ink.letter_space + ink.width * (1 - scale) / max(1, len(ink.text))
        yield replace(ink, x=ink.x + ink.y * skew, y=ink.y - ink.x * skew, face=face, font=font, letter_space=spread)


def _paint_shapes(canvas: Canvas, shapes: Sequence[DrawnShape], height: float) -> None:
    canvas.setLineWidth(0.5)
    for left, top, right, bottom, colour, filled in shapes:
        (canvas.setFillColor if filled else canvas.setStrokeColor)(HexColor(colour))
        canvas.rect(left, height - bottom, right - left, bottom - top, stroke=not filled, fill=filled)


def _paint_text(canvas: Canvas, inks: Sequence[Ink], house: House) -> None:
    canvas.setLineWidth(0.3)
    text = canvas.beginText()
    state: dict[str, tuple[object, ...]] = {}

    def put(setter: str, *values: object) -> None:
        if state.get(setter) != values:
            state[setter] = values
            getattr(text, setter)(*values)

    for ink in inks:
        faked = ink.face.bold and "Bold" not in ink.font
        put("setFont", ink.font, ink.face.size)
        put("setFillColor", f"#{ink.face.colour:06x}")
        put("setStrokeColor", f"#{ink.face.colour:06x}")
        put("setWordSpace", ink.word_space)
        put("setCharSpace", ink.letter_space)
        put("setTextRenderMode", FILL_AND_STROKE if faked and not house.double_strike else _plain_mode(ink))
        for shift in (0.0, 0.3)[: 1 + (faked and house.double_strike)]:
            text.setTextOrigin(ink.x + shift, house.height - ink.y)
            text.textLine(ink.text)
    canvas.drawText(text)


def _plain_mode(ink: Ink) -> int:
    """PDFium drops a lone character that no installed font can draw, since it has no width. A stroke gives it one."""
    return STROKE if len(ink.text.strip()) == 1 and needs_installed_font(ink.font) else FILL


def _paint_watermark(canvas: Canvas, house: House) -> None:
    canvas.saveState()
    canvas.translate(house.width / 2, house.height / 2)
    canvas.rotate(45)
    canvas.setFillColor(HexColor(SHADE))
    canvas.setFont(house.face.font(han=not house.watermark.isascii()), 80)
    canvas.drawCentredString(0, 0, house.watermark)
    canvas.restoreState()


def _decorations(inks: Sequence[Ink]) -> Iterator[DrawnShape]:
    for ink in inks:
        if ink.face.shaded:
            yield DrawnShape(ink.x, ink.y - ink.face.size * 0.9, ink.x + ink.width, ink.y + ink.face.size * 0.25, SHADE)
        if ink.face.underline:
            yield DrawnShape(ink.x, ink.y + 1.1, ink.x + ink.width, ink.y + 1.7, ink.face.colour)


def paint(sheet: TypesetSheet, title: str, chapters: Sequence[tuple[int, float, str]], random: Random) -> bytes:
    """`chapters` has each one's page, top and name, for running headers."""
    house, output = sheet.house, BytesIO()
    canvas = Canvas(output, (house.width, house.height), invariant=True, pageCompression=False)
    canvas.setTitle("")
    for index, leaf in enumerate(sheet.leaves):
        sheet.cursor = Cursor(index, 0, 0)
        earlier = [name for page, _, name in chapters if page <= index]
        starting = [(top, name) for page, top, name in chapters if page == index + 1]
        chapter = starting[0][1] if starting else "".join(earlier[-1:])
        if house.continued and earlier and not (starting and starting[0][0] < house.height / 3):
            _add_continued(sheet, earlier[-1])
        _add_furniture(sheet, {"title": title, "chapter": chapter, "page": index + 1, "pages": len(sheet.leaves)})
        inks = sorted((ink for ink in leaf.inks if ink.text), key=lambda ink: ink.late)
        if house.scanned:
            inks = list(_as_scanned(inks, house, random))
        else:
            if house.watermark:
                _paint_watermark(canvas, house)
            _paint_shapes(canvas, [*leaf.shapes, *_decorations(inks)], house.height)
        _paint_text(canvas, inks, house)
        canvas.showPage()
    canvas.save()
    return output.getvalue()
