"""From a file's blocks to its tree of headings and its sections."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePath

from doc2dial.core.blocks import Reading
from doc2dial.core.document import Document
from doc2dial.extraction.structure.outline import Outline, at_depths
from doc2dial.extraction.structure.sections import sections_of

_CODE_VERSION = 3  # raise it when decoding changes, so that `reindex` finds the trees again


def build_document(
    reading: Reading, model: Path | None = None, correct: Callable[[Outline], Outline] | None = None
) -> Document:
    """Find the title and headings with the model given, or the shipped one, and cut the text into sections."""
    from doc2dial.extraction.structure.model import SHIPPED, find_outline

    outline = find_outline(reading, model or SHIPPED)
    outline = replace(outline, headings=tuple(at_depths(outline.headings)))
    title = " ".join(outline.title.split()) or PurePath(reading.source).stem
    return Document(reading.source, title, sections_of(correct(outline) if correct else outline), reading.pages)


def structure_version(model: Path | None = None) -> str:
    """A stamp that changes whenever the model or the code could give other trees."""
    from doc2dial.extraction.structure.model import SHIPPED, fingerprint

    return f"{_CODE_VERSION}-{fingerprint(model or SHIPPED)}"
