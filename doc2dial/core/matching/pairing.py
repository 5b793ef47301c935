"""Which part of the old document became which part of the new one.

Titles and content decide, and numbers come last, because one inserted article shifts all the later numbers.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from doc2dial.core.matching.parts import Part, squeezed
from doc2dial.core.numbering import number_of
from doc2dial.core.text import WORD, fold, letters

_ALIKE = 0.4  # the share of words and word pairs that a reworded clause keeps
_SAME_TITLE_BONUS = 0.4
_SAME_HEADING_BONUS = 0.01  # only breaks ties
_BAND = 20  # how far from the diagonal a partner is looked for, among parts that nothing else tells apart


def pair(old: Sequence[Part], new: Sequence[Part]) -> dict[int, int]:
    """Each old part's position among the new ones. Parts that were removed have none."""
    if [(part.heading, part.text) for part in old] == [(part.heading, part.text) for part in new]:
        return {index: index for index in range(len(old))}
    pairing = _Pairing([_Content(part) for part in old], [_Content(part) for part in new])
    pairing.by_unique(lambda content: content.title and content.titles, if_alike=True)
    # A clause that was edited to read like another one would look moved, so the neighbours have the first say.
    pairing.undo_isolated(pairing.by_content())
    pairing.by_position()
    pairing.by_content()
    pairing.by_unique(lambda content: content.title and content.titles)
    pairing.by_unique(lambda content: content.title, if_alike=True)
    pairing.by_position(same_number_will_do=True)
    return pairing.partners


class _Content:
    """What a part is compared by. `title` is its heading without the number, and `titles` ends with it."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.heading = squeezed(part.heading)
        self.title = letters(_unnumbered(part.heading))
        self.titles = tuple(letters(_unnumbered(heading)) or squeezed(heading) for heading in part.path)
        self.text = squeezed(part.text)

    @cached_property
    def terms(self) -> frozenset[Hashable]:
        words = WORD.findall(fold(f"{_unnumbered(self.part.heading)} {self.part.text}"))
        return frozenset((*words, *pairwise(words)))

    def likeness(self, other: "_Content") -> float:
        """The Dice coefficient of their terms."""
        if (self.title, self.text) == (other.title, other.text):
            return 1.0
        return 2 * len(self.terms & other.terms) / (len(self.terms) + len(other.terms) or 1)


class _Chain(NamedTuple):
    """Pairs in order, as a linked list from the last, with the sum of their scores."""

    score: float = 0.0
    last: tuple[int, int] | None = None
    earlier: "_Chain | None" = None


class _Pairing:
    def __init__(self, old: Sequence[_Content], new: Sequence[_Content]) -> None:
        self.old, self.new = old, new
        self.partners: dict[int, int] = {}
        self.taken: set[int] = set()

    def by_unique(self, mark: Callable[[_Content], Hashable], *, if_alike: bool = False) -> list[int]:
        """Pair the parts whose mark no other unpaired part has. Returns their old positions."""
        shared = self._shared(lambda content: [mark(content)])
        return self._take(pair for pair in shared if not if_alike or self._alike(*pair))

    def by_content(self) -> list[int]:
        """Pair equal texts, and then those that share most of the terms that no other part has."""
        paired = self.by_unique(lambda content: content.text and (content.title, content.text))
        paired += self.by_unique(lambda content: content.text)
        votes = Counter(self._shared(lambda content: content.terms))
        best: dict[int, int] = {}
        for old, new in sorted(votes, key=lambda pair: (-votes[pair], pair)):
            best.setdefault(old, new)
        return paired + self._take(pair for pair in best.items() if self._alike(*pair))

    def undo_isolated(self, paired: Sequence[int]) -> None:
        """Undo the pairs that have different headings and no pair right before or after them."""
        partners = self._with_ends()
        for old in paired:
            new = partners[old]
            beside = partners.get(old - 1) == new - 1 or partners.get(old + 1) == new + 1
            if not beside and self.old[old].heading != self.new[new].heading:
                self.taken.remove(self.partners.pop(old))

    def by_position(self, *, same_number_will_do: bool = False) -> None:
        """Pair, in order, the parts that lie between the same neighbours."""
        partners = self._with_ends()
        for is_paired, run in groupby(range(len(self.old)), partners.__contains__):
            if not is_paired:
                olds = list(run)
                after = self._free(range(partners[olds[0] - 1] + 1, len(self.new)))
                before = self._free(range(partners[olds[-1] + 1] - 1, -1, -1))
                self._take(self._best_chain(olds, sorted({*after, *before}), same_number_will_do))

    def _best_chain(self, olds: list[int], news: list[int], same_number_will_do: bool) -> Iterator[tuple[int, int]]:
        """The pairs in order with the highest total score, by dynamic programming in a band."""
        best = [_Chain()]  # for each count of new parts, the best chain that uses only those
        for row, old in enumerate(olds):
            first = max(0, row * len(news) // len(olds) - _BAND)
            stop = min(len(news), (row + 1) * len(news) // len(olds) + _BAND)
            best += [best[-1]] * (stop + 1 - len(best))
            diagonal = best[first]
            for column in range(first, stop):
                options = [best[column + 1], best[column]]
                if score := self._score(self.old[old], self.new[news[column]], same_number_will_do):
                    options.append(_Chain(diagonal.score + score, (old, news[column]), diagonal))
                diagonal, best[column + 1] = best[column + 1], max(options, key=lambda chain: chain.score)
        chain: _Chain | None = best[-1]
        while chain and chain.last:
            yield chain.last
            chain = chain.earlier

    @staticmethod
    def _score(old: _Content, new: _Content, same_number_will_do: bool) -> float:
        same_heading = old.heading == new.heading
        score = old.likeness(new) + _SAME_TITLE_BONUS * bool(old.title and old.title == new.title)
        fits = score >= _ALIKE or (same_heading and same_number_will_do) or (old.text and old.text == new.text)
        return score + _SAME_HEADING_BONUS * (1 + same_heading) if fits else 0.0

    def _shared(self, marks: Callable[[_Content], Iterable[Hashable]]) -> Iterator[tuple[int, int]]:
        """For each mark that exactly one unpaired part has on each side, the positions of those two."""
        before = _owners((at, marks(each)) for at, each in enumerate(self.old) if at not in self.partners)
        after = _owners((at, marks(each)) for at, each in enumerate(self.new) if at not in self.taken)
        return ((at, after[mark]) for mark, at in before.items() if mark and mark in after)

    def _take(self, pairs: Iterable[tuple[int, int]]) -> list[int]:
        paired = []
        for old, new in pairs:
            if new not in self.taken:
                self.partners[old] = new
                self.taken.add(new)
                paired.append(old)
        return paired

    def _alike(self, old: int, new: int) -> bool:
        return self.old[old].likeness(self.new[new]) >= _ALIKE

    def _free(self, positions: Iterable[int]) -> Iterator[int]:
        return takewhile(lambda new: new not in self.taken, positions)

    def _with_ends(self) -> dict[int, int]:
        return self.partners | {-1: -1, len(self.old): len(self.new)}


def _owners(marked: Iterable[tuple[int, Iterable[Hashable]]]) -> dict[Hashable, int]:
    """The marks that only one position has, with that position."""
    owners: dict[Hashable, int] = {}
    for position, marks in marked:
        for mark in marks:
            owners[mark] = -1 if mark in owners else position
    return {mark: position for mark, position in owners.items() if position >= 0}


def _unnumbered(heading: str) -> str:
    number = number_of(heading)
    return heading[number.end :] if number else heading
