"""A document as an outline or Markdown."""

import re
from collections.abc import Iterator, Sequence

from doc2dial.core.blocks import Cell
from doc2dial.core.document import Document

_DEEPEST = 6
_SHOWN_CHARACTERS = 70
_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<|]|&(?=#?\w+;)")
_LINE_MARKUP = re.compile(r"^ *(\d*)([#>+=~-]|(?<=\d)[.)](?= ))")


def as_outline(document: Document) -> str:
    """The heading tree with pages, and each section's facts under it."""
    facts: dict[int, list[str]] = {}
    for fact in document.facts:
        words = fact.value or " ".join(fact.words(document.sections[fact.section], fact.object).split())
        shown = words if len(words) <= _SHOWN_CHARACTERS else f"{words[:_SHOWN_CHARACTERS]}…"
        facts.setdefault(fact.section, []).append(f"· {fact.relation}: {shown}")
    lines = [f"{document.title}  ({document.source})"]
    for section in document.sections:
        indent = "  " * len(section.path)
        if section.path:
            lines.append(f"{indent}{section.heading}" + (f"  p. {section.page}" if document.pages else ""))
        lines += [f"{indent}  {line}" for line in facts.get(section.index, [])]
    return "\n".join(lines) + "\n"


def as_markdown(document: Document) -> str:
    return "\n\n".join(_paragraphs(document)) + "\n"


def _paragraphs(document: Document) -> Iterator[str]:
    yield f"# {_escaped(document.title)}"
    for section in document.sections:
        if section.path:
            yield f"{'#' * min(len(section.path) + 1, _DEEPEST)} {_escaped(section.heading)}"
        position = 0
        for cells in filter(None, section.tables):
            # Whole lines: the break beside an empty first or last cell belongs to no cell.
            start = section.text.rfind("\n", 0, min(cell.start for cell in cells)) + 1
            yield from _lines(section.text[position:start])
            yield _table(section.text, cells)
            position = f"{section.text}\n".find("\n", min(max(cell.end for cell in cells), len(section.text)))
        yield from (
            line for line in _lines(section.text[position:]) if section.path or line != _escaped(document.title)
        )


def _escaped(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def _lines(text: str) -> list[str]:
    return [_LINE_MARKUP.sub(r"\1\\\2", _escaped(line.strip())) for line in text.split("\n") if line.strip()]


def _table(text: str, cells: Sequence[Cell]) -> str:
    """Markdown has no merged cells, so their text stands in the first place that they cover."""
    width = max(cell.column + cell.columns for cell in cells)
    grid = [[""] * width for _ in range(max(cell.row for cell in cells) + 1)]
    for cell in cells:
        grid[cell.row][cell.column] = _escaped(" ".join(text[cell.start : cell.end].split()))
    grid.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row)} |" for row in grid)
