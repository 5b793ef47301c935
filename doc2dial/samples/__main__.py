"""`python -m doc2dial.samples FOLDER`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.samples import write_samples


def main(folder: Annotated[Path, typer.Argument(file_okay=False, writable=True)]) -> None:
    """Write the sample PDFs to a folder."""
    for path in write_samples(folder):
        typer.echo(path)


if __name__ == "__main__":
    typer.run(main)
