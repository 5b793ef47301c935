import pytest
from PIL import Image

from doc2dial.core.blocks import Bookmark, Reading
from doc2dial.core.document import Document, Section
from doc2dial.core.errors import InputError
from doc2dial.extraction.draw import draw
from doc2dial.extraction.readers.pdf import read_pdf
from doc2dial.extraction.readers.pdf.bookmarks import outline_of
from doc2dial.extraction.readers.pdf.native import opened
from tests.support.pdfs import BOLD, COVER, Pdf


@pytest.fixture
def parsed(tmp_path):
    pdf = Pdf().text(70, 300, "1 Cover", BOLD, 14).page().text(70, 300, "1.1 Boats", BOLD)
    pdf.paragraph(70, 320, COVER)
    (path := tmp_path / "boat.pdf").write_bytes(pdf.data())
    reading = read_pdf(path.name, path.read_bytes())
    chapter, clause, body = reading.blocks
    sections = (
        Section(0, ("1 Cover",), "", heading_runs=chapter.runs),
        Section(1, ("1 Cover", "1.1 Boats"), body.text, 2, 0, 2, body.runs, clause.runs),
    )
    return path, reading, Document(path.name, "Boats", sections, reading.pages)


def test_images_show_headings_in_red_and_blocks_in_blue(parsed, tmp_path):
    draw(*parsed, tmp_path / "pages")
    assert sorted(path.name for path in (tmp_path / "pages").iterdir()) == ["boat-1.png", "boat-2.png"]
    with Image.open(tmp_path / "pages/boat-2.png") as picture:
        colours = {colour for _, colour in picture.getcolors(1 << 20)}
    assert {(0xD1, 0x24, 0x2F), (0x09, 0x69, 0xDA)} <= colours


def test_a_pdf_has_the_tree_as_its_bookmarks(parsed, tmp_path):
    draw(*parsed, tmp_path / "out/drawn.pdf")
    with opened(tmp_path / "out/drawn.pdf") as document:
        assert outline_of(document) == [Bookmark("1 Cover", 1, 1), Bookmark("1.1 Boats", 2, 2)]


def test_a_file_without_pages_cannot_be_drawn(tmp_path):
    with pytest.raises(InputError, match="pages to draw on"):
        draw(tmp_path / "notes.md", Reading("notes.md", ()), Document("notes.md", "", ()), tmp_path / "out.pdf")
