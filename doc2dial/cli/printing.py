"""The list of documents, laid out for people."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from doc2dial.cli.progress import say

if TYPE_CHECKING:
    from doc2dial.library import Edition


def print_editions(editions: Sequence["Edition"]) -> None:
    """Documents of one name are told apart by their paths."""
    names = Counter(name for name, _ in {(each.name, each.document) for each in editions})
    width = max((len(each.collection) for each in editions), default=0)
    say(f"{'key':>7} {'version':>7} {'pages':>6} {'facts':>6}  {'added':10}  {'collection':{width}}  document")
    for each in editions:
        name = each.path if each.path and names[each.name] > 1 else each.name
        numbers = f"{each.key:7} {each.version:7} {each.pages:6} {each.facts:6}  {each.added_at.astimezone():%Y-%m-%d}"
        tags = f"  [{', '.join(each.tags)}]" if each.tags else ""
        say(f"{numbers}  {each.collection:{max(width, len('collection'))}}  {name}  ({each.title}){tags}")
