"""`doc2dial models`."""

import typer

from doc2dial.cli.common import LibraryOption

app = typer.Typer()


@app.command()
def models(library: LibraryOption = None) -> None:
    """Download and prepare every model now, for a machine that will be offline."""
    from doc2dial.core.settings import load_settings
    from doc2dial.library.models import prepare_models

    folders = prepare_models(load_settings(library))
    typer.echo("The models are ready. To work offline on another machine, copy these folders to it:")
    for variable, folder in folders.items():
        typer.echo(f"  {folder}  (or put it anywhere and set {variable})")
