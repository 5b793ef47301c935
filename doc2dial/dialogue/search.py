"""From a turn to its likeliest sections: which documents to look at, then the ranker's cascade over them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from doc2dial.dialogue.language import is_product
from doc2dial.dialogue.replies import title_of
from doc2dial.dialogue.shelf import Shelf, keys_of
from doc2dial.retrieval.features import Features, features_of
from doc2dial.retrieval.hits import Hit
from doc2dial.retrieval.probe import Probe, Query
from doc2dial.retrieval.profile import Profile
from doc2dial.retrieval.terms import phrase
from doc2dial.retrieval.wording import content_terms

_DOCUMENTS, _OTHERS, _NAMED = 8, 3, 2
_CLOSELY = 2  # documents, when none is under discussion
_NEAREST = 24
_FORMAL_WEIGHT = 0.3
_RANK_OFFSET = 2  # of reciprocal rank fusion
_SHARED_HEADINGS, _FEWEST_HEADINGS, _HEADINGS_COMPARED = 0.5, 2, 200


@dataclass(frozen=True, slots=True)
class Search:
    """`rivals` are the best passages of other products, which were kept out because one is under discussion."""

    profiles: list[Profile]
    features: Features
    rivals: list[Hit]


def search(shelf: Shelf, query: Query) -> Search:
    vector = shelf.corpus.embedder.encode([query.asked])[0]
    views = query.views()
    words = dict.fromkeys(views["formal"], _FORMAL_WEIGHT) | views["turn"]
    lists = [shelf.search(words), shelf.corpus.index.by_vector(vector, _NEAREST, shelf.keys)]
    if query.questions or query.replies:
        lists += [shelf.search(views["history"] | views["turn"]), shelf.search(views["first"] | views["turn"])]
    keys, rivals = _documents(shelf, query, _fused(lists))
    hits = [hit for row in zip(*lists, strict=False) for hit in row] + [hit for one in lists for hit in one]
    profiles = []
    for rank, key in enumerate(keys):
        parts = shelf.profiles(key, hits, closely=rank < (len(query.focus) or _CLOSELY))
        if key in query.focus and not all(part.whole for part in parts):
            parts = shelf.profiles(key, [*shelf.search(words, [key]), *hits])
        profiles += parts
    probe = Probe(query, shelf.corpus.index.idf, vector)
    return Search(profiles, features_of(probe, profiles), [hit for hit in lists[0] if hit.key in rivals])


def _fused(lists: Sequence[Sequence[Hit]]) -> list[int]:
    scores: dict[int, float] = defaultdict(float)
    for hits in lists:
        for rank, key in enumerate(keys_of(hits)):
            scores[key] += 1 / (_RANK_OFFSET + rank)
    return sorted(scores, key=lambda key: -scores[key])


def _documents(shelf: Shelf, query: Query, found: list[int]) -> tuple[list[int], set[int]]:
    """Those under discussion, those that the turn may name and those found; and the rival products left out."""
    discussed = [*(key for key in found if key in query.focus), *sorted(query.focus.difference(found))][:_DOCUMENTS]
    named = [
        key for scores in (query.named, query.named_before) for key in sorted(scores, key=scores.__getitem__)[::-1][:1]
    ]
    others = [key for key in dict.fromkeys([*found[:_NAMED], *named, *found]) if key not in query.focus]
    if not discussed:
        return others[:_DOCUMENTS] or [min(shelf.keys)], set()
    rivals = {key for key in others[:_DOCUMENTS] if are_rivals(shelf, discussed[0], key)}
    room = _OTHERS if shelf.catalogue.listings[discussed[0]].schema else max(_DOCUMENTS - len(discussed), _OTHERS)
    return [*discussed, *[key for key in others[:_DOCUMENTS] if key not in rivals][:room]], rivals


def are_rivals(shelf: Shelf, key: int, other: int) -> bool:
    """Whether two documents are both products, or so alike, that what one says might be taken for the other's terms."""
    schemas = [shelf.catalogue.listings[one].schema for one in (key, other)]
    if all(schemas):
        return all(map(is_product, schemas))
    if len({phrase(shelf.catalogue.listings[one].title).rstrip().rpartition(" ")[2] for one in (key, other)}) > 1:
        return False  # titles of one kind end alike: "... Manual", "...条款"
    ours, theirs = (
        {title_of(one.heading).lower() for one in shelf.document(k).sections[:_HEADINGS_COMPARED]} for k in (key, other)
    )
    shared = [heading for heading in ours & theirs if content_terms(heading)]
    return len(shared) >= max(_FEWEST_HEADINGS, _SHARED_HEADINGS * min(len(ours), len(theirs)))
