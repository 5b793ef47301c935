import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName

from doc2dial.extraction.pages import render_page
from doc2dial.extraction.readers.pdf import read_pdf
from tests.support.pdfs import CLAIMS, COVER, HEIGHT, WIDTH, Pdf, photograph, texts, width_of, wrapped

LEAD, OLD, TAIL = "The excess is ", "$300", " for each claim."
LEFT, RIGHT = 70 + width_of(LEAD), 70 + width_of(LEAD + OLD)
BOX = (LEFT, HEIGHT - 103, RIGHT, HEIGHT - 90)


def patch(pdf, grey, alpha=1):
    pdf.canvas.saveState()
    pdf.canvas.setFillGray(grey, alpha)
    pdf.canvas.rect(*BOX[:2], RIGHT - LEFT, 13, stroke=0, fill=1)
    pdf.canvas.restoreState()


def annotate(pdf, subtype, **entries):
    colour, rect = PDFArray([0, 0, 0]), PDFArray(list(BOX))
    pdf.canvas._addAnnotation(PDFDictionary({"Subtype": PDFName(subtype), "Rect": rect, "C": colour, **entries}))


def marker(pdf):
    pdf.canvas.setLineWidth(13)
    pdf.rule(LEFT, 96.5, RIGHT, 96.5)


def outline(pdf, *strokes, fill=0):
    path = pdf.canvas.beginPath()
    for stroke in strokes:
        for number, (x, y) in enumerate(stroke):
            (path.lineTo if number else path.moveTo)(x, HEIGHT - y)
    pdf.canvas.drawPath(path, stroke=not fill, fill=fill)


RISING, FALLING = [(LEFT, 101), (RIGHT, 92)], [(LEFT, 92), (RIGHT, 101)]
COVERS = {
    "rising line": lambda pdf: outline(pdf, RISING),
    "falling line": lambda pdf: outline(pdf, FALLING),
    "cross": lambda pdf: outline(pdf, RISING, FALLING),
    "turned bar": lambda pdf: outline(pdf, [*RISING, (RIGHT, 93), (LEFT, 102), RISING[0]], fill=1),
    "white": lambda pdf: patch(pdf, 1),
    "black": lambda pdf: patch(pdf, 0),
    "marker": marker,
    "picture": lambda pdf: pdf.canvas.drawImage(ImageReader(Image.new("L", (8, 8))), *BOX[:2], RIGHT - LEFT, 13),
    "line": lambda pdf: pdf.rule(LEFT, 97, RIGHT, 97),
    "square annotation": lambda pdf: annotate(pdf, "Square", IC=PDFArray([0, 0, 0])),
    "strike annotation": lambda pdf: annotate(
        pdf, "StrikeOut", QuadPoints=PDFArray([LEFT, BOX[3], RIGHT, BOX[3], LEFT, BOX[1], RIGHT, BOX[1]])
    ),
}


@pytest.mark.parametrize("cover", COVERS)
def test_covered_and_struck_words_are_left_out(cover):
    pdf = Pdf().text(70, 100, LEAD + OLD + TAIL)
    COVERS[cover](pdf)
    assert texts(pdf.read()) == ["The excess is for each claim."]


@pytest.mark.parametrize("tail", ["", TAIL])
def test_an_amount_retyped_over_a_white_patch_replaces_the_old_one(tail):
    pdf = Pdf().text(70, 100, LEAD + OLD + tail)
    patch(pdf, 1)
    assert texts(pdf.text(LEFT, 100, "$750").read()) == [f"{LEAD}$750{tail}"]


def clip(pdf):
    path = pdf.canvas.beginPath()
    path.rect(0, 0, 60, 60)
    pdf.canvas.clipPath(path, stroke=0)


HIDINGS = {
    "white": lambda pdf: pdf.canvas.setFillGray(1),
    "clear": lambda pdf: pdf.canvas.setFillAlpha(0),
    "black on black": lambda pdf: patch(pdf, 0),
    "unpainted": lambda pdf: pdf.canvas.addLiteral("3 Tr"),
    "clipped": clip,
}


@pytest.mark.parametrize("hiding", HIDINGS)
def test_words_drawn_so_that_they_do_not_show_are_left_out(hiding):
    pdf = Pdf().text(70, 100, LEAD).text(RIGHT, 100, TAIL)
    HIDINGS[hiding](pdf)
    assert texts(pdf.text(LEFT, 100, OLD).read()) == ["The excess is for each claim."]


