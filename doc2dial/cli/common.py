"""Options and output that commands share."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

LibraryOption = Annotated[Path | None, typer.Option("--library", "-l", help="The library's folder.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
WorkersOption = Annotated[int | None, typer.Option(min=1, help="Processes to use. All cores by default.")]
SchemaOption = Annotated[
    str | None, typer.Option(help="A schema's name or TOML file, or 'none'. Chosen for each document by default.")
]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text from a document or a user, without the control characters that a terminal would obey."""
    return _CONTROL.sub("", text)


def print_json(value: object) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    typer.echo(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def complain(message: str) -> None:
    print(printable(message), file=sys.stderr)
