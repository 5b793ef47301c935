"""The printed table of contents as evidence of level: an entry set further in, or lighter, stands under another."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from doc2dial.core.blocks import Kind
from doc2dial.core.text import letters
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.looks import Look

_ENTRY = re.compile(r"(?P<name>.{1,200}?)[\s.·…．_|-]+(?P<page>\d{1,4})")
_LONGEST_ENTRY = 300
_SHORTEST_NAME = 4
_FEWEST_ENTRIES = 3
_MOST_ON_A_PAGE = 60
_INDENT = 6.0  # points
_ANOTHER_COLUMN = 100.0


def listed_levels(description: Description, blocks: Sequence[int]) -> dict[int, int]:
    """By block, the level of the entry that names a heading, in full or by its opening, on its page.

    Contents that are scanned, centred or set in columns give none: their sizes or indents cannot be trusted.
    """
    looks = description.looks
    entries = [
        (index, letters(match["name"]), int(match["page"]))
        for index, block in enumerate(description.blocks)
        if block.kind is Kind.CONTENTS_ENTRY and (match := _ENTRY.fullmatch(block.text[:_LONGEST_ENTRY]))
    ]
    names = {block: letters(description.blocks[block].text[: looks[block].end]) for block in blocks}
    on_page: dict[int, list[int]] = defaultdict(list)
    for block in blocks:
        on_page[description.blocks[block].page].append(block)
    # Printed page numbers differ from the file's by the offset that most entries agree on.
    first_page = {names[block]: description.blocks[block].page for block in reversed(blocks)}
    offsets = Counter(first_page[name] - page for _, name, page in entries if name in first_page)
    offset = max(offsets, key=offsets.__getitem__, default=0)
    entry_of: dict[int, int] = {}
    latest = -1
    for entry, name, page in entries:
        rivals = [b for b in on_page[page + offset][:_MOST_ON_A_PAGE] if b > latest and _opens(name, names[b])]
        if rivals and not description.columns["scanned"][entry]:
            latest = max(rivals, key=lambda block: (looks[block].style.size, names[block] == name))
            entry_of[latest] = entry
    if len(entry_of) < _FEWEST_ENTRIES:
        return {}
    lefts = [looks[entry].first_line.left for entry in entry_of.values()]
    margin = min(lefts)
    if max(lefts) - margin > _ANOTHER_COLUMN:
        return {}
    ranks = {block: _rank(looks[entry], margin) for block, entry in entry_of.items()}
    levels = {rank: level for level, rank in enumerate(sorted(set(ranks.values())), 1)}
    return {block: levels[rank] for block, rank in ranks.items()}


def _rank(entry: Look, margin: float) -> tuple[int, int, bool]:
    return round((entry.first_line.left - margin) / _INDENT), -round(entry.style.size), not entry.style.bold


def _opens(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return one == other or (len(shorter) >= _SHORTEST_NAME and longer.startswith(shorter))
