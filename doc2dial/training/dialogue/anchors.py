"""Anchors, by which our labels point into documents that they may not quote.

An anchor is two checksums and a length. It is taken over letters and digits alone, so it outlives changes to how a
file is read and cut.
"""

from collections import defaultdict
from zlib import crc32

from doc2dial.core.document import Document
from doc2dial.core.text import letters

_OPENING = 4  # letters, whose checksum finds the places worth trying


def anchor(text: str) -> str:
    found = letters(text)
    return f"{_checksum(found[:_OPENING])[:3]}{_checksum(found)}{len(found):x}"


class Anchors:
    """Finds the text of anchors in one document."""

    def __init__(self, document: Document) -> None:
        self._letters = "".join(letters(section.text) for section in document.sections)
        self._places: dict[str, list[int]] = defaultdict(list)
        for at in range(len(self._letters)):
            self._places[_checksum(self._letters[at : at + _OPENING])[:3]].append(at)

    def find(self, wanted: str) -> str | None:
        """The anchored letters, or None if the document lacks them."""
        opening, whole, length = wanted[:3], wanted[3:9], int(wanted[9:], 16)
        tried = (self._letters[at : at + length] for at in self._places[opening])
        return next((text for text in tried if _checksum(text) == whole), None)


def _checksum(text: str) -> str:
    return f"{crc32(text.encode()):08x}"[:6]
