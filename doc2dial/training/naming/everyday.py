"""Which words are in everyday use, and so are unlikely to be a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from doc2dial.dialogue.names.forms import forms_of, tokens_of
from doc2dial.dialogue.names.model import FEWEST_DOCUMENTS
from doc2dial.training.dialogue.sets import LabelledSet
from doc2dial.training.reader.labels import read_labelled

_CHARACTERS_READ = 30_000
_PASSAGES_A_TEXT = 6
_CAPITALISED = re.compile(r"\b[A-Z][A-Za-z]*")


def everyday_words(texts: Iterable[str]) -> dict[str, int]:
    """How many of these texts use each word in lower case, or each pair of Chinese characters."""
    counts: Counter[str] = Counter()
    for text in texts:
        forms = forms_of(tokens_of(_CAPITALISED.sub(".", text[:_CHARACTERS_READ])))
        counts.update({form.text for form in forms if form.first == form.last or not any(map(str.isascii, form.text))})
    return {word: count for word, count in counts.items() if count >= FEWEST_DOCUMENTS}


def texts_of(labelled: LabelledSet) -> Iterator[str]:
    """Each document's text, after the questions about it from which its name has been taken out."""
    questions: dict[str | None, list[str]] = defaultdict(list)
    for turn in labelled.turns:
        questions[turn.about] += turn.bare[-1:]
    for document in labelled.documents:
        yield "\n".join([*questions[document.source], *(section.text for section in document.sections)])


def article_texts(path: Path) -> list[str]:
    """The passages of a file of the reader's training data, a few at a time."""
    passages = list(dict.fromkeys(passage.context for passage in read_labelled(path)))
    return ["\n".join(passages[at : at + _PASSAGES_A_TEXT]) for at in range(0, len(passages), _PASSAGES_A_TEXT)]
