"""`doc2dial train stance`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import print_json

app = typer.Typer()


@app.command()
def stance(
    data: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="The data folder that the shipped labels are about.")
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write the model to.")],
) -> None:
    """Rebuild the model that tells cover from exclusion. Prints its accuracy on unseen documents."""
    from doc2dial.training.stance.examples import LABELS, read_document, read_examples
    from doc2dial.training.stance.fitting import cross_validated, fit

    examples = list(read_examples(LABELS, lambda path: read_document(data / path)))
    fit(examples).save(out)
    print_json({"examples": len(examples), "accuracy": cross_validated(examples)})
