"""Writing rows as CSV and XLSX, so that a spreadsheet program takes their text for text and never for a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from doc2dial.core.errors import InputError
from doc2dial.core.terminal import printable

FORMATS = ("csv", "xlsx")
_LONGEST_CELL = 32_767  # Excel's limit
# Where a formula could start. A program that splits at semicolons, as Excel does in much of Europe, or at tabs
# does not see our quotes, and so starts a cell after each of those and each line break.
_FORMULA = re.compile(r'^(?=\s*[=+\-@＝＋－＠]|[\t\r])|(?<=[;\t\r\n])(?="*(?:=|[+\-@]\S))')
_NOT_IN_XML = re.compile(r"[\ud800-\udfff\ufffe\uffff]")


class Shaded(NamedTuple):
    """Text on a background, whose colour is given as RRGGBB."""

    text: str
    colour: str


SheetLine = Sequence[str | float | Shaded]


class Worksheet(NamedTuple):
    """The first of the `lines` is the header. `widths` are those of the columns, in characters."""

    name: str
    lines: Iterable[SheetLine]
    widths: Sequence[int]


def validated_format(format: str) -> str:
    if format not in FORMATS:
        raise InputError(f"A table cannot be written as {format!r}. Use a file that ends in .csv or .xlsx.")
    return format


def write_spreadsheet(path: Path, content: Callable[[str], bytes]) -> None:
    """Write what `content` gives for the format that the path's suffix names."""
    data = content(validated_format(path.suffix.lower().removeprefix(".")))
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Close it, or choose another path.") from error


def as_csv(lines: Iterable[SheetLine]) -> bytes:
    """With a byte-order mark, without which Excel misreads Chinese, and an apostrophe before a would-be formula."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [_FORMULA.sub("'", value) if isinstance(value, str) else value for value in map(_plain, line)] for line in lines
    )
    return out.getvalue().encode("utf-8-sig")


def as_xlsx(*sheets: Worksheet) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
    for name, lines, widths in sheets:
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "B2"
        for column, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        for number, line in enumerate(lines):
            cells = []
            for given in line:
                value = _plain(given)
                cell = WriteOnlyCell(sheet, (value[:_LONGEST_CELL] or None) if isinstance(value, str) else value)
                cell.alignment = wrapped
                if value and isinstance(value, str):
                    cell.data_type = "s"  # openpyxl takes a leading "=" for a formula
                if number == 0:
                    cell.font = bold
                if isinstance(given, Shaded):
                    cell.fill = PatternFill("solid", given.colour)
                cells.append(cell)
            sheet.append(cells)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _plain(value: str | float | Shaded) -> str | float:
    value = value.text if isinstance(value, Shaded) else value
    return _NOT_IN_XML.sub("", printable(value)) if isinstance(value, str) else value
