"""The facts command."""

import typer

app = typer.Typer()
