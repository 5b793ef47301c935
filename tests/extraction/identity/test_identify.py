"""Names of invented documents, each with its evidence in another place."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import Block, Kind, Metadata, Reading
from doc2dial.extraction.identity.identify import add_identity
from doc2dial.extraction.readers import read
from doc2dial.extraction.structure import build_document
from tests.support.pdfs import BOLD, CLAIMS, COOLING, COVER, GRACE, Pdf


def identity(reading):
    return add_identity(build_document(reading), reading).identity


def booklet(*cover, text=COVER, footer=None, name="document.pdf", metadata=None):
    """A cover of (words, size) lines, then three pages of clauses."""
    pdf, y = Pdf(), 100
    for words, size in cover:
        pdf.text(60, y, words, size=size)
        y += 2.6 * size
    chinese = not text.isascii()
    for number, heading in enumerate(
        ["保险责任", "保险费", "合同解除"] if chinese else ["Hull", "Claims", "Premium"], 1
    ):
        y = pdf.page().lines(60, 100, [f"{number}. {heading}"], 12, None if chinese else BOLD)
        for paragraph in (text if number == 1 else "", *((GRACE, COOLING) if chinese else (COVER, CLAIMS))):
            y = pdf.paragraph(60, y, paragraph) if paragraph else y
        if footer:
            pdf.text(60, 810, footer, size=7)
    return identity(replace(pdf.read(), source=name, metadata=metadata or Metadata()))


def markdown(*lines, name="a.md"):
    return identity(read(name, "\n\n".join(lines).encode()))


BOAT_COVER = [("Boat Insurance", 30), ("Policy Wording", 16)]


@pytest.mark.parametrize(
    "evidence",
    [
        {"text": 'In this policy "We, us, our" means Zorvath Insurance Company Limited.'},
        {"text": "Thank you for choosing Zorvath. This booklet sets out your cover."},
        {"text": "You can read your Zorvath Boat Insurance at any time."},
        {"text": "Write to help@zorvathinsurance.com, or look at www.zorvathinsurance.com for advice."},
        {"footer": "Zorvath Assurance Ltd"},
        {"name": "Zorvath_boat_2.pdf"},
    ],
    ids=["defined term", "greeting", "own words", "web address", "footer", "file name"],
)
def test_the_brand_is_put_before_a_title_that_lacks_it(evidence):
    assert booklet(*BOAT_COVER, **evidence).name == "Zorvath Boat Insurance Policy Wording"


def test_the_publisher_is_given_in_full_and_a_regulator_is_not_taken_for_it():
    text = (
        "This policy is underwritten by Zorvath Marine Insurance Limited. Complain to the Ombudsman Services Limited."
    )
    found = booklet(*BOAT_COVER, text=text)
    assert (found.publisher, found.kind) == ("Zorvath Marine Insurance Limited", "policy")
    assert found.aliases == ("Zorvath Marine",)


def test_a_slogan_in_the_largest_type_is_not_the_name():
    assert booklet(("We are with you all the way", 40), ("Quillon Boat Policy", 16)).name == "Quillon Boat Policy"


def test_a_running_header_names_a_document_whose_cover_says_only_its_kind():
    assert booklet(("Policy Document", 30), footer="Quillon Skipper Plus Policy").name == "Quillon Skipper Plus Policy"


def test_metadata_counts_only_where_the_text_bears_it_out():
    assert booklet(("Contents", 20), metadata=Metadata("Boat Mooring Guide")).name == "Boat Mooring Guide"
    stale = Metadata("Microsoft Word - tmpl_rev7.docx", "Ann Thorsby")
    assert booklet(*BOAT_COVER, metadata=stale).names == ("Boat Insurance Policy Wording",)


def test_capitals_are_recased_as_the_text_writes_them():
    found = booklet(("SEAPRO AND EPIRB USER GUIDE", 24), text="Your SeaPro radio sends an EPIRB signal.")
    assert found.name == "SeaPro and EPIRB User Guide"


def test_a_contract_is_known_by_its_parties():
    preamble = 'This Agreement is made between Zorvath Works Limited (the "Harbour") and Ann Thorsby (the "Owner").'
    found = identity(Reading("a.txt", tuple(map(Block, ["MOORING AGREEMENT", preamble, "1. Berths. " + COVER]))))
    assert found.name == "Mooring Agreement (Zorvath Works and Ann Thorsby)"
    assert found.parties == ("Zorvath Works Limited", "Ann Thorsby")


def test_a_chinese_policy_takes_its_insurers_short_name():
    found = booklet(("海鸥财产保险股份有限公司", 16), ("渔船综合保险条款（2019版）", 20), text=GRACE)
    assert found.name == "海鸥财产保险渔船综合保险条款（2019版）"
    assert (found.publisher, found.kind, found.edition, found.year) == (
        "海鸥财产保险股份有限公司",
        "条款",
        "2019版",
        2019,
    )
    assert "海鸥财险" in found.aliases


def test_a_chinese_notice_is_known_by_what_it_issues():
    found = booklet(("海湾大学文件", 36), ("关于印发《船艇借用管理办法》的通知", 16), text=GRACE)
    assert found.name == "海湾大学船艇借用管理办法"


def test_a_cover_that_opens_with_a_kind_puts_the_subject_first():
    assert booklet(("用户指南", 30), ("海鸥船用电台", 18), text=GRACE).name == "海鸥船用电台用户指南"


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        (f"Exhibit 3   MOORING AGREEMENT   It starts on the first of May. {COVER}", "Mooring Agreement"),
        (f"THIS LICENCE AGREEMENT is made on the first of May. {COVER}", "Licence Agreement"),
        (f"海鸥渔船综合保险条款 阅读指引 {GRACE}", "海鸥渔船综合保险条款"),
        (f"“海鸥渔船综合保险合同”（以下简称“本合同”）由条款构成。{GRACE}", "海鸥渔船综合保险合同"),
    ],
)
def test_a_title_without_a_line_of_its_own_is_found_in_the_text(opening, name):
    assert identity(Reading("0042.txt", (Block(opening),))).name == name


def test_a_title_that_is_only_a_kind_gives_way_to_a_file_name_that_completes_it():
    assert booklet(("投保须知", 20), text=GRACE, name="渔船险投保须知-沿海.pdf").name == "渔船险投保须知-沿海"


def test_a_paper_is_not_named_after_its_authors():
    cover = ("Counting small boats from the shore.", 15), ("Ann Thorsby, Zorvath Quillon", 13), ("Abstract", 10)
    assert booklet(*cover, text="Thorsby and Quillon count, as Thorsby and Quillon did.").name == cover[0][0][:-1]


def test_a_declared_title_stands_and_its_publisher_is_still_found():
    found = markdown("# Boat Policy", "Issued by Zorvath Assurance Ltd.", "## Cover", COVER)
    assert (found.name, found.publisher) == ("Boat Policy", "Zorvath Assurance Ltd.")
    assert markdown("# 中华人民共和国渔港法", "## 第一章 总则", GRACE).aliases == ("渔港法",)


def test_a_file_without_a_title_goes_by_its_name_or_else_its_first_heading():
    lines = "### If you sell the boat", COVER
    assert markdown(*lines, name="notes.md").name == "notes"
    assert markdown(*lines, name="0042.md").name == "If you sell the boat"


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ("Last updated: 3 March 2021", "2021-03-03"),
        ("July 2019", "2019-07"),
        ("Edition 2023", "2023"),
        ("© 2018 The Harbour", "2018"),
        ("1999年6月1日通过，2012年4月9日修订", "2012-04-09"),
        ("Boats built before 1 May 1990 need a survey.", ""),
    ],
)
def test_the_date_is_that_of_the_document_and_not_of_what_it_mentions(line, date):
    assert markdown("# Harbour Rules", line, "## Cover", COVER).date == date


PIECES = [
    "Acme Ltd",
    " between ",
    " and ",
    "www.",
    "acme.com",
    "Policy",
    "Welcome to ",
    "©",
    "(",
    ")",
    "《",
    "》",
    "公司",
]
PIECES += [
    "有限公司",
    "甲方：",
    "条款",
    "2024",
    "年",
    "v2",
    "\n",
    " ",
    "®",
    "A B C D E F G",
    "\ud800",
    "ǅ",
    "İ",
    "ﬁ",
    "-",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)
BLOCKS = st.builds(Block, TEXTS, st.sampled_from([Kind.TEXT] * 4 + [Kind.TITLE, Kind.HEADER, Kind.TABLE]))


@given(st.lists(BLOCKS, max_size=8), TEXTS, st.builds(Metadata, TEXTS, TEXTS, TEXTS))
def test_any_file_gets_a_name(blocks, stem, metadata):
    found = identity(Reading(f"a{stem.replace('/', '')}.txt", tuple(blocks), metadata=metadata))
    assert found.name.strip()
    assert found.year is None or found.year > 1000
