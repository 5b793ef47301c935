from doc2dial.core.blocks import Block, Box, Cell, Kind, Reading, Run, Style
from doc2dial.extraction.structure import build_document
from doc2dial.extraction.structure.outline import Heading, Outline
from doc2dial.extraction.structure.sections import sections_of
from doc2dial.extraction.structure.segments import segmented

STYLED = Reading(
    "guide.docx",
    (
        Block("Kettle guide", Kind.TITLE),
        Block("Use", Kind.SECTION_TITLE, level=1),
        Block("Fill it."),
        Block("Page 1", Kind.PAGE_NUMBER),
        Block("Cleaning", Kind.SECTION_TITLE, level=3),
        Block("Scale. Use vinegar."),
    ),
)


def tree(document):
    return [(section.path, section.level, section.text) for section in document.sections]


def test_declared_headings_give_the_tree_and_furniture_stays_out():
    document = build_document(STYLED)
    assert document.title == "Kettle guide"
    assert tree(document) == [
        ((), 1, "Kettle guide"),
        (("Use",), 1, "Fill it."),
        (("Use", "Cleaning"), 2, "Scale. Use vinegar."),
    ]
    assert [section.parent for section in document.sections] == [None, None, 1]


def test_a_run_in_heading_and_its_body_share_the_line_they_were_printed_on():
    text = "8.2 Fees. Pay on time, always."
    runs = Run(0, 20, Style(), Box(3, 0, 700, 200, 710)), Run(20, 30, Style(), Box(4, 0, 50, 100, 60))
    (section,) = sections_of(Outline((Block(text, page=3, runs=runs),), (Heading(0, 9, 1),)))
    assert (section.heading, section.text, section.page) == ("8.2 Fees", "Pay on time, always.", 3)
    assert section.heading_runs == (Run(0, 8, Style(), Box(3, 0, 700, 80, 710)),)
    assert section.runs[0] == Run(0, 10, Style(), Box(3, 100, 700, 200, 710))
    assert section.page_at(section.text.index("always")) == 4


def test_footnotes_go_last_and_cells_index_the_section():
    table = Block("Age | 18", Kind.TABLE, cells=(Cell(0, 3, 0, 0), Cell(6, 8, 0, 1)))
    (section,) = sections_of(Outline((Block("The limit"), Block("1 A note.", Kind.FOOTNOTE), Block("is:"), table)))
    assert section.text == "The limit\nis:\nAge | 18\n1 A note."
    assert [section.text[cell.start : cell.end] for cell in section.tables[0]] == ["Age", "18"]


def recut(*texts):
    return [block.text for block in segmented([Block(text) for text in texts])]


def test_a_lone_number_joins_its_title_but_not_its_body():
    assert recut("ARTICLE I", "DEFINITIONS") == ["ARTICLE I DEFINITIONS"]
    assert recut("第三条", "本办法自公布之日起施行。") == ["第三条", "本办法自公布之日起施行。"]


def test_titled_clauses_in_one_paragraph_are_parted_but_references_are_not():
    assert recut("9. General. (a) Governing Law. Ohio law applies. 9.2 Notices. See Section 4.1 Fees. Then pay.") == [
        "9. General.",
        "(a) Governing Law. Ohio law applies.",
        "9.2 Notices. See Section 4.1 Fees. Then pay.",
    ]
