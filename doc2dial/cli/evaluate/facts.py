"""`doc2dial evaluate facts`."""

import typer

app = typer.Typer()