def test_a_layer_that_is_switched_off_is_left_out():
    stream = (
        b"BT /F 10 Tf 70 700 Td /OC /A BDC (Old terms) Tj EMC ET BT /F 10 Tf 70 700 Td /OC /B BDC (New rules) Tj EMC ET"
    )
    data = b"""%%PDF-1.5
1 0 obj <</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R 6 0 R]/D<</OFF[5 0 R]>>>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Properties<</A 5 0 R/B 6 0 R>>
/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
5 0 obj <</Type/OCG/Name(old)>> endobj
6 0 obj <</Type/OCG/Name(new)>> endobj
trailer <</Root 1 0 R>>""" % (len(stream), stream)
    assert texts(read_pdf("a.pdf", data)) == ["New rules"]


def test_highlighted_underlined_and_reversed_words_are_kept():
    pdf = Pdf().text(70, 100, LEAD + OLD + TAIL)
    patch(pdf, 0.5, alpha=0.95)
    pdf.canvas.rect(60, HEIGHT - 205, 300, 20, fill=1)
    pdf.rule(70, 101.5, RIGHT, 101.5)
    pdf.canvas.setFillGray(1)
    assert texts(pdf.text(70, 200, "Claims").read()) == [LEAD + OLD + TAIL, "Claims"]


@pytest.mark.parametrize("under", [True, False])
def test_a_scans_text_layer_is_read_except_where_it_is_blacked_out(under):
    original = Pdf().text(70, 100, LEAD + OLD + TAIL)
    patch(original, 0)
    scan, pdf = ImageReader(photograph(original.data(), 72)), Pdf()
    if under:
        pdf.text(70, 100, LEAD + OLD + TAIL)
    pdf.canvas.drawImage(scan, 0, 0, WIDTH, HEIGHT)
    if not under:
        pdf.text(70, 100, LEAD + OLD + TAIL, mode=3)
    pdf_text = texts(pdf.text(70, 400, "Page two follows.").read())
    assert pdf_text[0] == "The excess is for each claim."


def test_filled_fields_are_read_in_their_places_and_drawn(tmp_path):
    pdf = Pdf().text(70, 100, "Boat:").text(70, 140, "Waters:").text(90, 180, "Racing").text(190, 180, "Towing")
    form = pdf.canvas.acroForm
    form.textfield(value="Kittiwake", x=130, y=HEIGHT - 106, width=120, height=18, fontSize=10)
    form.choice(
        value="Coastal", options=["Inland", "Coastal"], x=130, y=HEIGHT - 146, width=120, height=18, fontSize=10
    )
    form.checkbox(x=74, y=HEIGHT - 182, size=11)
    form.checkbox(checked=True, x=174, y=HEIGHT - 182, size=11)
    (path := tmp_path / "form.pdf").write_bytes(pdf.page().data())
    assert texts(read_pdf("a.pdf", path.read_bytes())) == ["Boat: Kittiwake", "Waters: Coastal", "☐ Racing ☒ Towing"]
    assert render_page(path, 1, 1).convert("L").crop((133, 91, 200, 103)).getextrema()[0] < 100


@pytest.mark.parametrize("tick", ["cross", "dot", "letter"])
def test_drawn_check_boxes_give_their_state(tick):
    pdf = Pdf().text(85, 100, "Racing").text(185, 100, "Towing")
    for left in (70, 170):
        pdf.canvas.rect(left, HEIGHT - 101, 10, 10)
    if tick == "cross":
        pdf.rule(170, 91, 180, 101)
        pdf.rule(170, 101, 180, 91)
    elif tick == "dot":
        pdf.canvas.rect(172, HEIGHT - 99, 6, 6, stroke=0, fill=1)
    else:
        pdf.text(171.5, 99.5, "X")
    assert texts(pdf.read()) == ["☐ Racing ☒ Towing"]


def test_a_browsers_rounded_boxes_and_radio_buttons_give_their_state():
    pdf = Pdf().text(85, 100, "Racing").text(185, 100, "Towing").text(85, 140, "Monthly").text(185, 140, "Yearly")
    canvas = pdf.canvas
    canvas.roundRect(70, HEIGHT - 101, 10, 10, 1.5)
    for x in (75, 175):
        canvas.circle(x, HEIGHT - 136, 5)
    canvas.setFillColorRGB(0, 0.5, 1)
    canvas.circle(75, HEIGHT - 136, 3, stroke=0, fill=1)
    canvas.roundRect(170, HEIGHT - 101, 10, 10, 1.5, stroke=0, fill=1)
    canvas.setStrokeGray(1)
    outline(pdf, [(172, 96), (174, 98.5), (178, 93)])
    text = " ".join(texts(pdf.read()))
    assert all(option in text for option in ("☐ Racing", "☒ Towing", "☒ Monthly", "☐ Yearly"))


