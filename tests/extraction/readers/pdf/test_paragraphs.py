import pytest

from doc2dial.extraction.structure import build_document
from tests.support.pdfs import BOLD, CLAIMS, COOLING, COVER, GRACE, Pdf, texts, width_of, wrapped


def test_a_paragraph_runs_over_columns_and_pages():
    pdf, words = Pdf(), f"{COVER[:-1]} and {CLAIMS[0].lower()}{CLAIMS[1:-1]} and w{COVER[1:]}"
    lines = wrapped(words, 215)
    pdf.lines(70, 700, lines[:5])
    pdf.lines(310, 700, lines[5:10])
    pdf.page().lines(70, 80, lines[10:])
    assert texts(pdf.read()) == [words]


def test_a_paragraph_goes_on_after_a_table_that_floats_to_the_top_of_the_page():
    pdf, lines = Pdf(), wrapped(COVER, 300)
    pdf.lines(70, 740, lines[:2])
    y = pdf.page().table([70, 200, 330], 80, [["Boat", "Excess"], ["Dinghy", "$50"]])
    pdf.lines(70, y, lines[2:])
    assert texts(pdf.read()) == [COVER, "Boat | Excess\nDinghy | $50"]


@pytest.mark.parametrize(
    ("head", "tail", "healed"),
    [("insur-", "ance", "insurance"), ("pre-", "existing", "pre-existing"), ("Anglo-", "French", "Anglo-French")],
)
def test_hyphens_heal_unless_the_word_has_one(head, tail, healed):
    pdf, start = Pdf(), "This part of the policy explains the terms on which we offer any"
    y = pdf.lines(70, 100, [f"{start} {head}", f"{tail} cover."])
    pdf.text(70, y + 20, "A pre-existing fault is not covered.")
    assert texts(pdf.read())[0] == f"{start} {healed} cover."


def test_each_item_starts_a_block_but_a_wrapped_reference_does_not():
    lines = [
        "(a) We pay the cost of raising a sunken boat up to the limit that is stated in clause",
        "4.2 of this policy, once you have told the harbour master where the wreck lies; and",
        "(b) we pay for towing.",
        "(c) We do not pay fines.",
    ]
    pdf = Pdf()
    pdf.lines(70, 100, lines)
    assert texts(pdf.read()) == [f"{lines[0]} {lines[1]}", *lines[2:]]


def test_a_heading_is_one_block_with_its_number_and_apart_from_its_body():
    pdf = Pdf().text(270, 80, "ARTICLE IV", BOLD).text(275, 93, "SALVAGE", BOLD)
    title = ["Losses that happen while the boat is laid up ashore, is being lifted, or is carried by", "road or rail"]
    pdf.text(70, 130, "4.1", BOLD).lines(100, 130, title, font=BOLD)
    pdf.paragraph(70, 156, COVER)
    assert texts(pdf.read()) == ["ARTICLE IV SALVAGE", f"4.1 {' '.join(title)}", COVER]


def test_headings_set_in_the_body_font_are_blocks_at_their_levels():
    pdf, y = Pdf().text(220, 60, "船舶保险管理办法", size=18), 100
    blocks = ["一、总体要求", "（一）宽限期", GRACE, "（二）犹豫期", COOLING, "二、工作安排", "（一）组织实施", GRACE]
    for words in blocks:
        pdf.text(90, y, words[:43])
        y = pdf.lines(70, y + 13, wrapped(words[43:], 450) if words[43:] else []) - 8
    reading = pdf.read()
    assert texts(reading)[1:] == blocks
    assert ("一、总体要求", "（二）犹豫期") in [section.path for section in build_document(reading).sections]


def test_a_superscript_does_not_run_into_a_number():
    pdf = Pdf().text(70, 100, "The excess is $500").text(70 + width_of("The excess is $500"), 96.5, "1", size=6)
    assert texts(pdf.read()) == ["The excess is $500^1"]


def test_a_large_heading_that_is_broken_early_and_changes_colour_is_one_block():
    pdf = Pdf().text(70, 100, "Cover that follows", BOLD, 22)
    pdf.canvas.setFillColorRGB(0.8, 0, 0)
    pdf.text(70, 126, "You Ashore", BOLD, 22).canvas.setFillColorRGB(0, 0, 0)
    pdf.paragraph(70, 160, COVER)
    assert texts(pdf.read()) == ["Cover that follows You Ashore", COVER]
