import csv
import io

import pytest
from openpyxl import load_workbook

from doc2dial.core.document import Fact, Listing, Span
from doc2dial.core.errors import InputError
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe
from doc2dial.library import Library
from doc2dial.library.fact_table import FactRow, FactTable, Statement, statement, table_bytes, write_table

FACT = Fact("", "note", 0, Span(0, 1), Span(0, 1))
HEADER = ["document", "title", "note", "note clause", "note page"]


def table_of(*texts):
    cell = [Statement(FACT, text, f"Clause {page}", page) for page, text in enumerate(texts, 1)]
    return FactTable(
        ("note",), (FactRow(Listing(1, "a.pdf", "安心"), {"note": cell}), FactRow(Listing(2, "b.pdf", "B"), {}))
    )


def test_a_statement_has_the_value_with_its_condition():
    document = extract("a.md", b"The grace period is fifteen days if paid monthly.", Recipe("insurance"))
    (fact,) = document.facts
    assert statement(document, fact).text == "15 days (if paid monthly)"


def test_a_stored_fact_keeps_what_it_is_about_and_is_found_by_it(tmp_path):
    (policy := tmp_path / "a.md").write_text(
        "# Acorn Plan\n\nThe insured pays a premium.\n\n## Maternity Benefit\n\nThe waiting period is 9 months."
    )
    with Library(tmp_path / "library", workers=0) as library:
        library.ingest([policy])
        (found,) = library.facts(["waiting_period"], None, "maternity")
    assert (found.subject, found.text) == ("Acorn Plan", "9 months (Maternity Benefit)")


def test_csv_has_value_clause_and_page_for_each_cell(tmp_path):
    write_table(table_of("15 days", "30 days"), path := tmp_path / "facts.CSV")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            HEADER,
            ["a.pdf", "安心", "15 days\n30 days", "Clause 1\nClause 2", "1\n2"],
            ["b.pdf", "B", "", "", ""],
        ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "#N/A"])
def test_cells_stay_text(text):
    cell = load_workbook(io.BytesIO(table_bytes(table_of(text), "xlsx"))).active["C2"]
    assert (cell.value, cell.data_type) == (text, "s")
    written = list(csv.reader(io.StringIO(table_bytes(table_of(text), "csv").decode("utf-8-sig"))))[1][2]
    assert written == (text if text[0] == "#" else f"'{text}")


def test_xlsx_takes_control_characters_and_very_long_text():
    sheet = load_workbook(io.BytesIO(table_bytes(table_of("a\x00b" + "c" * 40_000), "xlsx"))).active
    assert [cell.value for cell in sheet[1]] == HEADER
    assert sheet["C2"].value == "ab" + "c" * 32_765


def test_a_path_that_will_not_do_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.csv or \.xlsx"):
        write_table(table_of("x"), tmp_path / "facts.ods")
    with pytest.raises(InputError, match="cannot be written"):
        write_table(table_of("x"), tmp_path / "absent" / "facts.csv")
