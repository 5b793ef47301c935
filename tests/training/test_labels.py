import json

import pytest
from reportlab.pdfgen.canvas import Canvas

from doc2dial.core.blocks import Bookmark, Kind
from doc2dial.core.errors import InputError
from doc2dial.core.limits import Limits
from doc2dial.training.labels import read_folders, read_labelled


def labelled(path, content):
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return read_labelled(path, Limits())


def test_a_json_file_labels_the_document_of_its_name(tmp_path):
    labels = {"title": "租约", "headings": [{"text": "1 Rent", "level": 1, "page": 1}], "more": 1}
    (tmp_path / "a.v2.json").write_text(json.dumps(labels, ensure_ascii=False), encoding="utf-8-sig")
    document = labelled(tmp_path / "a.v2.txt", "1 Rent\n\nPay it.")
    assert (document.title, document.headings) == ("租约", [Bookmark("1 Rent", 1, 1)])


def test_bookmarks_become_labels_and_leave_the_reading(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for page, (text, level) in enumerate([("Cover", 0), ("Fire", 1)]):
        canvas.drawString(72, 600, text)
        canvas.bookmarkPage(str(page))
        canvas.addOutlineEntry(text, str(page), level)
        canvas.showPage()
    canvas.save()
    document = read_labelled(tmp_path / "a.pdf", Limits())
    assert list(document.headings) == [Bookmark("Cover", 1, 1), Bookmark("Fire", 2, 2)]
    assert document.reading.bookmarks == ()


def test_heading_styles_become_labels_and_leave_the_reading(tmp_path):
    document = labelled(tmp_path / "a.md", "# Lease\n## Rent\nPay it.")
    assert document.headings == [Bookmark("Rent", 1, 1)]
    assert {(block.kind, block.level) for block in document.reading.blocks} == {(Kind.TEXT, None)}


def test_dochienet_levels_follow_the_links(tmp_path):
    rows = [
        (4, "section-title", "Fire", 2, 3, 2),
        (1, "title", "Policy", 1, 1, 0),
        (2, "section-title", "Cover", 1, 2, 1),
        (3, "header", "Form 9", 2, 0, -1),
        (5, "text", "We pay.", 2, 4, 4),
        (6, "figure", "", 2, 5, 4),
    ]
    names = ("id", "label", "text", "page", "order")
    contents = [
        dict(zip(names, row, strict=False), linking=[[row[5], row[0]]], box=[200, 100, 400, 124]) for row in rows
    ]
    size = {"width": 1190, "height": 1684}
    reading, headings, title = labelled(
        tmp_path / "a.json", {"pages": {"page1": size, "page2": size}, "contents": contents}
    )
    assert (title, headings) == ("Policy", [Bookmark("Cover", 1, 1), Bookmark("Fire", 2, 2)])
    assert [block.kind for block in reading.blocks] == [Kind.TEXT, Kind.TEXT, Kind.HEADER, Kind.TEXT, Kind.TEXT]
    assert reading.blocks[0].runs[0].box == (1, 100, 50, 200, 62)


def test_hrdoc_lines_join_across_footnotes_and_pages(tmp_path):
    rows = [
        ("On Ferns", "title", 0, -1, "meta"),
        ("1 How Ferns", "sec1", 0, -1, "contain"),
        ("Grow", "opara", 0, 1, "connect"),
        ("They like", "fstline", 0, 1, "contain"),
        ("* Mostly.", "fnote", 0, -1, "meta"),
        ("shade.", "para", 1, 3, "connect"),
        ("1.1 Soil", "sec2", 1, 1, "contain"),
    ]
    names = ("text", "class", "page", "parent_id", "relation")
    lines = [dict(zip(names, row, strict=True), box=[90, 100, 300, 110]) for row in rows]
    reading, headings, title = labelled(tmp_path / "a.json", lines)
    assert (title, headings) == ("On Ferns", [Bookmark("1 How Ferns Grow", 1, 1), Bookmark("1.1 Soil", 2, 2)])
    assert (reading.blocks[2].text, [run.box.page for run in reading.blocks[2].runs]) == ("They like shade.", [1, 2])
    assert (reading.blocks[3].kind, len(reading.pages)) == (Kind.FOOTNOTE, 2)


def test_a_bad_file_costs_only_itself(tmp_path):
    (tmp_path / "pages").mkdir()
    files = {
        "b.md": "## Rent",
        "a.txt": "No labels here.",
        "c.txt": "Words.",
        "c.json": '{"headings": [{"text": "Words", "level": "one"}]}',
        "lost.json": '{"headings": []}',
        "pages.json": "{",
        "pages/0.png": "a page image, which is never opened",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    failures = {}
    documents = read_folders([tmp_path], Limits(), 1, lambda path, error: failures.update({path.name: str(error)}))
    assert [(document.reading.source, len(document.headings)) for document in documents] == [("a.txt", 0), ("b.md", 1)]
    assert failures.keys() == {"c.txt", "lost.json", "pages.json"}
    assert "$.headings[0].level" in failures["c.txt"]
    assert "no document beside" in failures["lost.json"]


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no documents"):
        read_folders([tmp_path], Limits(), 1, print)
