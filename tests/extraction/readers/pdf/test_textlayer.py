import subprocess
import sys

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from doc2dial.core.blocks import Kind, Style
from doc2dial.core.text import fold
from doc2dial.extraction.readers.pdf import read_pdf
from doc2dial.extraction.readers.symbols import symbols_of
from tests.support.pdfs import BOLD, COVER, HEIGHT, PLAIN, SONG, WIDTH, Pdf, edited, of_kind, texts, width_of


def styled(block):
    return [(block.text[run.start : run.end], run.style) for run in block.runs]


def test_runs_have_their_styles_and_boxes():
    pdf, lead = Pdf(), width_of("Notices.", BOLD, 12)
    pdf.canvas.setFillColorRGB(1, 0, 0)
    pdf.text(70, 100, "Notices.", BOLD, 12).rule(70, 101.5, 70 + lead, 101.5)
    pdf.canvas.setFillColorRGB(0, 0, 0)
    (block,) = pdf.text(70 + lead, 100, " Write to us.", "Times-Italic", 12).read().blocks
    assert styled(block) == [
        ("Notices.", Style(BOLD, 12, bold=True, colour=0xFF0000, underline=True)),
        ("Write to us.", Style("Times-Italic", 12, italic=True)),
    ]
    assert block.runs[0].box == pytest.approx((1, 70, 90, 70 + lead, 102), abs=1)


@pytest.mark.parametrize("words", ["Grace period", "保险责任"])
@pytest.mark.parametrize("how", ["each glyph twice", "the line twice", "the line again later", "stroked"])
def test_faked_bold_is_read_once_and_marked(words, how):
    pdf, font = Pdf(), PLAIN if words.isascii() else SONG
    if how == "each glyph twice":
        for place, character in enumerate(words):
            x = 70 + width_of(words[:place], font)
            pdf.text(x, 100, character, font).text(x + 0.3, 100, character, font)
    else:
        pdf.text(70, 100, words, mode=2 if how == "stroked" else 0)
    if how == "the line twice":
        pdf.text(70.3, 100, words)
    pdf.canvas.addLiteral("0 Tr")
    pdf.paragraph(70, 130, COVER, 150)
    if how == "the line again later":
        pdf.text(70.3, 100, words)
    heading, body = pdf.read().blocks
    assert heading.text == words
    assert all(run.style.bold for run in heading.runs)
    assert not any(run.style.bold for run in body.runs)


@pytest.mark.parametrize("step", [11, 13.5, 19])
def test_spread_chinese_has_no_invented_spaces(step):
    pdf, words = Pdf(), "本合同的保险期间为一年自生效日零时起到期满日二十四时止并且可以由您在期满前申请续保一年"
    for place, character in enumerate(words):
        row, column = divmod(place, int(460 / step))
        pdf.text(70 + step * column, 100 + 15 * row, character)
    assert texts(pdf.read()) == [words]


def test_spread_english_keeps_only_its_word_spaces():
    pdf, x = Pdf(), 70
    for character in "emailing us at home":
        if character != " ":
            pdf.text(x, 300, character)
        x += width_of(character) + (0 if character == " " else 3)
    assert texts(pdf.read()) == ["emailing us at home"]


def test_radicals_are_kept_as_stored_and_found_as_ordinary_characters():
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    data = Pdf(pageCompression=0).text(70, 100, "AB", "Vera").data()
    data = data.replace(b"<41> <0041>", b"<41> <2F08>").replace(b"<42> <0042>", b"<42> <2ED3>")
    (text,) = texts(read_pdf("radicals.pdf", data))
    assert (text, fold(text)) == ("⼈⻓", "人长")


@pytest.mark.parametrize("rotation", [90, 180, 270])
@pytest.mark.parametrize("shown", ["upright", "turned"])
def test_rotated_pages_read_in_order_with_boxes_as_displayed(rotation, shown):
    pdf = Pdf()
    height = HEIGHT if rotation == 180 else WIDTH
    if shown == "upright":
        pdf.canvas.translate(*{90: (WIDTH, 0), 180: (WIDTH, HEIGHT), 270: (0, HEIGHT)}[rotation])
        pdf.canvas.rotate(rotation)
        pdf.canvas.translate(0, height - HEIGHT)
    pdf.text(70, 100, "Cover", BOLD).paragraph(70, 130, COVER)
    reading = read_pdf("turned.pdf", edited(pdf.data(), lambda page: page.set_rotation(rotation)))
    assert texts(reading) == ["Cover", COVER]
    assert reading.pages[0].height == height
    box = reading.blocks[0].runs[0].box
    turned = {90: (HEIGHT - 97, 84), 180: (WIDTH - 84, HEIGHT - 97), 270: (97, WIDTH - 84)}[rotation]
    centre = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    assert centre == pytest.approx((84, 97) if shown == "upright" else turned, abs=1)


