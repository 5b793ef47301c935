import pytest

from doc2dial.extraction.readers import read
from doc2dial.extraction.readers.linked import content_of

BODY = "<p>The excess is <span class=old>$300</span> <span class=new>$750</span> a claim."


def texts(folder, head, sheets, encoding="utf-8", body=BODY):
    for name, sheet in sheets.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(sheet)
    (folder / "pages").mkdir(exist_ok=True)
    (page := folder / "pages" / "terms.html").write_bytes((head + body).encode(encoding))
    return [block.text for block in read(page.name, content_of(page)).blocks]


@pytest.mark.parametrize(
    "sheet",
    [
        ".old { display: none }",
        ".old { text-decoration: line-through }",
        ".old { color: white }",
        "@import url(more/b.css);",
        "@media only screen and (min-width: 48em) { .old { display: none } }",
        "span { display: none } @media (min-width: 768px) { .new { display: inline } }",
        ".old { opacity: 0 } @media print, (max-width: 600px) { .new { display: none } }",
    ],
)
def test_a_style_sheet_beside_the_page_hides_words(tmp_path, sheet):
    sheets = {"css/a b.css": sheet, "css/more/b.css": "@import 'b.css'; .old { visibility: hidden }"}
    link = '<LINK href="../css/a%20b.css?v=2" rel="stylesheet">'
    assert texts(tmp_path, link, sheets) == ["The excess is $750 a claim."]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_page_that_a_browser_saved_finds_its_folder_in_any_encoding(tmp_path, encoding):
    head = f"<meta charset={encoding}><link rel=stylesheet href='./条款_files/a.css'>"
    sheets = {"pages/条款_files/a.css": ".old { display: none }"}
    assert texts(tmp_path, head, sheets, encoding, "<p>宽限期为<b class=old>三十</b>六十日。") == ["宽限期为六十日。"]


def test_only_css_files_at_relative_addresses_are_opened(tmp_path):
    for name in ("a.css", "notes.txt"):
        (tmp_path / name).write_text("p { display: none }")
    (tmp_path / "link.css").symlink_to(tmp_path / "notes.txt")
    for address in ("notes.txt", "link.css", "gone.css", tmp_path / "a.css", (tmp_path / "a.css").as_uri()):
        (page := tmp_path / "terms.html").write_text(f"<link rel=stylesheet href='{address}'>{BODY}")
        assert content_of(page) == page.read_bytes()


def test_a_sheet_for_print_is_not_applied_and_folded_panels_are_read(tmp_path):
    head = "<link rel=stylesheet media=print href=print.css><link rel=stylesheet href=a.css>"
    sheets = {"pages/print.css": "p { display: none }", "pages/a.css": ".fold { display: none }"}
    body = "<p><a data-toggle=collapse href=#a>Fees?</a><div class=fold id=a>None.</div><div class=fold>Old.</div>"
    assert texts(tmp_path, head, sheets, body=body) == ["Fees?", "None."]
