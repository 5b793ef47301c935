"""The facts command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from doc2dial.cli.ask import DocumentsOption
from doc2dial.cli.common import JsonOption, LibraryOption, complain, print_json
from doc2dial.cli.filters import with_filter
from doc2dial.cli.progress import say

if TYPE_CHECKING:
    from doc2dial.library import Filter

app = typer.Typer()

_SHOWN_CHARACTERS = 90


@app.command()
@with_filter
def facts(
    library: LibraryOption = None,
    relations: Annotated[
        list[str] | None, typer.Option("--relation", "-r", help="Only this relation. May be repeated.")
    ] = None,
    documents: DocumentsOption = None,
    search: Annotated[str, typer.Option(help="Words that must be in the subject, value or clause.")] = "",
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Write a documents-by-relations table: a .csv or .xlsx file.")
    ] = None,
    as_json: JsonOption = False,
    *,
    filter: "Filter",
) -> None:
    """List the library's facts, or export them as a table."""
    from doc2dial.core.document_json import stated_json
    from doc2dial.library import Library
    from doc2dial.library.fact_table import write_table

    with Library(library, create=False) as opened:
        within = opened.narrowed(documents, filter)
        if out:
            if search:
                within = list({each.key for each in opened.facts(relations or (), within, search)})
            table = opened.fact_table(relations or (), within)
            write_table(table, out)
            complain(f"Wrote {len(table.rows):,} documents by {len(table.relations):,} relations to {out}.")
            return
        found = opened.facts(relations or (), within, search)
    last = None
    for each in found:
        if as_json:
            print_json(stated_json(each))
            continue
        if each.key != last:
            say(f"{each.title}  ({each.document})")
        words = each.text
        shown = words if len(words) <= _SHOWN_CHARACTERS else f"{words[:_SHOWN_CHARACTERS]}…"
        say(f"  {each.fact.relation}: {shown}  [{', '.join((*each.path[-1:], f'p. {each.page}'))}]")
        last = each.key
    if not found:
        complain("No facts match.")
