import pytest

from doc2dial.core.document import Span
from doc2dial.core.errors import AccessError, InputError, LimitError, NotFoundError
from doc2dial.library import AnswerType, Filter, WantedColumn
from tests.support.library import on_both, policy, section_named
from tests.support.review_tables import shown

PASSWORD = "correct horse"


@on_both
def test_each_type_of_column_is_filled_with_its_value_and_clause(library, table):
    table.add_column(relation="grace_period")
    table.add_column("Is cosmetic surgery covered?", AnswerType.YES_NO)
    table.add_column("How are refunds sent?")
    table.add_column("What is the baggage limit?", AnswerType.AMOUNT)
    assert shown(table)["alder.md"] == ("pending", None)
    contents = table.fill()
    assert (contents.filled, contents.total) == (10, 10)
    asked, stored, covered, refunds, baggage = (contents.rows[1].cells[each.id].answer for each in contents.columns)
    assert asked.normals == stored.normals == ("45 days",) and contents.columns[1].type == "period"
    clause = asked.clauses[0]
    section = library.document(clause.key).sections[clause.section]
    assert "45 days" in clause.highlight.of(section.text) and "late premium" in clause.text
    assert covered.normals == ("no",) and "bank transfer" in refunds.value
    assert baggage.finding != "stated" and not baggage.value


def test_rows_are_chosen_or_join_by_the_filter_and_stay_out_when_taken_out(library):
    table = library.tables.create("Retail", Filter(["retail"]), ["What is the grace period?"])
    assert shown(table) == {}
    library.tag("alder.md", add=["retail"])
    table.add_documents(["birch.md"])
    assert list(shown(table)) == ["alder.md", "birch.md"]
    table.remove_documents(["alder.md"])
    library.upload("cedar.md", policy("Cedar").encode(), tags=["retail"])
    assert list(shown(table)) == ["birch.md", "cedar.md"]
    table.follow(None)
    table.change(title="2027")
    assert list(shown(library.tables.open("2027"))) == ["birch.md"]


def test_a_cell_is_approved_corrected_and_put_back(library, table, column):
    table.fill()
    table.approve("alder.md", column)
    refunds = section_named(library.document(library.find("birch.md").key), "2.2 Refunds")
    table.correct("birch.md", column, "two months", refunds.index, Span(20, 33))
    assert shown(table) == {"alder.md": ("approved", "30 days"), "birch.md": ("corrected", "two months")}
    answer = table.cell("birch.md", column)[0].cells[column].answer
    assert (answer.normals, answer.clauses[0].text) == (("2 months",), "Refunds are sent by bank transfer.")
    table.undo("birch.md", column)
    assert shown(table)["birch.md"] == ("open", "45 days")
    table.ask_again()
    assert shown(table) == {"alder.md": ("approved", "30 days"), "birch.md": ("pending", None)}


@on_both
def test_a_table_is_private_until_shared_and_never_shows_a_row_outside_the_grants(library):
    library.move("birch.md", collection="board")
    library.accounts.add("rae", PASSWORD, collections=["default", "board"])
    library.accounts.add("sam", PASSWORD, collections=["default"])

    def opened(name):
        return library.seen_by(library.accounts.user(name)).tables.open("Mine")

    table = library.seen_by(library.accounts.user("rae")).tables.create("Mine", Filter(), ["What is the grace period?"])
    column = table.fill().columns[0].id
    with pytest.raises(NotFoundError):
        library.seen_by(library.accounts.user("sam")).tables.open(table.id)
    table.change(shared=True)
    opened("sam").approve("alder.md", column)
    assert list(shown(opened("sam"))) == ["alder.md"] and b"45 days" not in opened("sam").as_spreadsheet("csv")
    with pytest.raises(NotFoundError):
        opened("sam").approve(library.find("birch.md").key, column)
    with pytest.raises(AccessError):
        opened("sam").remove_column(column)

    library.accounts.revoke("rae", ["board"])
    assert list(shown(opened("rae"))) == list(shown(library.tables.open("Mine"))) == ["alder.md"]
    library.accounts.grant("rae", ["board"])
    assert shown(opened("rae"))["birch.md"][0] == "open"
    opened("rae").change(shared=False)
    library.accounts.remove("rae")
    library.accounts.add("rae", PASSWORD)
    assert library.seen_by(library.accounts.user("rae")).tables.summaries() == []
    assert library.tables.open("Mine").cell("alder.md", column)[0].cells[column].sign_off.author == "sam"


def test_bad_input_is_refused_and_leaves_nothing(library, table):
    for title, columns in (("", []), ("A", [""]), ("A", ["x" * 501]), ("A", [WantedColumn(relation="colour")])):
        with pytest.raises(InputError):
            library.tables.create(title, columns=columns)
    with pytest.raises(LimitError):
        library.tables.create("Wide", columns=["Why?"] * 51)
    with pytest.raises(NotFoundError):
        library.tables.open(10**30)
    assert [each.title for each in library.tables.summaries()] == ["Renewals"]
    covered = table.add_column("Is cosmetic surgery covered?", AnswerType.YES_NO).id
    table.fill()
    with pytest.raises(InputError, match="yes or no"):
        table.correct("alder.md", covered, "perhaps")
    with pytest.raises(InputError, match="not in that section"):
        table.correct("alder.md", covered, "yes", 1, Span(0, 9999))