def test_round_bullets_are_not_radio_buttons():
    pdf = Pdf().text(85, 100, "Racing").text(85, 130, "Towing")
    for y in (96, 126):
        pdf.canvas.circle(75, HEIGHT - y, 4)
    assert texts(pdf.read()) == ["Racing", "Towing"]


@pytest.mark.parametrize(
    "strokes",
    [
        [[(LEFT, 91), (RIGHT, 91), (RIGHT, 102), (LEFT, 102)]],
        [[(LEFT, 96), (LEFT + 6, 102), (RIGHT, 90)]],
        [[(LEFT - 30, 110), (RIGHT + 30, 83)]],
    ],
    ids=["frame", "tick", "passing line"],
)
def test_other_shapes_over_a_word_do_not_strike_it(strokes):
    pdf = Pdf().text(70, 100, LEAD + OLD + TAIL)
    outline(pdf, *strokes)
    assert texts(pdf.read()) == [LEAD + OLD + TAIL]


def test_ticks_and_crosses_in_a_table_differ():
    pdf = Pdf()
    pdf.table([70, 200, 300], 100, [["Benefit", "Ocean"], ["Towing", ""], ["Racing", ""], ["Theft", ""]])
    for top, corners in [
        (125, [(0, 5), (3, 9), (9, 0)]),
        (145, [(0, 0), (9, 9), (0, 9), (9, 0)]),
        (165, [(0, 5), (3, 9), (9, 0)]),
    ]:
        path = pdf.canvas.beginPath()
        for number, (x, y) in enumerate(corners):
            (path.lineTo if number % 2 or 0 < number < len(corners) == 3 else path.moveTo)(240 + x, HEIGHT - top - y)
        pdf.canvas.drawPath(path)
    assert texts(pdf.read()) == ["Benefit | Ocean\nTowing | ✓\nRacing | ✗\nTheft | ✓"]


@pytest.mark.parametrize(("step", "x"), [(1, 40), (5, 40), (1, 400)])
def test_line_numbers_stay_out_of_sentences(step, x):
    pdf, lines = Pdf(), wrapped(f"{COVER} {CLAIMS} {COVER} {CLAIMS}", 260)
    for number, line in enumerate(lines, 1):
        pdf.text(80, 100 + 14 * number, line)
        if number % step == 0:
            pdf.text(x, 100 + 14 * number, str(number))
    assert texts(pdf.read()) == [" ".join(lines)]


def test_the_numbers_of_a_list_are_not_line_numbers():
    pdf, items = Pdf(), ["Anchor", "Bilge pump", "Compass", "Dinghy", "Engine", "Flares", "Galley"]
    for number, item in enumerate(items, 1):
        pdf.text(50, 100 + 14 * number, str(number)).text(80, 100 + 14 * number, item)
    assert " ".join(texts(pdf.read())).replace(" |", "").split()[:4] == ["1", "Anchor", "2", "Bilge"]


def test_a_label_on_a_diagrams_line_is_not_struck():
    pdf = Pdf()
    pdf.rule(66, 97, 86.5, 97)
    assert texts(pdf.text(70, 100, "No").read()) == ["No"]


def test_a_line_that_a_label_is_painted_over_strikes_nothing():
    pdf = Pdf().text(70, 100, LEAD)
    COVERS["line"](pdf)
    patch(pdf, 1)
    assert texts(pdf.text(LEFT, 100, OLD).read()) == [LEAD + OLD]


@pytest.mark.parametrize(
    ("letter", "heights", "read"), [("C", (96, 97.5), "€"), ("C", (97,), ""), ("B", (96, 97.5), "")]
)
def test_a_c_with_two_bars_is_a_euro_sign(letter, heights, read):
    pdf = Pdf().text(70, 100, f"{LEAD}{letter}750.")
    pdf.canvas.setLineWidth(0.4)
    for y in heights:
        pdf.rule(LEFT - 1, y, LEFT + 5, y)
    assert texts(pdf.read()) == [f"{LEAD}{read}750."]


def test_the_invisible_text_over_a_label_drawn_as_outlines_is_read():
    pdf = Pdf().text(70, 100, "The boat is insured while it is moored.").text(70, 300, "ooo", mode=3)
    for x in (73, 78.5, 84):
        pdf.canvas.circle(x, HEIGHT - 297, 2.2)
    assert texts(pdf.read()) == ["The boat is insured while it is moored.", "ooo"]
