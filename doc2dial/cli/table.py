"""`doc2dial table`: review tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from doc2dial.cli.ask import DocumentsOption
from doc2dial.cli.common import JsonOption, LibraryOption, complain, confirm, print_json
from doc2dial.cli.filters import with_filter
from doc2dial.cli.progress import progress_bar, say

if TYPE_CHECKING:
    from doc2dial.core.review_tables import ReviewRow, TableContents
    from doc2dial.library import Filter, ReviewTable, WantedColumn

app = typer.Typer(help="Ask the same questions of many documents, and review the answers.", no_args_is_help=True)

TableArgument = Annotated[str, typer.Argument(help="The table's id or title.")]
DocumentArgument = Annotated[str, typer.Argument(help="The row's document, by key or name.")]
ColumnArgument = Annotated[int, typer.Argument(help="The column's id, as `show` prints it.")]
ColumnsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        "-c",
        help="A question, after yes_no:, amount:, period: or date: to type it; or relation:NAME. May be repeated.",
    ),
]

_SHOWN_CHARACTERS = 100


@app.command()
@with_filter
def create(
    title: str,
    library: LibraryOption = None,
    columns: ColumnsOption = None,
    documents: DocumentsOption = None,
    shared: Annotated[bool, typer.Option("--shared", help="Let every account open it, each to its own rows.")] = False,
    *,
    filter: "Filter",
) -> None:
    """Save a new table, and print its id. Without --document it holds all that match the filter, now and later."""
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        rows = opened.narrowed(documents, filter)
        table = opened.tables.create(title, filter if rows is None else rows, _wanted(columns), shared=shared)
        say(str(table.id))
        complain(f"{_state(table.contents())} `doc2dial table fill {table.id}` or a running server fills them.")


@app.command()
@with_filter
def add(
    table: TableArgument,
    library: LibraryOption = None,
    columns: ColumnsOption = None,
    documents: DocumentsOption = None,
    *,
    filter: "Filter",
) -> None:
    """Add columns, documents, or the documents that match a filter now."""
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        rows = opened.narrowed(documents, filter) or ()
        complain(_state(opened.tables.open(table).change(add_documents=rows, add_columns=_wanted(columns))))


@app.command()
def edit(
    table: TableArgument,
    column: ColumnArgument,
    library: LibraryOption = None,
    question: Annotated[str | None, typer.Option(help="A new question.")] = None,
    type: Annotated[
        Literal["text", "yes_no", "amount", "period", "date"] | None, typer.Option(help="A new type.")
    ] = None,
    position: Annotated[int | None, typer.Option(help="Its place among the columns, from 1.")] = None,
    keep: Annotated[
        bool | None,
        typer.Option(
            "--keep-sign-offs/--delete-sign-offs",
            help="Whether its approvals and corrections still hold under a new question or type.",
        ),
    ] = None,
) -> None:
    """Reword, retype or move a column. With a new question or type, its cells are pending again."""
    from doc2dial.library import AnswerType

    with _opened(library, table) as found:
        found.change_column(
            column, question, AnswerType(type) if type else None, position=position, keep_sign_offs=keep
        )
        complain(_state(found.contents()))


@app.command()
def remove(
    table: TableArgument,
    library: LibraryOption = None,
    columns: Annotated[list[int] | None, typer.Option("--column", "-c", help="A column's id. May be repeated.")] = None,
    documents: DocumentsOption = None,
) -> None:
    """Take columns or documents out of a table, with their cells."""
    with _opened(library, table) as found:
        complain(_state(found.change(remove_documents=documents or (), remove_columns=columns or ())))


@app.command()
def change(
    table: TableArgument,
    library: LibraryOption = None,
    title: Annotated[str | None, typer.Option(help="A new title.")] = None,
    shared: Annotated[bool | None, typer.Option("--shared/--private", help="Who may open it.")] = None,
) -> None:
    """Rename a table, or share it."""
    with _opened(library, table) as found:
        found.change(title=title, shared=shared)


@app.command()
def fill(
    table: TableArgument,
    library: LibraryOption = None,
    again: Annotated[bool, typer.Option("--again", help="Also redo the cells that nobody has signed off.")] = False,
) -> None:
    """Fill the pending cells. If it is stopped, run it again: it goes on where it was."""
    with _opened(library, table) as found, progress_bar() as show:
        if again:
            found.ask_again()
        contents = found.fill(show)
    complain(_state(contents))
    raise typer.Exit(contents.filled < contents.total)


@app.command("list")
def list_tables(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the tables."""
    from doc2dial.core.review_table_json import summary_json
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        tables = opened.tables.contents()
    for each in tables:
        if as_json:
            print_json(summary_json(each))
        else:
            say(f"{each.summary.id:7}  {each.summary.title}. {_state(each)}")
    if not tables:
        complain("There are no tables. `doc2dial table create` makes one.")


