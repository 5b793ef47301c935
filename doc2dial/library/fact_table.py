"""The documents-by-relations table, and its export to CSV and XLSX."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from doc2dial.core.document import Document, Fact, Listing
from doc2dial.core.errors import InputError
from doc2dial.core.terminal import printable

FORMATS = ("csv", "xlsx")
_LONGEST_CELL = 32_767  # Excel's limit
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NOT_IN_XML = re.compile(r"[\ud800-\udfff\ufffe\uffff]")
_COLUMN_WIDTHS = {" clause": 60, " page": 8}
_USUAL_WIDTH = 28


@dataclass(frozen=True, slots=True)
class Statement:
    """A fact in words. `text` is its value, or its object, with any condition in brackets."""

    fact: Fact
    text: str
    clause: str
    page: int


@dataclass(frozen=True, slots=True)
class FactRow:
    listing: Listing
    cells: dict[str, list[Statement]]


@dataclass(frozen=True, slots=True)
class FactTable:
    relations: tuple[str, ...]
    rows: tuple[FactRow, ...]


def statement(document: Document, fact: Fact) -> Statement:
    section = document.sections[fact.section]
    condition = fact.words(section, fact.condition) if fact.condition else None
    text = fact.summary(fact.words(section, fact.object), condition)
    return Statement(fact, text, " ".join(fact.words(section, fact.clause).split()), fact.page_in(section))


def table_bytes(table: FactTable, format: str) -> bytes:
    """Each relation takes three columns: value, clause and page. Several facts are several lines of a cell."""
    if format not in FORMATS:
        raise InputError(f"A table cannot be written as {format!r}. Use a file that ends in .csv or .xlsx.")
    return _as_csv(table) if format == "csv" else _as_xlsx(table)


def write_table(table: FactTable, path: Path) -> None:
    """As CSV or XLSX, by the path's suffix."""
    content = table_bytes(table, path.suffix.lower().removeprefix("."))
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Close it, or choose another path.") from error


def _lines(table: FactTable) -> Iterator[list[str]]:
    yield ["document", "title", *(f"{name}{part}" for name in table.relations for part in ("", *_COLUMN_WIDTHS))]
    for row in table.rows:
        line = [row.listing.name, row.listing.title]
        for relation in table.relations:
            cell = row.cells.get(relation, [])
            line += ["\n".join(str(getattr(one, part)) for one in cell) for part in ("text", "clause", "page")]
        yield [_NOT_IN_XML.sub("", printable(text)) for text in line]


def _as_csv(table: FactTable) -> bytes:
    """With a byte-order mark, without which Excel misreads Chinese, and an apostrophe before a would-be formula."""
    out = io.StringIO()
    csv.writer(out).writerows([f"'{text}" if _FORMULA.match(text) else text for text in line] for line in _lines(table))
    return out.getvalue().encode("utf-8-sig")


def _as_xlsx(table: FactTable) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Facts")
    sheet.freeze_panes = "B2"
    widths = [_USUAL_WIDTH] * 2 + [_USUAL_WIDTH, *_COLUMN_WIDTHS.values()] * len(table.relations)
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
    for number, line in enumerate(_lines(table)):
        cells = [WriteOnlyCell(sheet, text[:_LONGEST_CELL]) if text else None for text in line]
        for cell in filter(None, cells):
            cell.data_type, cell.alignment = "s", wrapped  # openpyxl takes a leading "=" for a formula
            if number == 0:
                cell.font = bold
        sheet.append(cells)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
