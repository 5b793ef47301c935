"""Labelled documents as the models learn from them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
class Example:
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


def examples_of(documents: Sequence[LabelledDocument], seed: int) -> Iterator[Example]:
    """Each document whose labels can be found on its pages, and for some a variant with less formatting."""
    random = np.random.default_rng(seed)
    for source, (reading, claims, title) in enumerate(documents):
        blocks = segmented(content(reading.blocks))
        if not blocks:
            continue
        description = describe(blocks, reading.pages)
        named = [Bookmark(title, 0, 1)] if title and all(claim.level for claim in claims) else []
        headings = at_depths(located([*named, *claims], blocks, description.looks))
        if len(headings) < max(1, _LEAST_FOUND * len(claims)):
            continue
        trust = np.ones(len(blocks)) if title is not None else _trust(description, headings)
        weight = math.sqrt(_USUAL_HEADINGS / max(len(headings), _USUAL_HEADINGS / 2))
        yield Example(source, description, headings, trust, weight)
        for variant, share in VARIANTS.items():
            if reading.pages and random.random() < share:
                changed, pages = variant(Outline(blocks, tuple(headings)), reading.pages, random)
                yield Example(source, describe(changed.blocks, pages), changed.headings, trust, weight / 2)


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
