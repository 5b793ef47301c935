"""The `corrections` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from doc2dial.cli.common import JsonOption, LibraryOption, complain, print_json
from doc2dial.cli.progress import say
from doc2dial.core.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from doc2dial.core.corrections import Correction, ListedCorrection

app = typer.Typer()


@app.command()
def corrections(
    out: Annotated[
        Path | None,
        typer.Argument(help="Write the corrected documents and their labels here, to train on.", show_default=False),
    ] = None,
    library: LibraryOption = None,
    document: Annotated[str | None, typer.Option(help="List only this document's, by key, name or path.")] = None,
    lapsed: Annotated[bool, typer.Option("--lapsed", help="List only those whose text has changed.")] = False,
    undo: Annotated[int | None, typer.Option(metavar="ID", help="Undo the correction with this id.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List, undo or export people's corrections."""
    from doc2dial.core.corrections import correction_json
    from doc2dial.library import Library

    if out and (document or lapsed or undo is not None):
        raise InputError("An export holds every corrected document. Give a folder or the other options, not both.")
    with Library(library, create=False) as opened:
        if out:
            complain(f"Corrected documents written to {out}: {len(opened.export_corrections(out)):,}.")
            return
        listed = opened.corrections(opened.find(document).key if document else None)
        if undo is not None:
            listed = [each for each in listed if each.id == undo]
            if not listed:
                raise NotFoundError(f"There is no correction {undo}. `doc2dial corrections` shows the ids.")
            opened.undo_correction(listed[0].key, undo)
            complain(f"Undone: {_line(listed[0])}")
            return
    listed = [each for each in listed if each.lapsed or not lapsed]
    if as_json:
        for each in listed:
            print_json(correction_json(each))
    elif listed:
        say(f"{'id':>7}  {'state':6}  {'made':10}  correction")
        for each in listed:
            state = "lapsed" if each.lapsed else "holds"
            say(f"{each.id:7}  {state:6}  {each.made_at.astimezone():%Y-%m-%d}  {_line(each)}")
    else:
        say("No correction has lapsed." if lapsed else "Nothing has been corrected.")


def _line(listed: "ListedCorrection") -> str:
    place = " › ".join((listed.document, *listed.path[-1:]))
    return " ".join(f"{place}: {_effect(listed.correction)}".split()) + (f"  ({listed.author})" * bool(listed.author))


def _effect(made: "Correction") -> str:
    from doc2dial.core.corrections import HeadingCorrection

    if isinstance(made, HeadingCorrection):
        if made.level is None:
            return f"“{made.words}” is not a heading"
        return f"“{made.words}” is a heading of level {made.level}" + (f", “{made.title}”" if made.title else "")
    if made.new is None:
        return f"“{made.words}” is not {made.facts[0].relation}"
    return f"“{made.words}” is {made.new.relation}" + (f", {made.new.value}" if made.new.value else "")
