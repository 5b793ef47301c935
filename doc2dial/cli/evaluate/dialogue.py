"""`doc2dial evaluate dialogue`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import JsonOption, LibraryOption, print_json

app = typer.Typer()


@app.command()
def dialogue(
    questions: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Labelled questions, as JSON lines.")],
    documents: Annotated[
        Path | None, typer.Argument(exists=True, help="Documents to ask, in a library made for the purpose.")
    ] = None,
    library: LibraryOption = None,
    model: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A trained ranker. The shipped one by default.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Use this many evenly spaced questions.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Score answers to your own questions: the section, the marked words, refusals, and CPU time."""
    if documents and library:
        raise typer.BadParameter("give either a folder of documents or this", param_hint="--library")
    from doc2dial.evaluation.dialogue import evaluate
    from doc2dial.evaluation.questions import read_questions, spaced

    figures = evaluate(spaced(read_questions(questions), limit), documents, library, model)
    if as_json:
        print_json(figures)
    else:
        typer.echo("\n".join(f"{name:<20}{value:>7}" for name, value in figures.items()))
