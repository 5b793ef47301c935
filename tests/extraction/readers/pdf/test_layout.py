from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import Kind
from tests.support.pdfs import BOLD, CLAIMS, COOLING, COVER, GRACE, Pdf, of_kind, texts, wrapped


@pytest.mark.parametrize("drawn", ["by column", "by row", "right first"])
def test_two_columns_under_a_title(drawn):
    pdf = Pdf().text(170, 80, "Terms of the Small Boat Policy", BOLD, 18)
    left, right = (
        [(x, 120 + 13 * row, line) for row, line in enumerate(wrapped(words, 215))]
        for x, words in ((70, COVER), (310, CLAIMS))
    )
    orders = {
        "by column": left + right,
        "by row": sorted(left + right, key=lambda at: at[1]),
        "right first": right + left,
    }
    for line in orders[drawn]:
        pdf.text(*line)
    assert texts(pdf.read()) == ["Terms of the Small Boat Policy", COVER, CLAIMS]


def test_three_columns():
    pdf, columns = Pdf(), [COVER, CLAIMS, COVER.replace("boat", "yacht")]
    for x, words in zip((50, 220, 390), columns, strict=True):
        pdf.paragraph(x, 120, words, 150)
    assert texts(pdf.read()) == columns


def test_margin_headings_own_the_body_beside_them_though_their_numbers_are_stored_last():
    pdf = Pdf()
    pdf.lines(100, 100, ["犹豫期内解", "除合同"])
    y = pdf.paragraph(170, 100, COOLING, 350)
    pdf.text(100, y, "宽限期").paragraph(170, y, GRACE, 350)
    reading = pdf.text(50, 100, "1.3").text(50, y, "1.4").read()
    assert texts(reading) == ["1.3 犹豫期内解除合同", COOLING, "1.4 宽限期", GRACE]
    assert of_kind(reading, Kind.SECTION_TITLE) == ["1.3 犹豫期内解除合同", "1.4 宽限期"]


def test_a_margin_heading_and_its_body_break_over_the_page():
    pdf, lines = Pdf(), wrapped(GRACE, 350)
    pdf.text(50, 700, "1.3").text(100, 700, "犹豫期").paragraph(170, 700, COOLING, 350)
    pdf.text(50, 760, "1.4").text(100, 760, "保险费的宽").text(170, 760, lines[0]).page()
    pdf.text(100, 80, "限期").lines(170, 80, lines[1:])
    pdf.text(50, 130, "1.5").text(100, 130, "合同解除").paragraph(170, 130, COOLING, 350)
    assert texts(pdf.read()) == ["1.3 犹豫期", COOLING, "1.4 保险费的宽限期", GRACE, "1.5 合同解除", COOLING]


def test_run_in_articles_are_not_margin_headings():
    pdf, y = Pdf(), 100
    for number in ("第一条", "第二条", "第三条"):
        pdf.text(90, y, number).text(130, y, COOLING[:39])
        y = pdf.lines(70, y + 13, [COOLING[39:]]) - 8
    assert texts(pdf.read()) == [f"{number} {COOLING}" for number in ("第一条", "第二条", "第三条")]


def test_running_headers_are_furniture_and_body_text_at_the_edge_is_not():
    pdf = Pdf()
    edges = ["Storm damage is covered in full.", "Theft needs a police report.", "Racing is never covered."]
    for number, edge in enumerate(edges, 1):
        pdf.text(70, 25, "Small Boat Policy", size=8).text(70, 50, edge).paragraph(70, 400, COVER)
        pdf.text(70, 810, edge.upper()).text(70, 832, f"Edition 7, sheet {number} of 3", size=8).page()
    reading = pdf.read()
    assert texts(reading) == [text for edge in edges for text in (edge, COVER, edge.upper())]
    assert of_kind(reading, Kind.HEADER) == ["Small Boat Policy"] * 3
    assert len(of_kind(reading, Kind.FOOTER)) == 3


def test_chapter_headings_at_the_top_of_each_page_are_not_running_headers():
    pdf = Pdf()
    for number in range(1, 5):
        pdf.text(70, 80, f"Chapter {number}", BOLD, 16).paragraph(70, 400, COVER)
        pdf.page()
    assert of_kind(pdf.read(), Kind.HEADER) == []


def test_a_paragraph_runs_on_past_footnotes_and_page_numbers():
    pdf, lines = Pdf(), wrapped(GRACE, 350)
    pdf.paragraph(70, 650, COOLING, 350)
    pdf.lines(70, 700, lines[:2])
    pdf.rule(70, 735, 214, 735)
    pdf.text(70, 745, "1", size=5).text(75, 749, "保险事故：指合同约定的保险责任范围内的事故。", size=8)
    pdf.text(290, 800, "1").page().lines(70, 80, lines[2:])
    reading = pdf.text(290, 800, "2").read()
    assert texts(reading)[:2] == [COOLING, GRACE]
    assert of_kind(reading, Kind.FOOTNOTE) == ["1保险事故：指合同约定的保险责任范围内的事故。"]
    assert of_kind(reading, Kind.PAGE_NUMBER) == ["1", "2"]
    assert {run.box.page for run in reading.blocks[1].runs} == {1, 2}


