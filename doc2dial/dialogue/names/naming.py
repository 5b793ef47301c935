"""Split a turn into the documents that it names and what it asks of them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from doc2dial.core.document import Span
from doc2dial.dialogue.language import heard, without_spans
from doc2dial.dialogue.names.directory import directory_of
from doc2dial.dialogue.names.editions import chosen_editions, dated_editions, editions_of
from doc2dial.dialogue.names.features import is_topical
from doc2dial.dialogue.names.mentions import PROBABLE, Mention, find_mention
from doc2dial.dialogue.names.missing import missing_beside, missing_follow_up, missing_name
from doc2dial.dialogue.names.several import are_compared, find_mentions, joined_names
from doc2dial.dialogue.names.siblings import pointed_at
from doc2dial.dialogue.names.strangers import absent_law
from doc2dial.retrieval.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Naming:
    """The documents that a turn names. `rest` is the turn without their names.

    `named` are the documents that it surely names. With `several` it names each of them, and otherwise one name fits
    them all. `likely` are the likelier of those, or else the ones that it may name.
    `missing` is a name that no document has.
    """

    rest: str
    named: tuple[int, ...] = ()
    several: bool = False
    likely: tuple[int, ...] = ()
    missing: str = ""


def read_names(corpus: Corpus, text: str, current: Collection[int], labels: Sequence[str]) -> Naming:
    """Find the names in a turn.

    `current` are the documents that the conversation is in, and `labels` those of the schemas' relations.
    """
    if pointed := pointed_at(corpus, text, current):
        return Naming("", tuple(pointed))
    mentions = find_mentions(corpus, text)
    if span := missing_beside(corpus, text, mentions):
        return Naming(without_spans(text, [span, *joined_names(text, mentions)]), missing=span.of(text))
    if are_compared(corpus, text, mentions) and (
        heard("compare", text) or not any(_is_a_subject(corpus, text, one) for one in mentions)
    ):
        keys = [key for mention in mentions for key in mention.tied]
        return _named(corpus, text, keys, (), joined_names(text, mentions), several=True)
    mention = find_mention(corpus, text, current)
    if mention and not mention.distinctive and _opens_a_list(text, mention):
        mention = None
    if mention and _is_a_subject(corpus, text, mention):
        mention = replace(mention, firm=False)
    sure = [mention] if mention and mention.firm and mention.distinctive else []
    if span := absent_law(corpus, text):
        return Naming(without_spans(text, [span]), missing=span.of(text))
    if not sure and (span := missing_name(corpus, text, labels) or missing_follow_up(corpus, text, current)):
        return Naming(without_spans(text, [span]), missing=span.of(text))
    if mention and mention.firm:
        keys = [key for key in mention.keys if key in current] or list(mention.keys)
        naming = _named(corpus, text, keys, current, mention.words)
        return replace(naming, likely=tuple(key for key in mention.favoured if key in naming.named))
    if _asks_for_an_edition(corpus, text, current):
        return _named(corpus, text, current, current, ())
    may_name = mention and (mention.probability >= PROBABLE or not current or mention.keys[0] in current)
    return Naming(text, likely=mention.favoured if mention and may_name else ())


def _named(
    corpus: Corpus,
    text: str,
    keys: Collection[int],
    current: Collection[int],
    words: Iterable[Span],
    several: bool = False,
) -> Naming:
    directory = directory_of(corpus.listings)
    dated = dated_editions(directory, keys, text)
    spans = [*words, *(span for _, span in dated)]
    if any(len(editions_of(directory, key)) > 1 for key in keys):
        spans += [Span(*match.span()) for name in ("earlier_edition", "newest_edition") if (match := heard(name, text))]
    chosen = chosen_editions(directory, keys, text, current)
    several = several or len({span for _, span in dated}) > 1
    return Naming(without_spans(text, spans), tuple(chosen), several and len(chosen) > 1)


def _is_a_subject(corpus: Corpus, text: str, mention: Mention) -> bool:
    """Whether a message that tells a situation and then asks only has words of an article's title among its own."""
    is_told = mention.probability < 1 and mention.span.start > 0 and bool(heard("situation", text))
    is_announced = heard("kind", mention.span.of(text))
    return is_told and not is_announced and all(is_topical(corpus.listings[key]) for key in mention.tied)


def _opens_a_list(text: str, mention: Mention) -> bool:
    """Whether the words are those of "which travel policies...?"."""
    words = heard("list", text)
    return bool(words and words.start() < mention.span.end and mention.span.start < words.end())


def _asks_for_an_edition(corpus: Corpus, text: str, current: Collection[int]) -> bool:
    """Whether the turn asks for another edition of the current document, as in "and in the 2006 version?"."""
    return set(chosen_editions(directory_of(corpus.listings), current, text, current)) != set(current) and any(
        corpus.listings[key].series is not None for key in current
    )
