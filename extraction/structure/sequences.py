"""Numbered headings form sequences: a. b. c. are siblings, and the headings between a. and b. belong under a."""

from collections.abc import Sequence
from typing import NamedTuple

from doc2dial.core.numbering import Number, numbers_of
from doc2dial.extraction.structure.features import Description

_MOST_OPEN = 12
_LONGEST_STEP = 3
_FURTHER_IN = 0.5
_PUNCTUATION = str.maketrans("", "", "().")


class Sequences(NamedTuple):
    """By heading: the one whose number it follows, and the one somewhere under which it belongs."""

    follows: dict[int, int]
    inside: dict[int, int]


def sequences_of(description: Description, blocks: Sequence[int]) -> Sequences:
    """Sequences nest like brackets: when one goes on, those begun since its last member are over, and were inside it.

    Unlike `chains_of`, this sees only headings, so the items of lists cannot lead it astray.
    """
    columns, styles = description.columns, description.peers["style"][blocks].tolist()
    indents, outermost = columns["indent"][blocks], (columns["division"] | columns["named"])[blocks]
    found = numbers_of([description.blocks[block].text for block in blocks])
    numbers = {heading: number for heading, number in enumerate(found) if number and number.values}
    sequences = Sequences({}, {})
    running: list[list[int]] = []
    for heading, number in numbers.items():
        fits = [_fit(numbers[run[-1]], number, styles[run[-1]] == styles[heading]) for run in running]
        if any(fits):
            place = max(range(len(fits)), key=lambda place: (fits[place], place))
            sequences.follows[heading] = before = running[place][-1]
            for first, *rest in running[place + 1 :]:
                if (numbers[first].values == (1,) or not rest) and not outermost[first]:
                    sequences.inside.setdefault(first, before)
            running[place].append(heading)
            del running[place + 1 :]
            continue
        above = numbers.get(heading - 1)
        if above and number.values == (1,) and not outermost[heading]:
            further_in = above.scheme == number.scheme and indents[heading] > indents[heading - 1] + _FURTHER_IN
            if further_in or blocks[heading] == blocks[heading - 1] + 1:
                sequences.inside[heading] = heading - 1
        running = [*running[1 - _MOST_OPEN :], [heading]]
    return sequences


def _fit(before: Number, number: Number, same_style: bool) -> int:
    """How well the number follows, or 0. In one style it may skip or repeat, or be punctuated otherwise."""
    step = number.values[-1] - before.values[-1]
    if before.values[:-1] != number.values[:-1] or number.values[-1] == 1:
        return 0
    if before.scheme == number.scheme and step == 1:
        return 3 + same_style
    if before.scheme == number.scheme:
        return 2 * (same_style and 0 <= step <= _LONGEST_STEP)
    alike = before.family.translate(_PUNCTUATION) == number.family.translate(_PUNCTUATION)
    return same_style and alike and step == 1
