"""The documents that one turn may draw on, and the searches that pick a few of them to look at closely."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from doc2dial.core.answer import Citation
from doc2dial.core.document import Document, Section, Span
from doc2dial.dialogue.catalogue import catalogue_of
from doc2dial.dialogue.corpus import Corpus
from doc2dial.retrieval.hits import Hit
from doc2dial.retrieval.profile import Profile, profile_of
from doc2dial.retrieval.wording import content_terms

_HITS, _SEARCH_TERMS = 40, 40
# In passages: the longest document taken whole, and the size and number of the parts of a longer one.
# They put a ceiling on the cost of a turn.
_CLOSE_LOOK, _GLANCE = (300, 40, 4), (30, 10, 3)


@dataclass(frozen=True, slots=True)
class Models:
    """Folders of a user's own models. None is the shipped one."""

    ranker: Path | None = None
    reader: Path | None = None


SHIPPED = Models()


class Shelf:
    def __init__(self, corpus: Corpus, within: Collection[int] | None = None) -> None:
        self.corpus, self.catalogue = corpus, catalogue_of(corpus.listings)
        self.keys = self.catalogue.keys if within is None else self.catalogue.keys.intersection(within)
        self._documents: dict[int, Document] = {}

    def document(self, key: int) -> Document:
        if key not in self._documents:
            self._documents[key] = self.corpus.document(key)
        return self._documents[key]

    def cite(self, key: int, section: Section, highlight: Span | None = None) -> Citation:
        listing = self.catalogue.listings[key]
        page = section.page_at(highlight.start) if highlight else section.page
        return Citation(key, section.index, listing.name, listing.title, section.path, page, section.text, highlight)

    def search(self, weights: Mapping[str, float], within: Collection[int] | None = None) -> list[Hit]:
        """By the rarest of these terms: the common ones cost most and say least."""
        index = self.corpus.index
        unseen = index.idf("")
        worth = {term: weight * idf for term, weight in weights.items() if (idf := index.idf(term)) < unseen}
        chosen = {term: weights[term] for term in sorted(worth, key=worth.__getitem__, reverse=True)[:_SEARCH_TERMS]}
        return index.by_words(chosen, _HITS, within or self.keys) if chosen else []

    def search_text(self, text: str, within: Collection[int] | None = None) -> list[Hit]:
        return self.search(dict.fromkeys(content_terms(text), 1.0), within)

    def profiles(self, key: int, hits: Iterable[Hit] = (), closely: bool = True) -> list[Profile]:
        """Of the whole document if it is short, or else of the parts that its best hits lie in."""
        document, passages = self.document(key), self.corpus.passages(key)
        whole, size, most = _CLOSE_LOOK if closely else _GLANCE
        if len(passages.spans) <= whole:
            parts = [range(len(passages.spans))]
        else:
            starts = list(dict.fromkeys(hit.passage - hit.passage % size for hit in hits if hit.key == key)) or [0]
            parts = [range(start, start + size) for start in starts[:most]]
        return [profile_of(key, document, passages, part) for part in parts if part]


def keys_of(hits: Iterable[Hit]) -> list[int]:
    return list(dict.fromkeys(hit.key for hit in hits))
