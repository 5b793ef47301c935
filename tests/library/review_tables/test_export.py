import csv
import io

import pytest
from openpyxl import load_workbook

from doc2dial.core.errors import InputError
from doc2dial.library.spreadsheets import as_csv

FORMULA = '=HYPERLINK("x")'


def test_both_formats_have_readable_headers_clauses_and_pages_and_text_stays_text(table, column, tmp_path):
    table.add_column("+1 or what?")
    table.add_column(relation="grace_period")
    table.fill()
    table.correct("birch.md", column, FORMULA)

    alder, birch = csv.DictReader(io.StringIO(table.as_spreadsheet("csv").decode("utf-8-sig")))
    question = "What is the grace period?"
    assert [alder[f"{question}{part}"] for part in ("", " (Section)", " (Page)")] == [
        "30 days",
        "2 Premiums › 2.1 Grace period",
        "1",
    ]
    assert "late premium" in alder[f"{question} (Clause)"] and "'+1 or what?" in alder
    assert (birch[question], birch[f"{question} (Status)"]) == (f"'{FORMULA}", "Corrected")

    table.export(tmp_path / "out.xlsx", "zh")
    answers, clauses = load_workbook(tmp_path / "out.xlsx")
    assert [cell.value for cell in answers[1]] == ["文档", "文件", "版本", question, "+1 or what?", "宽限期"]
    assert (answers["D3"].value, answers["D3"].data_type) == (FORMULA, "s")
    assert clauses.max_row == 7 and "late premium" in clauses["I2"].value
    with pytest.raises(InputError, match="xlsx"):
        table.export(tmp_path / "out.pdf")


def test_no_formula_starts_where_a_program_splits_at_semicolons_or_tabs():
    written = as_csv([["a;=1+1", 'b\t"@SUM(1)', "c\n+cmd", "d; - e\n- f"]]).decode("utf-8-sig")
    assert next(csv.reader(io.StringIO(written))) == ["a;'=1+1", "b\t'\"@SUM(1)", "c\n'+cmd", "d; - e\n- f"]


def test_what_a_rule_forbids_is_not_called_excluded(empty):
    empty.upload(
        "lease.md",
        b"# Lease\n\n## Rent\n\nRent is due monthly.\n\n## Pets\n\nThe tenant may not keep pets in the flat.\n",
    )
    table = empty.tables.create("Leases", ["lease.md"], ["Are pets allowed?"])
    table.fill()
    assert "Not allowed: " in table.as_spreadsheet("csv").decode()
