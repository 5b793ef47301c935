"""Cutting a file's blocks into sections at its headings. Every character keeps its place on the page."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from doc2dial.core.blocks import Block, Cell, Kind, Run
from doc2dial.core.document import Section
from doc2dial.core.text import trimmed
from doc2dial.extraction.structure.outline import ROOT, Outline, parents_of

# What parts a run-in heading from its body belongs to neither.
_PARTING = re.compile(r"\s*(?:[.:：。—–]|-+(?=\s))?\s*")
_HEADING_TAIL = " .:：。—–-\u3000"


class Joined(NamedTuple):
    text: str
    runs: tuple[Run, ...]
    tables: tuple[tuple[Cell, ...], ...]


def sections_of(outline: Outline) -> tuple[Section, ...]:
    blocks = outline.blocks
    starts = [*(heading.block for heading in outline.headings), len(blocks)]
    opening = _body(blocks[: starts[0]])
    sections = [Section(0, (), opening.text, runs=opening.runs, tables=opening.tables)] if opening.text else []
    offset = len(sections)
    parents = parents_of([heading.level for heading in outline.headings])
    for heading, parent, stop in zip(outline.headings, parents, starts[1:], strict=True):
        lead, rest = cut(blocks[heading.block], heading.end)
        body = _body([rest, *blocks[heading.block + 1 : stop]])
        above = sections[parent + offset] if parent != ROOT else None
        sections.append(
            Section(
                index=len(sections),
                path=(*(above.path if above else ()), heading.shown or lead.text.replace("\n", " ")),
                text=body.text,
                level=heading.level,
                parent=above.index if above else None,
                page=lead.page,
                runs=body.runs,
                heading_runs=() if heading.shown else lead.runs,
                tables=body.tables,
                printed=lead.text.replace("\n", " ") if heading.shown else None,
            )
        )
    return tuple(sections)


def cut(block: Block, end: int) -> tuple[Block, Block]:
    """The heading that ends at this offset, and the body that runs in after it."""
    parting = _PARTING.match(block.text, end)
    start = parting.end() if parting else end
    if start >= len(block.text):
        return part(block, 0, len(block.text)), Block("")
    return part(block, 0, len(block.text[:end].rstrip(_HEADING_TAIL)) or end), part(block, start, len(block.text))


def part(block: Block, start: int, end: int) -> Block:
    """The block's text from `start` to `end`, trimmed. A run that is cut keeps its share of its box's width."""
    start, end = trimmed(block.text, start, end)
    if (start, end) == (0, len(block.text)):
        return block
    first, stop = bisect_right(block.runs, start, key=lambda run: run.end), bisect_left(block.runs, (end,))
    runs = tuple(_clipped(run, start, end) for run in block.runs[first:stop])
    kept = (cell for cell in block.cells if cell.start >= start and cell.end <= end)
    cells = tuple(cell._replace(start=cell.start - start, end=cell.end - start) for cell in kept)
    page = runs[0].box.page if runs and runs[0].box else block.page
    return replace(block, text=block.text[start:end], runs=runs, cells=cells, page=page)


def join(blocks: Iterable[Block], separator: str) -> Joined:
    texts: list[str] = []
    runs: list[Run] = []
    tables = []
    offset = 0
    for block in blocks:
        if block.text:
            texts.append(block.text)
            runs += [Run(start + offset, end + offset, style, box) for start, end, style, box in block.runs]
            if block.cells:
                tables.append(tuple(Cell(cell.start + offset, cell.end + offset, *cell[2:]) for cell in block.cells))
            offset += len(block.text) + len(separator)
    return Joined(separator.join(texts), tuple(runs), tuple(tables))


def _clipped(run: Run, start: int, end: int) -> Run:
    first, last, box = max(run.start, start), min(run.end, end), run.box
    if box and (first, last) != run[:2]:
        step = (box.right - box.left) / (run.end - run.start)
        box = box._replace(left=box.left + step * (first - run.start), right=box.right - step * (run.end - last))
    return Run(first - start, last - start, run.style, box)


def _body(blocks: Iterable[Block]) -> Joined:
    """Footnotes go to the end, so that none interrupts a sentence that runs over the page."""
    return join(sorted(blocks, key=lambda block: block.kind is Kind.FOOTNOTE), "\n")
