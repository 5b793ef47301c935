"""Reading one region of a page from the top down."""

from itertools import pairwise

from doc2dial.core.blocks import Kind
from doc2dial.extraction.readers.pdf.columns import Region
from doc2dial.extraction.readers.pdf.furniture import PAGE_LABEL
from doc2dial.extraction.readers.pdf.geometry import Rect, around
from doc2dial.extraction.readers.pdf.lines import Flow, Inset, Line
from doc2dial.extraction.readers.pdf.margins import lines_with_margin
from doc2dial.extraction.readers.pdf.sheet import is_wide
from doc2dial.extraction.readers.pdf.unruled import with_unruled_tables

_RAG = 6  # ems
_NARROWEST = 10  # ems
_MANY_LINES = 3
_MOST_OF = 0.6
_LONGEST_FOLIO = 20


def read_down(region: Region, page: int) -> Flow:
    """Return a region's lines and tables from the top down, with its insets in their places."""
    insets = sorted((piece for piece in region.pieces if isinstance(piece, Inset)), key=lambda inset: inset.top)
    texts = [piece for piece in region.pieces if not isinstance(piece, Inset)]
    lines = lines_with_margin(texts, page) if texts else []
    frame = _frame(lines, region.limit) if lines else around(insets)
    for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        line.frame = frame
        if len(line.text) < _LONGEST_FOLIO and _is_folio(above, line, below):
            line.kind = Kind.PAGE_NUMBER
    flow: Flow = []
    for item in with_unruled_tables(lines):
        in_heading = isinstance(item, Line) and item.kind is Kind.SECTION_TITLE and not item.opens
        while insets and insets[0].top + (item.bottom - item.top) / 2 < item.top and not in_heading:
            flow += insets.pop(0).flow
        flow.append(item)
    return flow + [item for inset in insets for item in inset.flow]


def _frame(lines: list[Line], limit: float) -> Rect:
    """The right edge is where several lines end, or else where they might have."""
    frame = around(lines)
    ends = sorted((line.right for line in lines), reverse=True)
    size = lines[len(lines) // 2].size
    shared = next((end for end, third in zip(ends[:6], ends[2:], strict=False) if end - third < 2 * size), frame.left)
    wrapped = sum(_wraps_at(shared, line, below) for line, below in pairwise(lines))
    is_edge = shared - frame.left > _MOST_OF * (limit - frame.left) or (shared > frame.left and wrapped >= _MANY_LINES)
    frame.right = shared if is_edge else max(frame.right, limit)
    return frame


def _wraps_at(edge: float, line: Line, below: Line) -> bool:
    if line.ends_sentence or below.number or line.width < _NARROWEST * line.size:
        return False
    room = abs(edge - line.right) / line.size
    return room < 1 if is_wide(below.text) else room < _RAG and below.text[0].islower()


def _is_folio(above: Line | None, line: Line, below: Line | None) -> bool:
    """A page number that is not at the page's edge, as in a document paginated for other paper."""
    clear = all(other is None or abs(other.baseline - line.baseline) > 1.9 * line.size for other in (above, below))
    centred = abs(line.left + line.right - line.frame.left - line.frame.right) < 4 * line.size
    bare = line.text.isdecimal() and len(line.text) < 4 and centred and (clear or below is None)
    return line.kind is Kind.TEXT and (bare or PAGE_LABEL.fullmatch(line.text.replace(" ", "")) is not None)
