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
        typer.Option(exists=True, dir_okay=False, help="Passages in the reader's format, to make a library of."),
    ] = None,
    fine_tune: Annotated[
        list[Path] | None,
        typer.Option(exists=True, file_okay=False, help="A set that also trains the encoders and the cross-encoder."),
    ] = None,
    conversations: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="The data folder that the shipped questions are about."),
    ] = None,
) -> None:
    """Teach search to find the passage and to say how sure it is. Prints each set's figures on unseen documents."""
    from doc2dial.training.dialogue.articles import article_set
    from doc2dial.training.dialogue.run import train_search
    from doc2dial.training.dialogue.sets import read_conversations, read_set

    sets = [read_conversations(conversations)] if conversations else []
    sets += [read_set(folder, fine_tunes=True) for folder in fine_tune or ()]
    sets += [*map(read_set, folders), *map(article_set, articles or ())]
    for figures in train_search(sets, out, complain):
        print_json(figures)
    complain(f"The ranker is in {out}. Set ranker_model to that folder to use it.")
    if conversations or fine_tune:
        complain(f"Set embedding_model to {out / 'encoders'} as well, and run `doc2dial reindex`.")
