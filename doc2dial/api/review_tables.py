"""The HTTP API's routes for review tables."""

from datetime import datetime
from typing import Annotated, Literal, Self

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict, Field, model_validator

from doc2dial.api.downloads import download, files
from doc2dial.api.errors import Error, documented
from doc2dial.api.guard import Seen
from doc2dial.api.schemas import Limit, Offset
from doc2dial.core.answer import AnswerType
from doc2dial.core.document import Span
from doc2dial.core.review_table_json import (
    CellJson,
    ColumnJson,
    ReviewTableJson,
    TableSummaryJson,
    cell_json,
    column_json,
    summary_json,
    table_json,
)
from doc2dial.library import Filter, WantedColumn
from doc2dial.ui.strings import zone_of

router = APIRouter(prefix="/api/tables", responses=documented(Error))

_ETAG = "The cell's `etag` when it was read. If it has changed since, the request is refused."


class NewColumn(BaseModel):
    """Either a `question` with its `type`, or the name of a schema's `relation`."""

    model_config = ConfigDict(extra="forbid")

    question: str = ""
    type: AnswerType | None = Field(None, description="Text by default.")
    relation: str | None = None


class ColumnEdit(BaseModel):
    """Fields that are left out stay as they are. With another `question` or `type`, the cells are filled afresh."""

    model_config = ConfigDict(extra="forbid")

    question: str | None = None
    type: AnswerType | None = None
    position: int | None = Field(None, description="Its place among the columns, from 1.")
    keep_sign_offs: bool | None = Field(
        None, description="Whether its approvals and corrections still hold, or are deleted. Needed if it has any."
    )


class NewTable(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    documents: list[int | str] = Field([], description="By key or file name.")
    filter: Filter | None = Field(None, description="Documents that match it, now or later, are rows too. {} is all.")
    columns: list[NewColumn] = []
    shared: bool = Field(False, description="Every account may open it, and sees the rows of its own collections.")


class TableEdit(BaseModel):
    """Fields that are left out stay as they are."""

    model_config = ConfigDict(extra="forbid")

    title: str | None = None
    shared: bool | None = None
    filter: Filter | None = Field(None, description="Null takes the filter off.")
    add_documents: list[int | str] = []
    remove_documents: list[int | str] = Field([], description="Their cells are deleted.")
    ask_again: bool = Field(False, description="Fill afresh the cells that nobody has signed off.")


class CellEdit(BaseModel):
    """Without a `value`, the cell is approved as it is."""

    model_config = ConfigDict(extra="forbid")

    value: str | None = Field(None, description="The right value. Empty means not stated.")
    section: Offset | None = Field(None, description="The section that says so.")
    words: tuple[Offset, Offset] | None = Field(None, description="Offsets into that section's text.")
    etag: str | None = Field(None, description=_ETAG)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.words and self.section is None) or (self.section is not None and self.value is None):
            raise ValueError("Words need their section, and a section needs a value.")
        return self


@router.get("")
def tables(library: Seen, offset: Offset = 0, limit: Limit = 100) -> list[TableSummaryJson]:
    """List the caller's review tables and the shared ones, with their progress."""
    return [summary_json(each) for each in library.tables.contents(offset, limit)]


@router.post("", status_code=201)
def create_table(library: Seen, new: NewTable) -> TableSummaryJson:
    """Save a review table. The server fills its cells in the background."""
    columns = [WantedColumn(**each.model_dump()) for each in new.columns]
    table = library.tables.create(new.title, new.documents, columns, filter=new.filter, shared=new.shared)
    return summary_json(table.contents())


@router.get("/{table}")
def read_table(library: Seen, table: int, offset: Offset = 0, limit: Limit = 100) -> ReviewTableJson:
    """Read a page of a table's rows. It is complete when `filled` equals `cells`."""
    return table_json(library.tables.open(table).contents(), offset, limit)


@router.patch("/{table}")
def change_table(library: Seen, table: int, edit: TableEdit) -> TableSummaryJson:
    """Rename or share a table, or change its documents. For its owner."""
    return summary_json(
        library.tables.open(table).change(**{name: getattr(edit, name) for name in edit.model_fields_set})
    )


@router.delete("/{table}", status_code=204)
def delete_table(library: Seen, table: int) -> None:
    """Delete a table with its approvals and corrections. For its owner."""
    library.tables.open(table).delete()


@router.post("/{table}/columns", status_code=201)
def add_column(library: Seen, table: int, column: NewColumn) -> ColumnJson:
    """Add a column. For the table's owner."""
    return column_json(library.tables.open(table).add_column(**column.model_dump()))


@router.patch("/{table}/columns/{column}")
def change_column(library: Seen, table: int, column: int, edit: ColumnEdit) -> ColumnJson:
    """Reword, retype or move a column. For the table's owner."""
    return column_json(library.tables.open(table).change_column(column, **edit.model_dump()))


@router.delete("/{table}/columns/{column}", status_code=204)
def remove_column(library: Seen, table: int, column: int) -> None:
    """Delete a column with its cells. For the table's owner."""
    library.tables.open(table).remove_column(column)


@router.put("/{table}/rows/{key}/cells/{column}/sign-off")
def sign_off(library: Seen, table: int, key: int, column: int, edit: CellEdit) -> CellJson:
    """Approve or correct a cell. It is refused if the document has had a new version since this key."""
    found = library.tables.open(table)
    if edit.value is None:
        found.approve(key, column, etag=edit.etag)
    else:
        found.correct(key, column, edit.value, edit.section, Span(*edit.words) if edit.words else None, etag=edit.etag)
    return cell_json(found.cell(key, column)[0], column)


@router.delete("/{table}/rows/{key}/cells/{column}/sign-off")
def undo_sign_off(
    library: Seen, table: int, key: int, column: int, etag: Annotated[str | None, Query(description=_ETAG)] = None
) -> CellJson:
    """Take back a cell's approval or correction."""
    found = library.tables.open(table)
    found.undo(key, column, etag=etag)
    return cell_json(found.cell(key, column)[0], column)


@router.get("/{table}/export", response_class=Response, responses=files("csv", "xlsx"))
def export_table(
    request: Request,
    library: Seen,
    table: int,
    format: Literal["csv", "xlsx"] = "xlsx",
    language: Annotated[Literal["en", "zh"], Query(description="Of the headers.")] = "en",
) -> Response:
    """Download a table with the clause and page of each answer."""
    found = library.tables.open(table)
    return download(found.as_spreadsheet(format, language), found.summary.title, datetime.now(zone_of(request)), format)
