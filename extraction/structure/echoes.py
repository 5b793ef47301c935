"""Features from words that come again: in the contents, above the next page, or as a defined term in the text."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from doc2dial.core.blocks import CELL_BREAK, Block, Kind
from doc2dial.core.numbering import number_of
from doc2dial.core.text import letters
from doc2dial.extraction.structure.columns import (
    Column,
    Columns,
    at,
    distance,
    group_sum,
    groups,
    neighbours,
    share_near,
)
from doc2dial.extraction.structure.looks import Look

_PAGE = re.compile(r"(?<![\s.·…．_|–-])[\s.·…．_|–-]*(?:(?i:page) ?)?(?:\d{1,4}(?:[-–]\d{1,4})?|\b[ivx]{1,5})?\s*$")
_LONGEST_ENTRY = 200
_KEY_LENGTH = 28
_NEAR = 3  # blocks
_LISTING = 0.55  # the share of neighbours that must come again for a block to be a contents entry
_COLUMN = 80  # points: an entry that starts further in than this stands in another column
_LONGEST_TERM = 50


def echo_features(blocks: Sequence[Block], looks: Sequence[Look], leads: Sequence[str], columns: Columns) -> Columns:
    """`columns` must hold the blocks' `size`, `page` and `leader`."""
    leads = [lead[:_KEY_LENGTH] for lead in leads]
    names = [
        _name(block.text[look.start :]) if len(block.text) < _LONGEST_ENTRY else lead
        for block, look, lead in zip(blocks, looks, leads, strict=True)
    ]
    same = groups(name or index for index, name in enumerate(names))
    earlier, later = neighbours(same)
    last_lead = {lead: index for index, lead in enumerate(leads) if lead}
    comes_again = (later >= 0) | (np.array([last_lead.get(name, -1) for name in names]) > np.arange(len(names)))
    listing = share_near(comes_again & (earlier < 0), _NEAR)
    marked = np.array([block.kind is Kind.CONTENTS_ENTRY for block in blocks]) | (columns["leader"] > 0)
    size, terms = columns["size"], _stressed_terms(blocks)
    return {
        "entry": marked,
        "listing": listing,
        "comes_again": comes_again,
        "repeats": np.log(group_sum(groups(leads))),
        "to_earlier": distance(earlier),
        "to_later": distance(later),
        "over_earlier": np.where(earlier < 0, -3, size - at(size, earlier)),
        "over_later": np.where(later < 0, -3, size - at(size, later)),
        "used_as_term": np.log1p([terms[lead] for lead in leads]),
        **_contents(blocks, looks, names, leads, marked | (comes_again & (earlier < 0) & (listing > _LISTING))),
    }


def _name(text: str) -> str:
    """What a heading and its contents entry have in common: their letters, without numbers or the page."""
    number = number_of(text)
    text = text[number.end if number else 0 :]
    return letters(_PAGE.sub("", text) if text[-1:].isdigit() or text[-1:] in "ivx" else text)[:_KEY_LENGTH]


def _stressed_terms(blocks: Sequence[Block]) -> Counter[str]:
    """How often each phrase is set in bold or italics in the middle of a paragraph."""
    return Counter(
        letters(block.text[run.start : run.end])[:_KEY_LENGTH]
        for block in blocks
        for run in block.runs[1:]
        if (run.style.bold or run.style.italic) and run.end - run.start < _LONGEST_TERM < len(block.text)
    )


def _contents(
    blocks: Sequence[Block], looks: Sequence[Look], names: Sequence[str], leads: Sequence[str], entries: Column
) -> Columns:
    """Whether an earlier contents entry lists each block, and how that entry is set."""
    entry_of: dict[str, int] = {}
    for index, block in enumerate(blocks):
        for name in _listed_in(block.text) if block.kind is Kind.TABLE else [names[index]] * int(entries[index]):
            entry_of.setdefault(name, index)
    entry_of.pop("", None)
    entry = np.array([entry_of.get(name, entry_of.get(lead, -1)) for name, lead in zip(names, leads, strict=True)])
    listed = (entry >= 0) & (entry < np.arange(len(blocks))) & ~entries
    settings = [(look.first_line.left, look.style.size, look.style.bold) for look in looks]
    left, size, bold = np.array(settings, float)[entry].T
    margins = np.append(np.sort(left[listed]), np.inf)
    indent = left - margins[np.searchsorted(margins, left - _COLUMN)]
    depths = np.array([len(look.number.values) if look.number else 0 for look in looks])
    return {
        "contents_size": np.full(len(blocks), np.log1p(listed.sum())),
        "contents_deeper": depths - depths[entries].max(initial=0),
        "listed": listed,
        "listed_indent": np.where(listed, indent / 20, -1).clip(-1, 5),
        "listed_weight": np.where(listed, bold + (size - size[listed].min(initial=np.inf)).clip(0, 4) / 2, -1),
    }


def _listed_in(table: str) -> list[str]:
    """The names in a table's rows that end in a page number."""
    rows = (row.rpartition(CELL_BREAK) for row in table.split("\n") if len(row) < _LONGEST_ENTRY)
    return [_name(words) for words, _, page in rows if page[:1].isdigit() and not _PAGE.sub("", f"a {page}")[1:]]
