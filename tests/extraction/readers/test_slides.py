from io import BytesIO

import pytest
from PIL import Image
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE

from doc2dial.extraction.readers import read
from tests.support.pdfs import saved

WHITE, NAVY = RGBColor(255, 255, 255), RGBColor(0, 0, 80)
BOX, AROUND, CORNER = (2000, 2000, 4000, 1000), (1000, 1000, 9000, 9000), (1000, 1000, 2000, 1500)


def fill(thing, colour):
    thing.fill.solid()
    thing.fill.fore_color.rgb = colour


def rectangle(slide, box, colour):
    fill(slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *box), colour)


def is_read(colour, before=lambda _: None, after=lambda _: None):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Excess"
    before(slide)
    run = slide.shapes.add_textbox(*BOX).text_frame.paragraphs[0].add_run()
    run.text = "$300"
    if colour:
        setattr(run.font.color, "rgb" if isinstance(colour, RGBColor) else "theme_color", colour)
    after(slide)
    deck.save(out := BytesIO())
    return "$300" in [block.text for block in read("a.pptx", out.getvalue()).blocks]


@pytest.mark.parametrize("colour", [WHITE, MSO_THEME_COLOR.BACKGROUND_1])
def test_white_text_on_a_white_slide_is_left_out(colour):
    assert not is_read(colour)


GROUNDS = {
    "slide": lambda slide: fill(slide.background, NAVY),
    "master": lambda slide: fill(slide.slide_layout.slide_master.background, NAVY),
    "shape": lambda slide: rectangle(slide, AROUND, NAVY),
}


@pytest.mark.parametrize("ground", GROUNDS)
def test_text_is_judged_against_what_is_behind_it(ground):
    assert is_read(WHITE, GROUNDS[ground]) and not is_read(NAVY, GROUNDS[ground])


def test_text_on_a_picture_or_across_a_shapes_edge_is_kept():
    picture = BytesIO(saved(Image.new("RGB", (4, 4)), "PNG"))
    assert is_read(WHITE, lambda slide: slide.shapes.add_picture(picture, *AROUND))
    assert is_read(NAVY, lambda slide: rectangle(slide, CORNER, NAVY))


def test_text_wholly_under_a_rectangle_is_left_out():
    assert not is_read(None, after=lambda slide: rectangle(slide, AROUND, NAVY))
    assert is_read(None, after=lambda slide: rectangle(slide, CORNER, NAVY))


def test_a_superscript_does_not_run_into_a_number():
    deck = Presentation()
    line = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(*BOX).text_frame.paragraphs[0]
    for text, baseline in (("$5", "0"), ("00", "0"), ("1", "30000")):
        run = line.add_run()
        run.text = text
        run.font._element.set("baseline", baseline)
    deck.save(out := BytesIO())
    assert read("a.pptx", out.getvalue()).blocks[-1].text == "$500^1"
