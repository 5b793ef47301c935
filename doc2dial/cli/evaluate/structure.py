"""`doc2dial evaluate structure`."""

import typer

app = typer.Typer()
