"""Whether a name takes the conversation to another document, or is only part of a question about the current one."""

import re
from collections.abc import Collection

from doc2dial.core.document import Span
from doc2dial.dialogue.language import content_words, cue, heard, is_product, without_spans
from doc2dial.dialogue.names.features import features_of
from doc2dial.dialogue.names.forms import tokens_of
from doc2dial.dialogue.names.overlap import Matcher
from doc2dial.dialogue.names.stripping import with_lead_in
from doc2dial.retrieval.terms import content_terms

_BRAND = 0.55  # the least strength of a word that can be a name by itself
_FAR_BETTER = 1.5
_HAN_WORD = 3  # characters
_NAME_GOES_ON = re.compile(r" [A-Z][a-z]+")


def other_brand(matcher: Matcher, current: Collection[int]) -> int | None:
    """Another document whose brand the turn has and the current documents lack.

    The turn must announce the brand, as in "back to acme, ...", or ask something that suits that document far better.
    """
    overlaps = matcher.overlaps()[:1]
    if not overlaps or (best := overlaps[0]).key in current:
        return None
    (features,) = features_of(matcher, overlaps, current)
    is_brand = max(features["opens_name"], features["capitalised"] * features["opens_turn"]) >= _BRAND
    if not is_brand or features["current_uses_it"] or features["topical"]:
        return None
    name = matcher.name_span(best)
    if _is_announced(matcher, name):
        return best.key
    return best.key if _fit(matcher, name, [best.key]) > _FAR_BETTER * _fit(matcher, name, current) else None


def is_only_a_topic(matcher: Matcher, key: int, name: Span, current: Collection[int]) -> bool:
    """Whether the turn is about a thing, firm or place that names a document too: "is my Acme laptop covered?".

    That is so if the name is unannounced and stands as a topic can, and the rest of the question suits its document
    no better than the current ones.
    """
    if _is_announced(matcher, name) or not _may_be_a_topic(matcher, key, name, current):
        return False
    if longer := _NAME_GOES_ON.match(matcher.text, name.end):
        name = Span(name.start, longer.end())
    return _fit(matcher, name, current) >= _fit(matcher, name, [key])


def _may_be_a_topic(matcher: Matcher, key: int, name: Span, current: Collection[int]) -> bool:
    """A rival's name may be one only as part of a longer name that is a means: "I paid through Acme Bank".

    For any other, one of those is enough, or that the user tells of it. A product may also be asked about a place, or
    about a thing with a short name.
    """
    listings, typed = matcher.directory.listings, name.of(matcher.text)
    products = {listings[one].schema for one in current if is_product(listings[one].schema)}
    schema = listings[key].schema
    is_a_means = bool(cue("before_means").search(matcher.folded, 0, name.start))
    goes_on = bool(_NAME_GOES_ON.match(matcher.text, name.end))
    if schema in products:
        return is_a_means and goes_on
    if is_a_means or goes_on or _is_told_of(matcher, name):
        return True
    is_short = len(tokens_of(typed)) <= (1 if typed.isascii() else _HAN_WORD)
    return bool(products) and is_short and (not is_product(schema) or _is_a_place(matcher, name))


def _is_told_of(matcher: Matcher, name: Span) -> bool:
    """Whether the name describes something in a statement about the user that comes before the question."""
    folded = matcher.folded
    return bool(
        cue("before_own_thing").search(folded, 0, name.start) and cue("after_own_thing").match(folded, name.end)
    )


def _fit(matcher: Matcher, name: Span, keys: Collection[int]) -> float:
    """The BM25 score of these documents' best passage for the turn without the name."""
    terms = dict.fromkeys(content_terms(without_spans(matcher.text, [name])), 1.0)
    return sum(hit.score for hit in matcher.corpus.index.by_words(terms, 1, keys))


def _is_announced(matcher: Matcher, name: Span) -> bool:
    """Whether the name has a word such as "policy" in it, or is no place and stands alone before the question."""
    if heard("kind", name.of(matcher.text)):
        return True
    before = matcher.text[: with_lead_in(matcher.folded, name).start]
    stands_first = not content_words(before) and cue("name_ends").match(matcher.folded, name.end)
    return bool(stands_first) and not _is_a_place(matcher, name)


def _is_a_place(matcher: Matcher, name: Span) -> bool:
    return bool(cue("before_place").search(matcher.folded, 0, name.start))
