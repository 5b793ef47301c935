from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import Kind, Metadata
from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers import read

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
NAMESPACES = f'xmlns:w="{MAIN}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def links(**targets):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<Relationship Type="{kinds}/{kind}" Target="{target}"/>' for kind, target in targets.items())
    return f"<Relationships>{listed}</Relationships>"


def word(body, **parts):
    output = BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links(officeDocument="/word/document.xml"))
        archive.writestr("word/_rels/document.xml.rels", links(**{kind: f"{kind}.xml" for kind in parts}))
        archive.writestr("word/document.xml", f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>")
        for kind, xml in parts.items():
            archive.writestr(f"word/{kind}.xml", f"<w:{kind} {NAMESPACES}>{xml}</w:{kind}>")
    return output.getvalue()


def blocks(body, **parts):
    return read("a.docx", word(body, **parts)).blocks


def texts(body, **parts):
    return [block.text for block in blocks(body, **parts)]


def val(**settings):
    return "".join(f'<w:{name} w:val="{value}"/>' for name, value in settings.items())


def r(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def p(content, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if content.startswith('<') else r(content)}</w:p>"


def item(depth, number=1, text="x", more=""):
    return p(text, f"<w:numPr>{val(ilvl=depth, numId=number)}</w:numPr>{more}")


def level(depth, form, text, **more):
    return f'<w:lvl w:ilvl="{depth}">{val(**{"start": 1, "numFmt": form, "lvlText": text} | more)}</w:lvl>'


def instance(number, overrides="", definition=0):
    return f'<w:num w:numId="{number}">{val(abstractNumId=definition)}{overrides}</w:num>'


def numbering(*levels):
    return f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>{instance(1)}'


def style(key, settings="", look="", **more):
    return f'<w:style w:styleId="{key}">{val(**more)}<w:pPr>{settings}</w:pPr><w:rPr>{look}</w:rPr></w:style>'


def table(*rows):
    cells = ("".join(cell if cell.startswith("<") else f"<w:tc>{p(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def saved(document):
    document.save(output := BytesIO())
    return read("a.docx", output.getvalue()).blocks


def test_a_document_from_words_own_template():
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = "Form 12"
    document.add_heading("Home Policy", 0)
    document.add_heading("Cover", 1)
    document.add_heading("Fire", 2)
    document.add_paragraph("We pay for ").add_run("smoke").bold = True
    document.add_paragraph("Call us", "List Number")
    document.add_paragraph("Wait", "List Number")
    document.add_paragraph("Keys", "List Bullet")
    found = saved(document)
    assert [(block.text, block.kind, block.level) for block in found] == [
        ("Home Policy", Kind.TITLE, None),
        ("Cover", Kind.SECTION_TITLE, 1),
        ("Fire", Kind.SECTION_TITLE, 2),
        ("We pay for smoke", Kind.TEXT, None),
        ("1. Call us", Kind.TEXT, None),
        ("2. Wait", Kind.TEXT, None),
        ("• Keys", Kind.TEXT, None),
        ("Form 12", Kind.FOOTER, None),
    ]
    assert [(run.start, run.style.bold, run.style.size) for run in found[3].runs] == [(0, False, 11), (11, True, 11)]
    assert found[1].runs[0].style.size == 14


def test_a_cell_merged_downwards_stands_in_each_of_its_rows():
    document = docx.Document()
    grid = document.add_table(3, 3, "Light List")
    grid.cell(0, 1).merge(grid.cell(0, 2)).text = "Limit"
    grid.cell(1, 0).merge(grid.cell(2, 0)).text = "Dental"
    for row, column, text in [(0, 0, "Benefit"), (1, 1, "Adult"), (1, 2, "$50"), (2, 1, "Child"), (2, 2, "$90")]:
        grid.cell(row, column).text = text
    [block] = saved(document)
    cells = {block.text[cell.start : cell.end]: cell[2:] for cell in block.cells}
    assert block.text == "Benefit | Limit\nDental | Adult | $50\nDental | Child | $90"
    assert (cells["Limit"], cells["Dental"]) == ((0, 1, 1, 2, True), (2, 0, 1, 1, False))
    assert cells["Child"] == (2, 1, 1, 1, False)


def test_a_table_that_lays_out_clauses_is_read_as_text():
    body = "到期未交费的，自应交日的次日起六十日为宽限期，期间发生的事故我们照常负责。"
    assert texts(table(["4.1", "宽限期", body], ["4.2", "复效", body])) == ["4.1 宽限期", body, "4.2 复效", body]


def test_legal_numbering():
    lists = numbering(
        level(0, "upperRoman", "ARTICLE %1"), level(1, "decimalZero", "%1.%2", isLgl=1), level(2, "lowerLetter", "(%3)")
    )
    found = texts("".join(map(item, [0, 1, 2, 2, 1, 2, 0, 1])), numbering=lists)
    numbers = ["ARTICLE I", "1.01", "(a)", "(b)", "1.02", "(a)", "ARTICLE II", "2.01"]
    assert found == [f"{number} x" for number in numbers]


def test_chinese_articles_count_on_through_chapters():
    lists = numbering(
        level(0, "chineseCountingThousand", "第%1章"),
        level(1, "chineseCountingThousand", "第%2条", lvlRestart=0, start=10, suff="nothing"),
    )
    assert texts("".join(map(item, [0, 1, 0, 1])), numbering=lists) == ["第一章 x", "第十条x", "第二章 x", "第十一条x"]


def test_lists_of_one_definition_count_on_unless_they_override_the_start():
    restart = f'<w:lvlOverride w:ilvl="0">{val(startOverride=1)}</w:lvlOverride>'
    lists = numbering(level(0, "decimal", "%1.")) + instance(2) + instance(3, restart)
    body = "".join(item(0, number) for number in [1, 2, 0, 3, 3])
    assert texts(body, numbering=lists) == ["1. x", "2. x", "x", "1. x", "2. x"]


def test_numbers_come_through_styles_and_list_styles():
    lists = numbering(level(0, "decimal", "%1", pStyle="A"), level(1, "decimal", "%1.%2", pStyle="B"))
    lists += f'<w:abstractNum w:abstractNumId="7">{val(numStyleLink="List")}</w:abstractNum>{instance(2, definition=7)}'
    styles = style("List", f"<w:numPr>{val(numId=1)}</w:numPr>") + style("B", basedOn="A")
    styles += style("A", f"<w:numPr>{val(numId=2)}</w:numPr>")
    body = "".join(p("x", val(pStyle=name)) for name in "ABBA")
    assert texts(body, numbering=lists, styles=styles) == ["1 x", "1.1 x", "1.2 x", "2 x"]


@given(st.lists(st.integers(0, 2), min_size=1, max_size=30))
def test_decimal_numbers_always_rise(depths):
    lists = numbering(level(0, "decimal", "%1"), level(1, "decimal", "%1.%2"), level(2, "decimal", "%1.%2.%3"))
    found = texts("".join(map(item, depths)), numbering=lists)
    numbers = [tuple(map(int, text.removesuffix(" x").split("."))) for text in found]
    assert numbers == sorted(set(numbers))
    assert [len(number) - 1 for number in numbers] == depths


def test_headings_by_translated_name_inheritance_and_outline_level():
    styles = style("2", name="标题 2") + style("Mine", basedOn="2") + style("Off", val(outlineLvl=9), basedOn="2")
    styles += style("Toc", name="toc 1") + style("Loop", basedOn="Loop")
    body = "".join(p("x", val(pStyle=name)) for name in ["2", "Mine", "Off", "Toc", "Loop"]) + p("x", val(outlineLvl=0))
    found = blocks(body, styles=styles)
    assert [block.level for block in found] == [2, 2, None, None, None, 1]
    assert found[3].kind is Kind.CONTENTS_ENTRY


def test_a_whole_clause_in_a_heading_style_is_cut_after_its_lead():
    led = r("Renewal", val(u="single")) + r(". The lease renews each year.")
    plain = "The tenant shall keep the garden tidy at all times."
    body = "".join(item(0, text=text, more=val(outlineLvl=1)) for text in (led, plain))
    found = blocks(body, numbering=numbering(level(0, "decimal", "1.%1")))
    assert [(block.text, block.level) for block in found] == [
        ("1.1 Renewal", 2),
        ("The lease renews each year.", None),
        (f"1.2 {plain}", None),
    ]


def test_tracked_changes_are_accepted():
    changed = r("Pay in ") + "<w:del><w:r><w:delText>30</w:delText></w:r></w:del>" + f"<w:ins>{r('60 days')}</w:ins>"
    removed = item(0, text=f"<w:moveFrom>{r('Gone')}</w:moveFrom>", more="<w:rPr><w:del/></w:rPr>")
    body = item(0, text=changed) + removed + item(0, text=f"<w:moveTo>{r('Moved')}</w:moveTo>")
    body += table(["a", "b"], ["<w:trPr><w:del/></w:trPr>", "old", "row"], ["c", "d"])
    lists = numbering(level(0, "decimal", "%1."))
    assert texts(body, numbering=lists) == ["1. Pay in 60 days", "2. Moved", "a | b\nc | d"]


def test_controls_and_field_results_show_but_hidden_text_and_field_codes_do_not():
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    field = mark("begin") + r("REF code") + mark("separate") + r("4.2") + mark("end")
    inline = f"<w:sdt><w:sdtContent>{r('see ', '<w:caps/>')}</w:sdtContent></w:sdt>{field}{r('secret', '<w:vanish/>')}"
    inline += '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>'
    assert texts(f"<w:sdt><w:sdtContent>{p(inline)}</w:sdtContent></w:sdt>") == ["SEE 4.2≥"]


def test_notes_and_text_boxes_follow_their_paragraph_once():
    box = f"<w:txbxContent>{p('Boxed')}</w:txbxContent>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    body = p(r("Age") + f'<w:r><w:footnoteReference w:id="5"/></w:r><w:r>{both}</w:r>') + p("Next")
    found = blocks(body, footnotes=f'<w:footnote w:id="5">{p("In whole years.")}</w:footnote>')
    assert [block.text for block in found] == ["Age[1]", "[1] In whole years.", "Boxed", "Next"]
    assert found[1].kind is Kind.FOOTNOTE


def test_line_breaks_part_articles_but_not_sentences():
    lines = ["第一条 总则。", "第二条 Fees are due", "within a week."]
    assert texts(p("<w:r><w:br/></w:r>".join(map(r, lines)))) == ["第一条 总则。", "第二条 Fees are due within a week."]


def test_an_archive_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="1 MB"):
        read("a.docx", word(p("x" * 2_000_000)), Limits(expanded_megabytes=1))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"plain words", "not a Word document"),
        (word(p("cut short"))[:-40], "damaged"),
        (word("<w:p>"), "damaged"),
        (b"PK\x05\x06" + bytes(18), "not a Word document"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        (word(""), "no text"),
    ],
    ids=["text", "truncated", "bad XML", "other archive", "encrypted", "blank"],
)
def test_unreadable_files_name_their_cause(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read("a.docx", data)


def test_a_superscript_does_not_run_into_a_number():
    assert texts(p(r("$500") + r("1", val(vertAlign="superscript")))) == ["$500^1"]
    usual, lifted = val(sz="24"), val(position="7", sz="16")
    assert texts(p(r("66", usual) + r("2", lifted) + r("/3%", usual))) == ["66 2/3%"]
    assert texts(p(r("3", lifted) + r("0 days", lifted))) == ["30 days"]


def test_the_documents_properties_are_kept():
    document, output = docx.Document(), BytesIO()
    document.core_properties.title, document.core_properties.author = "Mooring Rules", "Harbour Works"
    document.add_paragraph("Boats moor here.")
    document.save(output)
    assert read("a.docx", output.getvalue()).metadata == Metadata("Mooring Rules", "Harbour Works", "")


def field(code, form=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{form}</w:ffData></w:fldChar></w:r>'
    return f'{begin}<w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.mark.parametrize(
    "look",
    [
        "<w:strike/>",
        "<w:dstrike/>",
        val(color="FFFFFF"),
        val(highlight="black"),
        val(color="000000") + '<w:shd w:fill="000000"/>',
    ],
)
def test_struck_white_and_blacked_out_words_are_left_out(look):
    assert texts(p(r("The excess is ") + r("$300 ", look) + r("$750."))) == ["The excess is $750."]


def test_white_words_on_shading_are_kept():
    assert texts(p(r("Claims", val(color="FFFFFF")), '<w:shd w:fill="003366"/>')) == ["Claims"]


def test_form_fields_and_symbol_fonts_show_their_values():
    boxes = field("FORMCHECKBOX", "<w:checkBox><w:checked/></w:checkBox>") + r(" Yes ")
    boxes += field("FORMCHECKBOX", f"<w:checkBox>{val(default=0)}</w:checkBox>") + r(" No")
    choice = field(
        "FORMDROPDOWN", f"<w:ddList>{val(result=1)}{val(listEntry='Inland')}{val(listEntry='Ocean')}</w:ddList>"
    )
    ticks = r("P", '<w:rFonts w:ascii="Wingdings 2"/>') + '<w:r><w:sym w:font="Wingdings" w:char="F0FB"/></w:r>'
    assert texts(p(boxes) + p(choice) + p(ticks)) == ["☒ Yes ☐ No", "Ocean", "✓✗"]


def test_listnum_fields_are_counted():
    inline = p(
        r("either ") + field("LISTNUM") + r("by post or ") + field("LISTNUM") + r("by hand"),
        f"<w:numPr>{val(ilvl=0, numId=1)}</w:numPr>",
    )
    lists = numbering(level(0, "decimal", "%1."), level(1, "lowerLetter", "(%2)"))
    assert texts(inline, numbering=lists) == ["1. either (a) by post or (b) by hand"]
    assert texts(
        p(field(r"LISTNUM LegalDefault \l 1 \s 4") + r("Term")) + p(field(r"LISTNUM LegalDefault \l 2") + r("x"))
    ) == ["4. Term", "4.1. x"]


def test_a_fraction_keeps_its_bar_and_a_drop_cap_its_word():
    parts = "<num><r><t>1</t></r></num><den><r><t>12</t></r></den>"
    fraction = f'<oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math"><f>{parts}</f></oMath>'
    assert texts(p("E", '<w:framePr w:dropCap="drop"/>') + p(r("ach month costs ") + fraction)) == [
        "Each month costs 1/12"
    ]


def test_embedded_html_and_smartart_are_read():
    document = docx.Document()
    diagram = b'<d xmlns="d"><pt><t><p><r><t>Call us</t></r></p></t></pt></d>'
    page, chart = (
        document.part.relate_to(Part(PackURI(f"/word/{name}"), "text/xml", data, document.part.package), name)
        for name, data in [("page.html", b"<p>Towing is free.</p>"), ("data.xml", diagram)]
    )
    art = f'<relIds xmlns="http://schemas.openxmlformats.org/drawingml/2006/diagram" {nsdecls("r")} r:dm="{chart}"/>'
    document.add_paragraph().add_run().element.append(parse_xml(art))
    document.element.body.insert(0, parse_xml(f'<w:altChunk {nsdecls("w", "r")} r:id="{page}"/>'))
    assert [block.text for block in saved(document)] == ["Towing is free.", "Call us"]
