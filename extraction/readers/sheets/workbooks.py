"""The cells that an Excel workbook shows. Hidden sheets, rows and columns and struck or white text are left out."""

import warnings
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO, StringIO
from itertools import pairwise
from typing import Any

from doc2dial.core.errors import UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.archive import Archive
from doc2dial.extraction.readers.colours import WHITE, Colour, blends_in, from_hex
from doc2dial.extraction.readers.markup import line_of
from doc2dial.extraction.readers.sheets.display import displayed
from doc2dial.extraction.readers.sheets.layout import SheetCell
from doc2dial.extraction.readers.symbols import symbols_of

Sheets = list[tuple[str, list[SheetCell]]]

# Excel's built-in formats for Chinese dates, which openpyxl does not know.
_CHINESE_DATES = {
    **dict.fromkeys((27, 36, 50, 52, 57), 'yyyy"年"m"月"'),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), 'm"月"d"日"'),
    31: 'yyyy"年"m"月"d"日"',
}
_BOLD = 600
_SUPERSCRIPT = 1
_LAST_DAY = 2_957_000  # in the year 9999
_THEME_COLOURS = {0: WHITE, 1: (0, 0, 0)}


def xlsx_sheets(data: bytes, limits: Limits) -> Sheets:
    from openpyxl import load_workbook
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    archive = Archive(data, limits, "an Excel workbook", ".xlsx")
    BUILTIN_FORMATS.update(_CHINESE_DATES)
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that would be lost on saving
            book = load_workbook(BytesIO(data), data_only=True, keep_links=False, rich_text=True)
    except Exception as error:  # openpyxl has no error class for a damaged file
        raise archive.damaged from error
    return [(sheet.title, list(_xlsx_cells(sheet))) for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _xlsx_cells(sheet: Any) -> Iterator[SheetCell]:
    spans = {(each.min_row, each.min_col): (each.size["rows"], each.size["columns"]) for each in sheet.merged_cells}
    hidden_rows = {number for number, row in sheet.row_dimensions.items() if row.hidden}
    hidden_columns = {
        n for each in sheet.column_dimensions.values() if each.hidden for n in range(each.min, each.max + 1)
    }
    paper = None if sheet.tables or sheet.conditional_formatting else WHITE
    # `iter_rows` would make a cell for every place up to the furthest one that has a style.
    for (row, column), cell in sheet._cells.items():
        if cell.value is None or row in hidden_rows or column in hidden_columns:
            continue
        font, fill = cell.font, cell.fill
        ground = paper if fill.fill_type is None else _colour(fill.fgColor) if fill.fill_type == "solid" else None
        if isinstance(cell.value, list):  # text in several styles
            runs = ((str(part), getattr(part, "font", font)) for part in cell.value)
            text = line_of((part, own.vertAlign == "superscript") for part, own in runs if not own.strike)
        else:
            text = "" if font.strike else displayed(cell.value, cell.number_format)
        if not blends_in(_colour(font.color), ground):
            text = text.translate(symbols_of(font.name or ""))
            yield SheetCell(row, column, text, bool(font.bold), *spans.get((row, column), (1, 1)))


def _colour(colour: Any) -> Colour | None:
    if colour is None or colour.tint:
        return None
    return (
        from_hex(colour.rgb)
        if colour.type == "rgb"
        else _THEME_COLOURS.get(colour.theme)
        if colour.type == "theme"
        else None
    )


def xls_sheets(data: bytes) -> Sheets:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO())
    except Exception as error:  # xlrd raises all kinds on a damaged file
        raise UnreadableFileError(
            "This workbook is damaged or has a password. Open it and save it as .xlsx, without a password."
        ) from error
    return [(sheet.name, list(_xls_cells(book, sheet))) for sheet in book.sheets() if sheet.visibility == 0]


def _xls_cells(book: Any, sheet: Any) -> Iterator[SheetCell]:
    spans = {(top, left): (bottom - top, right - left) for top, bottom, left, right in sheet.merged_cells}
    hidden_columns = {number for number, column in sheet.colinfo_map.items() if column.hidden}
    for row in range(sheet.nrows):
        if row in sheet.rowinfo_map and sheet.rowinfo_map[row].hidden:
            continue
        for column, cell in enumerate(sheet.row(row)):
            if cell.value == "" or column in hidden_columns:
                continue
            style = book.xf_list[cell.xf_index]
            font, fill = book.font_list[style.font_index], style.background
            ground = book.colour_map.get(fill.pattern_colour_index) if fill.fill_pattern else WHITE
            if parts := sheet.rich_text_runlist_map.get((row, column)):
                starts = [(0, style.font_index), *parts, (len(cell.value), 0)]
                runs = ((cell.value[a:b], book.font_list[n]) for (a, n), (b, _) in pairwise(starts))
                text = line_of((part, own.escapement == _SUPERSCRIPT) for part, own in runs if not own.struck_out)
            else:
                text = "" if font.struck_out else _xls_text(book, cell, style)
            if not blends_in(book.colour_map.get(font.colour_index), ground):
                text = text.translate(symbols_of(font.name))
                yield SheetCell(row, column, text, font.weight >= _BOLD, *spans.get((row, column), (1, 1)))


def _xls_text(book: Any, cell: Any, style: Any) -> str:
    import xlrd

    stored = book.format_map.get(style.format_key)
    number_format = _CHINESE_DATES.get(style.format_key) or (stored and stored.format_str) or "General"
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, ""))
    if cell.ctype == xlrd.XL_CELL_DATE and number_format.startswith("[h"):
        return displayed(timedelta(days=cell.value), number_format)
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < _LAST_DAY:
        return displayed(xlrd.xldate_as_datetime(cell.value, book.datemode), number_format)
    return displayed(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value, number_format)
