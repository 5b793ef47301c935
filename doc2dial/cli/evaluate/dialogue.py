"""`doc2dial evaluate dialogue`."""

import typer

app = typer.Typer()
