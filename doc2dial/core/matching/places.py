"""Finding where some words of one document stand, unchanged, in another version of it.

Equal words in another clause are not the same words. Where it cannot be told which are meant, the answer is None.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from doc2dial.core.document import Section, Span
from doc2dial.core.matching.edits import TOKEN
from doc2dial.core.matching.pairing import pair
from doc2dial.core.matching.parts import Part, Place, bare, parts_of
from doc2dial.core.text import fold_aligned, sentences

_REWORDED_PERCENT = 60
_EXPECTED_DISTANCE = 32  # a hint, with which texts that differ little are compared in linear time


class Matching:
    """The parts of two documents, and each old part's position among the new ones."""

    def __init__(self, old: Sequence[Section], new: Sequence[Section]) -> None:
        self.old, self.new = old, new
        self.old_parts, self.new_parts = parts_of(old, new)
        self.partners = pair(self.old_parts, self.new_parts)
        self._by_section = defaultdict[int, list[int]](list)
        for position, part in enumerate(self.old_parts):
            self._by_section[part.text_at.section].append(position)

    def follow_heading(self, place: Place) -> Place | None:
        """Where a heading, or the opening words of a line, stand in the new document."""
        part, partner = self._parts_at(place)
        if part is None or partner is None:
            return None
        if part.heading_at.overlaps(place):
            return partner.heading_at if bare(part.heading) == bare(partner.heading) else None
        found = self.follow(place, place.span)
        opens_line = found and not found[1].text_in(self.new)[: found[1].span.start].rpartition("\n")[2].strip()
        return found[1] if found and opens_line else None

    def follow(self, place: Place, context: Span) -> tuple[Span, Place] | None:
        """The context around these words, cut back to their part, and where it stands in the new document."""
        part, partner = self._parts_at(place)
        if part is None or partner is None:
            return None
        in_heading = part.heading_at.overlaps(place)
        was, now = (part.heading_at, partner.heading_at) if in_heading else (part.text_at, partner.text_at)
        context = Span(max(context.start, was.span.start), min(context.end, was.span.end))
        found = _same_words(was.words_in(self.old), shifted(context, -was.span.start), now.words_in(self.new))
        return (context, now._replace(span=shifted(found, now.span.start))) if found else None

    def _parts_at(self, place: Place) -> tuple[Part | None, Part | None]:
        for position in self._by_section.get(place.section, ()):
            part = self.old_parts[position]
            if part.heading_at.overlaps(place) or part.text_at.overlaps(place):
                return part, self.new_parts[self.partners[position]] if position in self.partners else None
        return None, None


def shifted(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)


def _same_words(old: str, span: Span, new: str) -> Span | None:
    """Where this span of a clause stands in its new wording. A sentence that was lengthened counts as changed."""
    if old == new:
        return span
    codes: dict[str, str] = {}
    (before, old_tokens), (after, new_tokens) = _coded(old, codes), _coded(new, codes)
    first = bisect_right(old_tokens, span.start, key=lambda token: token.end)
    stop = bisect_left(old_tokens, span.end, key=lambda token: token.start)
    if first >= stop:
        return None
    words = before[first:stop]
    olds, news = _occurrences(before, words), _occurrences(after, words)
    at = _aligned_occurrence(before, after, len(words), first, olds, news)
    if at is None and len(olds) == len(news) == 1 and not _reworded(old, span, new):
        at = news[0]  # moved within the clause
    if at is None:
        return None
    found = Span(
        new_tokens[at].start + max(0, span.start - old_tokens[first].start),
        new_tokens[at + len(words) - 1].end - max(0, old_tokens[stop - 1].end - span.end),
    )
    return found if _sentence_edges(old, span) <= _sentence_edges(new, found) else None


def _coded(text: str, codes: dict[str, str]) -> tuple[str, list[Span]]:
    """The text with one character for each token, and the tokens' spans."""
    tokens = list(TOKEN.finditer(fold_aligned(text)))
    coded = "".join(codes.setdefault(token[0], chr(len(codes))) for token in tokens)
    return coded, [Span(*token.span()) for token in tokens]


def _occurrences(text: str, words: str) -> list[int]:
    found = [text.find(words)]
    while found[-1] >= 0:
        found.append(text.find(words, found[-1] + 1))
    return found[:-1]


def _aligned_occurrence(old: str, new: str, length: int, at: int, olds: list[int], news: list[int]) -> int | None:
    """The new occurrence that a shortest edit matches with the old one `at`, unless it could as well match another."""

    def distance(before: str, after: str) -> int:
        return Levenshtein.distance(before, after, score_hint=_EXPECTED_DISTANCE)

    def cost(was: int, now: int) -> int:
        return distance(old[:was], new[:now]) + distance(old[was + length :], new[now + length :])

    number, spread, shortest = olds.index(at), abs(len(olds) - len(news)) + 1, distance(old, new)
    rivals = [each for each in olds[max(0, number - 1) : number + 2] if each != at]
    for now in news[max(0, number - spread) : number + spread + 1]:
        if cost(at, now) == shortest and all(cost(rival, now) > shortest for rival in rivals):
            return now
    return None


def _reworded(old: str, span: Span, new: str) -> bool:
    """Whether the new text has gained a sentence that could be a rewording of this span."""
    gained = {each.of(new) for each in sentences(new)} - {each.of(old) for each in sentences(old)}
    return bool(process.extractOne(span.of(old), gained, scorer=fuzz.ratio, score_cutoff=_REWORDED_PERCENT))


def _sentence_edges(text: str, span: Span) -> set[str]:
    """Which ends of the span are ends of a sentence too."""
    around = sentences(text)
    starts, ends = {each.start for each in around}, {each.end for each in around}
    return {edge for edge, holds in (("start", span.start in starts), ("end", span.end in ends)) if holds}
