"""`doc2dial train reader` and `doc2dial train embedding`."""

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
    from doc2dial.retrieval.reader import SHIPPED
    from doc2dial.training.reader.train import train_reader

    passes = dict(zip(files, shares * len(files), strict=False))
    train_reader(passes, out, None if fresh else start or SHIPPED, learning_rate, seed)
    typer.echo(f"The reader is in {out}. Set reader_model to that folder to use it.")


@app.command()
def embedding(
    files: Labels,
    out: Out,
    text: Annotated[
        list[Path] | None, typer.Option(exists=True, dir_okay=False, help="Plain text to learn from. Repeatable.")
    ] = None,
    words: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="A word on each line, with its frequency or not. Repeatable."),
    ] = None,
    teacher: Annotated[str | None, typer.Option(help="A sentence-transformers model's name or folder.")] = None,
    steps: Annotated[int, typer.Option(min=0)] = 600,
) -> None:
    """Distil a static embedding of English and Chinese from a sentence-transformers model."""
    from doc2dial.core.limits import Limits
    from doc2dial.extraction.readers.flow import decode
    from doc2dial.training.embedding import TEACHER, distil, load_teacher
    from doc2dial.training.reader.labels import read_labelled

    passages = [passage for path in files for passage in read_labelled(path)]
    texts, word_lists = ([decode(path.read_bytes(), Limits()) for path in paths or ()] for paths in (text, words))
    distil(load_teacher(teacher or TEACHER), passages, texts, word_lists, out, steps)
    typer.echo(f"The embedding is in {out}. Set embedding_model to that folder, then run `doc2dial reindex`.")
