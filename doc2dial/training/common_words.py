"""The list of ordinary English words, by which a document's proper names are told from its other capitalised words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from doc2dial.core.blocks import Reading
from doc2dial.core.errors import Doc2DialError, InputError
from doc2dial.extraction.identity.sites import sites_in
from doc2dial.extraction.identity.words import ADDRESS, stem
from doc2dial.extraction.readers import SUFFIXES, read

_WORD_IN_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+(?=[ ,;]|\.(?!\S))")
_PLENTY = 8  # of documents that write it in lower case; contracts capitalise ordinary words too


def read_all(folders: Iterable[Path]) -> Iterator[Reading]:
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES):
        try:
            yield read(path.name, path.read_bytes())
        except Doc2DialError as error:
            raise InputError(f"{path}: {error}") from error


def common_stems(readings: Iterable[Reading]) -> list[str]:
    """The stems of the words that documents write in lower case, without names that are only sometimes so written."""
    lower: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for reading in readings:
        text = "\n".join(block.text for block in reading.blocks)
        words = set(_WORD_IN_SENTENCE.findall(ADDRESS.sub("/", text))) - sites_in(text).keys()
        lower.update({stem(word) for word in words if word.islower()})
        capitalised.update({stem(word) for word in words if not word.islower()})
    return sorted(word for word, count in lower.items() if count >= _PLENTY or 2 * count > capitalised[word])
