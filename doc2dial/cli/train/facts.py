"""`doc2dial train facts`."""

import typer

app = typer.Typer()
