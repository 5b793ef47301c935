"""The library's titles, indexed once for each state of the library."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import PurePath

from doc2dial.core.document import Listing
from doc2dial.retrieval.recent import by_identity
from doc2dial.retrieval.terms import phrase

_CATALOGUES_KEPT = 16
_COMMON = 400  # titles: a word in more of them finds none
_TITLE_CHARACTERS = 200


class Catalogue:
    def __init__(self, listings: Mapping[int, Listing]) -> None:
        self.listings, self.keys = listings, frozenset(listings)
        self.by_name: dict[str, list[int]] = defaultdict(list)
        self.by_schema: dict[str | None, list[int]] = defaultdict(list)
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._titles = Counter(listing.title for listing in listings.values())
        for key, listing in listings.items():
            self.by_name[listing.name].append(key)
            self.by_schema[listing.schema].append(key)
            for word in _entries(listing.title, listing.name):
                self._by_word[word].append(key)

    def title(self, key: int) -> str:
        """On one line, and with the file's name where another document has the same title."""
        listing = self.listings[key]
        title = " ".join(listing.title.split())[:_TITLE_CHARACTERS] or listing.name
        title = title[1:-1] if title.startswith("《") and title.find("》") == len(title) - 1 else title
        return f"{title} ({listing.name})" if self._titles[listing.title] > 1 else title

    @cached_property
    def by_title(self) -> dict[str, list[int]]:
        keys = defaultdict(list)
        for key in self.listings:
            keys[self.title(key)].append(key)
        return keys

    def rarity(self, word: str) -> float:
        """1 for a word of one title, falling towards a third."""
        return float((1 + 2 / max(len(self._by_word.get(word, ())), 1) ** 0.5) / 3)

    def titled_like(self, words: Sequence[str], limit: int, within: Collection[int]) -> list[int]:
        """The documents whose titles and file names share most with these words."""
        scores: dict[int, float] = defaultdict(float)
        for word in _with_pairs(words):
            keys = self._by_word.get(word, ())
            for key in keys if len(keys) <= _COMMON else keys[:limit]:
                scores[key] += 1 / len(keys) ** 0.5
        return sorted((key for key in scores if key in within), key=lambda key: (-scores[key], key))[:limit]


def name_words(title: str, name: str) -> list[str]:
    return phrase(f"{title[:_TITLE_CHARACTERS]} {PurePath(name).stem}").split()


@lru_cache(maxsize=50_000)
def _entries(title: str, name: str) -> tuple[str, ...]:
    return _with_pairs(name_words(title, name))


def _with_pairs(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))


catalogue_of = by_identity(_CATALOGUES_KEPT)(Catalogue)
