"""Spreadsheets: each sheet is a section, and its cells read as they are displayed."""

from doc2dial.core.blocks import Reading, Style
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.archive import COMPOUND_FILE
from doc2dial.extraction.readers.flow import decode, paragraph
from doc2dial.extraction.readers.sheets.delimited import delimited_cells
from doc2dial.extraction.readers.sheets.layout import sheet_blocks


def read_csv(name: str, data: bytes, limits: Limits) -> Reading:
    return Reading(name, tuple(sheet_blocks(delimited_cells(decode(data, limits)), limits)))


def read_workbook(name: str, data: bytes, limits: Limits) -> Reading:
    """The content decides the format, since programs export web pages and plain text under the name .xls."""
    from doc2dial.extraction.readers.html import read_html
    from doc2dial.extraction.readers.sheets.workbooks import xls_sheets, xlsx_sheets

    is_old = name.lower().endswith(".xls")
    if is_old and not data.startswith((COMPOUND_FILE, b"PK")):
        return (read_html if decode(data, limits).lstrip().startswith("<") else read_csv)(name, data, limits)
    sheets = xls_sheets(data) if data.startswith(COMPOUND_FILE) else xlsx_sheets(data, limits)
    blocks = []
    for title, cells in sheets:
        if body := sheet_blocks(cells, limits):
            blocks += [paragraph([(title, Style())], level=1), *body]
    return Reading(name, tuple(blocks))
