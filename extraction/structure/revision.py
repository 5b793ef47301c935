"""Rules that adjust each block's odds of being a heading, given the headings that the models are sure of."""

import numpy as np

from doc2dial.extraction.structure.columns import Column, group_sum, groups, shifted
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.sequences import sequences_of

_SURE = 2.0  # log-odds, as are the next three
_MISSED_MEMBER = 3.5
_DISPLAYED = 4.0
_FURNITURE = 12.0
_LARGER = 0.3
_MORE_THAN_TWICE = np.log(2.5)
_NEAR = (1, 2)


def revised(description: Description, odds: Column) -> Column:
    sure = odds > _SURE
    result: Column = (
        odds
        + _MISSED_MEMBER * _missed_members(description, odds)
        + _DISPLAYED * _displayed(description, sure)
        - _FURNITURE * (_column_heads(description) | _page_numbers(description))
    )
    return result


def _missed_members(description: Description, odds: Column) -> Column:
    """If 3.1 and 3.3 are surely headings, 3.2 is likelier to be one."""
    columns = description.columns
    introduces = columns["is_body"] & (columns["ends_colon"] > 0)
    titled = (columns["titled"] | columns["division"]) & ~columns["entry"] & ~introduces
    blocks = np.flatnonzero((odds > 0) | (titled & (odds > -_MISSED_MEMBER)))
    firsts = np.arange(len(blocks))
    for member, before in sequences_of(description, blocks.tolist()).follows.items():
        firsts[member] = firsts[before]
    divides = columns["division"][blocks]
    size, bold = (np.where(divides, 0, columns[name][blocks]) for name in ("size", "bold"))
    alike = groups(zip(firsts.tolist(), np.round(size / _LARGER).tolist(), bold.tolist(), strict=True))
    members = np.zeros(len(odds), bool)
    members[blocks] = (group_sum(alike, odds[blocks]) > 0) & (group_sum(alike, odds[blocks] > _SURE) > 0)
    return members


def _displayed(description: Description, sure: Column) -> Column:
    """Lines in large bold type just above a sure heading in smaller type, such as the name of a policy's main part.

    The models miss a style that is used only once. On the first page such a line may be the title, and is left out.
    """
    columns = description.columns
    size, page = columns["size"], columns["page"]
    above = [
        (shifted(sure, by) > 0) & (size > shifted(size, by) + _LARGER) & (shifted(page, by) == page) for by in _NEAR
    ]
    line = columns["titled"] & (columns["rest_length"] == 0) & (columns["repeats"] == 0) & ~columns["entry"]
    displayed: Column = np.any(above, 0) & line & (size > _LARGER) & (columns["bold"] > 0) & (page > page[0])
    return displayed


def _column_heads(description: Description) -> Column:
    """Labels that stand side by side in one style, again and again, such as "Covered" and "Not covered"."""
    columns = description.columns
    label = (columns["repeats"] > _MORE_THAN_TWICE) & (columns["depth"] == 0)
    left = label & columns["beside_next"] & columns["styled_as_next"] & (shifted(label, 1) > 0)
    heads: Column = left | (shifted(left, -1) > 0)
    return heads


def _page_numbers(description: Description) -> Column:
    """Digits alone on their line, as a file printed again on other paper has in the middle of its pages."""
    digits = np.array([block.text.strip().isdecimal() for block in description.blocks])
    numbers: Column = digits & description.columns["placed"] & ~description.columns["beside_next"]
    return numbers
