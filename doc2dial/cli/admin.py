"""Commands that keep a library."""

import typer

app = typer.Typer()
