"""`doc2dial train dialogue`."""

import typer

app = typer.Typer()
