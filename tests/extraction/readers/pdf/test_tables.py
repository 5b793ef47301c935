from itertools import pairwise, zip_longest

import pytest

from doc2dial.core.blocks import Kind
from tests.support.pdfs import BOLD, CLAIMS, COOLING, COVER, GRACE, HEIGHT, Pdf, of_kind, texts, wrapped

XS = [70, 240, 380, 520]
ROWS = [
    ["Benefit", "Limit", "Excess"],
    ["Towing", "$2,000", "Nil"],
    ["Wreck removal", "$50,000", "$500"],
    ["Personal effects", "$750", "$100"],
    ["Legal costs", "$25,000", "Nil"],
]
TEXT = "\n".join(" | ".join(row) for row in ROWS)


def only_table(reading):
    (table,) = [block for block in reading.blocks if block.kind is Kind.TABLE]
    return table


def header_of(table):
    return [table.text[cell.start : cell.end] for cell in table.cells if cell.header]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_schedule_becomes_rows_and_cells(ruled):
    pdf = Pdf()
    pdf.paragraph(70, pdf.table(XS, pdf.paragraph(70, 100, COVER), ROWS, ruled=ruled), CLAIMS)
    reading = pdf.read()
    assert texts(reading) == [COVER, TEXT, CLAIMS]
    table = only_table(reading)
    assert header_of(table) == ROWS[0]
    cell = next(cell for cell in table.cells if (cell.row, cell.column) == (2, 1))
    (run,) = [run for run in table.runs if (run.start, run.end) == (cell.start, cell.end)]
    assert (table.text[cell.start : cell.end], round(run.box.left)) == ("$50,000", 245)


@pytest.mark.parametrize("ruled", [True, False])
def test_wrapped_cells_stay_in_their_row(ruled):
    pdf = Pdf()
    pdf.table(XS, 100, [*ROWS[:2], ["Removal of a wreck\nfrom the channel", "$50,000", "$500"], *ROWS[3:]], 30, ruled)
    assert only_table(pdf.read()).text == TEXT.replace("Wreck removal", "Removal of a wreck from the channel")


def test_merged_cells():
    pdf = Pdf()
    for left, top, width, height, words in [(70, 100, 170, 40, "Benefit"), (240, 100, 280, 20, "Plan")]:
        pdf.canvas.rect(left, HEIGHT - top - height, width, height)
        pdf.text(left + 5, top + 13, words, BOLD)
    pdf.table(XS[1:], 120, [["Coastal", "Ocean"]])
    pdf.table(XS, 140, [["Towing", "$2,000", "$9,000"]], header=False)
    table = only_table(pdf.read())
    assert [(table.text[cell.start : cell.end], *cell[2:]) for cell in table.cells[:5]] == [
        ("Benefit", 0, 0, 2, 1, True),
        ("Plan", 0, 1, 1, 2, True),
        ("Coastal", 1, 1, 1, 1, True),
        ("Ocean", 1, 2, 1, 1, True),
        ("Towing", 2, 0, 1, 1, False),
    ]


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("header_repeats", [True, False])
def test_a_table_continued_over_pages_has_one_header(ruled, header_repeats):
    pdf = Pdf()
    rows = [ROWS[0], *([f"Item {letter}", f"${number}00", "Nil"] for number, letter in enumerate("ABCDEFGHI", 1))]
    pdf.paragraph(70, 80, COVER)
    pdf.table(XS, 690, rows[:4], ruled=ruled)
    for number, part in enumerate((rows[4:7], rows[7:]), 1):
        pdf.text(290, 810, str(number)).page()
        pdf.table(XS, 70, rows[:header_repeats] + part, ruled=ruled, header=header_repeats)
    table = only_table(pdf.read())
    assert table.text == "\n".join(" | ".join(row) for row in rows)
    assert header_of(table) == ROWS[0]
    assert {run.box.page for run in table.runs} == {1, 2, 3}


def test_rows_are_found_where_only_columns_are_ruled():
    pdf = Pdf()
    pdf.table(XS, 100, ROWS[:1])
    pdf.table(XS, 120, [["\n".join(column) for column in zip(*ROWS[1:], strict=True)]], 60, header=False)
    assert only_table(pdf.read()).text == TEXT


def test_labels_and_values_have_no_header():
    pdf = Pdf()
    pdf.table(
        XS[:3], 100, [["Policy number", "SB-20417"], ["Sum insured", "$80,000"], ["Term", "1 year"]], header=False
    )
    assert header_of(only_table(pdf.read())) == []


def test_clauses_laid_out_in_a_grid_are_ordinary_blocks():
    pdf = Pdf()
    clauses = [("1.3", "犹豫期内解\n除合同", COOLING), ("1.4", "宽限期", GRACE)]
    pdf.table(
        [50, 90, 152, 520], 100, [[*lead, "\n".join(wrapped(body, 350))] for *lead, body in clauses], 50, header=False
    )
    reading = pdf.read()
    assert texts(reading) == ["1.3 犹豫期内解除合同", COOLING, "1.4 宽限期", GRACE]
    assert of_kind(reading, Kind.TABLE) == []


def test_boxed_columns_of_prose_and_banners_are_ordinary_blocks():
    pdf = Pdf()
    pdf.table([70, 110, 420], 60, [["2.", "What is covered"]])
    pdf.table([70, 245, 420], 100, [["Covered", "Your duties"]])
    pdf.table([70, 245, 420], 120, [["\n".join(wrapped(words, 160)) for words in (COVER, CLAIMS)]], 130, header=False)
    assert texts(pdf.read()) == ["2. What is covered", "Covered", "Your duties", COVER, CLAIMS]


