"""Files that declare some of their headings."""

from io import BytesIO

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import Block, Reading
from doc2dial.extraction.readers import read
from doc2dial.extraction.structure import build_document
from doc2dial.extraction.structure.outline import ROOT, parents_of
from tests.support.pdfs import CLAIMS, COOLING, COVER, GRACE

CLAUSES = ["1. Berths", "2. Fees", "3. Insurance", "4. Termination"]


def markdown(*lines):
    return build_document(read("a.md", "\n\n".join(lines).encode()))


def paths(document):
    return [section.path for section in document.sections if section.path]


def contract(styled, bold=True):
    """A Word contract in which only one line has a heading style."""
    document, output = docx.Document(), BytesIO()
    for line in ["Mooring Agreement", *CLAUSES, "Schedule of Charges"]:
        if line == styled:
            document.add_heading(line, 1)
        elif line != "Schedule of Charges":
            document.add_paragraph().add_run(line).bold = bold
        document.add_paragraph(COVER)
        document.add_paragraph(CLAIMS)
    document.save(output)
    return build_document(read("a.docx", output.getvalue()))


@pytest.mark.parametrize("bold", [True, False])
@pytest.mark.parametrize("styled", ["Mooring Agreement", "1. Berths", "3. Insurance"])
def test_a_word_contract_with_one_heading_style_gets_its_clauses(styled, bold):
    document = contract(styled, bold)
    assert paths(document) == [(clause,) for clause in CLAUSES]
    assert document.title == ("Mooring Agreement" if bold or styled == "Mooring Agreement" else "a")


def test_a_declared_heading_after_the_clauses_stands_beside_them():
    assert paths(contract("Schedule of Charges")) == [(line,) for line in [*CLAUSES, "Schedule of Charges"]]


def test_the_articles_of_a_law_are_found_under_its_declared_chapters():
    document = markdown(
        *(
            "# 渔港法",
            "## 第一章 总则",
            f"第一条 {GRACE}",
            "第二条 下列活动适用本法：",
            "（一）停泊渔船；",
            "（二）装卸。",
        ),
        *(f"第二条之一 {COOLING}", "## 附则", f"第三条 {GRACE}"),
    )
    chapter = "第一章 总则"
    assert document.title == "渔港法"
    assert paths(document) == [
        *((chapter,), (chapter, "第一条"), (chapter, "第二条"), (chapter, "第二条之一")),
        *(("附则",), ("附则", "第三条")),
    ]
    assert document.sections[4].text == COOLING


def test_declared_clauses_go_under_the_parts_that_are_found():
    lines = ["**1. Cover**", "## 1.1 Hull", COVER, "## 1.2 Engine", COVER, "**2. Claims**", "## 2.1 Notice", CLAIMS]
    assert paths(markdown(*lines))[-3:] == [("1. Cover", "1.2 Engine"), ("2. Claims",), ("2. Claims", "2.1 Notice")]


def test_list_items_and_plain_short_lines_stay_text():
    steps = "1. Fill in the form\n2. Pay the fee\n3. Wait for the letter"
    document = markdown("# Permits", "## Part 1", "Online", COVER, steps, "By post", CLAIMS, "## Renewals", COVER)
    assert paths(document) == [("Part 1",), ("Renewals",)]


LINES = [
    "1. Cover",
    "2. Claims",
    "2.1 Notice",
    "ARTICLE II",
    "FEES",
    "Schedule 1",
    "第一章 总则",
    f"第一条 {GRACE}",
    COVER,
]


@given(st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from([None, None, 1, 2, 3])), max_size=16))
def test_declared_headings_keep_their_nesting(lines):
    blocks = [Block(f"{text} §{at}" if level else text, level=level) for at, (text, level) in enumerate(lines)]
    declared = [
        Block("Part one §", level=2),
        Block("Part two §§", level=2),
        *(block for block in blocks if block.level),
    ]
    document = build_document(Reading("a.md", (*declared[:2], *blocks)))
    found = [[name for name in path if "§" in name] for path in paths(document) if "§" in path[-1]]
    parents = parents_of([block.level for block in declared])
    assert [len(path) for path in found] == [depth(parents, index) for index in range(len(declared))]


def depth(parents, index):
    return 0 if index == ROOT else 1 + depth(parents, parents[index])
