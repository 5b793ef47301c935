"""The `doc2dial` command: its groups, and how expected failures end."""

import gc
import os
import sys
from io import TextIOWrapper

import typer

from doc2dial.cli import (
    ask,
    corrections,
    diff,
    evaluate,
    facts,
    ingest,
    models,
    parse,
    rename,
    review,
    serve,
    table,
    tags,
    train,
    upkeep,
    user,
)
from doc2dial.cli.common import complain
from doc2dial.core.errors import Doc2DialError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at the default of 700, the collector takes a tenth of starting up

app = typer.Typer(
    help="Ask a library of long documents, and see the clause that answers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (ingest, ask, serve, parse, facts, rename, tags, upkeep, diff, corrections, review, models):
    app.add_typer(module.app)
app.add_typer(table.app, name="table")
app.add_typer(user.app, name="user")
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")


def main() -> None:
    # NumPy's products are small here, and its idle threads would spin on the cores that the models need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # On Windows a pipe or a file gets the system's code page, which may have no Chinese.
        if isinstance(stream, TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        app(prog_name="doc2dial")
    except Doc2DialError as error:
        complain(str(error))
        sys.exit(1)
