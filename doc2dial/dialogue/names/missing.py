"""Names of documents that the library does not have."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from doc2dial.core.document import Span
from doc2dial.core.text import fold_aligned
from doc2dial.dialogue.language import cue, heard, pattern
from doc2dial.dialogue.names.directory import directory_of
from doc2dial.dialogue.names.forms import forms_of, tokens_of
from doc2dial.dialogue.names.mentions import Mention
from doc2dial.dialogue.names.model import load_model
from doc2dial.dialogue.names.usage import is_country
from doc2dial.retrieval.corpus import Corpus

_FRAMES = ("before_kind", "before_label", "after_label", "han_before_kind", "han_before_label")
_FOLLOW_UP_FRAMES = ("alone", "compared", "with_kind", "han", "company")
_NEEDING_A_CAPITAL = ("before_label", "after_label")


def missing_name(corpus: Corpus, text: str, labels: Sequence[str]) -> Span | None:
    """Words that stand where only a document's name can, but are in no document and not in everyday use.

    `labels` are things that a document has one of, such as "grace period".
    """
    return next((span for span in _framed(text, labels) if _is_unknown(corpus, span.of(text))), None)


def missing_follow_up(corpus: Corpus, text: str, current: Collection[int]) -> Span | None:
    """An unknown name that a follow-up turns to: "and Aviva?", "is it the same with Bupa?"."""
    for frame in _FOLLOW_UP_FRAMES if current else ():
        if match := heard(f"follow_up_{frame}", text):
            span = Span(*match.span("name"))
            name = span.of(text)
            is_name = frame == "with_kind" or not name.isascii() or _is_proper(name)
            is_company = frame == "company" or "&" in name
            if is_name and (_is_unknown(corpus, name) or (is_company and not _is_in_titles(corpus, name))):
                return span
    return None


def missing_beside(corpus: Corpus, text: str, known: Sequence[Mention]) -> Span | None:
    """An unknown name that is listed next to a known one, in a comparison or after "or"."""
    folded = fold_aligned(text)
    for mention in known:
        after = cue("listed_after").match(folded, mention.span.end)
        before = cue("listed_before").search(folded, 0, mention.span.start)
        for match in filter(None, (after, before)):
            span = Span(*match.span("name"))
            if heard("compare", text):
                like_a_name = not span.of(text).islower() or bool(heard("compare_outright", text))
            else:
                like_a_name = mention.firm and _is_proper(span.of(text)) and bool(heard("alternative", match[0]))
            if (
                like_a_name
                and not any(_overlap(span, one.span) for one in known)
                and _is_unknown(corpus, span.of(text))
            ):
                return span
    return None


def _framed(text: str, labels: Sequence[str]) -> Iterator[Span]:
    label = "|".join(re.escape(fold_aligned(one)) for one in labels) or "(?!)"
    for frame in _FRAMES:
        for match in re.finditer(pattern(f"name_{frame}").replace("LABEL", label), fold_aligned(text), re.VERBOSE):
            span = Span(*match.span("name"))
            typed = span.of(text)
            # Before a label, "IVF" or "maternity" is a topic. Before "policy", so is "ski" unless the name is set off.
            if frame in _NEEDING_A_CAPITAL and not typed.istitle():
                continue
            if frame == "before_kind" and typed.islower() and match["article"] != "the":
                continue
            yield span


def _is_proper(name: str) -> bool:
    """Whether it is capitalised as a name is. A country's name is a topic."""
    return name.istitle() and not is_country(name)


def _is_in_titles(corpus: Corpus, name: str) -> bool:
    """Whether one document's names have all its words."""
    having = [set(directory_of(corpus.listings).having(token.term)) for token in tokens_of(name)]
    return bool(set.intersection(*having))


def _is_unknown(corpus: Corpus, name: str) -> bool:
    """Whether some word of it, or pair of Chinese characters, is new both to the library and to everyday use."""
    directory, tokens = directory_of(corpus.listings), tokens_of(name)
    forms = [form.text for form in forms_of(tokens) if form.first == form.last or not form.text.isascii()]
    new = [form for form in forms if form not in load_model().everyday and not directory.having(form)]
    if name.isascii():
        return any(form.isalpha() and not directory.users(corpus, form) for form in new)
    unused = {form for form in new if not directory.users(corpus, form)}
    # An unused pair may only straddle two known words, as 院费 does in 住院费用.
    known = [False, *(one.text + other.text not in unused for one, other in pairwise(tokens)), False]
    return any(not known[at] and not (known[at - 1] and known[at + 1]) for at in range(1, len(known) - 1))


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
