"""The features by which the naming model tells a name from a chance overlap with one."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence

from doc2dial.core.document import Listing
from doc2dial.core.text import fold, is_chinese
from doc2dial.dialogue.language import cue
from doc2dial.dialogue.names.directory import PASSAGES_COUNTED
from doc2dial.dialogue.names.forms import Name, NameRole
from doc2dial.dialogue.names.overlap import Matcher, NameMatch, Overlap, strongest_by_form
from doc2dial.dialogue.names.usage import proper_names

_FORMS_LOOKED_UP = 3
_LEAST_TOKEN_WEIGHT = 0.15


def features_of(matcher: Matcher, overlaps: Sequence[Overlap], current: Collection[int]) -> list[dict[str, float]]:
    """The features of each overlap. `current` are the documents that the conversation is in."""
    found = []
    for one in overlaps:
        features = _of_words(matcher, one) | _of_setting(matcher, one) | _of_library(matcher, one, overlaps, current)
        features["bias"] = 1.0
        if current and one.key not in current:
            # Leaving a document takes other evidence than choosing the first, so each feature counts a second time.
            features |= {f"switch.{name}": value for name, value in features.items()}
        found.append(features)
    return found


def is_topical(listing: Listing) -> bool:
    """Whether its title is likelier to be a topic than a name, as that of a web page or an article is."""
    return not (listing.schema or listing.identity.kind or listing.identity.publisher)


def coverage(matcher: Matcher, overlap: Overlap, role: NameRole = NameRole.TITLE) -> float:
    """The largest share of one of the document's names that the turn matches. Rarer words count for more."""
    matched: dict[int, set[int]] = defaultdict(set)
    names: dict[int, Name] = {}
    for match in overlap.inside:
        if match.name and match.name.role is role:
            names[id(match.name)] = match.name
            matched[id(match.name)].update(match.positions)

    def share(name: Name) -> float:
        weights = [
            max(matcher.model.novelty(token.term), _LEAST_TOKEN_WEIGHT) if token.stands_alone else _LEAST_TOKEN_WEIGHT
            for token in name.tokens
        ]
        return sum(weights[position] for position in matched[id(name)]) / sum(weights)

    return max(map(share, names.values()), default=0.0)


def _of_words(matcher: Matcher, overlap: Overlap) -> dict[str, float]:
    """How much of a name the matched words are, and how much like a name they look."""
    inside = overlap.inside
    exact = [match for match in inside if match.exact and match.name]
    latin = [match for match in inside if match.form.text.isascii() and match.form.first == match.form.last]
    proper = proper_names(matcher.corpus.document(overlap.key)) if latin else frozenset()
    inexact = strongest_by_form(inside).keys() - {match.form for match in exact}
    rarity = matcher.directory.rarity
    script = "latin" if matcher.tokens[overlap.first].text.isascii() else "han"
    return {
        script: 1.0,
        f"{script}_strongest": _strongest(exact),
        f"{script}_run": math.sqrt(overlap.strength),
        f"{script}_inexact": math.sqrt(_total([match for match in inside if match.form in inexact])),
        f"{script}_length": math.log(len({at for match in inside for at in match.form[1:]}) or 1),
        "elsewhere": math.sqrt(_total([match for match in overlap.matches if match not in inside])),
        **{f"{role}_coverage": coverage(matcher, overlap, role) for role in NameRole},
        **{
            f"{role}_strongest": _strongest([one for one in exact if one.name and one.name.role is role])
            for role in NameRole
        },
        "opens_name": _strongest([match for match in inside if match.positions[:1] == (0,)]),
        "text_only": float(not any(match.name for match in inside)),
        "proper": max((rarity(one.form.text) for one in latin if one.form.text in proper), default=0.0),
        "capitalised": max(
            (rarity(one.form.text) for one in latin if matcher.is_capitalised(one.form.first)), default=0.0
        ),
    }


def _of_setting(matcher: Matcher, overlap: Overlap) -> dict[str, float]:
    """What stands around the matched words in the turn."""
    start, end = matcher.name_span(overlap)
    listing = matcher.directory.listings[overlap.key]
    as_a_place = not overlap.kind and bool(cue("before_place").search(matcher.folded, 0, start))
    own_kind = fold(listing.identity.kind)
    return {
        "kind": float(overlap.kind is not None),
        "opens_turn": float(overlap.first == 0),
        "introduced": float(bool(cue("introduction").search(matcher.folded, 0, start))),
        "as_a_place": float(as_a_place),
        "place_in_alias": float(
            as_a_place and not any(one.name and one.name.role is NameRole.TITLE for one in overlap.inside)
        ),
        "indefinite": float(bool(cue("indefinite").search(matcher.folded, 0, start))),
        "no_schema": float(listing.schema is None),
        "set_apart": float(bool(cue("pause").match(matcher.folded, end))),
        "other_language": float(is_chinese(listing.title) != is_chinese(matcher.text)),
        "topical": float(is_topical(listing)),
        "has_publisher": float(bool(listing.identity.publisher)),
        "own_kind": float(bool(own_kind) and own_kind in matcher.folded[start:end]),
    }


def _of_library(
    matcher: Matcher, overlap: Overlap, overlaps: Sequence[Overlap], current: Collection[int]
) -> dict[str, float]:
    """Which other documents use the matched words, and whether the turn has a name that this one lacks."""
    named = strongest_by_form([match for match in overlap.inside if match.exact])
    terms = [form.text for form in sorted(named, key=named.__getitem__, reverse=True) if _is_term(matcher, form.text)]
    users = [matcher.directory.users(matcher.corpus, term) for term in terms[:_FORMS_LOOKED_UP]]
    shares = [counts[overlap.key] / counts.total() if counts else 1.0 for counts in users]
    covered = {at for match in overlap.matches for at in match.form[1:]}
    others = [one for rival in overlaps for one in rival.inside if one.exact and covered.isdisjoint(one.form[1:])]
    beside = (overlap.first - 1, overlap.last + 1)
    switches = bool(current) and overlap.key not in current
    return {
        "exclusive": max(shares, default=0.0),
        "uses": math.log1p(users[0][overlap.key]) / math.log1p(PASSAGES_COUNTED) if users else 0.0,
        "other_users": math.log1p(len(users[0].keys() - {overlap.key})) if users else 0.0,
        "unmatched_name": _strongest(others),
        "unmatched_neighbour": float(
            any(form.first in beside and matcher.is_capitalised(form.first) for form in matcher.rare_words)
        ),
        "current_uses_it": float(switches and bool(terms) and _uses(matcher, current, terms[0])),
    }


def _is_term(matcher: Matcher, form: str) -> bool:
    """Whether the lexical index can have it: a word, or a pair of Chinese characters."""
    return not any(map(str.isascii, form)) or any(token.term == form for token in matcher.tokens)


def _uses(matcher: Matcher, keys: Collection[int], term: str) -> bool:
    """Whether these documents' text has the term as an ordinary word, and not as a brand that their names share."""
    in_names = not set(keys).isdisjoint(matcher.directory.having(term)) and term not in matcher.model.everyday
    return not in_names and bool(matcher.corpus.index.by_words({term: 1.0}, 1, keys))


def _strongest(matches: Sequence[NameMatch]) -> float:
    return max((match.strength for match in matches), default=0.0)


def _total(matches: Sequence[NameMatch]) -> float:
    return sum(strongest_by_form(matches).values())
