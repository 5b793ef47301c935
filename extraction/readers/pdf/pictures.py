"""Pictures of text on a page that also has ordinary text."""

import pypdfium2 as pdfium
from PIL import Image

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.geometry import Rect, Transform, around
from doc2dial.extraction.readers.pdf.grids import grids_of
from doc2dial.extraction.readers.pdf.legibility import looks_like_text
from doc2dial.extraction.readers.pdf.marks import add_in_turn
from doc2dial.extraction.readers.pdf.sheet import Sheet, moved, piece_of

_NARROWEST = 100  # points, and pixels
_LOWEST = 9
_MARGIN = 0.1  # of the page's height: a picture within it is a letterhead
_GLANCE = 1.5  # pixels a point, to see whether a picture is text
_CLOSE_LOOK = 3  # pixels a point, to read it
_LONGEST_SIDE = 3000  # pixels


def unlabelled(sheet: Sheet) -> list[Rect]:
    """Return the boxes of the pictures that are large enough to hold words, and have no text over them."""
    boxes: list[Rect] = []
    for picture in sheet.pictures:
        left, top = max(picture.left, 0), max(picture.top, 0)
        box = Rect(left, top, min(picture.right, sheet.width), min(picture.bottom, sheet.height))
        is_strip = boxes and abs(boxes[-1].left - left) < 1 and -1 < top - boxes[-1].bottom < 1
        is_large = box.width >= _NARROWEST and box.height > 0 and max(picture.across, picture.down) >= _NARROWEST
        if is_large and not any(other.holds(box) for other in boxes):
            boxes.append(around([boxes.pop(), box]) if is_strip else box)  # printers cut a picture into strips
    return [
        box
        for box in boxes
        if box.height >= _LOWEST
        and box.bottom > _MARGIN * sheet.height
        and box.top < (1 - _MARGIN) * sheet.height
        and not any(box.holds(piece) for piece in sheet.pieces)
    ]


def text_picture(page: pdfium.PdfPage, box: Rect, quarters: int) -> Image.Image | None:
    """Render a box of the page for OCR, or return None if it does not look like text."""

    def shown(scale: float) -> Image.Image:
        scale = min(scale, _LONGEST_SIDE / max(box.width, box.height))
        return Image.fromarray(native.pixels(page, (box.left, box.top, box.right, box.bottom), scale, quarters)[..., 1])

    return shown(_CLOSE_LOOK) if looks_like_text(shown(_GLANCE)) else None


def add_text(sheet: Sheet, box: Rect, read: Sheet) -> None:
    """Add to a sheet what OCR read in the picture at `box`."""
    shift = Transform(e=box.left, f=box.top)
    add_in_turn(sheet, [piece_of(moved(piece.prints, shift), 0) for piece in read.pieces])
    sheet.grids += grids_of(shift.boxes(read.rules))
