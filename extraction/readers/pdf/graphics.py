"""What a page draws besides text: ruling lines, pictures and figures; and which text it prints twice."""

from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.geometry import Rect, Transform
from doc2dial.extraction.readers.pdf.native import Floats, Integers
from doc2dial.extraction.readers.pdf.sheet import Figure

THIN = 3.5  # points: a thicker line is a shape
_SHORTEST_RULE = 4
_MOST_OUTLINES = 1500  # more shapes than this are a drawing, whose strokes are not worth tracing
_MOST_SEGMENTS = 600
_DEEPEST_FORM = 8
_OVERPRINT_SHIFT = 0.12  # of the text's height
_OVERPRINT_REACH = 5  # how many objects back PDFium looks for the same text, which it then leaves out
_WHITE = 250


@dataclass(slots=True)
class Graphics:
    """`overprinted` holds the handles of text objects."""

    rules: list[Floats] = field(default_factory=lambda: [np.zeros((0, 4))])
    pictures: list[Rect] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    overprinted: set[int] = field(default_factory=set)
    shapes: int = 0
    texts: int = 0


def graphics_of(page: pdfium.PdfPage, transform: Transform) -> Graphics:
    found = Graphics()
    handles = map(native.page_object, repeat(native.address(page.raw)), range(raw.FPDFPage_CountObjects(page)))
    _collect(list(handles), transform, found, 0)
    return found


def _collect(objects: list[int], transform: Transform, found: Graphics, depth: int) -> None:
    handles, types = np.array(objects, np.int64), native.each(native.object_type, objects)
    boxes = transform.boxes(native.outputs(native.object_bounds, 4, np.float32, objects).astype(np.float64))
    texts, paths = types == raw.FPDF_PAGEOBJ_TEXT, types == raw.FPDF_PAGEOBJ_PATH
    found.texts += int(texts.sum())
    found.overprinted.update(_overprinted(handles[texts], boxes[texts]))
    found.pictures += [Rect(*box) for box in boxes[types == raw.FPDF_PAGEOBJ_IMAGE].tolist()]
    if paths.any():
        found.shapes += int(paths.sum())
        found.rules += _rules(handles[paths], boxes[paths], transform)
    forms = (types == raw.FPDF_PAGEOBJ_FORM) & (depth < _DEEPEST_FORM)
    for form, box in zip(handles[forms].tolist(), boxes[forms].tolist(), strict=True):
        drawn, written = found.shapes + len(found.pictures), found.texts
        inner = list(map(native.form_object, repeat(form), range(native.form_count(form))))
        _collect(inner, _matrix(form).then(transform), found, depth + 1)
        if depth == 0 and found.shapes + len(found.pictures) > drawn:
            found.figures.append(Figure(box[0], box[1], box[2], box[3], found.texts - written))


def _matrix(handle: int) -> Transform:
    return Transform(*native.structs(native.object_matrix, 6, 1, [handle])[0].tolist())


def _overprinted(handles: Integers, boxes: Floats) -> list[int]:
    """Text objects with a twin in almost the same place: bold, faked."""
    allowed = _OVERPRINT_SHIFT * (boxes[:, 3] - boxes[:, 1])
    twins: list[int] = []
    for step in range(1, _OVERPRINT_REACH + 1):
        near = np.flatnonzero(np.abs(boxes[step:, 0] - boxes[:-step, 0]) < allowed[step:])
        if len(near):
            near = near[np.abs(boxes[near + step] - boxes[near]).max(axis=1) < allowed[near]]
            twins += handles[near].tolist() + handles[near + step].tolist()
    return twins


def _rules(handles: Integers, boxes: Floats, transform: Transform) -> list[Floats]:
    """Thin shapes, and the straight strokes of larger ones."""
    sides = np.sort(boxes[:, 2:] - boxes[:, :2], axis=1)
    thin, long = sides[:, 0] <= THIN, sides[:, 1] >= _SHORTEST_RULE
    rules = [boxes[thin & long]]
    outlines = handles[~thin].tolist()
    if 0 < len(outlines) <= _MOST_OUTLINES:
        stroked = native.outputs(native.path_mode, 2, np.int32, outlines)[:, 1] != 0
        visible = native.outputs(native.object_stroke, 4, np.uint32, outlines)[:, :3].min(axis=1) < _WHITE
        strokes = [stroke for path in handles[~thin][stroked & visible].tolist() for stroke in _strokes(path)]
        if strokes:
            rules.append(transform.boxes(np.array(strokes)))
    return rules


def _strokes(path: int) -> list[tuple[float, float, float, float]]:
    """The horizontal and vertical strokes of a path, in the space of whatever holds it."""
    count = native.path_count(path)
    if count > _MOST_SEGMENTS:
        return []
    segments = list(map(native.path_segment, repeat(path), range(count)))
    a, b, c, d, e, f = _matrix(path)
    stored = native.outputs(native.segment_point, 2, np.float32, segments).tolist()
    points = [(a * x + c * y + e, b * x + d * y + f) for x, y in stored]
    return [
        (x0, y0, x1, y1)
        for (x0, y0), (x1, y1), segment in zip(points, points[1:], segments[1:], strict=False)
        if min(abs(x1 - x0), abs(y1 - y0)) < 1
        and abs(x1 - x0) + abs(y1 - y0) >= _SHORTEST_RULE
        and native.segment_type(segment) == raw.FPDF_SEGMENT_LINETO
    ]
