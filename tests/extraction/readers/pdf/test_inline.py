"""Lines with something out of line in them: drop caps, fractions, and the gaps that struck words leave."""

import pytest

from tests.support.pdfs import COVER, Pdf, texts, width_of, wrapped


@pytest.mark.parametrize(("cap", "text"), [("W", COVER), ("A", "A boat is insured. " + COVER)])
def test_a_drop_cap_begins_its_paragraph(cap, text):
    lines = wrapped(text[1:].lstrip(), 400)
    pdf = Pdf().text(70, 113, cap, size=28)
    for number, line in enumerate(lines):
        pdf.text(70 + (width_of(cap, size=28) + 3) * (number < 2), 100 + 13 * number, line)
    assert texts(pdf.read()) == [text]


@pytest.mark.parametrize("lead", ["We refund", "We refund 66"])
def test_a_stacked_fraction_is_written_on_one_line(lead):
    x = 72 + width_of(lead)
    pdf = Pdf().text(70, 100, lead).text(x, 96, "2", size=7).text(x, 104, "3", size=7).text(x + 8, 100, "of it.")
    pdf.canvas.setLineWidth(0.4)
    pdf.rule(x - 0.5, 97.5, x + 4.5, 97.5)
    assert texts(pdf.read()) == [f"{lead} 2/3 of it."]


def test_a_total_under_a_sum_is_no_fraction():
    pdf = Pdf().text(70, 100, "Fee").text(92, 100, "25").text(70, 113, "All").text(92, 113, "40")
    pdf.rule(92, 102, 104, 102)
    assert "/" not in "".join(texts(pdf.read()))


def test_a_raised_numerator_is_no_exponent():
    x = 70 + width_of("We pay 66")
    pdf = Pdf().text(70, 100, "We pay 66").text(x, 96.5, "2", size=7).text(x + 4, 100, "/3% of it.")
    assert texts(pdf.read()) == ["We pay 66 2/3% of it."]


@pytest.mark.parametrize("how", ["struck", "white"])
def test_words_left_out_of_several_lines_make_no_table(how):
    pdf = Pdf()
    for y, plan in ((100, "Bay"), (120, "Sea"), (140, "Key")):
        lead, old = f"The {plan} excess is ", "three hundred dollars "
        left, right = 70 + width_of(lead), 70 + width_of(lead + old)
        pdf.text(70, y, lead).canvas.setFillGray(how == "white")
        pdf.text(left, y, old).canvas.setFillGray(0)
        pdf.text(right, y, "$750.")
        if how == "struck":
            pdf.rule(left, y - 3, right - 3, y - 3)
    assert " ".join(texts(pdf.read())) == " ".join(f"The {plan} excess is $750." for plan in ("Bay", "Sea", "Key"))
