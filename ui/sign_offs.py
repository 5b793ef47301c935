"""The bar above a document in which one cell of a review table is approved or corrected."""

from doc2dial.core.document import Span, section_at
from doc2dial.ui.events import Position, Reply, SearchText, Visit
from doc2dial.ui.table_rows import RowChoice, arranged


def cell_bar(
    visit: Visit,
    table: Position,
    column: Position,
    key: Position,
    search: SearchText = "",
    show: RowChoice = "all",
    order: Position | None = None,
    descending: bool = False,
) -> Reply:
    """The cell, with links to those above and below it in the table as it was narrowed and sorted."""
    opened = visit.library.tables.open(table)
    row, asked = opened.cell(key, column)
    rows = arranged(opened.contents(), search, show, order, descending, row.edition.document)
    at = next((at for at, each in enumerate(rows) if each.edition.document == row.edition.document), 0)
    html = visit.render(
        "sign_offs.bar",
        table=opened.summary,
        row=row,
        column=column,
        heading=opened.headings([asked], visit.language)[0],
        before=rows[at - 1] if at else None,
        after=rows[at + 1] if at + 1 < len(rows) else None,
        position=f"{at + 1} / {len(rows)}",
    )
    return {"parts": {"cell": html}}


def cell_form(
    visit: Visit,
    table: Position,
    column: Position,
    key: Position,
    section: Position,
    start: Position = 0,
    end: Position = 0,
) -> Reply:
    """It offers to cite the section that is open, and takes the words selected in it for the value."""
    opened = visit.library.tables.open(table)
    row, asked = opened.cell(key, column)
    shown = section_at(visit.library.document(key), section)
    answer = row.cells[column].answer if column in row.cells else None
    cited = next(
        (each for each in (answer.clauses if answer else ()) if (each.key, each.section) == (key, section)), None
    )
    selected = Span(start, end) if shown.text[start:end].strip() else None
    html = visit.render(
        "sign_offs.correction",
        place={"table": table, "column": column, "key": key},
        cell=row.cells.get(column),
        column=asked,
        heading=opened.headings([asked], visit.language)[0],
        value=selected.of(shown.text) if selected else answer.value if answer else "",
        section=shown,
        span=selected or (cited.highlight if cited else None),
        cite=bool(selected or cited or section),
    )
    return {"dialog": html}


def approve_cell(visit: Visit, table: Position, column: Position, key: Position, etag: str | None = None) -> Reply:
    visit.library.tables.open(table).approve(key, column, etag=etag)
    return {"notice": ""}


def correct_cell(
    visit: Visit,
    table: Position,
    column: Position,
    key: Position,
    etag: str | None = None,
    value: str = "",
    section: Position | None = None,
    start: Position = 0,
    end: Position = 0,
) -> Reply:
    visit.library.tables.open(table).correct(key, column, value, section, Span(start, end) if end else None, etag=etag)
    return {"notice": ""}


def undo_cell(visit: Visit, table: Position, column: Position, key: Position, etag: str | None = None) -> Reply:
    visit.library.tables.open(table).undo(key, column, etag=etag)
    return {"notice": ""}


EVENTS = (cell_bar, cell_form, approve_cell, correct_cell, undo_cell)
