"""Which documents a turn mentions, how surely, and by which of its words."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from doc2dial.core.document import Listing, Span
from doc2dial.core.text import letters
from doc2dial.dialogue.language import cue
from doc2dial.dialogue.names.features import coverage, features_of, is_topical
from doc2dial.dialogue.names.forms import names_of
from doc2dial.dialogue.names.model import load_model
from doc2dial.dialogue.names.overlap import Matcher, Overlap
from doc2dial.dialogue.names.stripping import naming_words, with_lead_in
from doc2dial.dialogue.names.switching import is_only_a_topic, other_brand
from doc2dial.dialogue.names.usage import has_words
from doc2dial.retrieval.corpus import Corpus

# Probabilities that a document is named.
_FIRM = 0.75
_FIRM_TO_SWITCH = 0.9
_FIRM_FOR_BRAND = 0.6
PROBABLE = 0.4
_POSSIBLE = 0.1
# As a share of the likeliest document's probability.
_AS_LIKELY = 0.2
_FAVOURED = 0.4
_TIED = 0.8
_WHOLE_NAME = 0.8
_DISTINCTIVE = 0.55
_MOST_DESCRIBED = 4  # documents: everyday words that fit more are a description, not a name
_SHARE_OF_USES = 0.2
_TITLE_ENDS_TRIED = 16
_CURRENT_TRIED = 4
_VARIANTS_TRIED = 100
_SUFFIX = re.compile(r"\.[a-z]{2,8}(?![a-z\d])")


@dataclass(frozen=True, slots=True)
class Mention:
    """Words of a turn that may name a document.

    `keys` are the documents that they fit, likeliest first. Of those, `favoured` could well be meant, and `tied` fit
    as well as the first.
    A `firm` mention may limit the search. `words` are the parts of the turn that only name the document and ask
    nothing. `distinctive` means that the name has a word that is not in everyday use.
    """

    keys: tuple[int, ...]
    favoured: tuple[int, ...]
    tied: tuple[int, ...]
    probability: float
    firm: bool
    span: Span
    words: tuple[Span, ...]
    distinctive: bool = True


def find_mention(corpus: Corpus, text: str, current: Collection[int] = ()) -> Mention | None:
    """The likeliest mention. A document other than the `current` ones needs stronger evidence."""
    matcher = Matcher(corpus, text, load_model())
    if certain := _whole_title(matcher) or _file_name(matcher) or _variant(matcher, current):
        return certain
    mention = likeliest_mention(matcher, current)
    if not current or (mention and not set(current).isdisjoint(mention.keys)):
        return mention
    if mention and mention.firm:
        return None if is_only_a_topic(matcher, mention.keys[0], mention.span, current) else mention
    if (key := other_brand(matcher, current)) is not None:
        afresh = likeliest_mention(matcher, (), _FIRM_FOR_BRAND)
        return replace(afresh, firm=True) if afresh and key in afresh.keys else mention
    return mention


def _certain(key: int, span: Span, words: tuple[Span, ...]) -> Mention:
    return Mention((key,), (key,), (key,), 1.0, True, span, words)


def _whole_title(matcher: Matcher) -> Mention | None:
    """Find a whole title that opens the turn and is set off from the question by punctuation."""
    folded = matcher.folded
    opening = cue("before_title").match(folded)
    for end in reversed(list(islice(cue("after_title").finditer(folded), _TITLE_ENDS_TRIED))):
        for start in (0, opening.end() if opening else 0):
            key = matcher.directory.by_title_letters.get(letters(folded[start : end.start()]) or "-")
            # A turn that is only the title of a note, such as "waiting periods", is a question.
            if key and (end[0] or not is_topical(matcher.directory.listings[key])):
                return _certain(key, Span(start, end.start()), (Span(0, end.end()),))
    return None


def _file_name(matcher: Matcher) -> Mention | None:
    """Find a file's name with its suffix, as citations show it."""
    for suffix in islice(_SUFFIX.finditer(matcher.folded), _TITLE_ENDS_TRIED):
        for start in (token.start for token in matcher.tokens if token.end <= suffix.start()):
            if keys := tuple(matcher.directory.by_file_name.get(letters(matcher.folded[start : suffix.end()]), ())):
                span = Span(start, suffix.end())
                return Mention(keys, keys, keys, 1.0, True, span, (with_lead_in(matcher.folded, span),))
    return None


