"""`doc2dial train structure`."""

from pathlib import Path
from typing import Annotated

import typer

from doc2dial.cli.common import WorkersOption, complain

app = typer.Typer()


@app.command()
def structure(
    folders: Annotated[
        list[Path],
        typer.Argument(
            exists=True, file_okay=False, help="Documents with bookmarks, tags, heading styles or JSON labels."
        ),
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder to write the model to.")],
    start: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A model to go on from, if not the shipped.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Train a compact model from nothing.")] = False,
    backbone: Annotated[str | None, typer.Option(help="Train the full size on this Hugging Face encoder.")] = None,
    pretrain_steps: Annotated[int, typer.Option(min=0, help="Steps of pre-training, which needs no labels.")] = 0,
    steps: Annotated[int, typer.Option(min=0, help="Steps of fine-tuning.")] = 300,
    batch: Annotated[int, typer.Option(min=1, help="Stretches of about 70 blocks in a step.")] = 8,
    learning_rate: Annotated[float | None, typer.Option(min=0, help="Chosen by the model's size by default.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed and data give the same model.")] = 0,
    layout: Annotated[bool, typer.Option(help="Give a new model 2D layout embeddings.")] = True,
    block_positions: Annotated[bool, typer.Option(help="Give a new model page and inner-layout embeddings.")] = True,
    trees: Annotated[bool, typer.Option(help="Train boosted trees to work beside the network.")] = True,
    words: Annotated[
        str | None, typer.Option(help="Give a new compact model word vectors from this Hugging Face encoder.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(exists=True, file_okay=False, help="A folder only to pre-train on, bookmarks or not. Repeatable."),
    ] = None,
    workers: WorkersOption = None,
) -> None:
    """Train the model that finds headings and their tree. Run it again to go on after an interruption."""
    from doc2dial.core.limits import Limits
    from doc2dial.training.labels import read_folders
    from doc2dial.training.structure.plan import StructurePlan, check

    plan = StructurePlan(
        start, new, backbone, pretrain_steps, steps, batch, learning_rate, seed, layout, block_positions, trees, words
    )
    check(plan, out)
    failed: list[Path] = []

    def report(path: Path, error: Exception) -> None:
        failed.append(path)
        complain(f"{path}: {error}")

    documents = [read_folders([folder], Limits(), workers, report) for folder in dict.fromkeys(folders)]
    documents.append([each._replace(headings=()) for each in read_folders(unlabelled or (), Limits(), workers, report)])
    from doc2dial.training.structure.run import train_structure

    learnt, read = train_structure(documents, out, plan), sum(map(len, documents))
    complain(f"Learnt headings from {learnt} of {read} documents. To use it, set structure_model to {out}.")
    raise typer.Exit(1 if failed else 0)
