"""`doc2dial train reader`."""

import typer

app = typer.Typer()
