"""The documents-by-relations table, and its export to CSV and XLSX."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from doc2dial.core.document import Document, Fact, Listing
from doc2dial.library.spreadsheets import Worksheet, as_csv, as_xlsx, validated_format, write_spreadsheet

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
    if validated_format(format) == "csv":
        return as_csv(_lines(table))
    widths = [_USUAL_WIDTH] * 2 + [_USUAL_WIDTH, *_COLUMN_WIDTHS.values()] * len(table.relations)
    return as_xlsx(Worksheet("Facts", _lines(table), widths))


def write_table(table: FactTable, path: Path) -> None:
    """As CSV or XLSX, by the path's suffix."""
    write_spreadsheet(path, lambda format: table_bytes(table, format))


def _lines(table: FactTable) -> Iterator[list[str]]:
    yield ["document", "title", *(f"{name}{part}" for name in table.relations for part in ("", *_COLUMN_WIDTHS))]
    for row in table.rows:
        line = [row.listing.name, row.listing.title]
        for relation in table.relations:
            cell = row.cells.get(relation, [])
            line += ["\n".join(str(getattr(one, part)) for one in cell) for part in ("text", "clause", "page")]
        yield line
