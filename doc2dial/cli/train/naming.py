"""`doc2dial train naming`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import print_json

app = typer.Typer()


@app.command()
def naming(
    folders: Annotated[
        list[Path],
        typer.Argument(exists=True, file_okay=False, help="Each with documents/ and .jsonl files of questions."),
    ],
    conversations: Annotated[
        Path, typer.Option(exists=True, file_okay=False, help="The data folder that the shipped questions are about.")
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write the model to.")],
    articles: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="Passages in the reader's format, to count everyday words in."),
    ] = None,
) -> None:
    """Rebuild the model that tells which document a turn names. Prints its figures on unseen documents."""
    from doc2dial.training.dialogue.sets import read_conversations, read_set
    from doc2dial.training.naming.everyday import article_texts
    from doc2dial.training.naming.run import train_naming

    texts = (text for path in articles or () for text in article_texts(path))
    print_json(train_naming(read_conversations(conversations), [*map(read_set, folders)], texts, out))
