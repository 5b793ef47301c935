"""The rename command."""

from typing import TYPE_CHECKING, Annotated

import typer

from doc2dial.cli.common import JsonOption, LibraryOption, print_json
from doc2dial.cli.progress import say
from doc2dial.core.errors import InputError

if TYPE_CHECKING:
    from doc2dial.library import Edition

app = typer.Typer()


@app.command()
def rename(
    document: Annotated[str, typer.Argument(help="The document's key, file name or path.")],
    name: Annotated[str | None, typer.Argument(help="The name that lists and answers show.")] = None,
    library: LibraryOption = None,
    alias: Annotated[list[str] | None, typer.Option(help="Another name that people use. May be repeated.")] = None,
    remove_alias: Annotated[list[str] | None, typer.Option(help="An alias to take away. May be repeated.")] = None,
    publisher: Annotated[str | None, typer.Option(help="The company or authority that issued it.")] = None,
    date: Annotated[str | None, typer.Option(help="As 2024 or 2024-05-20. It puts editions in order.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="First go back to the names found in the file.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Change a document's name and aliases, or show them. Changes outlive a re-index and a new version."""
    from doc2dial.core.document_json import edition_json
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        edition = opened.reset_name(document) if reset else opened.find(document)
        aliases = _aliases(edition, alias or [], remove_alias or [])
        if any(value is not None for value in (name, aliases, publisher, date)):
            edition = opened.rename(edition.key, name, aliases=aliases, publisher=publisher, date=date)
    if as_json:
        print_json(edition_json(edition))
    else:
        _print_identity(edition)


def _aliases(edition: "Edition", added: list[str], removed: list[str]) -> list[str] | None:
    known = edition.identity.aliases
    if unknown := [alias for alias in removed if alias not in known]:
        raise InputError(f"{edition.name} has no alias {unknown[0]}. It has: {'; '.join(known) or 'none'}.")
    return [alias for alias in (*added, *known) if alias not in removed] if added or removed else None


def _print_identity(edition: "Edition") -> None:
    identity = edition.identity
    newer = f"{edition.newer_editions} newer" if edition.newer_editions else "this is the newest"
    fields = {
        "name": edition.title,
        "file": edition.name,
        "publisher": identity.publisher,
        "parties": "; ".join(identity.parties),
        "kind": identity.kind,
        "edition": identity.edition,
        "date": identity.date,
        "editions": "" if edition.series is None else newer,
        "aliases": "; ".join(identity.aliases),
    }
    for label, value in fields.items():
        if value:
            say(f"{label:10} {value}")
