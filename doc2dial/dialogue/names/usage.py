"""How a document's own text uses words."""

import re
from collections import Counter

from babel import Locale

from doc2dial.core.document import Document
from doc2dial.core.text import letters
from doc2dial.dialogue.names.directory import directory_of
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.recent import by_identity
from doc2dial.retrieval.terms import words

_CHARACTERS_READ = 100_000
_USERS_READ = 4
_LATIN_WORD = re.compile(r"(?<![\w@./])[A-Za-z]{2,}(?![\w@]|\.\w)")


def has_words(document: Document, text: str) -> bool:
    return letters(text) in _letters(document)


def only_user(corpus: Corpus, name: str) -> int | None:
    """The key of the document that prints these words as a proper name, if no other has them. A country is no name."""
    directory, stems = directory_of(corpus.listings), {word.term for word in words(name)}
    users = set.intersection(*(set(directory.users(corpus, stem)) for stem in stems))
    if len(users) > _USERS_READ or is_country(name):
        return None
    keys = [key for key in users if has_words(corpus.document(key), name)]
    return keys[0] if len(keys) == 1 and stems & proper_names(corpus.document(keys[0])) else None


def is_country(name: str) -> bool:
    return name in Locale("en").territories.values()


@by_identity(256)
def proper_names(document: Document) -> frozenset[str]:
    """The stems of the words that the document prints with a capital more often than without."""
    balance: Counter[str] = Counter()
    for word, count in Counter(_LATIN_WORD.findall(_body(document))).items():
        balance[words(word)[0].term] += -2 * count if word.islower() else count
    return frozenset(term for term, count in balance.items() if count > 0)


@by_identity(64)
def _letters(document: Document) -> str:
    return letters(_body(document))


def _body(document: Document) -> str:
    return "\n".join(f"{section.heading}\n{section.text}" for section in document.sections)[:_CHARACTERS_READ]
