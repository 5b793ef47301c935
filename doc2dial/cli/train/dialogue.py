"""`doc2dial train dialogue`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import complain, print_json

app = typer.Typer()


@app.command()
def dialogue(
    folders: Annotated[
        list[Path],
        typer.Argument(exists=True, file_okay=False, help="Each with documents/ and .jsonl files of questions."),
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write the model to.")],
    articles: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="Passages in the reader's format, to make libraries of."),
    ] = None,
    scripted: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Documents that the shipped questions are about.")
    ] = None,
) -> None:
    """Teach the ranker to find the section and to decline. Prints each set's figures, cross-validated by document."""
    from doc2dial.training.dialogue.cascade import train_ranker

    for figures in train_ranker(folders, articles or (), scripted, out, complain):
        print_json(figures)
    complain(f"The ranker is in {out}. Set ranker_model to that folder to use it.")
