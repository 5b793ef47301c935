import pytest

from doc2dial.core.errors import ConflictError
from doc2dial.library import Library
from doc2dial.store.tables.review_tables import review_cells
from tests.support.library import on_both, policy, section_named
from tests.support.review_tables import shown

OTHER_CLAUSE = "\n## 4 Complaints\n\nWrite to the ombudsman.\n"


def update(library, product, days, extra=""):
    return library.upload(f"{product.lower()}.md", policy(product, days, extra).encode()).key


@on_both
def test_an_approval_follows_an_unchanged_clause_and_a_change_is_marked_until_it_is_signed_off(library, table, column):
    table.fill()
    for name in ("alder.md", "birch.md"):
        table.approve(name, column)
    old = library.find("birch.md").key
    update(library, "Alder", 30, OTHER_CLAUSE)
    update(library, "Birch", 60)
    assert set(shown(table).values()) == {("pending", None)}
    table.fill()
    assert shown(table) == {"alder.md": ("approved", "30 days"), "birch.md": ("changed", "60 days")}
    update(library, "Birch", 60, OTHER_CLAUSE)
    birch = table.fill().rows[1]
    assert (birch.status(column), birch.previous[column].answer.value) == ("changed", "45 days")
    with pytest.raises(ConflictError):
        table.approve(old, column)
    table.approve("birch.md", column)
    assert table.contents().rows[1].previous == {}


def test_the_same_value_under_a_new_condition_is_a_change(library, table):
    table.fill()
    library.upload("alder.md", policy("Alder").replace("late premium.", "late premium. Ask first in writing.").encode())
    table.fill()
    assert shown(table) == {"alder.md": ("changed", "30 days"), "birch.md": ("open", "45 days")}


def test_a_correction_follows_only_the_clause_that_it_cites(library, table, column):
    table.fill()
    refunds = section_named(library.document(library.find("alder.md").key), "2.2 Refunds").index
    table.correct("alder.md", column, "one week", refunds)
    table.correct("birch.md", column, "one week")
    key = update(library, "Alder", 30, OTHER_CLAUSE)
    update(library, "Birch", 45, OTHER_CLAUSE)
    alder, birch = table.fill().rows
    assert shown(table) == {"alder.md": ("corrected", "one week"), "birch.md": ("changed", "45 days")}
    assert alder.cells[column].answer.clauses[0].key == key and birch.previous[column].answer.value == "one week"


def test_a_new_extraction_of_the_same_file_keeps_sign_offs_and_marks_nothing(library, table, column):
    table.fill()
    table.correct("alder.md", column, "one week")
    for each in library.documents():
        assert library.correct_heading(each.key, 1, title="Benefits") != each.key
    table.fill()
    assert shown(table) == {"alder.md": ("corrected", "one week"), "birch.md": ("open", "45 days")}


@on_both
def test_a_removed_row_returns_with_its_cells_and_a_purge_deletes_them(library, table, column):
    table.fill()
    table.correct("birch.md", column, "a fortnight")
    library.tag("birch.md", add=["takeover"])
    library.remove("birch.md")
    assert list(shown(table)) == ["alder.md"]
    library.reinstate("birch.md")
    assert shown(table)["birch.md"] == ("corrected", "a fortnight")
    library.remove("birch.md", purge=True)
    with library._access.storage.database.read() as connection:
        assert [row.key for row in connection.execute(review_cells.select())] == [library.find("alder.md").key]
    files = [path.read_bytes() for path in library.settings.library.rglob("*") if path.is_file()]
    assert not any(words in data for data in files for words in (b"fortnight", b"45 days", b"takeover"))
    assert "takeover" not in repr(library.activity())


@on_both
def test_a_backup_holds_tables_and_tags_and_a_check_finds_a_damaged_cell(library, table, column, tmp_path):
    table.fill()
    table.approve("alder.md", column)
    library.tag("alder.md", add=["retail"])
    library.backup(tmp_path / "backup")
    Library.restore(tmp_path / "backup", tmp_path / "restored")
    with Library(tmp_path / "restored") as restored:
        assert shown(restored.tables.open("Renewals")) == shown(table) and restored.facets().tags == {"retail": 1}
    assert library.check().problems == []
    with library._access.storage.database.write() as connection:
        connection.execute(
            review_cells.update().where(review_cells.c.key == library.find("birch.md").key), {"content": []}
        )
    assert "review tables" in library.check(repair=True).repaired[0]
    assert shown(table) == {"alder.md": ("approved", "30 days"), "birch.md": ("pending", None)}


def test_filling_again_before_a_new_version_is_read_keeps_its_change_marked(library, table):
    table.fill()
    update(library, "Birch", 60)
    table.ask_again()
    table.fill()
    table.ask_again()
    table.ask_again()
    table.fill()
    assert shown(table) == {"alder.md": ("open", "30 days"), "birch.md": ("changed", "60 days")}
