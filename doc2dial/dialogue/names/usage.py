"""How a document's own text uses words."""

import re
from collections import Counter

from doc2dial.core.document import Document
from doc2dial.core.text import letters
from doc2dial.retrieval.recent import by_identity
from doc2dial.retrieval.terms import words

_CHARACTERS_READ = 100_000
_LATIN_WORD = re.compile(r"(?<![\w@./])[A-Za-z]{2,}(?![\w@]|\.\w)")


def has_words(document: Document, text: str) -> bool:
    return letters(text) in _letters(document)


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