def test_contents_entries():
    pdf = Pdf().text(70, 80, "Contents", BOLD, 14)
    for row, (title, page) in enumerate([("1 Cover", "2"), ("2 Claims", "2"), ("3 Complaints", "5")]):
        pdf.text(70, 110 + 15 * row, title).text(510, 110 + 15 * row, page)
    pdf.text(70, 200, "1 Cover", BOLD, 14).paragraph(70, 220, COVER)
    reading = pdf.read()
    assert of_kind(reading, Kind.CONTENTS_ENTRY) == ["1 Cover 2", "2 Claims 2", "3 Complaints 5"]
    assert of_kind(reading, Kind.TEXT) == ["Contents", "1 Cover", COVER]


def test_contents_without_page_numbers_are_known_by_coming_again():
    pdf, titles = Pdf().text(270, 80, "条款目录", size=14), ["1.1 合同构成", "1.2 犹豫期", "1.3 宽限期"]
    y = pdf.lines(70, 110, titles) + 30
    for title in titles:
        y = pdf.text(70, y, title).paragraph(70, y + 16, GRACE)
    reading = pdf.read()
    assert of_kind(reading, Kind.CONTENTS_ENTRY) == titles
    assert [text for text in of_kind(reading, Kind.TEXT) if text != GRACE] == ["条款目录", *titles]


def test_a_drawing_has_labels_and_a_caption():
    pdf = Pdf()
    pdf.canvas.beginForm("plan", 100, 500, 400, 700)
    pdf.canvas.circle(250, 600, 60)
    pdf.text(120, 170, "Bow").text(330, 320, "Stern").canvas.endForm()
    pdf.paragraph(70, 80, COVER)
    pdf.canvas.doForm("plan")
    reading = pdf.text(180, 370, "Figure 1. The parts of a boat").read()
    assert of_kind(reading, Kind.FIGURE) == ["Bow Stern"]
    assert of_kind(reading, Kind.CAPTION) == ["Figure 1. The parts of a boat"]


PATCHES = st.lists(
    st.tuples(
        st.sampled_from(["prose", "columns", "margin", "ruled", "unruled", "list", "heading", "page"]),
        st.integers(1, 6),
        st.sampled_from([8, 10, 12]),
    ),
    min_size=1,
    max_size=7,
)


@given(PATCHES)
def test_no_word_is_lost_or_doubled(patches):
    pdf, y, written = Pdf(), 60, []

    def words(count):
        new = [f"w{len(written) + n}x" for n in range(count)]
        written.extend(new)
        return " ".join(new)

    for patch, amount, size in [("prose", 1, 10), *patches]:
        if patch == "page" or y > 560:
            pdf, y = pdf.page(), 60
        if patch == "columns":
            y = max(pdf.paragraph(x, y, words(8 * amount), 210, size) for x in (70, 310))
        elif patch == "margin":
            y = max(pdf.paragraph(50, y, words(amount), 90, size), pdf.paragraph(170, y, words(9 * amount), 350, size))
        elif patch.endswith("ruled"):
            rows = [[words(2) for _ in range(3)] for _ in range(amount)]
            y = pdf.table([70, 220, 370, 520], y, rows, ruled=patch == "ruled")
        elif patch == "list":
            y = pdf.lines(90, y, [f"- {words(3)}" for _ in range(amount)], size)
        else:
            y = pdf.paragraph(70, y, words(12 * amount if patch == "prose" else 2), 450, size)
    blocks = pdf.read().blocks
    assert Counter(word for block in blocks for word in block.text.split() if word not in "|-") == Counter(written)
    for block in blocks:
        in_runs = " ".join(block.text[run.start : run.end] for run in block.runs)
        assert in_runs.split() == block.text.replace("|", " ").split()


@pytest.mark.parametrize(
    ("banners", "kept"),
    [(["Hull"] * 3 + ["Crew"] * 3, [("Hull", 1), ("Crew", 4)]), (["Hull", "Crew"] * 3, []), (["Hull"] * 6, [])],
)
def test_a_banner_is_text_only_where_it_opens_its_chapter(banners, kept):
    pdf = Pdf()
    for number, banner in enumerate(banners):
        pdf.text(70, 50, banner, size=16).paragraph(70, 200 + 30 * number, COVER)
        pdf.page()
    blocks = pdf.read().blocks
    assert [(block.text, block.page) for block in blocks if block.kind is Kind.TEXT and block.text in banners] == kept
