"""From a file's blocks to its tree of headings and its sections."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from doc2dial.core.blocks import Reading
from doc2dial.core.corrections import HeadingCorrection
from doc2dial.core.document import Document
from doc2dial.extraction.structure.outline import corrected
from doc2dial.extraction.structure.sections import sections_of

_CODE_VERSION = 2  # raise it when decoding changes, so that `reindex` finds the trees again


def build_document(
    reading: Reading, model: Path | None = None, corrections: Sequence[HeadingCorrection] = ()
) -> Document:
    """Find the title and headings with the model given, or the shipped one, and cut the text into sections."""
    from doc2dial.extraction.structure.model import SHIPPED, find_outline

    outline = find_outline(reading, model or SHIPPED)
    title = " ".join(outline.title.split()) or PurePath(reading.source).stem
    return Document(reading.source, title, sections_of(corrected(outline, corrections)), reading.pages)


def structure_version(model: Path | None = None) -> str:
    """Changes when the trees might."""
    from doc2dial.extraction.structure.model import SHIPPED, fingerprint

    return f"{_CODE_VERSION}-{fingerprint(model or SHIPPED)}"
