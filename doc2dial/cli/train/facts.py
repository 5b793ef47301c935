"""`doc2dial train facts`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import SchemaOption, complain, print_json

app = typer.Typer()


@app.command()
def facts(
    folders: Annotated[
        list[Path],
        typer.Argument(exists=True, file_okay=False, help="Documents, each with a JSON file of labels or without."),
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write the model to.")],
    schema: SchemaOption = None,
    backbone: Annotated[str | None, typer.Option(help="Train the full size on this Hugging Face encoder.")] = None,
    steps: Annotated[int, typer.Option(min=1, help="Steps for each tagger.")] = 2000,
    folds: Annotated[int, typer.Option(min=2, help="Folds for the held-out scores; each costs one more tagger.")] = 3,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed and data give the same model.")] = 0,
    ablations: Annotated[bool, typer.Option("--ablations", help="Also print F1 with each part left out.")] = False,
    benchmarks: Annotated[
        bool, typer.Option("--benchmarks", help="The folder is the benchmarks' data: train the shipped model.")
    ] = False,
) -> None:
    """Train the model that finds facts. Run it again to go on after an interruption."""
    from doc2dial.core.settings import load_settings
    from doc2dial.extraction.recipe import Recipe
    from doc2dial.training.facts.benchmarks import train_on_benchmarks
    from doc2dial.training.facts.tagger import TaggerPlan
    from doc2dial.training.facts.train import train

    recipe = replace(Recipe.of(load_settings()), schema=schema)
    plan = TaggerPlan(steps, folds, seed, backbone, ablations)
    if benchmarks and len(folders) > 1:
        raise typer.BadParameter("--benchmarks takes one folder.")
    print_json(train_on_benchmarks(folders[0], out, recipe, plan) if benchmarks else train(folders, out, recipe, plan))
    complain(f"To use the model, set facts_model to {out} and run `doc2dial reindex`.")
