from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.document import Document, Section
from doc2dial.core.text import letters
from doc2dial.retrieval.passages import ENGLISH_CHARACTERS, searchable, split
from tests.support.corpus import document_of

PARTS = ["word ", "A sentence ends. ", "条款。", "\n", "; ", "x" * 500, "字" * 200, " | ", "• item\n", ":\n", "  "]


def texts(document):
    return [searchable(document, passage) for passage in split(document)]


@given(st.lists(st.sampled_from(PARTS), max_size=60).map("".join))
def test_passages_are_short_and_hold_each_letter_once(text):
    passages = split(Document("a.txt", "Title", (Section(0, ("Heading",), text),)))
    assert "".join(letters(text[start:end]) for _, start, end in passages) == letters(text)
    assert all(end - start <= 1.5 * ENGLISH_CHARACTERS for _, start, end in passages)


def test_a_row_is_searched_with_its_column_names():
    rows = "".join(f"| Treatment number {n} in a private or public hospital | {n}00 | {n}50 |\n" for n in range(1, 9))
    document = document_of(f"# Plan\n\n## Limits\n\n| Benefit | Silver | Gold |\n|---|---|---|\n{rows}")
    (row,) = [text for text in texts(document) if "number 7" in text]
    assert row.startswith("Limits\nBenefit | Silver | Gold\n") and "number 2" not in row


def test_an_item_is_searched_with_its_lead_in():
    items = "".join(f"- damage of the kind numbered {n} in the schedule of perils\n" for n in range(20))
    document = document_of(f"# Plan\n\n## Cover\n\nWe do not pay for:\n\n{items}")
    assert all("We do not pay for:" in text for text in texts(document))
    assert len(texts(document)) > 2


def test_contents_and_the_bare_title_have_no_passages():
    sections = (
        Section(0, (), "Kettle manual"),
        Section(1, ("Contents",), "Descaling 2\nWarranty 9"),
        Section(2, ("Overview",), "Descaling ........ 2\nWarranty ........ 9"),
        Section(3, ("Descaling",), "Use vinegar."),
    )
    assert texts(Document("a.pdf", "Kettle manual", sections)) == ["Descaling\nUse vinegar."]


def test_a_note_without_headings_is_searched_with_its_title():
    found = texts(document_of("# Visitor parking\n\n" + "\n\n".join(["Ask at the desk for a pass. " * 11] * 3)))
    assert len(found) == 3
    assert all(text.count("Visitor parking") == 1 for text in found)


def test_dots_that_lead_to_a_clause_are_contents_and_those_that_lead_to_an_amount_are_not():
    sections = (
        Section(0, ("须知",), "可以退租..........3.2\n押金的扣除……4.1、4.3"),
        Section(1, ("Fees",), "Lost key ........ $25\nLate return ........ 15%"),
    )
    assert [passage.section for passage in split(Document("a.pdf", "Lease", sections))] == [1]
