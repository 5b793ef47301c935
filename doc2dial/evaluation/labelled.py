"""A document with its true headings, as evaluation and training both take it."""

from collections.abc import Sequence
from typing import NamedTuple

from doc2dial.core.blocks import Bookmark, Reading


class LabelledDocument(NamedTuple):
    """A document and its headings. Labels with a title list every heading; bookmarks may stop at some depth."""

    reading: Reading
    headings: Sequence[Bookmark]
    title: str | None = None