def test_a_header_at_the_top_of_every_page_stays_with_its_table():
    pdf = Pdf()
    rows = [[str(age), f"${7 * age}"] for age in range(114)]
    for start in (0, 38, 76):
        pdf.table([70, 240, 380], 40, [["Age", "Premium"], *rows[start : start + 38]], ruled=False)
        pdf.page()
    assert texts(pdf.read()) == ["\n".join(map(" | ".join, [["Age", "Premium"], *rows]))]


def shade(pdf, left, top, right, bottom, grey=0.85):
    pdf.canvas.setFillGray(grey)
    pdf.canvas.rect(left, HEIGHT - bottom, right - left, bottom - top, stroke=0, fill=1)
    pdf.canvas.setFillGray(0)


def box(pdf, left, top, right, bottom, words=""):
    pdf.canvas.rect(left, HEIGHT - bottom, right - left, bottom - top)
    pdf.lines(left + 5, top + 13, words.split("\n"))


def test_a_cell_merged_downwards_stands_in_each_of_its_rows():
    pdf = Pdf()
    pdf.table(XS, 100, ROWS[:1])
    box(pdf, 240, 120, 380, 160, "$2,000")
    for top, benefit, excess in [(120, "Towing", "Nil"), (140, "Salvage", "$90")]:
        box(pdf, 70, top, 240, top + 20, benefit)
        box(pdf, 380, top, 520, top + 20, excess)
    assert only_table(pdf.read()).text == "Benefit | Limit | Excess\nTowing | $2,000 | Nil\nSalvage | $2,000 | $90"


def test_rows_of_words_are_found_where_only_columns_are_ruled():
    rows = [["Benefit", "Coastal", "Ocean"], ["Racing", "Not covered", "Covered"], ["Theft", "Covered", "Covered"]]
    pdf = Pdf()
    pdf.table(XS, 100, rows[:1])
    pdf.table(XS, 120, [["\n".join(column) for column in zip(*rows[1:], strict=True)]], 40, header=False)
    assert only_table(pdf.read()).text == "\n".join(map(" | ".join, rows))


@pytest.mark.parametrize("band", [False, True])
def test_a_header_above_the_top_line_belongs_to_the_table(band):
    pdf = Pdf()
    pdf.text(70, 92, "Limits of cover", BOLD)
    if band:
        shade(pdf, 70, 100, 520, 120)
    pdf.table(XS, 100, ROWS[:1], ruled=False)
    pdf.table(XS, 120, ROWS[1:], header=False)
    reading = pdf.read()
    assert texts(reading) == ["Limits of cover", TEXT]
    assert header_of(only_table(reading)) == ROWS[0]


@pytest.mark.parametrize("parting", ["lines", "bands", "cells"])
def test_lines_or_shading_between_rows_keep_centred_cells_together(parting):
    pdf = Pdf()
    for number, (benefit, *values) in enumerate(ROWS):
        top = 100 + 40 * number
        if parting == "lines":
            pdf.rule(70, top, 520, top)
            pdf.rule(70, top + 40, 520, top + 40)
        elif parting == "cells":
            for left, right in pairwise(XS):
                shade(pdf, left + 1, top + 1, right - 1, top + 39)
        elif number % 2 == 0:
            shade(pdf, 70, top, 520, top + 40)
        pdf.lines(75, top + 17, benefit.title().split())
        pdf.text(245, top + 24, values[0]).text(385, top + 24, values[1])
    assert only_table(pdf.read()).text == TEXT.title()


@pytest.mark.parametrize("angle", [90, -90])
@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_on_its_side_is_read_in_its_place(angle, ruled):
    pdf = Pdf()
    pdf.paragraph(70, 80, COVER)
    pdf.paragraph(70, 720, CLAIMS)
    pdf.canvas.translate(300, HEIGHT / 2)
    pdf.canvas.rotate(angle)
    pdf.canvas.translate(-300, -HEIGHT / 2)
    pdf.table(XS, 380, ROWS, ruled=ruled)
    reading = pdf.read()
    assert texts(reading) == [COVER, TEXT, CLAIMS]
    assert all(run.box.right - run.box.left < 12 for run in only_table(reading).runs)


def test_a_nested_table_keeps_its_rows_and_those_around_it():
    pdf = Pdf()
    pdf.table([20, 60, 560], 100, [["Term", "1 year"]], header=False)
    box(pdf, 20, 120, 60, 260, "Limits")
    box(pdf, 60, 120, 560, 260)
    pdf.table(XS, 135, ROWS)
    assert texts(pdf.read()) == ["Term | 1 year", "Limits", TEXT]


def test_clauses_between_walls_without_floors_are_not_one_row():
    pdf = Pdf()
    pdf.table([50, 150, 520], 100, [["", ""]], 160)
    for top, lead, body in [(115, "2.1 Cover", COVER), (190, "2.2 Claims", CLAIMS)]:
        pdf.text(55, top, lead, BOLD).paragraph(155, top, body, 350)
    assert texts(pdf.read()) == ["2.1 Cover", COVER, "2.2 Claims", CLAIMS]


def test_a_translation_beside_its_original_is_read_one_language_at_a_time():
    pdf = Pdf()
    for top, english, chinese in [(100, COVER, GRACE), (200, CLAIMS, COOLING)]:
        for step, pair in enumerate(zip_longest(wrapped(english, 220), wrapped(chinese, 200), fillvalue="")):
            pdf.text(60, top + 14 * step, pair[0]).text(320, top + 14 * step, pair[1])
    assert texts(pdf.read()) == [COVER, CLAIMS, GRACE, COOLING]
