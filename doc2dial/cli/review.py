"""`doc2dial export-questions`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import LibraryOption, complain

app = typer.Typer()


@app.command()
def export_questions(
    folder: Annotated[Path, typer.Argument(help="A new folder to write to.")], library: LibraryOption = None
) -> None:
    """Write checked answers and votes, with their documents, for `doc2dial train dialogue`."""
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        complain(f"Wrote {opened.review.export(folder):,} labelled questions to {folder}.")
