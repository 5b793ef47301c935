"""What to quote of the ranked passages, so that a reply is short and can be understood alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from doc2dial.core.answer import Excerpt
from doc2dial.core.document import Section, Span
from doc2dial.core.text import is_chinese, letters
from doc2dial.retrieval.passages import introduction, is_item, table_at
from doc2dial.retrieval.rank.candidates import Candidate
from doc2dial.retrieval.search import Ranking

# The letters and digits that a reply's quotations may have together.
ENGLISH_LETTERS = 780
CHINESE_LETTERS = 340
_SECTIONS = 3
_CONSIDERED = 14  # passages
_LEAST_WORTH = 0.012
_SHORT_SECTION = 0.55  # of the room: a section this short is quoted whole
_LONGEST_INTRODUCTION = 0.3  # of the room
# What each addition to a passage is worth, as a share of that passage's probability.
_WHOLE_WORTH = 0.3
_NEIGHBOUR_WORTH = 0.05
_REFERENCE_WORTH = 0.4
_REFERENCE_LETTERS = 12  # in UTF-8 bytes: a shorter heading stands in a text by chance


class _Offer(NamedTuple):
    """Spans of one section that are quoted together or not at all."""

    worth: float
    candidate: Candidate
    spans: tuple[Span, ...]


def quote(ranking: Ranking, *, one_document: bool = True, room: float = 1.0) -> tuple[Excerpt, ...]:
    """The best passage and what else is worth most, until the room is used. `room` scales the usual length.

    Sections come in order of worth, and the excerpts of one section in the order of its text. An empty excerpt
    stands for the heading of a section that has no text.
    """
    best = ranking.candidates[ranking.order[0]]
    limit = room * (CHINESE_LETTERS if is_chinese(best.searchable) else ENGLISH_LETTERS)
    offers = [one for one in _offers(ranking, limit) if not one_document or one.candidate.key == best.key]
    offers.sort(key=lambda one: (one.candidate is not best or one.spans[-1] != best.span, -one.worth))
    chosen: dict[tuple[int, int], list[Span]] = {}
    used = 0
    for _, candidate, spans in offers:
        place, text = (candidate.key, candidate.section.index), candidate.section.text
        before = chosen.get(place, [])
        after = [candidate.span] if candidate.statement and not text else _merged(text, [*before, *spans])
        added = _length(text, after) - _length(text, before)
        fits = not chosen or used + added <= limit
        if after and fits and (before or len(chosen) < _SECTIONS) and not _repeats(candidate, before, chosen, ranking):
            chosen[place] = after
            used += added
    return tuple(Excerpt(*place, span) for place, spans in chosen.items() for span in spans)


def _offers(ranking: Ranking, limit: float) -> Iterator[_Offer]:
    """Each likely passage with its introduction, then with its whole section or list, or with its neighbours."""
    leader = ranking.order[0]
    likeliest = np.argsort(-ranking.probabilities, kind="stable")[:_CONSIDERED].tolist()
    for row in dict.fromkeys([leader, *likeliest]):
        one, probability = ranking.candidates[row], float(ranking.probabilities[row])
        offers = [_Offer(probability, one, _introduced(one, limit))]
        if whole := _whole(one, limit):
            offers.append(_Offer(_WHOLE_WORTH * probability, one, (whole,)))
        offers += [_Offer(_NEIGHBOUR_WORTH * probability, one, (span,)) for span in _neighbours(one)]
        if row == leader and (cited := _referred_to(one, ranking)):
            offers.append(_Offer(_REFERENCE_WORTH * probability, cited, _introduced(cited, limit)))
        yield from (offer for offer in offers if offer.worth >= _LEAST_WORTH or row == leader)


def _introduced(one: Candidate, limit: float) -> tuple[Span, ...]:
    """The passage after its table's header row or its list's lead-in, so that an exclusion reads as one."""
    above = introduction(one.section, one.span.start)
    short = above and _length(one.section.text, [above]) <= _LONGEST_INTRODUCTION * limit
    return (above, one.span) if above and short else (one.span,)


def _whole(one: Candidate, limit: float) -> Span | None:
    """The whole of a short section, or else of the list that the passage opens or belongs to."""
    section = one.section
    if len(section.text) <= 2 * limit and len(letters(section.text)) <= _SHORT_SECTION * limit:
        return Span(0, len(section.text))
    if table_at(section, one.span.start):
        return None
    start = (introduction(section, one.span.start) or one.span).start
    end = _end_of_list(section, one.span.end, int(2 * limit))
    return Span(start, end) if (start, end) != one.span else None


def _end_of_list(section: Section, offset: int, reach: int) -> int:
    """Where the items that follow this offset end."""
    end = offset
    for line in re.finditer(r".+", section.text[offset : offset + reach]):
        if line.start() and not is_item(line[0]):
            break
        end = offset + line.end()
    return end


def _neighbours(one: Candidate) -> Iterator[Span]:
    """The passages after and before it in its section, which often state a sibling condition. Rows stand alone."""
    spans = one.passages.spans
    for number in (one.number + 1, one.number - 1):
        if 0 <= number < len(spans) and spans[number].section == one.section.index:
            span = Span(spans[number].start, spans[number].end)
            if not table_at(one.section, span.start):
                yield span


def _referred_to(one: Candidate, ranking: Ranking) -> Candidate | None:
    """The likeliest table row under a heading that the passage mentions, as in "see the Table of Benefits"."""
    text = letters(one.text)
    for row in np.argsort(-ranking.probabilities, kind="stable").tolist():
        other: Candidate = ranking.candidates[row]
        if other.key == one.key and other.section is not one.section and table_at(other.section, other.span.start):
            headings = (letters(heading).lstrip("0123456789") for heading in other.section.path)
            if any(len(heading.encode()) >= _REFERENCE_LETTERS and heading in text for heading in headings):
                return other
    return None


def _repeats(
    one: Candidate, before: Sequence[Span], chosen: dict[tuple[int, int], list[Span]], ranking: Ranking
) -> bool:
    """Whether a passage of a new section says word for word what has been quoted from another."""
    if before:
        return False
    sections = {(other.key, other.section.index): other.section for other in ranking.candidates}
    return any(one.statement in span.of(sections[place].text) for place, spans in chosen.items() for span in spans)


def _merged(text: str, spans: Sequence[Span]) -> list[Span]:
    """In order, with spans that overlap, or have only white space between them, joined."""
    merged: list[Span] = []
    for span in sorted(span for span in spans if span.end > span.start):
        if merged and not text[merged[-1].end : span.start].strip():
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def _length(text: str, spans: Sequence[Span]) -> int:
    return sum(len(letters(span.of(text))) for span in spans)
