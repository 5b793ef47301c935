"""The shipped model, on documents set in the ways that policies, statutes and contracts are."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import FURNITURE, Block, Bookmark, Kind, Reading
from doc2dial.core.errors import ModelError
from doc2dial.extraction.structure import build_document, opinion, structure_version
from tests.support.pdfs import BOLD, CLAIMS, COOLING, COVER, GRACE, HEIGHT, Pdf, width_of, wrapped

CONTRACT = [
    "Exhibit 10.4",
    "MOORING AGREEMENT",
    "This Agreement is made between Harbour Works Limited and the Owner named below.",
    "ARTICLE I",
    "BERTHS",
    "1.1 Grant of Berth. The Harbour shall keep one berth free for the Owner's boat during the Term.",
    "1.2 Use. The Owner shall use the berth only for the following purposes, and for no other:",
    "(a) mooring the boat named in this Agreement; and",
    "(b) loading stores for the Owner's own voyages.",
    "ARTICLE II",
    "TERMINATION",
    "2.1 Termination for Breach. Either party may end this Agreement if the other fails to mend a breach.",
    "2.2 Governing Law. This Agreement shall be governed by the laws of the State of Maine.",
]
STATUTE = [
    "渔港管理办法",
    "第一章 总则",
    "第一条 为了加强渔港管理，保障渔船停泊安全，制定本办法。",
    "第二条 在本市渔港内从事下列活动，应当遵守本办法：",
    "（一）停泊渔船；",
    "（二）装卸渔获物。",
    "第二章 监督管理",
    "第三条 渔港主管部门应当定期检查码头设施，并向社会公布检查结果。",
    "第四条 本办法自公布之日起施行。",
]


THINGS = "Hull Mast Sail Keel Deck Cabin Engine Anchor Rudder Fuel Crew Cargo Berth Radio Tender Galley"
MATTERS = "Care Repairs Survey Cover Storage Fees Loss Damage Records Notices Safety Use Theft Sale Hire Title"
NAMES = [f"{thing} {matter}" for thing in THINGS.split() for matter in MATTERS.split()]


def plain(lines):
    return Reading("plain.txt", tuple(map(Block, lines)))


def tree(document):
    return [(section.level, section.heading) for section in document.sections if section.path]


def policy(pdf, title, parts):
    pdf.text(150, 70, title, BOLD, 18)
    y = 110
    for number, (name, clauses) in enumerate(parts.items(), 1):
        y = pdf.lines(60, y + 8, [f"{number}. {name}"], 12, BOLD)
        for inner, clause in enumerate(clauses, 1):
            y = pdf.paragraph(
                60, pdf.lines(60, y, [f"{number}.{inner} {clause}"], font=BOLD), (COVER, CLAIMS)[inner % 2]
            )
    return pdf.page()


def test_a_contract_in_plain_text_is_cut_at_its_run_in_headings():
    document = build_document(plain(CONTRACT))
    assert document.title == "MOORING AGREEMENT"
    assert tree(document) == [
        (1, "ARTICLE I BERTHS"),
        (2, "1.1 Grant of Berth"),
        (2, "1.2 Use"),
        (1, "ARTICLE II TERMINATION"),
        (2, "2.1 Termination for Breach"),
        (2, "2.2 Governing Law"),
    ]
    assert document.sections[-1].text == "This Agreement shall be governed by the laws of the State of Maine."


def test_untitled_articles_are_headings_and_their_items_are_not():
    document = build_document(plain(STATUTE))
    assert document.title == "渔港管理办法"
    assert tree(document) == [
        *((1, "第一章 总则"), (2, "第一条"), (2, "第二条")),
        *((1, "第二章 监督管理"), (2, "第三条"), (2, "第四条")),
    ]


def test_margin_headings_own_the_body_beside_them():
    pdf, y = Pdf().text(200, 60, "海鸥终身寿险条款", size=16), 100
    for number, name in enumerate(["保险费", "合同解除"], 1):
        y = pdf.lines(50, y + 10, [f"{number} {name}"], 14)
        for inner, (clause, body) in enumerate([("宽限期", GRACE), ("犹豫期", COOLING)], 1):
            y = pdf.text(50, y, f"{number}.{inner} {clause}").paragraph(170, y, body, 360)
    sections = build_document(pdf.read()).sections
    assert (sections[-2].path, sections[-2].text) == (("2 合同解除", "2.1 宽限期"), GRACE)


def test_contents_entries_are_not_headings():
    pdf = Pdf().text(60, 70, "Contents", BOLD, 14)
    entries = ["1. Cover", "1.1 Hull", "1.2 Engine", "2. Claims", "2.1 Notice", "2.2 Repairs"]
    pdf.lines(60, 100, [f"{entry} {'.' * int((420 - width_of(entry)) / width_of('.'))} 2" for entry in entries])
    reading = policy(pdf.page(), "", {"Cover": ["Hull", "Engine"], "Claims": ["Notice", "Repairs"]}).read()
    found = [(section.heading, section.page) for section in build_document(reading).sections if section.path]
    assert found == [("Contents", 1), *((entry, 2) for entry in entries)]


def test_each_article_of_a_bundle_has_a_root_of_its_own():
    pdf = policy(Pdf(), "Skipper Boat Policy", {"Cover": ["Hull", "Engine"], "Claims": ["Notice", "Repairs"]})
    policy(pdf, "Dinghy Theft Rider", {"Benefit": ["Theft", "Limit"], "General": ["Premium", "Expiry"]})
    document = build_document(pdf.read())
    assert [heading for level, heading in tree(document) if level == 0] == ["Skipper Boat Policy", "Dinghy Theft Rider"]
    assert document.sections[-1].path == ("Dinghy Theft Rider", "2. General", "2.2 Expiry")


def test_a_bundle_is_seen_in_plain_text_and_in_declared_headings():
    titles = ["Skipper Boat Policy", "Skipper Dinghy Rider"]
    lines = [line for title in titles for line in (title, "1. Benefit", COVER, "2. Making a claim", CLAIMS)]
    levels = [1, 2, None, 2, None] * 2
    declared = Reading("a.md", tuple(Block(line, level=level) for line, level in zip(lines, levels, strict=True)))
    for document in map(build_document, (plain(lines), declared)):
        assert [heading for level, heading in tree(document) if level == 0] == titles
        assert document.title == titles[0]


def test_one_declared_heading_at_the_end_does_not_hide_the_rest():
    blocks = (*plain(CONTRACT).blocks, Block("Contact us", level=3), Block("Ring the harbour."))
    found = [heading for _, heading in tree(build_document(Reading("a.html", blocks)))]
    assert found[-2:] == ["2.2 Governing Law", "Contact us"]


def test_a_caption_above_an_article_is_part_of_its_heading():
    lines = ["海鷗壽險保單條款", "【寬限期間】", f"第一條 {GRACE}", "【契約撤銷權】", f"第二條 {COOLING}"]
    document = build_document(plain(lines))
    assert document.title == lines[0]
    assert [(section.heading, section.text) for section in document.sections[1:]] == [
        ("【寬限期間】 第一條", GRACE),
        ("【契約撤銷權】 第二條", COOLING),
    ]


def test_bookmarks_count_where_the_page_bears_them_out():
    lines = ["Moorings", COVER, "where a chain has worn thin", CLAIMS, "Laying up", COVER, "Surveys", CLAIMS]
    claims = [Bookmark(lines[index], level, 1) for index, level in [(0, 1), (2, 2), (4, 1), (6, 2)]]
    reading = replace(plain(["Boat notes", *lines]), bookmarks=(*claims, Bookmark("Not printed anywhere", 1, 1)))
    assert tree(build_document(reading)) == [(claim.level, claim.text) for claim in claims]


def test_bookmarks_that_name_other_things_are_ignored():
    stray = tuple(Bookmark(text, 1, 1) for text in ["scan0001", "scan0002", "scan0003", "(a) mooring the boat"])
    assert build_document(replace(plain(CONTRACT), bookmarks=stray)) == build_document(plain(CONTRACT))


def test_a_long_document_read_in_passes_has_the_same_tree(monkeypatch):
    lines = []
    for part in range(1, 61):
        lines.append(f"{part}. {NAMES[part].upper()}")
        lines += [f"{part}.{clause} {NAMES[60 * clause + part]}. {CLAIMS}" for clause in (1, 2, 3)]
    whole = build_document(plain(["MOORING AGREEMENT", *lines]))
    monkeypatch.setattr(opinion, "_STATES_A_PASS", 1)
    assert build_document(plain(["MOORING AGREEMENT", *lines])) == whole
    assert Counter(level for level, _ in tree(whole)) == {1: 60, 2: 180}


TEXTS = st.sampled_from(CONTRACT + STATUTE) | st.text(max_size=30) | st.text("1.(a) 第条。:A\u200b\ud800", max_size=12)


@given(st.lists(st.builds(Block, TEXTS, st.sampled_from([Kind.TEXT] * 6 + list(Kind))), max_size=25))
def test_any_blocks_give_a_valid_tree_that_loses_no_word(blocks):
    sections = build_document(Reading("any.txt", tuple(blocks))).sections
    for index, section in enumerate(sections):
        assert section.index == index
        assert section.path[:-1] == (() if section.parent is None else sections[:index][section.parent].path)
    kept = "".join(section.heading + section.text for section in sections)
    given_text = "".join(block.text for block in blocks if block.kind not in FURNITURE)
    assert Counter(filter(str.isalnum, kept)) == Counter(filter(str.isalnum, given_text))


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(ModelError, match="train structure"):
        build_document(plain(CONTRACT), tmp_path)
    with pytest.raises(ModelError, match="train structure"):
        structure_version(tmp_path)


def test_the_shipped_model_runs_without_the_training_libraries():
    script = (
        "import sys; from doc2dial.core.blocks import *; from doc2dial.extraction.structure import build_document;"
        "build_document(Reading('a', (Block('1. Scope'),)));"
        "print({'torch', 'transformers', 'lightgbm', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_bracketed_article_number_and_the_title_under_it_are_one_heading():
    pdf, y = Pdf().text(200, 60, "Harbour Law", BOLD, 18), 100
    for number, name in enumerate(["Definitions", "Scope", "Berths"], 1):
        pdf.text(250, y + 10, f"Article ({number})", BOLD, 12).text(250, y + 36, name, BOLD, 12)
        y = pdf.paragraph(60, y + 60, COVER)
    assert tree(build_document(pdf.read())) == [
        (1, "Article (1) Definitions"),
        (1, "Article (2) Scope"),
        (1, "Article (3) Berths"),
    ]


def test_a_number_with_no_space_after_it_opens_a_clause_after_a_list():
    pdf = Pdf().text(200, 60, "Harbour Policy", BOLD, 18)
    y = pdf.lines(60, pdf.paragraph(60, pdf.lines(60, 100, ["1. Cover"], 12, BOLD), COVER), ["2. Terms"], 12, BOLD)
    headings = [f"2.{number}{' ' * (number < 10)}{name}" for number, name in enumerate(NAMES[:4], 9)]
    item = wrapped(f"i. {COVER} {CLAIMS}", 450)[:3]  # it fills its last line, and has no full stop
    for heading in headings:
        y = pdf.lines(60, y, [heading, "This term takes in the following:", *item]) - 8
    assert tree(build_document(pdf.read()))[2:] == [(2, heading) for heading in headings]


def test_a_model_of_an_earlier_release_is_refused_with_the_way_to_upgrade(tmp_path):
    (tmp_path / "config.json").write_text('{"block_features": 187, "trees": true}')
    with pytest.raises(ModelError, match=r"another release.*train structure.*reindex"):
        structure_version(tmp_path)


def booklet(chapters):
    """Chapters in white on a band, and bold headings."""
    pdf = Pdf().text(60, 250, "Skipper Boat Policy", BOLD, 30)
    for chapter, sections in chapters.items():
        pdf.page().canvas.setFillColorRGB(0, 0.2, 0.5)
        pdf.canvas.rect(50, HEIGHT - 110, 480, 28, stroke=0, fill=1)
        pdf.canvas.setFillColorRGB(1, 1, 1)
        pdf.text(60, 102, chapter, BOLD, 16).canvas.setFillColorRGB(0, 0, 0)
        y = 140
        for name, text in sections.items():
            y = pdf.paragraph(60, pdf.lines(60, y, [name], font=BOLD) - 8, text)
    return build_document(pdf.read())


def test_a_booklet_has_banners_over_question_headings_and_its_defined_terms_are_text():
    terms = ["Boat", "Coastal waters", "Crew", "Excess", "Mooring", "Period of insurance", "Schedule", "Tender"]
    chapters = {
        "Definitions": {term: f"The {term.lower()} shown in your schedule." for term in terms},
        "Your cover": {"Where am I covered?": COVER, "Who may take the helm?": CLAIMS, "What about racing?": COVER},
        "Making a claim": {"When must I tell you?": CLAIMS, "How do you pay?": COVER},
    }
    assert tree(booklet(chapters)) == [
        (1, "Definitions"),
        *((1, "Your cover"), *((2, name) for name in chapters["Your cover"])),
        *((1, "Making a claim"), *((2, name) for name in chapters["Making a claim"])),
    ]


def test_a_caption_in_brackets_after_an_articles_number_is_its_title():
    headings = ["第一条 【宽限期】", "第二条 【犹豫期】", "第三条 【保险费的支付和欠交的保险费】"]
    assert tree(build_document(plain(["渔船保险办法", *(name + GRACE for name in headings)]))) == [
        (1, name) for name in headings
    ]


def test_prose_without_headings_gets_none():
    lines = [COVER, "Yes. You may lay the boat up ashore in winter.", CLAIMS, "Read the notice at the slip.", COVER]
    assert tree(build_document(plain(lines))) == []
