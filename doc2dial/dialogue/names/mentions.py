"""Which documents a turn mentions, how surely, and by which of its words."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from doc2dial.core.document import Listing, Span
from doc2dial.core.text import fold_aligned
from doc2dial.dialogue.language import cue, heard, word_set
from doc2dial.dialogue.names.directory import directory_of
from doc2dial.dialogue.names.features import coverage, features_of, is_topical
from doc2dial.dialogue.names.forms import names_of, tokens_of
from doc2dial.dialogue.names.model import NamingModel, shipped_model
from doc2dial.dialogue.names.overlap import Matcher, Overlap
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.terms import phrase

# Probabilities that a document is named.
_FIRM = 0.7
_FIRM_TO_SWITCH = 0.85
_POSSIBLE = 0.15
_IN_A_SERIES_OF_NAMES = 0.3
# As a share of the likeliest document's probability.
_AS_LIKELY = 0.2
_TIED = 0.8
_WHOLE_NAME = 0.8
_DISTINCTIVE = 0.55
_MOST_DESCRIBED = 4  # documents: everyday words that fit more are a description, not a name
_TOKENS_BETWEEN_NAMES = 5
_CURRENT_TRIED = 4
_VARIANTS_TRIED = 100


@dataclass(frozen=True, slots=True)
class Mention:
    """`keys` are the documents that the words fit, likeliest first; `tied` are those that they fit equally well.

    `words` are the parts of the turn that only name the document and ask nothing. `distinctive` means that the name
    has a word that is not in everyday use.
    """

    keys: tuple[int, ...]
    tied: tuple[int, ...]
    probability: float
    span: Span
    words: tuple[Span, ...]
    distinctive: bool

    @property
    def firm(self) -> bool:
        """Whether the search may be limited to these documents."""
        return self.probability >= _FIRM and (self.distinctive or len(self.keys) <= _MOST_DESCRIBED)


def find_mention(
    corpus: Corpus, text: str, current: Collection[int] = (), model: NamingModel | None = None
) -> Mention | None:
    """The likeliest mention. It takes more to name another document than the `current` ones."""
    matcher = Matcher(corpus, text, model or shipped_model())
    if variant := _variant(matcher, current):
        return _mention(matcher, variant, [variant.key], [variant.key], 1.0)
    overlaps = matcher.overlaps(sorted(current)[:_CURRENT_TRIED])
    odds = [math.exp(matcher.model.logit(features)) for features in features_of(matcher, overlaps, current)]
    ranked = sorted(zip(odds, overlaps, strict=True), key=lambda pair: -pair[0])
    if not ranked:
        return None
    best_odds, best = ranked[0]
    close = [(each, one.key) for each, one in ranked if each >= _AS_LIKELY * best_odds]
    probability = sum(each for each, _ in close) / (1 + sum(odds))
    if current and best.key not in current and probability < _FIRM_TO_SWITCH:
        probability = min(probability, _POSSIBLE)
    keys = dict.fromkeys([*(key for _, key in close), *_namesakes(matcher, best)])
    tied = [key for each, key in close if each >= _TIED * best_odds]
    return _mention(matcher, best, list(keys), tied, probability) if probability >= _POSSIBLE else None


def find_mentions(corpus: Corpus, text: str) -> list[Mention]:
    """The different documents that a turn names one after another, as in "A, B or C", in its order."""
    folded = fold_aligned(text)
    joints = (
        match for match in cue("between_names").finditer(folded) if not _is_in_a_name(corpus, folded, match.start())
    )
    edges = [0, *(at for match in joints for at in match.span()), len(text)]
    found: list[Mention] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        mention = find_mention(corpus, text[start:end])
        if mention and mention.probability >= _IN_A_SERIES_OF_NAMES:
            found.append(_moved(mention, start))
    chained = {one for pair in pairwise(found) if _adjoin(text, *pair) for one in pair}
    return _merged([one for one in found if one in chained or (one.firm and one.distinctive)])


def are_listed(text: str, mentions: Sequence[Mention]) -> bool:
    """Whether names stand side by side with an "and" or an "or" between them."""
    return any(
        _adjoin(text, one, other) and heard("conjunction", text[one.span.end : other.span.start])
        for one, other in pairwise(mentions)
    )


def _is_in_a_name(corpus: Corpus, folded: str, offset: int) -> bool:
    """Whether a Chinese character that may join two names is here part of one, as 和 is of 共和国."""
    pairs = folded[offset - 1 : offset + 1], folded[offset : offset + 2]
    return not folded[offset].isascii() and all(map(directory_of(corpus.listings).having, pairs))


def _adjoin(text: str, one: Mention, other: Mention) -> bool:
    return len(tokens_of(text[one.span.end : other.span.start])) <= _TOKENS_BETWEEN_NAMES


def _moved(mention: Mention, offset: int) -> Mention:
    span, *words = (Span(start + offset, end + offset) for start, end in (mention.span, *mention.words))
    return replace(mention, span=span, words=tuple(words))


def _merged(mentions: Sequence[Mention]) -> list[Mention]:
    """A name with an "and" in it, or a contract's two parties, are one mention."""
    merged: list[Mention] = []
    for mention in mentions:
        if merged and (merged[-1].keys[0] in mention.tied or mention.keys[0] in merged[-1].tied):
            last = merged.pop()
            surer = max(last, mention, key=lambda one: (-len(one.tied), one.probability))
            mention = replace(surer, span=Span(last.span.start, mention.span.end), words=last.words + mention.words)
        merged.append(mention)
    return merged


