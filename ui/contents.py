"""A document's table of contents, unfolded only along one path, so that it stays small however long the document."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass

from doc2dial.core.document import Document, Section

SIBLINGS_AT_ONCE = 120


@dataclass(frozen=True, slots=True)
class Node:
    """`branch` is None while the node is folded."""

    section: Section
    has_children: bool
    branch: "Branch | None"


@dataclass(frozen=True, slots=True)
class Branch:
    """Some of a section's children: those from position `start` up to `end`, of `total`."""

    parent: int | None
    nodes: list[Node]
    start: int
    end: int
    total: int


class Contents:
    def __init__(self, document: Document) -> None:
        self.sections = document.sections
        self.children: dict[int | None, list[int]] = defaultdict(list)
        for section in document.sections:
            self.children[section.parent].append(section.index)

    def path_to(self, index: int) -> list[int]:
        """The sections from the top down to this one."""
        parent = self.sections[index].parent
        return [index] if parent is None else [*self.path_to(parent), index]

    def unfolded(self, path: list[int], parent: int | None = None) -> Branch:
        """The children of `parent` around the path's first section, and so on down the path."""
        siblings = self.children[parent]
        position = bisect_left(siblings, path[0]) if path else 0
        start = max(0, min(position - SIBLINGS_AT_ONCE // 2, len(siblings) - SIBLINGS_AT_ONCE))
        return self.branch(parent, start, start + SIBLINGS_AT_ONCE, path)

    def branch(self, parent: int | None, start: int, end: int, path: list[int]) -> Branch:
        siblings = self.children[parent]
        start = max(0, start)
        shown = siblings[start : min(end, start + SIBLINGS_AT_ONCE)]
        nodes = []
        for index in shown:
            has_children = index in self.children
            below = self.unfolded(path[1:], index) if has_children and path[:1] == [index] else None
            nodes.append(Node(self.sections[index], has_children, below))
        return Branch(parent, nodes, start, start + len(shown), len(siblings))
