"""Files inside other files: attachments, pictures, and pages embedded in a Word document."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from urllib.request import DataHandler, Request

from doc2dial.core.blocks import FURNITURE, Block, Kind, Run
from doc2dial.core.errors import LimitError
from doc2dial.core.limits import Limits

_SMALLEST_PICTURE = 600  # bytes: too few to show words
_SHRINKING = 4  # times by which each level of nesting may unpack to less


def embedded_blocks(name: str, data: bytes, limits: Limits) -> list[Block]:
    """Read a file inside another. Its pages are not the outer file's, so its text loses its place on them."""
    from doc2dial.extraction.readers import read

    if not limits.expanded_megabytes:
        raise LimitError("It holds files inside files too deeply. Save the inner ones as files of their own.")
    blocks = read(name, data, replace(limits, expanded_megabytes=limits.expanded_megabytes // _SHRINKING)).blocks
    return [
        replace(
            block,
            kind=Kind.TEXT if block.kind is Kind.TITLE else block.kind,
            page=1,
            runs=tuple(Run(run.start, run.end, run.style) for run in block.runs),
        )
        for block in blocks
        if block.kind not in FURNITURE
    ]


def below(level: int, blocks: Iterable[Block]) -> list[Block]:
    """Move the blocks' headings down under a heading of this level."""
    return [replace(block, level=block.level + level) if block.level else block for block in blocks]


@lru_cache(maxsize=4)  # a logo comes again on every slide
def picture_text(data: bytes, limits: Limits) -> tuple[Block, ...]:
    """Read a picture by OCR if it looks like text."""
    if len(data) < _SMALLEST_PICTURE:
        return ()
    from doc2dial.extraction.readers.pdf.reader import picture_blocks

    return tuple(picture_blocks(data, limits))


def inline_picture_text(address: str, limits: Limits) -> tuple[Block, ...]:
    """Read a picture given as a `data:` address."""
    return picture_text(inline_data(address) or b"", limits)


def inline_data(address: str) -> bytes | None:
    """What a `data:` address holds. Any other address is left alone: nothing is fetched."""
    try:
        return bytes(DataHandler().data_open(Request(address)).read()) if address.startswith("data:") else None
    except ValueError:
        return None
