"""Where a language model's quotation stands in the stored text, and how much to show around it."""

import re
from collections.abc import Iterator, Sequence

from doc2dial.core.answer import Excerpt, Quotation
from doc2dial.core.document import Span
from doc2dial.core.text import WORD, fold, fold_aligned, sentences, trimmed
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.llm.grounding import ELLIPSIS
from doc2dial.retrieval.passages import introduction, table_at
from doc2dial.retrieval.search import Match

_CLOSING_MARKS = re.compile(r"[%％)）]*")
_OPENING_MARKS = "$£€¥￥₹(（"


def locate(
    context: Context, quoted: str, number: int, candidates: Sequence[Quotation], matches: Sequence[Match]
) -> list[Excerpt]:
    """The place of each part of the quotation between ellipses; none unless all stand in one candidate, in order.

    Case, spacing and punctuation may differ. If the candidate with this number lacks the words, another may have them.
    """
    parts = [words for part in ELLIPSIS.split(quoted) if (words := _words(part)[0])]
    if sum(map(len, parts)) < 2 and not any(map(str.isdigit, quoted)):
        return []
    named = candidates[number - 1 : number] if number > 0 else ()
    for searched in (named, candidates):
        found = [excerpts for one in searched if (excerpts := _in_candidate(context, parts, one, matches))]
        if len(found) == 1:
            return found[0]
    return []


def widened(context: Context, excerpt: Excerpt) -> list[Excerpt]:
    """The whole sentences or table rows of the excerpt, then their list's lead-in or their table's header.

    So the reader sees a "not" or an "unless" that the model left out.
    """
    section, (start, end) = context.section(excerpt.key, excerpt.section), excerpt.span
    text = section.text
    whole = trimmed(text, text.rfind("\n", 0, start) + 1, f"{text}\n".index("\n", end))
    if not table_at(section, start):
        own = [Span(whole.start + one.start, whole.start + one.end) for one in sentences(whole.of(text))]
        touched = [one for one in own if one.start < end and start < one.end]
        whole = Span(touched[0].start, touched[-1].end)
    return [excerpt._replace(span=span) for span in (whole, introduction(section, whole.start)) if span]


def _in_candidate(
    context: Context, parts: Sequence[list[str]], candidate: Quotation, matches: Sequence[Match]
) -> list[Excerpt]:
    """Locate quoted words. If the section has them twice, prefer the text that was sent, then the likeliest passage."""
    place = candidate.key, candidate.section
    text = context.section(*place).text
    words, spans = _words(text)
    own = [match for match in matches if (match.key, match.section) == place]

    def fit(span: Span) -> tuple[bool, float]:
        sent = any(line.span.start <= span.start < line.span.end for line in candidate.lines)
        return sent, sum(one.probability for one in own if one.span.overlaps(span))

    runs = [list(_runs(part, words, spans)) for part in parts]
    for first in sorted(runs[0], key=fit, reverse=True):
        found = [first]
        for later in runs[1:]:
            found += [span for span in later if span.start >= found[-1].end][:1]
        if len(found) == len(parts):
            return [Excerpt(*place, _with_marks(text, span)) for span in found]
    return []


def _words(text: str) -> tuple[list[str], list[Span]]:
    found = list(WORD.finditer(fold_aligned(text)))
    return [fold(word[0]) for word in found], [Span(*word.span()) for word in found]


def _runs(wanted: list[str], words: list[str], spans: Sequence[Span]) -> Iterator[Span]:
    for at, word in enumerate(words):
        if word == wanted[0] and words[at : at + len(wanted)] == wanted:
            yield Span(spans[at].start, spans[at + len(wanted) - 1].end)


def _with_marks(text: str, span: Span) -> Span:
    """Widen a span to take in a currency sign, per cent sign or bracket at either end."""
    closing = _CLOSING_MARKS.match(text, span.end)
    return Span(len(text[: span.start].rstrip(_OPENING_MARKS)), closing.end() if closing else span.end)
