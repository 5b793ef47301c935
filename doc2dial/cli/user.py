"""Commands that manage accounts."""

import typer

app = typer.Typer(help="Manage readers, admins and API tokens.")
