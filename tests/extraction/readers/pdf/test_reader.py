import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName

from doc2dial.core.blocks import Bookmark, Metadata
from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.pdf import read_image, read_pdf
from tests.support.pdfs import BOLD, COVER, Pdf, saved, texts
from tests.support.sharing import always_shared


def test_an_owner_password_is_no_obstacle():
    pdf = Pdf(encrypt=StandardEncryption("", ownerPassword="owner", canCopy=0)).text(70, 300, "Cover")
    assert texts(pdf.read()) == ["Cover"]


def test_a_user_password_is_named_as_the_cause():
    with pytest.raises(UnreadableFileError, match="needs a password"):
        Pdf(encrypt="secret").text(70, 300, "Cover").read()


@pytest.mark.parametrize("data", [b"", b"<html>Not found</html>", Pdf().text(70, 300, "Cover").data()[:300]])
@pytest.mark.parametrize("reader", [read_pdf, read_image])
def test_empty_mislabelled_and_truncated_files_are_refused(reader, data):
    with pytest.raises(UnreadableFileError, match="damaged"):
        reader("bad", data)


def test_a_truncated_image_is_refused():
    with pytest.raises(UnreadableFileError, match="damaged"):
        read_image("cut.png", saved(Image.effect_noise((200, 200), 50), "PNG")[:2000])


def test_limits_on_pages_and_pixels():
    with pytest.raises(LimitError, match="3 pages"):
        read_pdf("long.pdf", Pdf().page().page().page().data(), Limits(pages=2))
    large = Image.new("L", (1100, 1000), "white")
    for reader, kind in ((read_image, "PNG"), (read_pdf, "PDF")):
        with pytest.raises(LimitError, match="1100 by 1000"):
            reader("large", saved(large, kind), Limits(image_megapixels=1))


def test_bookmarks():
    pdf = Pdf()
    for level, title in enumerate(["Cover", "宽限期"]):
        pdf.text(70, 300, title).canvas.bookmarkPage(f"key{level}")
        pdf.canvas.addOutlineEntry(title, f"key{level}", level)
        pdf.page()
    assert pdf.read().bookmarks == (Bookmark("Cover", 1, 1), Bookmark("宽限期", 2, 2))


def test_heading_tags_stand_in_for_bookmarks():
    pdf, tagged = Pdf(), [("H1", "Cover"), ("P", "We pay for towing."), ("H2", "Limits")]
    for mark, (tag, words) in enumerate(tagged):
        pdf.canvas.addLiteral(f"/{tag} <</MCID {mark}>> BDC")
        pdf.text(70, 300 + 30 * mark, words).canvas.addLiteral("EMC")
    document = pdf.page().canvas._doc
    page, root = document.Pages.pages[0], PDFDictionary({"Type": PDFName("StructTreeRoot")})
    links = {"P": document.Reference(root), "Pg": document.Reference(page)}
    elements = [
        document.Reference(PDFDictionary({"S": PDFName(tag), "K": mark, **links}))
        for mark, (tag, _) in enumerate(tagged)
    ]
    root["K"], root["ParentTree"] = PDFArray(elements), PDFDictionary({"Nums": PDFArray([0, PDFArray(elements)])})
    page.__NoDefault__, page.StructParents = [*page.__NoDefault__, "StructParents"], 0
    document.Catalog.StructTreeRoot, document.Catalog.MarkInfo = links["P"], PDFDictionary({"Marked": "true"})
    assert pdf.read().bookmarks == (Bookmark("Cover", 1, 1), Bookmark("Limits", 2, 1))


def test_the_files_title_and_author_are_kept():
    pdf = Pdf().text(60, 70, "Boats moor here.")
    pdf.canvas.setTitle("渔港 Rules")
    pdf.canvas.setAuthor("Harbour Works")
    assert pdf.read().metadata == Metadata("渔港 Rules", "Harbour Works", "")


def test_a_bookmark_with_a_broken_title_does_not_reject_the_file():
    pdf = Pdf().text(70, 100, "Towing is covered.")
    pdf.canvas.bookmarkPage("top")
    pdf.canvas.addOutlineEntry("x" * 16, "top")
    reading = read_pdf("a.pdf", pdf.data().replace(b"(" + b"x" * 16 + b")", b"<FEFF0041D8000042>"))
    assert [bookmark.text for bookmark in reading.bookmarks] == ["AB"]


def test_pages_that_a_helper_reads_give_the_same_reading(monkeypatch):
    pdf = Pdf()
    for number in range(1, 9):
        y = pdf.text(70, 100, f"{number} Cover", BOLD, 14).paragraph(70, 130, COVER)
        pdf.table([70, 240, 380], y, [["Benefit", "Limit"], ["Towing", f"{number},000"]])
        pdf.text(290, 810, str(number)).page()
    data = pdf.data()
    alone, sent = read_pdf("long.pdf", data), always_shared(monkeypatch)
    assert read_pdf("long.pdf", data) == alone and sent
