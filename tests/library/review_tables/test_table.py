import pytest

from doc2dial.core.document import Span
from doc2dial.core.errors import AccessError, ConflictError, InputError, LimitError, NotFoundError
from doc2dial.library import AnswerType, Filter, WantedColumn
from doc2dial.library.review_tables import catalogue, filling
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


def reader(library, name, *collections):
    library.accounts.add(name, PASSWORD, collections=collections)
    return library.seen_by(library.accounts.user(name))


def test_a_shared_table_does_not_name_a_hidden_collection_or_tag_by_its_filter(library):
    library.move("birch.md", collection="board")
    library.tag("birch.md", add=["takeover"])
    table = library.tables.create("Open", ["alder.md"], filter=Filter(["takeover"], collection="board"), shared=True)
    assert list(table.contents().rows) and table.summary.document_filter.collection == "board"
    tables = reader(library, "sam", "default").tables
    seen = repr([tables.summaries(), tables.contents(), tables.open("Open").summary, tables.open("Open").contents()])
    assert "alder.md" in seen and "board" not in seen and "takeover" not in seen


def test_a_table_is_filled_from_what_its_owner_may_see(library, monkeypatch):
    library.move("birch.md", collection="board")
    table = reader(library, "sam", "default").tables.create(
        "Mine", Filter(), ["What is the grace period?"], shared=True
    )
    ask, listed = filling._ask, []
    monkeypatch.setattr(
        filling, "_ask", lambda context, *rest: listed.extend(context.corpus.listings) or ask(context, *rest)
    )
    assert library.tables.open(table.id).fill().filled == 1 and listed == [library.find("alder.md").key]


def test_a_second_tab_cannot_overwrite_undo_or_take_over_a_correction_that_it_has_not_seen(library, table, column):
    table.change(shared=True)
    stale = table.fill().rows[0].cells[column].etag
    reader(library, "sam", "default").tables.open(table.id).correct("alder.md", column, "one week", etag=stale)
    for act, more in ((table.approve, ()), (table.undo, ()), (table.correct, ("one day",))):
        with pytest.raises(ConflictError):
            act("alder.md", column, *more, etag=stale)
    table.approve("alder.md", column)
    cell = table.contents().rows[0].cells[column]
    assert (cell.answer.value, cell.sign_off.author) == ("one week", "sam")
    table.undo("alder.md", column, etag=cell.etag)
    assert shown(table)["alder.md"] == ("open", "30 days")


def test_a_change_is_made_whole_or_not_at_all_and_never_over_one_that_was_not_seen(table, column):
    before = table.fill()
    for refused in ({"add_documents": ["absent.md"]}, {"remove_columns": [column, 0]}, {"title": ""}):
        with pytest.raises((NotFoundError, InputError)):
            table.change(**{"title": "Other", "shared": True, "remove_documents": ["alder.md"]} | refused)
    assert table.contents() == before
    table.change(title="Other", revision=before.summary.revision)
    with pytest.raises(ConflictError):
        table.change(shared=True, revision=before.summary.revision)


def test_what_could_mean_several_tables_or_rows_is_refused(library, table):
    library.tables.create(str(table.id))
    with pytest.raises(InputError, match=f"key:{table.id}"):
        library.tables.open(str(table.id))
    assert library.tables.open(f"key:{table.id}") == library.tables.open(table.id) == table
    library.upload("acme/alder.md", policy("Acme").encode())
    with pytest.raises(InputError, match="Several documents"):
        table.remove_documents(["alder.md"])


def test_an_account_has_a_limited_number_of_tables(library, table, monkeypatch):
    monkeypatch.setattr(catalogue, "_MOST_TABLES", 1)
    with pytest.raises(LimitError):
        library.tables.create("Another")
    assert reader(library, "sam").tables.create("Another").summary.owner == "sam"


@on_both
def test_a_column_is_moved_with_its_cells_and_reworded_with_a_choice_about_its_sign_offs(table, column):
    refunds = table.add_column("How are refunds sent?").id
    table.fill()
    table.correct("alder.md", column, "one week")
    table.change_column(column, "What is the grace period? ", AnswerType.PERIOD, position=2)
    contents = table.contents()
    assert ([each.id for each in contents.columns], contents.filled) == ([refunds, column], 4)
    for refused in ({"question": "How long is the grace period?"}, {"type": AnswerType.TEXT}, {"position": 3}):
        with pytest.raises(InputError):
            table.change_column(column, **refused)
    table.change_column(column, "How long is the grace period?", keep_sign_offs=True)
    assert shown(table, 1) == {"alder.md": ("corrected", "one week"), "birch.md": ("pending", None)}
    table.change_column(column, "Is cosmetic surgery covered?", AnswerType.YES_NO, keep_sign_offs=False)
    table.fill()
    assert set(shown(table, 1).values()) == {("open", "no")}
