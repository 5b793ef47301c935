"""Commands that serve."""

import typer

app = typer.Typer()
