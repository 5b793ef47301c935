"""The list of review tables, one table, and the forms that change its rows and columns."""

from typing import Annotated, Literal

from pydantic import Field

from doc2dial.core.answer import AnswerType
from doc2dial.core.errors import InputError
from doc2dial.library import Filter, WantedColumn
from doc2dial.library.review_tables.columns import column_among
from doc2dial.ui.events import Position, Reply, SearchText, Visit
from doc2dial.ui.filters import FilterField, filter_controls, filter_of
from doc2dial.ui.table_rows import RowChoice, arranged, has_words
from doc2dial.ui.views.view import ROWS, Keys, View, paging_of

Following = Literal["matching", "chosen"]

_TABLES = 20


def tables(
    visit: Visit,
    table: Position | None = None,
    search: SearchText = "",
    show: RowChoice = "all",
    order: Position | None = None,
    descending: bool = False,
    offset: Position = 0,
) -> Reply:
    """The table with this id, or else the list of them. `order` is the id of the column to sort by."""
    if table is None:
        found = [each for each in visit.library.tables.contents() if has_words(each.summary.title, search)]
        paging = paging_of(len(found), offset, _TABLES)
        listed = found[paging.offset :][:_TABLES]
        return {
            "parts": {
                "list": visit.render("review_tables.listing", tables=listed, paging=paging, searched=bool(search))
            }
        }
    opened = visit.library.tables.open(table)
    contents = opened.contents()
    rows = arranged(contents, search, show, order, descending)
    paging = paging_of(len(rows), offset)
    html = visit.render(
        "review_tables.view",
        contents=contents,
        headings=opened.headings(contents.columns, visit.language),
        rows=rows[paging.offset :][:ROWS],
        paging=paging,
        shown={"show": show, "order": order, "descending": descending},
        changeable=opened.changeable,
    )
    return {"parts": {"list": html}}


def table_form(visit: Visit, table: Position | None = None, **chosen: FilterField) -> Reply:
    """The settings of a table, or of a new one with this filter."""
    summary = None if table is None else visit.library.tables.open(table).summary
    controls = filter_controls(visit, (summary.document_filter or Filter()) if summary else filter_of(chosen))
    html = visit.render(
        "review_tables.settings", table=summary, controls=controls, accounts=bool(visit.library.viewer.name)
    )
    return {"dialog": html}


def save_table(
    visit: Visit,
    title: str,
    rows: Following,
    table: Position | None = None,
    shared: bool = False,
    revision: Position | None = None,
    **chosen: FilterField,
) -> Reply:
    filter = filter_of(chosen) if rows == "matching" else None
    if table is None:
        made = visit.library.tables.create(title, filter or (), shared=shared)
        return {"route": {"view": "tables", "table": made.id}}
    tables = visit.library.tables
    tables.open(table).change(
        title=title, shared=shared if visit.library.viewer.name else None, filter=filter, revision=revision
    )
    still_open = any(each.id == table for each in tables.summaries())  # not for an admin who ends another's sharing
    return {"notice": visit.say("table_saved")} | ({} if still_open else {"route": {"view": "tables"}})


def delete_table(visit: Visit, table: Position) -> Reply:
    visit.library.tables.open(table).delete()
    return {"notice": visit.say("table_deleted"), "route": {"view": "tables"}}


def refill_table(visit: Visit, table: Position) -> Reply:
    visit.library.tables.open(table).ask_again()
    return {"notice": ""}


def column_form(visit: Visit, table: Position) -> Reply:
    """It offers the relations of the rows' schemas."""
    contents, schemas = visit.library.tables.open(table).contents(), visit.library.schemas()
    used = [schemas[name] for name in {row.edition.schema for row in contents.rows} if name in schemas]
    taken = {column.relation for column in contents.columns}
    labels = {
        each.name: each.labelled(visit.language == "zh")
        for schema in used
        for each in schema.relations
        if each.name not in taken
    }
    return {"dialog": visit.render("review_tables.column_form", table=table, types=list(AnswerType), labels=labels)}


def add_columns(
    visit: Visit,
    table: Position,
    questions: Annotated[str, Field(max_length=30_000)] = "",
    type: AnswerType = AnswerType.TEXT,
    relations: list[str] | None = None,
) -> Reply:
    """`questions` has one on each line."""
    wanted = [WantedColumn(line, type) for line in questions.splitlines() if line.strip()]
    wanted += [WantedColumn(relation=name) for name in relations or ()]
    if not wanted:
        raise InputError(visit.say("no_column_given"))
    visit.library.tables.open(table).add_columns(wanted)
    return {"notice": ""}


def column_settings(visit: Visit, table: Position, column: Position) -> Reply:
    opened = visit.library.tables.open(table)
    contents = opened.contents()
    html = visit.render(
        "review_tables.column_settings",
        contents=contents,
        column=column_among(contents.columns, column),
        headings=opened.headings(contents.columns, visit.language),
        types=list(AnswerType),
        signed=opened.has_sign_offs(column),
    )
    return {"dialog": html}


def save_column(
    visit: Visit,
    table: Position,
    column: Position,
    position: Position,
    revision: Position | None = None,
    question: str | None = None,
    type: AnswerType | None = None,
    sign_offs: Literal["", "keep", "delete"] = "",
) -> Reply:
    keep = sign_offs == "keep" if sign_offs else None
    visit.library.tables.open(table).change_column(
        column, question, type, position=position, keep_sign_offs=keep, revision=revision
    )
    return {"notice": ""}


def remove_column(visit: Visit, table: Position, column: Position) -> Reply:
    visit.library.tables.open(table).remove_column(column)
    return {"notice": ""}


def rows_form(visit: Visit, keys: Keys) -> Reply:
    """Ask which table these documents go into."""
    tables = visit.library.tables
    editions = [visit.library.edition(key) for key in keys]
    own = [each for each in tables.summaries() if tables.open(each.id).changeable]
    return {"dialog": visit.render("review_tables.rows_form", editions=editions, tables=own)}


def add_rows(visit: Visit, keys: Keys, table: Position = 0, title: str = "") -> Reply:
    """Without a table, a new one is made with this title."""
    if table:
        visit.library.tables.open(table).add_documents(keys)
    return {"route": {"view": "tables", "table": table or visit.library.tables.create(title, keys).id}}


def remove_row(visit: Visit, table: Position, key: Position) -> Reply:
    visit.library.tables.open(table).remove_documents([key])
    return {"notice": ""}


VIEW = View(
    tables,
    (
        table_form,
        save_table,
        delete_table,
        refill_table,
        column_form,
        add_columns,
        column_settings,
        save_column,
        remove_column,
        rows_form,
        add_rows,
        remove_row,
    ),
    search="search_tables",
)
