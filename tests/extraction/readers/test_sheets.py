from datetime import date, datetime, time
from io import BytesIO

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from doc2dial.core.blocks import Kind
from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers import read
from doc2dial.extraction.readers.office import convert, libreoffice
from doc2dial.extraction.readers.sheets.display import displayed

ROWS = [["Benefit", "Limit", "Note"], ["Towing, once", "1,50", "拖带"], ["Salvage", "20,00", "救助费用另计"]]
TABLE = "\n".join(map(" | ".join, ROWS))


def tables(name, data):
    return [block.text for block in read(name, data).blocks if block.kind is Kind.TABLE]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("title", ["", "Limits of cover, 2024\r\n\r\n"])
def test_a_csv_file_reads_the_same_however_it_is_saved(separator, encoding, title):
    lines = [separator.join(f'"{cell}"' if separator in cell else cell for cell in row) for row in ROWS]
    text = title + f"\r\n{separator * 2}\r\n".join(lines)
    assert tables("a.csv", text.encode(encoding)) == [TABLE]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (1234.5, "General", "1234.5"),
        (0.1 + 0.2, "General", "0.3"),
        (40000, '"$"#,##0', "$40,000"),
        (1234.565, "#,##0.00\\ [$€-407]", "1,234.57 €"),
        (-50, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$(50)"),
        (0.125, "0.0%", "12.5%"),
        (30, '0" days"', "30 days"),
        (2500000, '0.0,,"M"', "2.5M"),
        (7, "000", "007"),
        (500000, "[>=100000]##\\,##\\,##0;##,##0", "5,00,000"),
        (1.5, "# ?/?", "1 1/2"),
        (date(2024, 4, 3), "d mmm yyyy", "3 Apr 2024"),
        (date(2024, 4, 3), 'yyyy"年"m"月"d"日"', "2024年4月3日"),
        (date(2024, 4, 3), "mm-dd-yy", "2024-04-03"),
        (datetime(2024, 4, 3, 14, 5), "dd/mm/yyyy hh:mm", "03/04/2024 14:05"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
    ],
)
def test_values_read_as_displayed(value, number_format, shown):
    assert displayed(value, number_format) == shown


def workbook():
    book = Workbook()
    sheet = book.active
    sheet.title = "Limits"
    rows = [
        ["Boat cover"],
        [],
        ["Plan", "Excess", "Cost", "Limit", "From"],
        ["Coastal", 500, 1, 40000, date(2024, 4, 3)],
    ]
    for row in [*rows, ["Ocean", None, 1, 90000, "old"], ["Secret", 1, 1, 1], [], ["Prices include tax."]]:
        sheet.append(row)
    sheet.merge_cells("B4:B5")
    sheet["D4"].number_format = sheet["D5"].number_format = '"$"#,##0'
    sheet["E4"].number_format = "d mmm yyyy"
    sheet["E5"].font = Font(strike=True)
    sheet.row_dimensions[6].hidden = sheet.column_dimensions["C"].hidden = True
    book.create_sheet("Workings").append(["Margin", 9])
    book["Workings"].sheet_state = "hidden"
    book.save(out := BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_sheet_is_a_section_with_what_it_shows(suffix):
    if suffix != ".xlsx" and not libreoffice():
        pytest.skip("needs LibreOffice")
    data = workbook() if suffix == ".xlsx" else convert(workbook(), ".xlsx", suffix, 300)
    assert [(block.text, block.level) for block in read(f"a{suffix}", data).blocks] == [
        ("Limits", 1),
        ("Boat cover", None),
        ("Plan | Excess | Limit | From\nCoastal | 500 | $40,000 | 3 Apr 2024\nOcean | 500 | $90,000 | ", None),
        ("Prices include tax.", None),
    ]


def test_a_web_page_exported_as_xls_is_read():
    assert tables("a.xls", b"<table><tr><td>a<td>b<tr><td>c<td>d</table>") == ["a | b\nc | d"]


def test_limits_and_damage_are_named():
    with pytest.raises(LimitError, match="unpacks"):
        read("a.xlsx", workbook(), Limits(expanded_megabytes=0))
    with pytest.raises(UnreadableFileError, match="not an Excel workbook"):
        read("a.xlsx", workbook()[:900])


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
def test_a_superscript_does_not_run_into_a_number(suffix):
    if suffix == "xls" and not libreoffice():
        pytest.skip("install LibreOffice to write an XLS file")
    book, one = Workbook(), TextBlock(InlineFont(vertAlign="superscript"), "1")
    book.active.append(["Towing", "Share"])
    book.active.append([CellRichText("$500", one), CellRichText("33", one, "/3%")])
    book.save(out := BytesIO())
    data = out.getvalue() if suffix == "xlsx" else convert(out.getvalue(), ".xlsx", ".xls", 300)
    assert tables(f"a.{suffix}", data) == ["Towing | Share\n$500^1 | 33 1/3%"]
