"""The words that differ between two texts. White space is ignored, so lines that wrap differently are no change."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from doc2dial.core.document import Span
from doc2dial.core.matching.order import in_order
from doc2dial.core.text import HAN

TOKEN = re.compile(rf"\d+(?:[.,]\d+)+|[{HAN}]|[^\W{HAN}]+|\S")  # a number, a Han character, a word or a sign

_WINDOW_TOKENS = 4000  # exact alignment is quadratic, so it is never given more than this
_PHRASE_TOKENS = 5
_CHANCE_TOKENS = 3  # so few equal tokens between two longer edits are taken for chance
_SENTENCE_ENDS = frozenset(".!?;。！？；")


class _Gap(NamedTuple):
    """A range of the old tokens, and the range of the new ones that stands in its place."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    @property
    def size(self) -> int:
        return max(self.old_end - self.old_start, self.new_end - self.new_start)


def edits_between(old: str, new: str) -> tuple[tuple[Span, Span], ...]:
    """Each edit is a span of the old text and the span of the new text that replaces it. Either may be empty."""
    if old == new:
        return ()
    old_tokens, new_tokens = list(TOKEN.finditer(old)), list(TOKEN.finditer(new))
    before, after = [token[0] for token in old_tokens], [token[0] for token in new_tokens]
    gaps = [edit for gap in _between_landmarks(before, after) for edit in _aligned(before, after, gap)]
    return tuple(
        (_span(old_tokens, gap.old_start, gap.old_end), _span(new_tokens, gap.new_start, gap.new_end))
        for gap in _slid(_merged(gaps), before, after)
    )


def _between_landmarks(old: Sequence[str], new: Sequence[str]) -> Iterator[_Gap]:
    """Cut long texts at the phrases that stand exactly once in each, as the patience algorithm does with lines."""
    landmarks = []
    if max(len(old), len(new)) > _WINDOW_TOKENS:
        before, after = _unique_phrases(old), _unique_phrases(new)
        landmarks = in_order({at: after[phrase] for phrase, at in before.items() if phrase in after})
    old_start = new_start = 0
    for old_end, new_end in (*landmarks, (len(old), len(new))):
        if old_start < old_end or new_start < new_end:
            yield _Gap(old_start, old_end, new_start, new_end)
        old_start, new_start = old_end + 1, new_end + 1


def _unique_phrases(tokens: Sequence[str]) -> dict[tuple[str, ...], int]:
    positions: dict[tuple[str, ...], int] = {}
    for at, phrase in enumerate(zip(*(tokens[shift:] for shift in range(_PHRASE_TOKENS)), strict=False)):
        positions[phrase] = -1 if phrase in positions else at
    return {phrase: at for phrase, at in positions.items() if at >= 0}


def _aligned(old: Sequence[str], new: Sequence[str], gap: _Gap) -> Iterator[_Gap]:
    """The deletions and insertions within a gap, a window at a time. Only a window's first half is trusted."""
    while gap.size:
        old_at, old_end, new_at, new_end = gap
        before = old[old_at : min(old_end, old_at + _WINDOW_TOKENS)]
        after = new[new_at : min(new_end, new_at + _WINDOW_TOKENS)]
        is_last = gap.size <= _WINDOW_TOKENS
        for step in Indel.opcodes(before, after):
            done = _Gap(
                old_at + step.src_start, old_at + step.src_end, new_at + step.dest_start, new_at + step.dest_end
            )
            if step.tag != "equal":
                yield done
            gap = _Gap(done.old_end, old_end, done.new_end, new_end)
            if not is_last and max(step.src_end, step.dest_end) > _WINDOW_TOKENS // 2:
                break


def _merged(gaps: Sequence[_Gap]) -> list[_Gap]:
    """Join edits that touch, or that only a chance word divides, so that a rewritten phrase is one edit."""
    merged: list[_Gap] = []
    for gap in gaps:
        while merged:
            last = merged[-1]
            between = gap.old_start - last.old_end
            if between > min(_CHANCE_TOKENS, last.size, gap.size) or between == last.size == gap.size:
                break
            gap = _Gap(last.old_start, gap.old_end, last.new_start, gap.new_end)
            merged.pop()
        merged.append(gap)
    return merged


def _slid(gaps: Sequence[_Gap], old: Sequence[str], new: Sequence[str]) -> Iterator[_Gap]:
    """Slide each insertion or deletion back to the start of a sentence, where that marks the same change."""
    floor = 0
    for gap in gaps:
        steps = 0
        if gap.new_start == gap.new_end:
            steps = _steps_to_sentence(old, gap.old_start, gap.old_end, gap.old_start - floor)
        elif gap.old_start == gap.old_end:
            steps = _steps_to_sentence(new, gap.new_start, gap.new_end, gap.old_start - floor)
        yield _Gap(*(at - steps for at in gap))
        floor = gap.old_end - steps


def _steps_to_sentence(tokens: Sequence[str], start: int, end: int, room: int) -> int:
    """How far back these tokens can slide, marking the same change, until they begin a sentence. 0 if they cannot."""
    for steps in range(room + 1):
        if start == steps or tokens[start - steps - 1] in _SENTENCE_ENDS:
            return steps
        if tokens[start - steps - 1] != tokens[end - steps - 1]:
            break
    return 0


def _span(tokens: Sequence[re.Match[str]], start: int, end: int) -> Span:
    last = tokens[end - 1].end() if end else 0
    return Span(tokens[start].start() if start < end else last, last)
