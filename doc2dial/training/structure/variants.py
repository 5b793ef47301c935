"""A labelled document with less to go by: as plain text, as a scan, or as a careless typist would have set it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from doc2dial.core.blocks import Block, Kind, Page, Run, Style
from doc2dial.extraction.structure.heuristic import LONGEST_HEADING, body_style
from doc2dial.extraction.structure.numbering import number_of
from doc2dial.extraction.structure.outline import Outline
from doc2dial.extraction.structure.sections import part

Pages = tuple[Page, ...]
Variant = Callable[[Outline, Pages, np.random.Generator], tuple[Outline, Pages]]

_SIZE_NOISE, _BOX_NOISE = 0.05, 0.7
_SLIPS = 0.06


def as_plain_text(outline: Outline, pages: Pages, random: np.random.Generator) -> tuple[Outline, Pages]:
    blocks = (Block(block.text, runs=(Run(0, len(block.text), Style()),)) for block in outline.blocks)
    return replace(outline, blocks=tuple(blocks)), ()


def as_scan(outline: Outline, pages: Pages, random: np.random.Generator) -> tuple[Outline, Pages]:
    """No fonts, and sizes and boxes as measured from an image."""

    def blurred(block: Block) -> Block:
        runs: list[Run] = []
        for start, end, style, box in block.runs:
            if box and runs and (last := runs[-1].box) and abs(last.bottom - box.bottom) < style.size / 2:
                runs[-1] = runs[-1]._replace(end=end, box=last._replace(right=box.right))
            elif box:
                size = round(2 * style.size * random.lognormal(0, _SIZE_NOISE)) / 2
                moved = box._make([box.page, *(box[1:] + random.normal(0, _BOX_NOISE, 4)).tolist()])
                runs.append(Run(start, end, Style(size=size), moved))
        return replace(block, runs=tuple(runs), kind=Kind.TEXT if block.kind is Kind.FOOTNOTE else block.kind)

    scanned = tuple(page._replace(scanned=True) for page in pages)
    return replace(outline, blocks=tuple(map(blurred, outline.blocks))), scanned


def as_careless(outline: Outline, pages: Pages, random: np.random.Generator) -> tuple[Outline, Pages]:
    """The lower levels share one style. Some headings lose their numbers, and so may a whole level."""
    blocks, headings = list(outline.blocks), []
    stressed = body_style(blocks)._replace(bold=True)
    deepest = max(heading.level for heading in outline.headings)
    alike_from = random.integers(1, 3)
    unnumbered = random.integers(2, max(deepest, 2) + 2)
    for heading in outline.headings:
        block = blocks[heading.block]
        if heading.level >= alike_from:
            runs = (
                run._replace(style=stressed) if (run.start + run.end) / 2 <= heading.end else run for run in block.runs
            )
            block = replace(block, runs=tuple(runs))
        number = number_of(block.text)
        whole = heading.end == len(block.text) <= LONGEST_HEADING
        if number and whole and (heading.level == unnumbered or random.random() < _SLIPS):
            name = part(block, number.end, heading.end)
            if name.text and block.runs and (first := block.runs[0].box) and (moved := name.runs[0].box):
                shifted = name.runs[0]._replace(box=moved._replace(left=first.left))
                block, heading = replace(name, runs=(shifted, *name.runs[1:])), heading._replace(end=len(name.text))
        blocks[heading.block] = block
        headings.append(heading)
    return Outline(tuple(blocks), tuple(headings)), pages


# The share of documents that also appear in each guise.
VARIANTS: dict[Variant, float] = {as_plain_text: 0.2, as_scan: 0.2, as_careless: 0.35}
