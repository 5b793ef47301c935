"""`doc2dial evaluate structure`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import JsonOption, WorkersOption, complain, print_json

app = typer.Typer()


@app.command()
def structure(
    folders: Annotated[
        list[Path],
        typer.Argument(
            exists=True,
            file_okay=False,
            help="Documents with a JSON file of headings or with bookmarks, or DocHieNet's or HRDoc's label files.",
        ),
    ],
    model: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A trained model. The shipped one by default.")
    ] = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score heading trees and sections: relation F1, TEDS, strict heading F1 and section F1."""
    from doc2dial.core.settings import load_settings
    from doc2dial.evaluation.structure import evaluate_structure
    from doc2dial.training.labels import read_folders

    settings, failed = load_settings(), []

    def report(path: Path, error: Exception) -> None:
        failed.append(path)
        complain(f"{path}: {error}")

    documents = read_folders(folders, settings.limits, workers, report)
    figures = evaluate_structure(documents, model or settings.structure_model)
    if as_json:
        print_json(figures)
    else:
        typer.echo("\n".join(f"{name:<20}{value:>7}" for name, value in figures.items()))
    raise typer.Exit(1 if failed else 0)
