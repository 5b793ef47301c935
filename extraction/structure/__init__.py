"""From a file's blocks to its tree of headings and its sections."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from doc2dial.core.blocks import Reading
from doc2dial.core.corrections import HeadingCorrection
from doc2dial.core.document import Document
from doc2dial.extraction.structure.outline import content, corrected, declared_outline
from doc2dial.extraction.structure.sections import sections_of

_CODE_VERSION = 1  # raise it when decoding changes, so that `reindex` finds the trees again


def build_document(
    reading: Reading, model: Path | None = None, corrections: Sequence[HeadingCorrection] = ()
) -> Document:
    """The file's own heading styles give the tree where it has any; else the model given, or the shipped one."""
    from doc2dial.extraction.structure.model import SHIPPED, load_model

    declared = declared_outline(content(reading.blocks))
    outline = declared if declared.headings else load_model(model or SHIPPED).outline(reading)
    title = " ".join((declared.title or outline.title).split()) or PurePath(reading.source).stem
    return Document(reading.source, title, sections_of(corrected(outline, corrections)), reading.pages)


def structure_version(model: Path | None = None) -> str:
    """Changes when the trees might."""
    from doc2dial.extraction.structure.model import SHIPPED, fingerprint

    return f"{_CODE_VERSION}-{fingerprint(model or SHIPPED)}"
