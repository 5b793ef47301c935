"""Finding the block that a bookmark, a tag or a label names as a heading."""

from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import fuzz

from doc2dial.core.blocks import Block, Bookmark, Kind
from doc2dial.core.numbering import Number, number_of
from doc2dial.core.text import fold_aligned, letters
from doc2dial.extraction.structure.looks import LONGEST_LEAD, Look
from doc2dial.extraction.structure.outline import Heading

_ALIKE = 85
_WHOLE_BLOCK = 8
_ENDS_WITH_LEAD = 5
_IN_ORDER = 6
_STANDS_OUT = 1
# A format without pages is one page; a claim is looked for only this many blocks past the last one found.
_REACH = 400


def located(claims: Sequence[Bookmark], blocks: Sequence[Block], looks: Sequence[Look]) -> list[Heading]:
    """The claims whose words open a block on their page, in reading order."""
    on_page: dict[int, list[int]] = defaultdict(list)
    for index, block in enumerate(blocks):
        if block.kind not in (Kind.CONTENTS_ENTRY, Kind.TABLE):
            on_page[block.page].append(index)
    openings = [fold_aligned(block.text[: 2 * LONGEST_LEAD]) for block in blocks]
    plain = [(letters(text), letters(text[look.start :])) for text, look in zip(openings, looks, strict=True)]
    found: dict[int, Heading] = {}
    latest = -1
    for claim in claims:
        number = number_of(claim.text)
        text = fold_aligned(claim.text)
        whole, name = letters(text), letters(text[number.end if number else 0 :])
        rivals = []
        for index in on_page[claim.page]:
            if index in found or (len(on_page[claim.page]) > _REACH and abs(index - latest) > _REACH):
                continue
            look = looks[index]
            for wanted, printed, start in ((whole, plain[index][0], 0), (name, plain[index][1], look.start)):
                likeness = fuzz.ratio(wanted, printed[: len(wanted)], score_cutoff=_ALIKE) if wanted else 0
                if likeness and not _numbered_apart(number, look.number):
                    end = _end(openings[index], start, len(wanted), len(blocks[index].text))
                    score = likeness + _IN_ORDER * (index > latest) + _WHOLE_BLOCK * (end == len(blocks[index].text))
                    score += _ENDS_WITH_LEAD * (abs(end - look.end) < 3) + _STANDS_OUT * look.style.bold
                    rivals.append((score + look.style.size / 10, -index, end))
        if rivals:
            _, latest, end = max(rivals)
            latest = -latest
            found[latest] = Heading(latest, end, claim.level)
    return sorted(found.values())


def _numbered_apart(one: Number | None, other: Number | None) -> bool:
    return one is not None and other is not None and one.family == other.family and one.values != other.values


def _end(opening: str, start: int, count: int, length: int) -> int:
    """The offset after this many letters and digits, and any bracket that closes them. Past the last, the length."""
    places = [at for at in range(start, len(opening)) if opening[at].isalnum()]
    if len(places) <= count:
        return length
    end = places[count - 1] + 1
    while opening[end] in ')]”"》?':
        end += 1
    return end