def _mention(matcher: Matcher, overlap: Overlap, keys: list[int], tied: list[int], probability: float) -> Mention:
    start, end = matcher.span(overlap.first, overlap.last)
    span = Span(start, max(end, overlap.kind.end if overlap.kind else 0))
    distinctive = any(match.strength >= _DISTINCTIVE for match in overlap.inside)
    return Mention(tuple(keys), tuple(tied), probability, span, _naming_words(matcher, overlap, span), distinctive)


def _namesakes(matcher: Matcher, overlap: Overlap) -> list[int]:
    """The documents whose names have all the same words, unless those words are a whole name."""
    forms = {match.form.text for match in overlap.inside if match.exact and match.name}
    abbreviated = any(not match.exact and match.form.text not in forms for match in overlap.inside)
    if not forms or abbreviated or coverage(matcher, overlap) >= _WHOLE_NAME:
        return []
    return sorted(set.intersection(*(set(matcher.directory.having(form)) for form in forms)))


def _naming_words(matcher: Matcher, overlap: Overlap, span: Span) -> tuple[Span, ...]:
    """The name with its lead-in, as in "under my Acme policy,". Words inside it that the name lacks are spared.

    A title that is a topic, or a party to a contract, belongs to the question unless it is plainly used as a name.
    """
    folded, inside = matcher.folded, overlap.inside
    listing = matcher.directory.listings[overlap.key]
    in_question = is_topical(listing) or listing.identity.parties or not any(match.name for match in inside)
    if not overlap.kind and not cue("name_ends").match(folded, span.end):
        span = _without_everyday_end(matcher, overlap)
    before = cue("before_name").search(folded, 0, span.start)
    after = cue("after_name").match(folded, span.end)
    start, end = before.start() if before else span.start, after.end() if after else span.end
    alone = not folded[:start].strip() and bool(cue("pause").match(folded, span.end))
    if in_question and not overlap.kind and not alone:
        return ()
    matched = {at for match in inside for at in match.form[1:]}
    spared = [
        token
        for at, token in enumerate(matcher.tokens)
        if span.start <= token.start < span.end and at not in matched and token.stands_alone
        if token.term not in word_set("fillers") and not heard("kind", token.text)
    ]
    edges = [start, *(at for token in spared for at in (token.start, token.end)), end]
    return tuple(Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True))


def _without_everyday_end(matcher: Matcher, overlap: Overlap) -> Span:
    """Where nothing shows the end of a name, its last everyday words may as well begin the question."""
    last = overlap.last
    while forms := [
        form
        for form in matcher.forms
        if form.last == last and form.first > overlap.first and form.text in matcher.model.everyday
        if not matcher.is_capitalised(form.first)
    ]:
        last = forms[0].first - 1
    return matcher.span(overlap.first, last)


def _variant(matcher: Matcher, current: Collection[int]) -> Overlap | None:
    """A document whose title is the current one's but for a few words, which the turn has: "and Plan B?"."""
    if len(current) != 1:
        return None
    (key,) = current
    directory = matcher.directory
    own = _title_terms(directory.listings[key])
    for form in matcher.forms:
        keys = directory.having(form.text)
        if form.first == form.last or key in keys or len(keys) > _VARIANTS_TRIED:
            continue
        for other in keys:
            theirs = _title_terms(directory.listings[other])
            differing = theirs - own
            overlap = matcher.overlap(other) if 0 < len(differing) <= len(theirs & own) else None
            if overlap and differing < {token.term for token in matcher.tokens[overlap.first : overlap.last + 1]}:
                typed = phrase(matcher.span(overlap.first, overlap.last).of(matcher.text))
                if not any(typed in phrase(section.text) for section in matcher.corpus.document(key).sections):
                    return overlap
    return None


def _title_terms(listing: Listing) -> set[str]:
    return {token.term for name in names_of(listing)[:1] for token in name.tokens}
