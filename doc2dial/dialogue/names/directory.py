"""An index of the names of the documents that one viewer may see."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from threading import Lock

from cachetools import LRUCache
from rapidfuzz import process
from rapidfuzz.distance import OSA

from doc2dial.core.document import Listing
from doc2dial.core.text import letters
from doc2dial.dialogue.names.forms import names_of
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.recent import by_identity

_DIRECTORIES_KEPT = 16
_TERMS_KEPT = 20_000
PASSAGES_COUNTED = 40
_TITLE_CHARACTERS = 200
_SHORTEST_PREFIX = 3
_SHORTEST_MISSPELLING = 5
_LONG_WORD = 9
# A form that this many documents' names have says nothing about which is meant.
_USELESS = 400


class Directory:
    """Looks documents up by the words of their names.

    Nothing here depends on documents outside `listings`, so a hidden document looks the same as an absent one.
    """

    def __init__(self, listings: Mapping[int, Listing]) -> None:
        self.listings = listings
        self.keys = frozenset(listings)
        self._users: LRUCache[str, Counter[int]] = LRUCache(_TERMS_KEPT)
        self._lock = Lock()

    def title(self, key: int) -> str:
        """The title on one line."""
        listing = self.listings[key]
        title = " ".join(listing.title.split()) or listing.name
        if len(title) > _TITLE_CHARACTERS:
            title = f"{title[: _TITLE_CHARACTERS // 2]}…{title[-_TITLE_CHARACTERS // 2 :]}"
        return title[1:-1] if title.startswith("《") and title.find("》") == len(title) - 1 else title

    @cached_property
    def by_title(self) -> dict[str, int]:
        return {self.title(key): key for key in self.listings}

    @cached_property
    def by_title_letters(self) -> dict[str, int]:
        return {letters(listing.title): key for key, listing in self.listings.items()}

    @cached_property
    def by_file_name(self) -> dict[str, list[int]]:
        """By the letters of the file's name, with its suffix."""
        keys = defaultdict(list)
        for key, listing in self.listings.items():
            keys[letters(listing.name)].append(key)
        return dict(keys)

    @cached_property
    def by_series(self) -> dict[int, list[int]]:
        """The editions of each document that has several, newest first."""
        editions = defaultdict(list)
        for listing in self.listings.values():
            if listing.series is not None:
                editions[listing.series].append(listing)
        return {
            series: [one.key for one in sorted(members, key=lambda one: one.newer_editions)]
            for series, members in editions.items()
        }

    def having(self, form: str) -> Collection[int]:
        """The documents with this form in one of their names."""
        return self.by_form.get(form, ())

    def rarity(self, form: str) -> float:
        """1 for a form of one document's names, falling to 0 as more documents share it."""
        return _rarity(len(self.having(form)))

    def having_all(self, forms: Iterable[str]) -> set[int]:
        """The documents whose names have every one of these forms, of which there must be at least one."""
        fewest, *others = sorted(map(self.having, forms), key=len)
        return set(fewest).intersection(*others)

    def joint_rarity(self, forms: Iterable[str]) -> float:
        """The rarity of these forms together: "Acme" and "travel" may each be common, but rare as a pair."""
        return _rarity(len(self.having_all(forms)))

    def likeliest(self, weights: Mapping[str, float], limit: int) -> list[int]:
        """The documents whose names have most of these forms, by weight and rarity."""
        scores: dict[int, float] = defaultdict(float)
        for form, weight in weights.items():
            if score := weight * self.rarity(form):
                for key in self.having(form):
                    scores[key] += score
        return sorted(scores, key=lambda key: (-scores[key], key))[:limit]

    def resembling(self, word: str) -> list[str]:
        """The words of names that this word may misspell or be the start of."""
        if len(word) < _SHORTEST_PREFIX:
            return []
        known = self._by_initial.get(word[0], [])
        found = [one for one in known if one.startswith(word)]
        if len(word) >= _SHORTEST_MISSPELLING:
            edits = 2 if len(word) >= _LONG_WORD else 1
            found += [one for one, _, _ in process.extract(word, known, scorer=OSA.distance, score_cutoff=edits)]
        return found

    def users(self, corpus: Corpus, term: str) -> Counter[int]:
        """Count, for each document, its passages among the best search hits for this term."""
        with self._lock:
            counts = self._users.get(term)
        if counts is None:
            counts = Counter(hit.key for hit in corpus.index.by_words({term: 1.0}, PASSAGES_COUNTED, self.keys))
            with self._lock:
                self._users[term] = counts
        return counts

    @cached_property
    def by_form(self) -> dict[str, list[int]]:
        """The documents whose names have each form. Initials are in capitals, and every other form is folded."""
        keys = defaultdict(list)
        for key, listing in self.listings.items():
            for form in set(_indexed_forms(listing)):
                keys[form].append(key)
        return dict(keys)

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        found = defaultdict(set)
        for listing in self.listings.values():
            for name in names_of(listing):
                for form in name.exact:
                    if form.isascii() and form.isalpha():
                        found[form[0]].add(form)
        return {initial: sorted(forms) for initial, forms in found.items()}


def _rarity(documents: int) -> float:
    return max(0.0, 1 - math.log(max(documents, 1), _USELESS))


def _indexed_forms(listing: Listing) -> Iterable[str]:
    for name in names_of(listing):
        yield from name.exact
        yield from map(str.upper, name.abbreviated)
        yield from (token.text for token in name.tokens if not token.text.isascii())


directory_of = by_identity(_DIRECTORIES_KEPT)(Directory)
