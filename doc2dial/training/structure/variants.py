"""Data augmentation: a labelled document as plain text, as a scan, or as a careless typist would have set it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from doc2dial.core.blocks import Block, Box, Page, Run, Style
from doc2dial.core.numbering import number_of
from doc2dial.extraction.readers.numerals import numeral
from doc2dial.extraction.structure.heuristic import LONGEST_HEADING, body_style
from doc2dial.extraction.structure.outline import Outline
from doc2dial.extraction.structure.sections import join, part

Pages = tuple[Page, ...]
Variant = Callable[[Outline, Pages, np.random.Generator], tuple[Outline, Pages]]

_SCHEMES = (
    *(("{}.", form) for form in ("decimal", "upperLetter", "lowerLetter", "lowerRoman", "upperRoman")),
    *(("({})", form) for form in ("decimal", "lowerLetter", "lowerRoman")),
    ("{})", "decimal"),
)
_SIZE_STEP = 0.1
_BOX_NOISE = 0.7
_SLIPS = 0.06
_ONE_SCHEME = 0.12  # the share of typists who number several levels alike


def as_plain_text(outline: Outline, pages: Pages, random: np.random.Generator) -> tuple[Outline, Pages]:
    blocks = (Block(block.text, runs=(Run(0, len(block.text), Style()),)) for block in outline.blocks)
    return replace(outline, blocks=tuple(blocks)), ()


def as_scan(outline: Outline, pages: Pages, random: np.random.Generator) -> tuple[Outline, Pages]:
    """No fonts or colours; and size, weight and boxes as measured from an image, now and then wrongly."""
    body, bold_seen = body_style(outline.blocks).size, random.uniform(0.3, 1.2)

    def measured(run: Run) -> Run:
        slip = random.random() < _SLIPS
        size = run.style.size if abs(run.style.size - body) > _SIZE_STEP * body else body
        bold = random.random() < (bold_seen if run.style.bold else _SLIPS)
        style = Style(size=round(size * (random.choice([0.85, 1.2]) if slip else 1), 1), bold=bold)
        box = run.box and Box(run.box.page, *(run.box[1:] + random.normal(0, _BOX_NOISE, 4)).tolist())
        return run._replace(style=style, box=box)

    blocks = (replace(block, runs=tuple(map(measured, block.runs))) for block in outline.blocks)
    return replace(outline, blocks=tuple(blocks)), tuple(page._replace(scanned=True) for page in pages)


def as_careless(outline: Outline, pages: Pages, random: np.random.Generator) -> tuple[Outline, Pages]:
    """The lower levels share one style and count by any schemes. Some headings, or a level, lose their numbers."""
    blocks, headings = list(outline.blocks), []
    stressed = body_style(blocks)._replace(bold=True)
    deepest = max(heading.level for heading in outline.headings)
    alike_from, renumbered_from = random.integers(1, 3), random.integers(1, 4)
    unnumbered = random.integers(2, max(deepest, 2) + 3)
    schemes = [_SCHEMES[index] for index in random.permutation(len(_SCHEMES))]
    if random.random() < _ONE_SCHEME:
        schemes[2] = schemes[3] = schemes[1]
    for heading in outline.headings:
        block, (_, end, level, _) = blocks[heading.block], heading
        if level >= alike_from:
            runs = (run._replace(style=stressed) if run.start + run.end <= 2 * end else run for run in block.runs)
            block = replace(block, runs=tuple(runs))
        number = number_of(block.text)
        if number and number.values and block.text[number.end : end].strip():
            if end == len(block.text) <= LONGEST_HEADING and (level == unnumbered or random.random() < _SLIPS):
                block = _relabelled(block, number.end, "")
            elif level >= renumbered_from:
                pattern, form = schemes[level % len(schemes)]
                pattern = "{})" if random.random() < _SLIPS / 2 else pattern
                block = _relabelled(block, number.end, pattern.format(numeral(number.values[-1], form)))
        headings.append(heading._replace(end=end + len(block.text) - len(blocks[heading.block].text)))
        blocks[heading.block] = block
    return Outline(tuple(blocks), tuple(headings)), pages


def _relabelled(block: Block, end: int, label: str) -> Block:
    """The block with this label, or none, in place of `text[:end]`."""
    rest = part(block, end, len(block.text))
    if not rest.runs:
        return block
    first, start = block.runs[0], rest.runs[0]
    if not label and first.box and start.box:
        rest = replace(rest, runs=(start._replace(box=start.box._replace(left=first.box.left)), *rest.runs[1:]))
    joined = join([Block(label, runs=(first._replace(start=0, end=len(label)),)), rest], " ")
    return replace(block, text=joined.text, runs=joined.runs)


# The share of documents that also appear as each variant.
VARIANTS: dict[Variant, float] = {as_plain_text: 0.2, as_scan: 0.15, as_careless: 0.5}
