"""The `diff` command."""

from typing import TYPE_CHECKING, Annotated

import typer

from doc2dial.cli.common import JsonOption, LibraryOption, print_json
from doc2dial.cli.progress import say
from doc2dial.core.terminal import printable

if TYPE_CHECKING:
    from doc2dial.core.difference import ClauseChange, Difference, FactChange, Hunk
    from doc2dial.library import Edition

app = typer.Typer()


@app.command()
def diff(
    old: Annotated[
        str, typer.Argument(help="A document, by key, name or path. Alone, it is compared with its previous version.")
    ],
    new: Annotated[str | None, typer.Argument(help="Another document, or another version's key.")] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show which clauses and facts differ between two versions or two documents."""
    from doc2dial.core.difference import difference_json
    from doc2dial.core.document_json import edition_json
    from doc2dial.library import Library

    with Library(library, create=False) as opened:
        after = opened.find(new or old)
        before = opened.find(old) if new else opened.previous(after.key)
        difference = opened.diff(before.key, after.key)
    if as_json:
        print_json({"old": edition_json(before), "new": edition_json(after)} | difference_json(difference))
    else:
        _print_difference(before, after, difference)


def _print_difference(old: "Edition", new: "Edition", difference: "Difference") -> None:
    say(f"--- {old.name}, version {old.version}\n+++ {new.name}, version {new.version}")
    for change in difference.clauses:
        _print_clause(change)
    if difference.facts:
        say("\nFacts")
    for fact in difference.facts:
        _print_fact(fact)
    if not difference.clauses and not difference.facts:
        say("No clause or fact differs.")


def _print_clause(change: "ClauseChange") -> None:
    sides = [section for section in (change.old, change.new) if section]
    named = sides if change.heading_changed or change.kind == "moved" else sides[-1:]
    places = dict.fromkeys(" › ".join(section.path) or "(opening)" for section in named)
    say(f"\n{change.kind}: {' → '.join(places)}  p. {sides[-1].page}")
    if len(sides) == 1 and sides[0].text:
        say(f"  {_flat(sides[0].text)}")
    for hunk in change.hunks():
        typer.echo(f"  {_marked(sides[0].text, sides[1].text, hunk)}")


def _print_fact(fact: "FactChange") -> None:
    if len(fact.old) == len(fact.new) == 1:
        say(f"  {fact.relation}: {fact.old[0]} → {fact.new[0]}")
    else:
        lines = [*(f"- {value}" for value in fact.old), *(f"+ {value}" for value in fact.new)]
        say("\n    ".join([f"  {fact.relation}:", *lines]))


def _marked(old: str, new: str, hunk: "Hunk") -> str:
    """The new text around some edits, with [-deleted-] and {+inserted+} words."""
    parts = ["… "] if hunk.new.start else []
    position = hunk.new.start
    for was, now in hunk.edits:
        parts.append(_flat(new[position : now.start]))
        parts += [typer.style(f"[-{_flat(was.of(old))}-]", fg="red")] if was.end > was.start else []
        parts += [typer.style(f"{{+{_flat(now.of(new))}+}}", fg="green")] if now.end > now.start else []
        position = now.end
    return "".join([*parts, _flat(new[position : hunk.new.end]), " …" if hunk.new.end < len(new) else ""])


def _flat(text: str) -> str:
    return printable(text).replace("\n", " ")
