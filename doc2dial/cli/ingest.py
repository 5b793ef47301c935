"""The ingest command."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from doc2dial.cli.common import JsonOption, LibraryOption, SchemaOption, WorkersOption, complain
from doc2dial.cli.progress import print_report, progress_bar

if TYPE_CHECKING:
    from doc2dial.library import Library, Report

app = typer.Typer()

RayOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Extract on this Ray cluster.")]


@app.command()
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)],
    library: LibraryOption = None,
    collection: Annotated[str | None, typer.Option(help="Put these documents in this collection.")] = None,
    schema: SchemaOption = None,
    tag: Annotated[list[str] | None, typer.Option(help="Put this tag on these documents. May be repeated.")] = None,
    tag_folders: Annotated[bool, typer.Option("--tag-folders", help="Tag each with its subfolders' names.")] = False,
    prune: Annotated[bool, typer.Option("--prune", help="Take out documents whose files are deleted.")] = False,
    revive: Annotated[bool, typer.Option("--revive", help="Bring back documents that were removed.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep in step until stopped.")] = False,
    workers: WorkersOption = None,
    ray: RayOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add files and folders to the library, or bring it into step with them."""
    if watch and (dry_run or revive):
        raise typer.BadParameter("--watch goes with neither --dry-run nor --revive. Run those first.")
    with ExitStack() as stack:
        opened = _open(stack, library, workers, dry_run)
        if watch:
            complain("Watching for changes. Press Ctrl-C to stop.")
            reports = opened.watch(
                paths, collection, schema=schema, tags=tag or (), tag_folders=tag_folders, prune=prune, ray=ray
            )
            for number, report in enumerate(reports):
                if number == 0 or report.eventful:
                    _print(report, as_json, dry_run, prune)
            return
        with progress_bar() as show:
            report = opened.ingest(
                paths,
                collection,
                schema=schema,
                tags=tag or (),
                tag_folders=tag_folders,
                prune=prune,
                revive=revive,
                dry_run=dry_run,
                ray=ray,
                progress=show,
            )
    _print(report, as_json, dry_run, prune)
    raise typer.Exit(bool(report.failures))


def _open(stack: ExitStack, folder: Path | None, workers: int | None, dry_run: bool) -> "Library":
    """A dry run on a library that is not there yet must not make it."""
    from doc2dial.core.settings import load_settings
    from doc2dial.library import Library
    from doc2dial.store.opening import exists

    settings = load_settings(folder, workers=workers)
    if dry_run and not exists(settings):
        stand_in = {"library": Path(stack.enter_context(TemporaryDirectory())), "database": None}
        settings = settings.model_copy(update=stand_in | {"schema_folders": settings.all_schema_folders})
    return stack.enter_context(Library(settings))


def _print(report: "Report", as_json: bool, dry_run: bool, prune: bool) -> None:
    from doc2dial.library import Change

    if report.counts[Change.MISSING] and not prune:
        report.notes.append("Documents whose files are missing still answer. Add --prune to take them out.")
    if report.counts[Change.REMOVED]:
        report.notes.append("Documents that were removed stay out. To bring one back, name its file or add --revive.")
    if dry_run:
        report.notes.append("This was a dry run: nothing was changed.")
    print_report(report, as_json, name_all=dry_run)
