"""Several documents named in one turn, as a comparison names them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from doc2dial.core.document import Span
from doc2dial.core.text import fold_aligned
from doc2dial.dialogue.language import cue, heard
from doc2dial.dialogue.names.directory import directory_of
from doc2dial.dialogue.names.forms import tokens_of
from doc2dial.dialogue.names.mentions import PROBABLE, Mention, likeliest_mention
from doc2dial.dialogue.names.model import load_model
from doc2dial.dialogue.names.overlap import Matcher
from doc2dial.dialogue.names.usage import has_words, proper_names
from doc2dial.retrieval.corpus import Corpus

_POSSIBLE_BESIDE_A_NAME = 0.03
_LIKELY_BESIDE_A_NAME = 0.25
_TOKENS_BETWEEN_NAMES = 5
_PARTS_READ = 16


def find_mentions(corpus: Corpus, text: str) -> list[Mention]:
    """The different documents that a turn names one after another, as in "A, B or C", in its order."""
    folded, model = fold_aligned(text), load_model()
    joints = (one for one in cue("between_names").finditer(folded) if not _is_in_a_name(corpus, folded, one.start()))
    edges = [0, *(at for match in joints for at in match.span()), len(text)]
    parts = list(zip(edges[::2], edges[1::2], strict=True))[:_PARTS_READ]
    found = [
        _moved(one, start)
        for start, end in parts
        if (one := likeliest_mention(Matcher(corpus, text[start:end], model), (), _POSSIBLE_BESIDE_A_NAME))
    ]
    surest = max(found, key=lambda one: one.probability, default=None)
    found = [one for one in found if surest and not _is_part_of(corpus, text, one, surest)]
    chained = {one for pair in pairwise(found) if _adjoin(text, *pair) for one in pair}
    return _merged([one for one in found if one in chained or one.probability >= PROBABLE])


def _is_part_of(corpus: Corpus, text: str, mention: Mention, surest: Mention) -> bool:
    """Whether the words are those of a plan or a benefit in the document that the turn surely names."""
    if mention.keys[0] in surest.tied or mention is surest or (mention.firm and mention.distinctive):
        return False
    document, words = corpus.document(surest.keys[0]), mention.span.of(text)
    terms = {token.term for token in tokens_of(words) if token.text.isascii()}
    return terms <= proper_names(document) and has_words(document, words)


def are_compared(text: str, mentions: Sequence[Mention]) -> bool:
    """Whether the turn says that it compares, or a sure name and a likely one have an "and" or "or" between them."""
    if heard("compare", text):
        probable = [mention for mention in mentions if mention.probability >= PROBABLE]
        return len(mentions) > 1 and (len(probable) > 1 or any(mention.firm for mention in mentions))
    return any(
        (one.firm or other.firm)
        and min(one.probability, other.probability) >= _LIKELY_BESIDE_A_NAME
        and _adjoin(text, one, other)
        and heard("conjunction", text[one.span.end : other.span.start])
        for one, other in pairwise(mentions)
    )


def joined_names(text: str, mentions: Sequence[Mention]) -> list[Span]:
    """The names, and what stands between those that adjoin, unless it is a topic, as in "A's excess and B's"."""
    gaps = [Span(one.span.end, other.span.start) for one, other in pairwise(mentions) if _adjoin(text, one, other)]
    joints = [gap for gap in gaps if not heard("possessive", gap.of(text))]
    return [*(span for mention in mentions for span in (mention.span, *mention.words)), *joints]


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