def test_a_crop_box_moves_the_origin_and_hides_what_is_outside():
    pdf = Pdf().text(5, 20, "printer's mark").text(150, 200, "Cover")
    reading = read_pdf("cropped.pdf", edited(pdf.data(), lambda page: page.set_cropbox(100, 200, 500, HEIGHT - 120)))
    assert texts(reading) == ["Cover"]
    assert reading.pages[0][:2] == (400, 522)
    assert reading.blocks[0].runs[0].box[1:3] == pytest.approx((50, 71.5), abs=0.5)


@pytest.mark.parametrize(("angle", "kind"), [(40, Kind.WATERMARK), (0, Kind.WATERMARK), (90, Kind.SIDEBAR)])
def test_watermarks_and_sideways_text_stay_out_of_the_paragraph(angle, kind):
    pdf = Pdf()
    pdf.paragraph(70, 400, COVER)
    pdf.canvas.translate(200, 420)
    pdf.canvas.rotate(angle)
    pdf.canvas.setFillGray(0.8)
    reading = pdf.text(0, HEIGHT, "SPECIMEN COPY", size=40).read()
    assert of_kind(reading, Kind.TEXT) == [COVER]
    assert of_kind(reading, kind) == ["SPECIMEN COPY"]


@pytest.mark.parametrize(
    ("font", "code", "shown"),
    [
        ("SymbolMT", 0xF0B7, "•"),
        ("Wingdings-Regular", 0xF08D, "❷"),
        ("Wingdings 2", 0xF06C, "③"),
        ("ABCDEF+Wingdings2", 0xF043, "•"),
        ("Wingdings 3", 0xF07D, "•"),
        ("Arial", 0xF0B7, "\uf0b7"),
    ],
)
def test_bullets_and_numbers_in_symbol_fonts_become_ordinary_characters(font, code, shown):
    assert chr(symbols_of(font).get(code, code)) == shown


def test_readable_labels_in_a_drawing_are_kept_and_garbled_ones_left_out():
    pdfmetrics.registerFont(TTFont("Ascii", "Vera.ttf"))
    pdfmetrics.registerFont(TTFont("Renumbered", "VeraBd.ttf", asciiReadable=False))
    pdf = Pdf()
    pdf.paragraph(70, 100, COVER)
    for row in range(12):
        pdf.canvas.circle(300, 100 + 20 * row, 8)
    pdf.text(70, 300, "#claims_by_month", "Ascii", 7).text(70, 340, "#paid_by_month", "Ascii", 7)
    pdf.text(70, 380, "Harbour dues", "Renumbered", 7).text(70, 420, "Towing fees", "Renumbered", 7)
    reading = read_pdf("chart.pdf", pdf.data().replace(b"/ToUnicode", b"/NoUnicode"))
    assert " ".join(texts(reading)) == f"{COVER} #claims_by_month #paid_by_month"


def test_lone_characters_are_read_on_a_machine_with_no_chinese_font():
    pdf = Pdf().text(70, 100, "宽限期为").text(110, 100, "六").text(120, 100, "十日。").page()
    for place, character in enumerate("等待期。"):
        pdf.text(70 + 10 * place, 300, character)
    code = """
import ctypes, sys, pypdfium2.raw as raw
from doc2dial.extraction.readers.pdf import read_pdf
raw.FPDF_DestroyLibrary()
no_font_folders = (ctypes.POINTER(ctypes.c_char) * 1)()
raw.FPDF_InitLibraryWithConfig(raw.FPDF_LIBRARY_CONFIG(version=2, m_pUserFontPaths=no_font_folders))
sys.stdout.buffer.write("".join(block.text for block in read_pdf("a.pdf", sys.stdin.buffer.read()).blocks).encode())
"""
    done = subprocess.run([sys.executable, "-c", code], input=pdf.data(), capture_output=True, check=True)
    assert done.stdout.decode() == "宽限期为六十日。等待期。"
