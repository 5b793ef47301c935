"""`doc2dial train reader`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

Labels = Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Labelled passages, as JSON lines.")]
Out = Annotated[Path, typer.Option(file_okay=False, help="The folder to write the model to.")]


@app.command()
def reader(
    files: Labels,
    out: Out,
    share: Annotated[
        list[float] | None, typer.Option(min=0, help="Passes over each file: give one for all, or one for each.")
    ] = None,
    start: Annotated[Path | None, typer.Option(help="A reader to go on from. The shipped one by default.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start from the untrained cross-encoder.")] = False,
    learning_rate: Annotated[float, typer.Option(min=0)] = 5e-4,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Teach the reader to mark answers, and to see when a passage has none."""
    shares = share or [1.0]
    if len(shares) not in (1, len(files)):
        raise typer.BadParameter(f"give it once, or once for each of the {len(files)} files", param_hint="--share")
    if fresh and start:
        raise typer.BadParameter("give either this or --start", param_hint="--fresh")
    from doc2dial.retrieval.spans.reader import SHIPPED
    from doc2dial.training.reader.train import train_reader

    passes = dict(zip(files, shares * len(files), strict=False))
    train_reader(passes, out, None if fresh else start or SHIPPED, learning_rate, seed)
    typer.echo(f"The reader is in {out}. Set reader_model to that folder to use it.")
