"""Commands that ask."""

import typer

app = typer.Typer()
