"""The parse command."""

import typer

app = typer.Typer()
