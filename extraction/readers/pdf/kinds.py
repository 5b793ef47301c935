"""The element types that a block's words tell: contents entries and captions."""

import re
from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.blocks import Block, Kind
from doc2dial.extraction.readers.pdf.lines import LEADER_END
from doc2dial.extraction.readers.pdf.sheet import WIDE

_CONTENTS = re.compile(
    r"(?i)(?:tableof|brief|short)?contents?(?:page)?|index|listof(?:figures|tables)|.{0,4}目[录錄次]"
)
_FOLIO = re.compile(r"(?:\d{1,4}|[ivx]{1,5})$")
_CAPTION = re.compile(
    r"(?:Figure|FIGURE|Fig\.|Table|TABLE) ?[A-Z]?[\dIVX][\d.\-–]*(?:[:.：]| [-–—A-Z]|$)"
    r"|[图表圖] ?\d[\d.\-–]*[ :：][^。]*$"
)
_NOT_WORD = re.compile(rf"[^a-z{WIDE}]|[，。、：（）]")
_FOLIO_GAP = 1.5  # ems
_LEAST_ENTRIES = 3
_LONGEST_ENTRY = 160
_MOST_MISSES = 4  # entries in a row whose words do not come again
_KEY_LENGTH = 12


def with_kinds(blocks: Sequence[Block]) -> list[Block]:
    content = [n for n, block in enumerate(blocks) if block.kind in (Kind.TEXT, Kind.SECTION_TITLE)]
    kinds = {n: Kind.CAPTION for n in content if _CAPTION.match(blocks[n].text)}
    texts = [blocks[n] for n in content]
    paged = _paged_entries(texts)
    kinds.update({content[n]: Kind.CONTENTS_ENTRY for n in paged | _listed_entries(texts, paged)})
    return [replace(block, kind=kinds[n]) if n in kinds else block for n, block in enumerate(blocks)]


def _paged_entries(blocks: Sequence[Block]) -> set[int]:
    """Blocks that end in a page number, where several do so in a row, and any short one between two such."""
    groups: list[list[int]] = []
    for n in (n for n, block in enumerate(blocks) if _ends_in_folio(block)):
        if groups and n - groups[-1][-1] <= _LEAST_ENTRIES and blocks[n].page - blocks[groups[-1][-1]].page <= 1:
            groups[-1].append(n)
        else:
            groups.append([n])
    entries: set[int] = set()
    for group in groups:
        if len(group) >= _LEAST_ENTRIES or LEADER_END.search(blocks[group[0]].text[-40:]):
            size = max(blocks[n].runs[0].style.size for n in group)
            entries.update(group, (n for n in range(group[0], group[-1]) if _could_be_entry(blocks[n], size)))
    return entries


def _could_be_entry(block: Block, largest: float) -> bool:
    return len(block.text) < _LONGEST_ENTRY and block.runs[0].style.size <= largest and not _names_contents(block)


def _ends_in_folio(block: Block) -> bool:
    if LEADER_END.search(block.text[-40:]):
        return True
    if len(block.runs) < 2 or len(block.text) > _LONGEST_ENTRY:
        return False
    before, last = block.runs[-2:]
    if not (before.box and last.box and _FOLIO.match(block.text, last.start)):
        return False
    return last.box.left - before.box.right > _FOLIO_GAP * last.style.size and len(_key(block)) > 1


def _listed_entries(blocks: Sequence[Block], paged: set[int]) -> set[int]:
    """The blocks after the word "Contents", for as long as they are short and their words come again further on."""
    starts = [n for n, block in enumerate(blocks) if _names_contents(block) and not paged & {n + 1, n + 2}]
    keys = [_key(block) for block in blocks] if starts else []
    last_use = {key[:length]: n for n, key in enumerate(keys) for length in range(2, min(len(key), _KEY_LENGTH) + 1)}
    entries: set[int] = set()
    for start in starts:
        listed, end, misses = set[str](), start, 0
        for n in range(start + 1, len(blocks)):
            key = keys[n][:_KEY_LENGTH]
            recurs = last_use.get(key, n) > n
            misses = 0 if recurs else misses + 1
            if len(blocks[n].text) > _LONGEST_ENTRY or misses > _MOST_MISSES or blocks[n].page > blocks[end].page + 1:
                break
            if key in listed and (not recurs or key == keys[start + 1][:_KEY_LENGTH]):
                break
            if recurs and blocks[n].text[-1] not in "。.":
                listed.add(key)
                end = n
        if len(listed) >= _LEAST_ENTRIES:
            entries.update(range(start + 1, end + 1))
    return entries


def _names_contents(block: Block) -> bool:
    return len(block.text) < 30 and _CONTENTS.fullmatch(block.text.replace(" ", "")) is not None


def _key(block: Block) -> str:
    return _NOT_WORD.sub("", block.text[:60].lower())
