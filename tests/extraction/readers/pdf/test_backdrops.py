from doc2dial.core.blocks import Backdrop
from tests.support.pdfs import BOLD, COVER, HEIGHT, Pdf


def test_a_block_knows_the_topmost_shape_behind_it_and_the_rule_under_it():
    pdf = Pdf()
    for colour, box in (((0.9, 0.9, 0.9), (40, HEIGHT - 160, 500, 100)), ((0, 0, 1), (50, HEIGHT - 105, 400, 20))):
        pdf.canvas.setFillColorRGB(*colour)
        pdf.canvas.rect(*box, stroke=0, fill=1)
    pdf.canvas.setFillColorRGB(1, 1, 1)
    pdf.text(60, 100, "Moorings", BOLD).canvas.setFillColorRGB(0, 0, 0)
    pdf.text(60, 220, "Surveys", BOLD).rule(60, 226, 360, 226)
    pdf.paragraph(60, 260, COVER)
    banner, ruled, plain = (block.backdrop for block in pdf.read().blocks)
    assert banner == Backdrop(0x0000FF, 400, 20)
    assert (ruled.height, ruled.rule_above, round(ruled.rule_below, -1)) == (0, 0, 300)
    assert plain is None
