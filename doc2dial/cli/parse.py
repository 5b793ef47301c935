"""The parse command."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from doc2dial.cli.common import JsonOption, SchemaOption, WorkersOption, complain
from doc2dial.core.errors import Doc2DialError, InputError
from doc2dial.core.schema import NO_SCHEMA
from doc2dial.core.terminal import json_text, printable

if TYPE_CHECKING:
    from doc2dial.extraction.recipe import Recipe

app = typer.Typer()


@dataclass(frozen=True)
class _Job:
    number: int
    file: Path
    drawing: Path | None


@app.command()
def parse(
    files: Annotated[list[Path], typer.Argument(help="PDFs, images, office files, web pages, mail or text.")],
    as_json: JsonOption = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the whole document as Markdown.")] = False,
    draw: Annotated[
        Path | None,
        typer.Option(
            help="Draw the blocks, their order and the tree on the pages: to a .pdf, or as images in a folder."
        ),
    ] = None,
    schema: SchemaOption = None,
    workers: WorkersOption = None,
) -> None:
    """Print each file's heading tree and facts, without a library."""
    from doc2dial.core.settings import load_settings
    from doc2dial.extraction.recipe import Recipe
    from doc2dial.extraction.workers import run_isolated

    if as_json and markdown:
        raise typer.BadParameter("Choose one of --json and --markdown.")
    settings = load_settings(fact_schema=schema, workers=workers)
    if schema and schema != NO_SCHEMA:
        from doc2dial.extraction.facts import named_schema

        named_schema(schema, settings.all_schema_folders)  # one message, rather than one for each file
    work = partial(_parse, Recipe.of(settings), "json" if as_json else "markdown" if markdown else "tree")
    jobs = [_Job(number, file, _drawing(draw, files, number)) for number, file in enumerate(files)]
    done: dict[int, str | Doc2DialError] = {}
    printed, failed = 0, False
    for job, result in run_isolated(work, jobs, settings.workers, settings.limits.seconds_per_file):
        done[job.number] = result
        while (output := done.pop(printed, None)) is not None:
            if isinstance(output, Doc2DialError):
                complain(f"{files[printed]}: {output}")
                failed = True
            else:
                typer.echo(output.encode(errors="replace"))
            printed += 1
    raise typer.Exit(failed)


def _drawing(out: Path | None, files: list[Path], number: int) -> Path | None:
    if out is None:
        return None
    if len(files) > 1:
        name = f"{number + 1}-{files[number].stem}"
        out = out.with_stem(f"{out.stem}-{name}") if out.suffix.lower() == ".pdf" else out / name
    if out.exists() and any(file.exists() and out.samefile(file) for file in files):
        raise typer.BadParameter(f"The drawing would overwrite {out}. Give --draw another name.")
    return out


def _parse(recipe: "Recipe", form: Literal["json", "markdown", "tree"], job: _Job) -> str:
    from doc2dial.core.document_json import document_json
    from doc2dial.extraction import output
    from doc2dial.extraction.pipeline import extract
    from doc2dial.extraction.readers import check_file, read
    from doc2dial.extraction.readers.linked import content_of

    if job.file.is_dir():
        raise InputError("This is a folder. Name the files in it, or add it to a library with `doc2dial ingest`.")
    check_file(job.file.name, job.file.stat().st_size, recipe.limits)
    reading = read(job.file.name, content_of(job.file), recipe.limits)
    document = extract(job.file.name, reading, recipe)
    if job.drawing:
        from doc2dial.extraction.draw import draw

        draw(job.file, reading, document, job.drawing)
    if form == "json":
        return json_text(document_json(document))
    return printable(output.as_markdown(document) if form == "markdown" else output.as_outline(document))
