"""Commands that keep a library."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from doc2dial.cli.common import JsonOption, LibraryOption, WorkersOption, complain, confirm, print_json
from doc2dial.cli.filters import with_filter
from doc2dial.cli.ingest import RayOption
from doc2dial.cli.printing import print_editions
from doc2dial.cli.progress import print_report, progress_bar, say
from doc2dial.core.paths import shown
from doc2dial.core.report import Stage

if TYPE_CHECKING:
    from doc2dial.library import Filter

app = typer.Typer()

_BY = "by key, name or path"


@app.command("list")
@with_filter
def list_documents(
    search: Annotated[str, typer.Argument(help="Words that must be in the name or title.", show_default=False)] = "",
    library: LibraryOption = None,
    versions: Annotated[bool, typer.Option("--versions", help="Show earlier versions too.")] = False,
    failures: Annotated[bool, typer.Option("--failures", help="Show the files that did not go in instead.")] = False,
    removed: Annotated[bool, typer.Option("--removed", help="Show the removed documents instead.")] = False,
    as_json: JsonOption = False,
    *,
    filter: "Filter",
) -> None:
    """List the documents."""
    from doc2dial.core.document_json import edition_json, failure_json
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        failed = opened.failures()
        editions = [] if failures else opened.documents(search, removed=removed, within=opened.narrowed(None, filter))
        if versions:
            editions = [each for one in editions for each in (opened.versions(one.key) if one.version > 1 else [one])]
    if as_json:
        for line in map(failure_json, failed) if failures else map(edition_json, editions):
            print_json(line)
    elif failures:
        say("\n".join(f"{each.path or each.name}: {each.cause}" for each in failed) or "No file has failed.")
    else:
        print_editions(editions)
        if failed:
            complain(f"Files that did not go in: {len(failed):,}. --failures shows why.")


@app.command()
def remove(
    documents: Annotated[list[str], typer.Argument(help=f"Documents, {_BY}, or a folder that was ingested.")],
    library: LibraryOption = None,
    purge: Annotated[bool, typer.Option("--purge", help="Delete every version from the library's disk.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Purge without asking.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Take documents out of the library. Your own files are never touched."""
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        if purge and not yes:
            for each in opened.remove(*documents, purge=True, dry_run=True).outcomes:
                complain(shown(each.path or each.name))
            confirm("Delete their versions, corrections and quoted answers for good?", "purged")
        report = opened.remove(*documents, purge=purge)
    print_report(report, as_json, name_all=True)


@app.command()
def reinstate(
    documents: Annotated[list[str], typer.Argument(help=f"Removed documents, {_BY}, or their folder.")],
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring back removed documents, from what the library has stored of them."""
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        report = opened.reinstate(*documents)
    print_report(report, as_json)
    raise typer.Exit(bool(report.failures))


@app.command()
def move(
    documents: Annotated[list[str], typer.Argument(help=f"Documents, {_BY}, or a folder that was ingested.")],
    collection: Annotated[str, typer.Option(help="The collection to put them in.")],
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put documents in another collection, which decides who may read them."""
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        print_report(opened.move(*documents, collection=collection), as_json)


@app.command()
def reindex(
    documents: Annotated[list[str] | None, typer.Argument(help=f"Only these, {_BY}.", show_default=False)] = None,
    library: LibraryOption = None,
    stage: Annotated[Stage | None, typer.Option(help="Redo this stage and the later ones, stale or not.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Redo every stage, stale or not.")] = False,
    workers: WorkersOption = None,
    ray: RayOption = None,
    as_json: JsonOption = False,
) -> None:
    """Redo the stages whose model, schema or code has changed, from the stored originals."""
    from doc2dial.library import Library

    with Library(library, create=False, workers=workers) as opened, progress_bar() as show:
        report = opened.reindex(*documents or (), stage=Stage.READING if everything else stage, ray=ray, progress=show)
    print_report(report, as_json)
    raise typer.Exit(bool(report.failures))


@app.command()
def check(
    library: LibraryOption = None,
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild whatever can be made again.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Verify the database, the originals and the indexes against each other."""
    from doc2dial.library import Library

    with Library(library, create=False) as opened, progress_bar() as show:
        found = opened.check(repair=repair, progress=show)
    groups = {"repaired": found.repaired, "problems": found.problems, "notes": found.notes}
    if as_json:
        print_json({"ok": not found.problems, "documents": found.documents, **groups})
    else:
        for label, lines in zip(("Repaired", "Problem", "Note"), groups.values(), strict=True):
            for line in lines:
                say(f"{label}: {line}")
        advice = "These could not be repaired." if repair else "`doc2dial check --repair` rebuilds what is derived."
        say(advice if found.problems else f"The library is sound. Documents: {found.documents:,}.")
    raise typer.Exit(bool(found.problems))


@app.command()
def backup(folder: Annotated[Path, typer.Argument(help="A new folder.")], library: LibraryOption = None) -> None:
    """Copy the library as it is at one moment, even while it is in use."""
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        _copied(opened.backup(folder), f"Backed up to {folder}.")


@app.command()
def restore(
    folder: Annotated[Path, typer.Argument(help="A backup.")],
    library: LibraryOption = None,
    database: Annotated[str | None, typer.Option(metavar="URL", help="An empty PostgreSQL database to use.")] = None,
) -> None:
    """Make a new library from a backup, in SQLite or PostgreSQL."""
    from doc2dial.library import Library

    _copied(Library.restore(folder, library, database=database), f"Restored from {folder}.")


def _copied(lost: list[str], message: str) -> None:
    for name in lost:
        complain(f"{name}: its original is missing or damaged, so only its text was copied. Run `doc2dial check`.")
    complain(message)
    raise typer.Exit(bool(lost))
