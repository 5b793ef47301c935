"""`doc2dial train words`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import complain

app = typer.Typer()


@app.command()
def words(
    folders: Annotated[list[Path], typer.Argument(exists=True, file_okay=False, help="English documents.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The file to write.")],
) -> None:
    """Rebuild the list of ordinary English words, by which documents' proper names are found."""
    from doc2dial.training.common_words import common_stems, read_all

    stems = common_stems(read_all(folders))
    out.write_text("".join(f"{stem}\n" for stem in stems), encoding="utf-8")
    complain(f"Wrote {len(stems)} word stems to {out}.")
