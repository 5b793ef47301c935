"""Commands that tag documents, and list what they can be filtered by."""

from typing import Annotated

import typer

from doc2dial.cli.common import JsonOption, LibraryOption, complain, print_json
from doc2dial.cli.progress import say

app = typer.Typer()


@app.command()
def tag(
    documents: Annotated[list[str], typer.Argument(help="Documents, by key, name or path, or an ingested folder.")],
    library: LibraryOption = None,
    add: Annotated[list[str] | None, typer.Option("--add", "-a", help="A tag to put on. May be repeated.")] = None,
    remove: Annotated[list[str] | None, typer.Option(help="A tag to take off. May be repeated.")] = None,
    from_folders: Annotated[
        bool, typer.Option("--from-folders", help="Tag each with the names of its folders, below the one given.")
    ] = False,
) -> None:
    """Put tags on documents, or take them off. Tags outlive a re-index and a new version."""
    from doc2dial.library import Library

    if not (add or remove or from_folders):
        raise typer.BadParameter("Give --add TAG, --remove TAG or --from-folders.")
    with Library(library, create=False) as opened:
        changed = opened.tag(*documents, add=add or (), remove=remove or (), from_folders=from_folders)
    complain(f"Documents whose tags changed: {changed:,}.")


@app.command()
def tags(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """List the tags, kinds and publishers, with how many documents have each."""
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        facets = opened.facets()._asdict()
    if as_json:
        return print_json(facets)
    for name, counts in facets.items():
        say(f"{name.capitalize()}:{'' if counts else ' none'}")
        for value, count in counts.items():
            say(f"{count:7,}  {value}")
    return None
