"""`doc2dial train`."""

import typer

from doc2dial.cli.train import dialogue, facts, generate, naming, reader, stance, structure, words

app = typer.Typer(help="Train a model on your own data.", no_args_is_help=True)
for module in (generate, structure, facts, reader, dialogue, naming, stance, words):
    app.add_typer(module.app)
