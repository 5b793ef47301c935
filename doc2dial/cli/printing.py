"""The list of documents and a difference, laid out for people."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from doc2dial.cli.progress import say
from doc2dial.core.terminal import printable

if TYPE_CHECKING:
    from doc2dial.core.difference import ClauseChange, Difference
    from doc2dial.core.document import Section
    from doc2dial.library import Edition

_CONTEXT_CHARACTERS, _SHOWN_CHARACTERS = 50, 300


def print_editions(editions: Sequence["Edition"]) -> None:
    """Documents of one name are told apart by their paths."""
    names = Counter(name for name, _ in {(each.name, each.document) for each in editions})
    width = max((len(each.collection) for each in editions), default=0)
    say(f"{'key':>7} {'version':>7} {'pages':>6} {'facts':>6}  {'added':10}  {'collection':{width}}  document")
    for each in editions:
        name = each.path if each.path and names[each.name] > 1 else each.name
        numbers = f"{each.key:7} {each.version:7} {each.pages:6} {each.facts:6}  {each.added_at.astimezone():%Y-%m-%d}"
        say(f"{numbers}  {each.collection:{max(width, len('collection'))}}  {name}  ({each.title})")


def print_difference(old: "Edition", new: "Edition", difference: "Difference") -> None:
    say(f"--- {old.name}, version {old.version}\n+++ {new.name}, version {new.version}")
    for change in difference.clauses:
        places = dict.fromkeys(" › ".join(each.path) or "(opening)" for each in (change.old, change.new) if each)
        section = change.new or change.old
        say(f"\n{change.kind}: {' → '.join(places)}" + (f"  p. {section.page}" if section else ""))
        if change.old and change.new:
            _print_edits(change.old, change.new, change)
        elif section and section.text:
            say(f"  {_flat(section.text[:_SHOWN_CHARACTERS])}{'…' * (len(section.text) > _SHOWN_CHARACTERS)}")
    if difference.facts:
        say("\nFacts")
    for fact in difference.facts:
        if len(fact.old) == len(fact.new) == 1:
            say(f"  {fact.relation}: {fact.old[0]} → {fact.new[0]}")
        else:
            lines = [*(f"- {value}" for value in fact.old), *(f"+ {value}" for value in fact.new)]
            say("\n    ".join([f"  {fact.relation}:", *lines]))
    if not difference.clauses and not difference.facts:
        say("No clause or fact differs.")


def _print_edits(old: "Section", new: "Section", change: "ClauseChange") -> None:
    """The new text around its edits, with [-deleted-] and {+inserted+} words."""
    parts, position = list[str](), 0
    for was, now in change.edits:
        between = new.text[position : now.start]
        if len(between) > 2 * _CONTEXT_CHARACTERS:
            between = f"{between[: _CONTEXT_CHARACTERS * bool(parts)]} … {between[-_CONTEXT_CHARACTERS:]}"
        parts.append(_flat(between))
        parts += [typer.style(f"[-{_flat(was.of(old.text))}-]", fg="red")] if was.end > was.start else []
        parts += [typer.style(f"{{+{_flat(now.of(new.text))}+}}", fg="green")] if now.end > now.start else []
        position = now.end
    if parts:
        rest = new.text[position:]
        typer.echo(f"  {''.join(parts)}{_flat(rest[:_CONTEXT_CHARACTERS])}{' …' * (len(rest) > _CONTEXT_CHARACTERS)}")


def _flat(text: str) -> str:
    return printable(text).replace("\n", " ")
