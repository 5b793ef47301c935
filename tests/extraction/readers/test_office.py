from email.message import EmailMessage
from io import BytesIO

import docx
import pytest
from pptx import Presentation

from doc2dial.core.blocks import Kind
from doc2dial.core.errors import UnreadableFileError
from doc2dial.extraction.readers import read
from doc2dial.extraction.readers.office import convert, libreoffice
from tests.support.pdfs import COVER, Pdf

needs_libreoffice = pytest.mark.skipif(not libreoffice(), reason="needs LibreOffice")


def outline(name, data):
    return [(block.text, block.level) for block in read(name, data).blocks]


def saved(document):
    document.save(out := BytesIO())
    return out.getvalue()


def policy():
    document = docx.Document()
    document.add_heading("Cover", 1)
    line = document.add_paragraph("The excess is ")
    line.add_run("$300 ").font.strike = True
    line.add_run("$750.")
    for item in ("Tell us.", "Keep receipts."):
        document.add_paragraph(item, "List Number")
    grid = document.add_table(3, 3)
    grid.cell(1, 1).merge(grid.cell(2, 1)).text = "$500"
    for row, column, text in [
        (0, 0, "Plan"),
        (0, 1, "Excess"),
        (0, 2, "Limit"),
        (1, 0, "Coastal"),
        (1, 2, "$4"),
        (2, 0, "Ocean"),
        (2, 2, "$9"),
    ]:
        grid.cell(row, column).text = text
    document.add_paragraph()
    return saved(document)


@needs_libreoffice
@pytest.mark.parametrize("suffix", [".odt", ".doc", ".rtf"])
def test_a_document_saved_by_libreoffice_reads_like_the_original(suffix):
    assert outline(f"a{suffix}", convert(policy(), ".docx", suffix, 300)) == [
        ("Cover", 1),
        ("The excess is $750.", None),
        ("1. Tell us.", None),
        ("2. Keep receipts.", None),
        ("Plan | Excess | Limit\nCoastal | $500 | $4\nOcean | $500 | $9", None),
    ]


@pytest.mark.parametrize("suffix", [".odt", ".pptx", ".eml", pytest.param(".doc", marks=needs_libreoffice)])
def test_a_damaged_file_is_refused_with_advice(suffix):
    with pytest.raises(UnreadableFileError, match=r"[Ss]ave"):
        read(f"a{suffix}", bytes(range(256)))


def test_each_slide_is_a_section():
    deck = Presentation()
    cover, limits, hidden, bare = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (0, 5, 5, 6))
    cover.shapes.title.text, limits.shapes.title.text, hidden.shapes.title.text = "Boat cover", "Limits", "Draft"
    hidden.element.set("show", "0")
    limits.shapes.add_textbox(0, 5_000_000, 900, 900).text = "Prices include tax."
    grid = limits.shapes.add_table(2, 2, 0, 2_000_000, 900, 900).table
    for cell, text in zip(grid.iter_cells(), ["Benefit", "Limit", "Towing", "$2,000"], strict=True):
        cell.text = text
    limits.notes_slide.notes_text_frame.text = "Once a year."
    bare.shapes.add_textbox(0, 0, 900, 900).text = "Ask us."
    assert outline("a.pptx", saved(deck)) == [
        ("Boat cover", None),
        ("Limits", 1),
        ("Benefit | Limit\nTowing | $2,000", None),
        ("Prices include tax.", None),
        ("Once a year.", None),
        ("Slide 4", 1),
        ("Ask us.", None),
    ]


def test_a_mail_is_read_with_its_attachments():
    message, pdf = EmailMessage(), Pdf()
    message["Subject"], message["From"] = "续保条件", "Ann <ann@example.com>"
    message.set_content("Plain version.")
    message.add_alternative("<p>宽限期为<s>三十</s>六十日。</p>", subtype="html", charset="gb2312")
    pdf.paragraph(70, 100, COVER)
    for name, data in [("terms.docx", policy()), ("cover.pdf", pdf.data()), ("old.zip", b"PK")]:
        message.add_attachment(data, "application", "octet-stream", filename=name)
    blocks = read("a.eml", bytes(message)).blocks
    assert (blocks[0].text, blocks[0].kind) == ("续保条件", Kind.TITLE)
    assert [block.text for block in blocks[1:3]] == ["From: Ann <ann@example.com>", "宽限期为六十日。"]
    assert [(block.text, block.level) for block in blocks if block.level] == [
        ("terms.docx", 1),
        ("Cover", 2),
        ("cover.pdf", 1),
        ("old.zip", 1),
    ]
    assert blocks[-3].text == COVER and "cannot be read" in blocks[-1].text
    assert not any(run.box for block in blocks for run in block.runs)
