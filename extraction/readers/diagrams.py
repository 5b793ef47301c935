"""The text of SmartArt, which Word and PowerPoint keep in a part of its own."""

from doc2dial.core.blocks import Block, Style
from doc2dial.extraction.readers.archive import Element
from doc2dial.extraction.readers.markup import StyledPiece, blocks_of

DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def diagram_blocks(data: Element, style: Style) -> list[Block]:
    """Return a paragraph for each text of a diagram's data part."""
    texts = ("".join(run.text or "" for run in line.iter("{*}t")) for line in data.iterfind(".//{*}pt/{*}t/{*}p"))
    return [block for text in texts for block in blocks_of([StyledPiece(text, style)])]
