from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from doc2dial.core.blocks import Box, Run, Style
from doc2dial.core.document import Span
from doc2dial.core.errors import NotFoundError
from doc2dial.extraction.pages import boxes_of, render_page
from doc2dial.extraction.readers.pdf import read_pdf
from doc2dial.extraction.structure.sections import cut
from tests.support.pdfs import BOLD, COVER, HEIGHT, WIDTH, Pdf, edited, width_of, wrapped

LINE = "Within 30 days, illicit filings will lapse; WE WAIT 30 days more."


@pytest.fixture
def stored(tmp_path):
    def store(data):
        path = tmp_path / "原件.pdf"
        path.write_bytes(data)
        return path, read_pdf(path.name, data).blocks[0]

    return store


def span_of(text, words):
    return Span(text.rindex(words), text.rindex(words) + len(words))


def test_the_box_is_on_the_very_occurrence(stored):
    path, block = stored(Pdf().text(70, 300, LINE).data())
    span = span_of(LINE, "30 days")
    (box,) = boxes_of(path, block.text, block.runs, span)
    assert (box.left, box.right) == pytest.approx([70 + width_of(LINE[:end]) for end in span], abs=0.3)


def test_boxes_follow_a_rotated_page(stored):
    path, block = stored(edited(Pdf().text(70, 300, LINE).data(), lambda page: page.set_rotation(90)))
    span = span_of(LINE, "illicit")
    (box,) = boxes_of(path, block.text, block.runs, span)
    assert (box.top, box.bottom) == pytest.approx([70 + width_of(LINE[:end]) for end in span], abs=0.3)
    assert box.left < HEIGHT - 297 < box.right


def test_the_body_of_a_run_in_heading_is_exact_too(stored):
    lead = "WWW MEMO. "
    path, block = stored(Pdf().text(70, 300, lead + LINE).data())
    _, body = cut(block, len("WWW MEMO"))
    (box,) = boxes_of(path, body.text, body.runs, Span(0, len("Within")))
    assert box.left == pytest.approx(70 + width_of(lead), abs=0.3)


def test_a_span_over_a_page_break_has_a_box_a_line_on_both_pages(stored):
    pdf, lines = Pdf(), wrapped(COVER, 300)
    pdf.lines(70, 740, lines[:2])
    pdf.page().lines(70, 80, lines[2:])
    path, block = stored(pdf.data())
    boxes = boxes_of(path, block.text, block.runs, Span(len(lines[0]) + 5, len(block.text)))
    assert [box.page for box in boxes] == [1] + [2] * len(lines[2:])


def test_runs_of_one_line_share_a_box(stored):
    path, block = stored(Pdf().text(70, 300, "Limit ", BOLD).text(70 + width_of("Limit ", BOLD), 300, "is $500").data())
    assert len(block.runs) == 2
    assert len(boxes_of(path, block.text, block.runs, Span(0, len(block.text)))) == 1


def test_an_image_is_a_page_whose_boxes_are_estimated(tmp_path):
    Image.new("RGB", (300, 600), "white").save(path := tmp_path / "scan.png")
    assert render_page(path, 1, 1).size == (595, 1190)
    runs = [Run(0, 10, Style(), Box(1, 100, 50, 200, 60))]
    assert boxes_of(path, "宽限期为六十日整不变", runs, Span(4, 7)) == [Box(1, 140, 50, 170, 60)]


def test_pages_render_from_many_threads(stored):
    path, _ = stored(Pdf().text(70, 300, LINE).data())
    with ThreadPoolExecutor(6) as pool:
        pictures = list(pool.map(lambda _: render_page(path, 1, 0.5), range(18)))
    assert pictures[0].size == pytest.approx((WIDTH / 2, HEIGHT / 2), abs=1)
    assert pictures[0].convert("L").getextrema()[0] < 200
    assert len({picture.tobytes() for picture in pictures}) == 1
    with pytest.raises(NotFoundError, match="no page 2"):
        render_page(path, 2, 1)
