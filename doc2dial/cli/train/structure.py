"""`doc2dial train structure`."""

import typer

app = typer.Typer()
