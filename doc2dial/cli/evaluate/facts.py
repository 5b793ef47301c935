"""`doc2dial evaluate facts`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import JsonOption, SchemaOption, print_json
from doc2dial.core.terminal import printable

app = typer.Typer()


@app.command()
def facts(
    folders: Annotated[
        list[Path], typer.Argument(exists=True, file_okay=False, help="Documents, each with a JSON file of labels.")
    ],
    schema: SchemaOption = None,
    model: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A trained model. The shipped one by default.")
    ] = None,
    benchmarks: Annotated[
        bool, typer.Option("--benchmarks", help="The folder is the benchmarks' data: score our own labels, as JSON.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Score extracted facts against labels: F1, strict F1, precision and recall, and F1 for each relation."""
    from doc2dial.core.settings import load_settings
    from doc2dial.evaluation.facts import evaluate
    from doc2dial.extraction.recipe import Recipe

    recipe = Recipe.of(load_settings())
    recipe = replace(recipe, schema=schema or recipe.schema, facts_model=model or recipe.facts_model)
    if benchmarks:
        from doc2dial.training.facts.benchmarks import evaluate_on_benchmarks

        for folder in folders:
            for figures in evaluate_on_benchmarks(folder, recipe):
                print_json(figures)
        return
    figures = evaluate(folders, recipe)
    if as_json:
        print_json(figures)
        return
    relations = {f"  {name}": value for name, value in figures.pop("by_relation").items()}
    typer.echo(printable("\n".join(f"{name:<32}{value:>7}" for name, value in (figures | relations).items())))
