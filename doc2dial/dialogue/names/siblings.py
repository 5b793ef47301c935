"""Follow-ups that point at another product by a part of its name: "and the travel one?", "B款呢"."""

from collections.abc import Collection

from doc2dial.core.document import Listing
from doc2dial.core.text import letters
from doc2dial.dialogue.language import heard, is_product
from doc2dial.dialogue.names.directory import directory_of
from doc2dial.dialogue.names.forms import tokens_of
from doc2dial.dialogue.names.usage import has_words
from doc2dial.retrieval.corpus import Corpus


def pointed_at(corpus: Corpus, text: str, current: Collection[int]) -> list[int]:
    """The products of the current one's kind whose titles have the words.

    Words that the current document has mean something in it. Its publisher's products come before others.
    """
    if len(current) != 1 or not (match := heard("pointer", text) or heard("han_pointer", text)):
        return []
    (key,) = current
    words, own = letters(match["words"]), corpus.listings[key]
    if not is_product(own.schema) or words in letters(own.title) or has_words(corpus.document(key), words):
        return []
    terms = [token.term for token in tokens_of(match["words"])]
    having = (corpus.listings[one] for one in directory_of(corpus.listings).having(terms[-1]))
    fitting = [one for one in having if one.schema == own.schema and _has_in_a_row(one, terms)]
    newest = [one for one in fitting if not one.newer_editions]
    siblings = [one for one in newest if own.identity.publisher and one.identity.publisher == own.identity.publisher]
    return sorted(one.key for one in siblings or newest)


def _has_in_a_row(listing: Listing, terms: list[str]) -> bool:
    return f" {' '.join(terms)} " in f" {' '.join(token.term for token in tokens_of(listing.title))} "