@app.command()
def show(table: TableArgument, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Print each column with every document's answer."""
    from doc2dial.core.review_table_json import table_json

    with _opened(library, table) as found:
        contents = found.contents()
    if as_json:
        return print_json(table_json(contents))
    for column in contents.columns:
        say(f"{column.question}  (column {column.id}, {column.type})")
        for row in contents.rows:
            say(f"  {row.edition.name}: {_cell_text(row, column.id)}")
    return complain(_state(contents))


@app.command()
def approve(
    table: TableArgument, document: DocumentArgument, column: ColumnArgument, library: LibraryOption = None
) -> None:
    """Sign off a cell as it is."""
    with _opened(library, table) as found:
        found.approve(document, column)
        _report_cell(found, document, column)


@app.command()
def correct(
    table: TableArgument,
    document: DocumentArgument,
    column: ColumnArgument,
    value: Annotated[str, typer.Argument(help='The right value, or "" for not stated.')],
    library: LibraryOption = None,
    section: Annotated[int | None, typer.Option(help="The number of the section that says so.")] = None,
) -> None:
    """Set a cell's value."""
    with _opened(library, table) as found:
        found.correct(document, column, value, section)
        _report_cell(found, document, column)


@app.command()
def undo(
    table: TableArgument, document: DocumentArgument, column: ColumnArgument, library: LibraryOption = None
) -> None:
    """Take back a cell's approval or correction."""
    with _opened(library, table) as found:
        found.undo(document, column)
        _report_cell(found, document, column)


@app.command()
def export(
    table: TableArgument,
    out: Annotated[Path, typer.Argument(help="A .xlsx or .csv file.")],
    library: LibraryOption = None,
    language: Annotated[Literal["en", "zh"], typer.Option(help="The language of the headers.")] = "en",
) -> None:
    """Write a table with the clause and page of each answer."""
    with _opened(library, table) as found:
        found.export(out, language)
        complain(f"Wrote {out}. {_state(found.contents())}")


@app.command()
def delete(
    table: TableArgument,
    library: LibraryOption = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete a table, with its approvals and corrections."""
    with _opened(library, table) as found:
        if not yes:
            confirm(f"Delete {found.summary.title}, with its approvals and corrections?", "deleted")
        found.delete()


@contextmanager
def _opened(library: Path | None, table: str) -> Iterator["ReviewTable"]:
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        yield opened.tables.open(table)


def _wanted(columns: list[str] | None) -> Iterator["WantedColumn"]:
    from doc2dial.library import AnswerType, WantedColumn

    for text in columns or ():
        prefix, _, rest = text.partition(":")
        if prefix == "relation":
            yield WantedColumn(relation=rest.strip())
        else:
            yield WantedColumn(rest, AnswerType(prefix)) if prefix in tuple(AnswerType) else WantedColumn(text)


def _state(contents: "TableContents") -> str:
    from doc2dial.core.review_tables import CellStatus

    changed = contents.count(CellStatus.CHANGED)
    return (
        f"Documents: {len(contents.rows):,}. Cells filled: {contents.filled:,} of {contents.total:,}."
        + f" Changed by new versions: {changed:,}." * bool(changed)
    )


def _report_cell(table: "ReviewTable", document: str, column: int) -> None:
    row = table.cell(document, column)[0]
    complain(f"{row.edition.name}: {_cell_text(row, column)}")


def _cell_text(row: "ReviewRow", column: int) -> str:
    from doc2dial.core.review_tables import CellStatus
    from doc2dial.library.review_tables.export import answer_text

    if (cell := row.cells.get(column)) is None:
        return "(pending)"
    text, status = answer_text(cell.answer), row.status(column)
    parts = [text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"]
    parts += [f"[{', '.join((*each.path[-1:], f'p. {each.page}'))}]" for each in cell.answer.clauses[:1]]
    if status is CellStatus.CHANGED:
        parts.append(f"(changed; it was: {answer_text(row.previous[column].answer)[:_SHOWN_CHARACTERS]})")
    elif status is not CellStatus.OPEN:
        parts.append(f"({status})")
    return "  ".join(parts)
