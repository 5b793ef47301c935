import numpy as np
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from doc2dial.core.blocks import Kind
from doc2dial.extraction.readers.pdf import read_image, read_pdf, recognition
from doc2dial.extraction.readers.pdf.legibility import looks_like_text
from tests.support.pdfs import BOLD, CLAIMS, COOLING, COVER, HEIGHT, Pdf, of_kind, photograph, saved, texts

EXIF_ORIENTATION = 0x0112


@pytest.fixture(scope="module")
def page():
    pdf = Pdf().text(70, 100, "Coastal cover", BOLD, 14)
    pdf.paragraph(70, 130, COVER)
    return photograph(pdf.data())


def centre_of(run):
    return (run.box.left + run.box.right) / 2, (run.box.top + run.box.bottom) / 2


def test_a_scan_keeps_its_words_places_sizes_weights_and_tables():
    pdf = Pdf().text(70, 100, "Coastal cover", BOLD, 14)
    y = pdf.table([70, 240, 380], pdf.paragraph(70, 130, COVER), [["Benefit", "Limit"], ["Towing", "2,000"]])
    pdf.paragraph(70, y + 20, COOLING)
    reading = read_pdf("scan.pdf", saved(photograph(pdf.data(), 200), "PDF", resolution=200))
    assert reading.pages[0].scanned
    assert texts(reading) == ["Coastal cover", COVER, "Benefit | Limit\nTowing | 2,000", COOLING]
    heading, body = (block.runs[0] for block in reading.blocks[:2])
    assert (heading.style.bold, body.style.bold) == (True, False)
    assert (heading.style.size, body.style.size) == pytest.approx((14, 10), rel=0.12)
    assert centre_of(heading) == pytest.approx((116, 95), abs=3)


@pytest.mark.parametrize(("angle", "centre"), [(2, (105, 102)), (90, (95, 479)), (180, (479, 747))])
def test_skewed_and_turned_scans_have_boxes_where_the_words_are_shown(page, angle, centre):
    turned = page.rotate(angle, Image.Resampling.BICUBIC, expand=angle > 45, fillcolor="white")
    reading = read_image("scan.png", saved(turned, "PNG"))
    assert texts(reading) == ["Coastal cover", COVER]
    assert centre_of(reading.blocks[0].runs[0]) == pytest.approx(centre, abs=4)


def test_a_photograph_is_turned_as_its_exif_says(page):
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = 6
    reading = read_image("photo.jpg", saved(page.rotate(90, expand=True), "JPEG", exif=exif))
    assert reading.pages[0].width < reading.pages[0].height
    assert centre_of(reading.blocks[0].runs[0]) == pytest.approx((116, 95), abs=3)


def test_each_frame_of_a_tiff_is_a_page():
    first, second = (
        photograph(Pdf().text(70, 300, words, size=14).data()) for words in ("First sheet.", "Last sheet.")
    )
    reading = read_image("fax.tiff", saved(first, "TIFF", save_all=True, append_images=[second]))
    assert [(block.page, block.text) for block in reading.blocks] == [(1, "First sheet."), (2, "Last sheet.")]


def test_text_in_a_font_without_a_unicode_map_is_read_by_ocr_and_the_rest_is_kept():
    pdfmetrics.registerFont(TTFont("Unmapped", "VeraBd.ttf", asciiReadable=False))
    pdf = Pdf().text(70, 100, "Clause Il1 stays as typed.")
    data = pdf.text(70, 130, "The grace period is thirty days.", "Unmapped").data()
    reading = read_pdf("garbled.pdf", data.replace(b"/ToUnicode", b"/NoUnicode"))
    assert reading.pages[0].scanned
    assert texts(reading) == ["Clause Il1 stays as typed.", "The grace period is thirty days."]


def test_only_the_pages_that_need_it_go_through_ocr(page):
    pdf = Pdf().text(70, 300, "A typed page.").page().page()
    pdf.canvas.drawImage(ImageReader(Image.new("RGB", (9, 9), "grey")), 50, 50, 500, 700)
    pdf.page().canvas.drawImage(ImageReader(page), 0, 0, 595, HEIGHT)
    reading = pdf.text(70, 820, "Scanned by the harbour office").read()
    assert [page.scanned for page in reading.pages] == [False, False, False, True]
    assert COVER in of_kind(reading, Kind.TEXT)


def test_a_picture_of_text_beside_ordinary_text_is_read_in_its_place():
    picture = photograph(Pdf().text(20, 30, "Towing is covered up to $2,000 a year.", size=12).data(), 200)
    pdf = Pdf()
    pdf.paragraph(70, 100, COVER)
    pdf.canvas.drawImage(ImageReader(picture.crop((0, 0, 834, 139))), 70, HEIGHT - 250, 300, 50)
    pdf.paragraph(70, 300, CLAIMS)
    assert texts(pdf.read()) == [COVER, "Towing is covered up to $2,000 a year.", CLAIMS]


def test_photographs_and_logos_do_not_look_like_text():
    logo = photograph(Pdf().text(20, 40, "Kestrel", size=30).data()).crop((0, 0, 300, 120))
    noise = Image.effect_noise((300, 200), 80)
    assert not any(map(looks_like_text, (logo, noise, Image.radial_gradient("L"))))


def test_the_quick_recogniser_reads_as_the_exact_one_does():
    line = "We will tell you about all fees of S$1,000.50 or more."
    crop = np.asarray(photograph(Pdf().text(20, 30, line).data(), 200).convert("L"))[54:96, 45:730]
    models = {recognition._quick_recogniser(), recognition._RECOGNISER}
    assert [recognition._read(crop, model).text for model in models] == [line, line]
