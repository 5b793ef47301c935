"""Options and output that commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from doc2dial.core.errors import InputError
from doc2dial.core.terminal import json_text, printable

LibraryOption = Annotated[Path | None, typer.Option("--library", "-l", help="The library's folder.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
WorkersOption = Annotated[int | None, typer.Option(min=1, help="Processes to use. All cores by default.")]
SchemaOption = Annotated[
    str | None, typer.Option(help="A schema's name or TOML file, or 'none'. Chosen for each document by default.")
]


def print_json(value: object) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    typer.echo(json_text(value).encode(errors="replace"))


def complain(message: str) -> None:
    print(printable(message), file=sys.stderr)


def confirm(question: str, done: str) -> None:
    """Ask before something is destroyed, and end the command unless the answer is yes. `done` is as "purged"."""
    if not sys.stdin.isatty():
        raise InputError(f"Nothing was {done}, as there is no terminal to ask on. Add --yes to go ahead.")
    typer.confirm(printable(question), abort=True, err=True)