def likeliest_mention(matcher: Matcher, current: Collection[int], least: float = _POSSIBLE) -> Mention | None:
    """Choose by a softmax over the documents whose names the text overlaps, and "none"."""
    overlaps = matcher.overlaps(sorted(current)[:_CURRENT_TRIED])
    odds = [math.exp(matcher.model.logit(features)) for features in features_of(matcher, overlaps, current)]
    ranked = sorted(zip(odds, overlaps, strict=True), key=lambda pair: -pair[0])
    if not ranked:
        return None
    best_odds, best = ranked[0]
    close = [(each, one.key) for each, one in ranked if each >= _AS_LIKELY * best_odds]
    # A brand's other products match part of the same words, so their odds also say that these words are a name.
    agreeing = (each for each, one in ranked if each >= _AS_LIKELY * best_odds or _matched(one) <= _matched(best))
    probability = sum(agreeing) / (1 + sum(odds))
    if probability < least:
        return None
    namesakes = _namesakes(matcher, best)
    favoured = tuple(dict.fromkeys([*(key for each, key in close if each >= _FAVOURED * best_odds), *namesakes]))
    keys = tuple(dict.fromkeys([*favoured, *(key for _, key in close), *(_users(matcher, best) if namesakes else ())]))
    tied = tuple(key for each, key in close if each >= _TIED * best_odds)[: None if probability >= PROBABLE else 1]
    distinctive = any(match.strength >= _DISTINCTIVE for match in best.inside)
    firm = probability >= (_FIRM_TO_SWITCH if current and best.key not in current else _FIRM)
    firm = firm and (distinctive or len(keys) <= _MOST_DESCRIBED)
    return Mention(
        keys, favoured, tied, probability, firm, matcher.name_span(best), naming_words(matcher, best), distinctive
    )


def _namesakes(matcher: Matcher, best: Overlap) -> list[int]:
    """The documents whose names have all the same words, unless those are a whole name or are abbreviated."""
    forms = {match.form.text for match in best.inside if match.exact and match.name}
    abbreviated = any(not match.exact and match.form.text not in forms for match in best.inside)
    if not forms or abbreviated or coverage(matcher, best) >= _WHOLE_NAME:
        return []
    return sorted(matcher.directory.having_all(forms))


def _users(matcher: Matcher, best: Overlap) -> list[int]:
    """Where the name is one brand, the documents whose text often has it, though their names may not."""
    brands = {match.form.text for match in best.inside if match.strength >= _DISTINCTIVE}
    brands = {brand for brand in brands if brand not in matcher.model.everyday or not brand.isascii()}
    users = matcher.directory.users(matcher.corpus, min(brands)) if best.first == best.last and brands else Counter()
    return [key for key, passages in users.items() if passages >= _SHARE_OF_USES * users.total()]


def _variant(matcher: Matcher, current: Collection[int]) -> Mention | None:
    """A document whose title is the current one's but for a few words, which the turn has: "and Plan B?"."""
    if len(current) != 1:
        return None
    (key,) = current
    for overlap in _variants(matcher, key):
        span = matcher.name_span(overlap)
        outdone = any(_matched(overlap) < _matched(other) for other in matcher.overlaps())
        if not outdone and not has_words(matcher.corpus.document(key), span.of(matcher.text)):
            return _certain(overlap.key, span, naming_words(matcher, overlap))
    return None


def _variants(matcher: Matcher, key: int) -> Iterator[Overlap]:
    """The overlaps with titles that differ from this document's in fewer words than they share, all in the turn."""
    directory = matcher.directory
    own = _title_terms(directory.listings[key])
    having = (directory.having(form.text) for form in matcher.forms if form.first < form.last)
    others = (other for keys in having if key not in keys and len(keys) <= _VARIANTS_TRIED for other in keys)
    for other in dict.fromkeys(others):
        theirs = _title_terms(directory.listings[other])
        differing = theirs - own
        overlap = matcher.overlap(other) if 0 < len(differing) <= len(theirs & own) else None
        if overlap and differing < {token.term for token in matcher.tokens[overlap.first : overlap.last + 1]}:
            yield overlap


def _matched(overlap: Overlap) -> set[int]:
    """The positions of the turn's tokens that match in the overlap's run."""
    return {position for match in overlap.inside for position in (match.form.first, match.form.last)}


def _title_terms(listing: Listing) -> set[str]:
    return {token.term for name in names_of(listing)[:1] for token in name.tokens}
