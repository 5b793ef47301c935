"""`doc2dial evaluate`."""

import typer

from doc2dial.cli.evaluate import dialogue, facts, structure

app = typer.Typer(help="Score the models on labelled data.", no_args_is_help=True)
for module in (structure, facts, dialogue):
    app.add_typer(module.app)
