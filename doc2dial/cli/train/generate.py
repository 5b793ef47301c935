"""`doc2dial train generate`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import complain

app = typer.Typer()


@app.command()
def generate(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="Where to write the PDFs and their labels.")],
    count: Annotated[int, typer.Option(min=1, help="How many documents.")] = 600,
    seed: Annotated[int, typer.Option(help="The same seed and text give the same files.")] = 0,
    text: Annotated[
        list[Path] | None,
        typer.Option(
            exists=True, file_okay=False, help="A folder of .txt and .md files to take wording from. Repeatable."
        ),
    ] = None,
) -> None:
    """Make labelled policies, statutes, contracts, booklets and manuals in random house styles, to train on."""
    from rich.console import Console
    from rich.progress import track

    from doc2dial import synthetic

    paths = synthetic.generate(folder, count, seed, text or ())
    written = sum(1 for _ in track(paths, "Generating", total=count, console=Console(stderr=True), transient=True))
    complain(f"Wrote {written} documents and their labels to {folder}.")
