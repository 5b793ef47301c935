"""What a person corrected. Corrections are anchored on words, so they follow unchanged text into a new version."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from doc2dial.core.document import Span
from doc2dial.core.text import fold_aligned

CONTEXT_CHARACTERS = 80
_ENOUGH_CONTEXT = 8
_PARTING = ".:。—–-"  # what parts a run-in heading from its body stands in neither


def _squeezed(text: str) -> str:
    return "".join(fold_aligned(text).split())


@dataclass(frozen=True, slots=True)
class HeadingCorrection:
    """The printed words `anchor`, which open a block, are a heading of this `level`, or body text if it is None.

    That adds, removes or re-levels a heading; `title`, if given, is shown in place of the printed words.
    `following` (the next words of the document) and `page` tell apart blocks that open alike.
    Of several corrections to one block, the last counts.
    """

    anchor: str
    level: int | None
    title: str | None = None
    following: str = ""
    page: int = 1

    def locate(self, blocks: Sequence[tuple[str, int]]) -> tuple[int, int] | None:
        """Among (text, page) blocks without page furniture: which one is meant, and where in it the anchor ends.

        None if the words are gone. An end short of the block's own means a run-in heading.
        """
        anchor, following = _squeezed(self.anchor), _squeezed(self.following).lstrip(_PARTING)
        texts = [_squeezed(text) for text, _ in blocks]
        matches = []
        for index, text in enumerate(texts):
            if anchor and text.startswith(anchor):
                rest = "".join(texts[index : index + CONTEXT_CHARACTERS])[len(anchor) :].lstrip(_PARTING)
                agreement = Prefix.similarity(rest, following)
                if text == anchor or agreement >= min(_ENOUGH_CONTEXT, len(following)):
                    matches.append((agreement, text == anchor, -abs(blocks[index][1] - self.page), -index))
        if not matches:
            return None
        index = -max(matches)[-1]
        ends = [at + 1 for at, character in enumerate(blocks[index][0]) if not character.isspace()]
        return index, ends[len(anchor) - 1]


@dataclass(frozen=True, slots=True)
class FactCorrection:
    """The words `object` of `clause` state this `relation`, or do not if `wrong`.

    `path` and `occurrence` (within that section, from 0) tell apart places that repeat the clause.
    """

    relation: str
    clause: str
    object: Span
    path: tuple[str, ...]
    subject: str = ""
    value: str | None = None
    condition: Span | None = None
    wrong: bool = False
    occurrence: int = 0


Correction = HeadingCorrection | FactCorrection
