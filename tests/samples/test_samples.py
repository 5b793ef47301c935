import subprocess
import sys
from importlib.resources import files

import pypdfium2
from reportlab.pdfbase.ttfonts import TTFont

from doc2dial.samples import FONTS, write_samples

SOURCES = files("doc2dial.samples")


def test_the_command_writes_the_same_bytes_as_the_function(tmp_path):
    paths = write_samples(tmp_path / "here")
    subprocess.run([sys.executable, "-m", "doc2dial.samples", tmp_path / "there"], check=True, capture_output=True)
    assert len(paths) == 5
    assert all(path.read_bytes() == (tmp_path / "there" / path.name).read_bytes() for path in paths)


def test_samples_are_short_and_their_text_can_be_read(tmp_path):
    documents = {path.stem: pypdfium2.PdfDocument(path) for path in write_samples(tmp_path)}
    texts = {name: "".join(page.get_textpage().get_text_range() for page in pdf) for name, pdf in documents.items()}
    assert all(2 <= len(pdf) <= 4 for pdf in documents.values())
    assert "60日为宽限期" in texts["qinghe-anxin-life"]
    assert "grace period of 30 days" in texts["larkspur-essential-health"]
    assert "grace period of 45 days" in texts["tidewell-family-health"]


def test_the_cut_down_fonts_hold_every_character_of_the_samples():
    used = {ord(c) for source in SOURCES.glob("*.toml") for c in source.read_text(encoding="utf-8") if c != "\n"}
    for font in FONTS:
        assert used <= TTFont(font, str(SOURCES / "fonts" / f"{font}.ttf")).face.charToGlyph.keys()
