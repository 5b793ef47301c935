"""Which passages of a document answer a labelled turn."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.document import Document
from doc2dial.core.text import is_chinese, letters
from doc2dial.evaluation.questions import Gold
from doc2dial.retrieval.passages import searchable, split

_OVERLAP = 0.5  # of the answer or of the passage, whichever is shorter
_MOST_PLACES = 12  # an answer that stands in more is too common to point at any


class Split:
    """A document's passages, with their letters laid end to end so that an answer can be found across them."""

    def __init__(self, document: Document) -> None:
        self.document, self.spans = document, split(document)
        parts = [letters(document.sections[section].text[start:end]) for section, start, end in self.spans]
        self._letters = "".join(parts)
        self._lengths = np.array([len(part) for part in parts])
        self._ends = self._lengths.cumsum()

    @cached_property
    def texts(self) -> Sequence[str]:
        return [searchable(self.document, passage) for passage in self.spans]

    @cached_property
    def chinese(self) -> bool:
        return is_chinese(" ".join(self.texts[:: max(len(self.texts) // 20, 1)]))

    def relevant(self, gold: Gold | None) -> NDArray[np.bool_]:
        """Whether each passage holds the answer.

        All of a section's do where the label only marks the section: by its length, or by a heading and no words.
        """
        found: NDArray[np.bool_] = np.zeros(len(self.spans), bool)
        if gold is None or not gold.names(self.document.source):
            return found
        for answer in filter(None, map(letters, gold.spans)):
            places = [match.span() for match in re.finditer(re.escape(answer), self._letters)]
            for start, end in places if len(places) <= _MOST_PLACES else ():
                shared = np.minimum(self._ends, end) - np.maximum(self._ends - self._lengths, start)
                found |= (shared > 0) & (shared >= _OVERLAP * np.minimum(self._lengths, end - start))
        if gold.headings is None and gold.longest is None:
            return found
        right = [gold.holds(self.document.source, one.path, one.text) for one in self.document.sections]
        headed: NDArray[np.bool_] = np.array([right[passage.section] for passage in self.spans])
        if gold.headings is None:
            return found | headed
        return found & headed if (found & headed).any() else headed
