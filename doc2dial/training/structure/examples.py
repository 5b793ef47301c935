"""Labelled documents as the models learn from them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from doc2dial.core.blocks import Bookmark
from doc2dial.evaluation.labelled import LabelledDocument
from doc2dial.extraction.structure.claims import located
from doc2dial.extraction.structure.columns import Column
from doc2dial.extraction.structure.features import Description, describe
from doc2dial.extraction.structure.heuristic import heuristic_outline
from doc2dial.extraction.structure.outline import Heading, Outline, at_depths, content
from doc2dial.extraction.structure.segments import segmented
from doc2dial.training.structure.variants import VARIANTS

_LEAST_FOUND = 0.6
_DOUBTFUL = 0.05
_USUAL_HEADINGS = 25


@dataclass(frozen=True, slots=True)
class StructureExample:
    """The title is among `headings`, at level 0. `trust` is how far each block's label counts.

    The variants of one document share their `source`.
    """

    source: int
    description: Description
    headings: Sequence[Heading]
    trust: Column
    weight: float

    @property
    def sections(self) -> list[Heading]:
        return [heading for heading in self.headings if heading.level > 0]

    @property
    def is_heading(self) -> Column:
        return np.isin(np.arange(len(self.trust)), [heading.block for heading in self.sections])


def examples_of(documents: Sequence[LabelledDocument], seed: int) -> Iterator[StructureExample]:
    """Each document whose labels can be found on its pages, and for some a variant with less formatting."""
    random = np.random.default_rng(seed)
    for source, (reading, claims, title) in enumerate(documents):
        blocks = segmented(content(reading.blocks))
        if not blocks or not claims:
            continue
        description = describe(blocks, reading.pages)
        named = [Bookmark(title, 0, 1)] if title and all(claim.level for claim in claims) else []
        headings = at_depths(located([*named, *claims], blocks, description.looks))
        if len(headings) < max(1, _LEAST_FOUND * len(claims)):
            continue
        trust = np.ones(len(blocks)) if title is not None else _trust(description, headings)
        weight = math.sqrt(_USUAL_HEADINGS / max(len(headings), _USUAL_HEADINGS / 2))
        yield StructureExample(source, description, headings, trust, weight)
        for variant, share in VARIANTS.items():
            if reading.pages and random.random() < share:
                changed, pages = variant(Outline(blocks, tuple(headings)), reading.pages, random)
                yield StructureExample(source, describe(changed.blocks, pages), changed.headings, trust, weight / 2)


def balanced(examples: Sequence[StructureExample], sizes: Sequence[int]) -> list[StructureExample]:
    """Weigh each folder by the cube root of its labelled documents, so that a few count beside many.

    `sizes` are the folders' numbers of documents, in the order of the examples' sources.
    """
    folders = np.searchsorted(np.cumsum(sizes), [example.source for example in examples], "right")
    masses = np.bincount(folders, [example.weight * len(example.sections) for example in examples], len(sizes))
    labelled = {example.source: folder for example, folder in zip(examples, folders.tolist(), strict=True)}
    shares = np.cbrt(np.bincount(np.array([*labelled.values()], int), minlength=len(sizes)))
    return [
        replace(example, weight=example.weight * masses.sum() / masses[folder] * shares[folder] / shares.sum())
        for example, folder in zip(examples, folders, strict=True)
    ]


def _trust(description: Description, headings: Sequence[Heading]) -> Column:
    """How far each block's label counts. Bookmarks leave out the cover, and headings below some level."""
    blocks = description.blocks
    trust = np.ones(len(blocks))
    deepest = max(heading.level for heading in headings)
    starts = np.array([heading.block for heading in headings])
    above = np.array([0, *(heading.level for heading in headings)])[
        np.searchsorted(starts, range(len(blocks)), "right")
    ]
    potential = [heading.block for heading in heuristic_outline(blocks).headings]
    potential += np.flatnonzero(description.columns["titled"] & ~description.columns["is_body"]).tolist()
    trust[potential] = np.where(above[potential] == deepest, _DOUBTFUL, 1)
    trust[(above == 0) & np.array([block.page == 1 for block in blocks])] = 0
    trust[starts] = 1
    return trust
