"""Features from the page's graphics, and from how far each block stands out beside those around it."""

from collections.abc import Sequence

import numpy as np

from doc2dial.core.blocks import Backdrop, Block
from doc2dial.extraction.structure.columns import (
    Column,
    Columns,
    at,
    distance,
    group_mean,
    group_sum,
    groups,
    nearest,
    neighbours,
    shifted,
)
from doc2dial.extraction.structure.looks import Look

_BAND = 1.6  # ems: a shape that is taller than its text by more than this above and below is a panel
_MARGIN = 0.05
# What each trait adds to `size`, whose unit is a step of about 28%.
_STRESS = {"bold": 0.35, "coloured": 0.15, "capitals": 0.12, "band": 0.25, "underlined": 0.1, "italic": 0.05}


def brightness(colours: Column) -> Column:
    result: Column = (0.3 * (colours >> 16) + 0.6 * (colours >> 8 & 255) + 0.1 * (colours & 255)) / 255
    return result


def graphics_features(blocks: Sequence[Block], looks: Sequence[Look], em: float) -> Columns:
    colour, width, height, above, below = np.array([block.backdrop or Backdrop() for block in blocks]).T
    size, across, down = np.array(
        [(look.style.size, look.box.right - look.box.left, look.box.bottom - look.box.top) for look in looks]
    ).T.clip(1)
    filled = height > 0
    return {
        "darkness": 1 - brightness(colour.astype(int)),
        "band": filled & (height - down < 2 * _BAND * size),
        "fill_width": np.log1p(width / em) / 2,
        "fill_height": np.log1p(height / em) / 2,
        "rule_above": np.log1p(above / across),
        "rule_below": np.log1p(below / across),
        "ruled_below": below > across + em,
    }


def prominence_features(leads: Sequence[str], columns: Columns, styles: Column) -> Columns:
    """`styles` groups the blocks by style. A block's superior is the latest title that stands out more than it does."""
    prominence = columns["size"] + sum(share * columns[name] for name, share in _STRESS.items())
    alone = columns["rest_length"] < 1.5
    titles = (columns["lead_length"] < np.log(130)) & ~columns["entry"] & ~columns["table"] & (prominence > _MARGIN)
    superior, end = reach(prominence, titles & alone)
    previous, following = neighbours(groups(zip(styles.tolist(), titles.tolist(), alone.tolist(), strict=True)))
    lengths = np.expm1(columns["length"])
    text = np.cumsum(lengths)
    leads = [*leads, ""]
    ascends = np.array([leads[row] < lead for row, lead in zip(previous.tolist(), leads, strict=False)])
    in_order = np.where(previous < 0, 0.5, ascends)
    family = groups(zip(superior.tolist(), styles.tolist(), titles.tolist(), strict=True))
    glossary = nearest(columns["glossary"] & ~columns["entry"])[0]
    ranks = np.unique(prominence[titles & alone].round(1))
    page = groups(columns["page"].tolist())
    page_top = np.full(page.max() + 1, -np.inf)
    np.maximum.at(page_top, page, prominence)
    return {
        "prominence": prominence,
        "prominence_rank": np.log1p(len(ranks) - np.searchsorted(ranks, prominence + _MARGIN)),
        "under_page_top": page_top[page] - prominence,
        "over_page_text": columns["size"] - group_sum(page, columns["size"] * lengths) / group_sum(page, lengths),
        "page_text": np.log1p(group_sum(page, lengths)) / 2 * columns["placed"],
        "over_next": prominence - shifted(prominence, 1, 0),
        "over_previous": prominence - shifted(prominence, -1, 0),
        "to_superior": distance(superior),
        "under_superior": at(prominence, superior, 9) - prominence,
        "text_governed": np.log1p(at(text - lengths, end, text[-1]) - text) / 2,
        "to_previous_alike": distance(previous),
        "to_next_alike": distance(following),
        "resumes": np.array(
            [len(leads[r]) > 3 and lead.startswith(leads[r]) for r, lead in zip(previous.tolist(), leads, strict=False)]
        ),
        "family_count": np.log(group_sum(family)),
        "family_in_order": (group_sum(family, in_order) + 1) / (group_sum(family) + 2),
        "family_defines": group_mean(family, columns["defines"] + shifted(columns["opens_as_meaning"], 1, 0)),
        "in_order": np.mean([at(in_order, rows, 0.5) for rows in _around(previous, following)], axis=0),
        "superior_glossary": at(columns["glossary"], superior, 0),
        "to_glossary": distance(glossary),
        "in_glossary": (glossary >= 0) & ((at(end, glossary) < 0) | (at(end, glossary) > np.arange(len(end)))),
    }


def reach(prominence: Column, titles: Column) -> tuple[Column, Column]:
    """For each block, its superior, and the next title that stands out at least as much; or -1."""
    values, is_title = prominence.tolist(), titles.tolist()
    found = np.full((2, len(values)), -1)
    for side, (rows, margin) in enumerate(((range(len(values)), _MARGIN), (range(len(values))[::-1], -_MARGIN))):
        stack: list[int] = []
        for row in rows:
            found[side, row] = next((other for other in reversed(stack) if values[other] > values[row] + margin), -1)
            if is_title[row]:
                while stack and values[stack[-1]] <= values[row]:
                    stack.pop()
                stack.append(row)
    return found[0], found[1]


def _around(previous: Column, following: Column) -> list[Column]:
    """Each block, and the two lookalikes on each side of it."""
    twice = [at(rows, rows).astype(int) for rows in (previous, following)]
    return [np.arange(len(previous)), previous, following, *twice]
