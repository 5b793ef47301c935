"""What a page draws besides text: ruling lines, pictures and figures; and which text it prints twice."""

import ctypes
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.geometry import Rect, Transform
from doc2dial.extraction.readers.pdf.native import Floats, Integers
from doc2dial.extraction.readers.pdf.sheet import Figure, Picture

THIN = 3.5  # points: a thicker line is a shape
_SHORTEST_RULE = 4
_MOST_OUTLINES = 1500  # more shapes than this are a drawing, whose strokes are not worth tracing
_MOST_SEGMENTS = 600
_ICON_SIDES = (4, 22)  # points
_MOST_ICONS = 400
_MARKER_WIDTH = 5  # points: a wider stroke can cover text as a fill does
_CORNERS = 5  # segments in the path of a rectangle
_SMALLEST_TABLE = 80  # points
_DEEPEST_FORM = 8
_RANK_STEP = 1e-4  # between the objects of a form, as a share of the step between its container's
_OVERPRINT_SHIFT = 0.12  # of the text's height
_OVERPRINT_REACH = 5  # how many objects back PDFium looks for the same text, which it then leaves out
WHITE = 250
OPAQUE = 230  # of 255
COLOUR = slice(4, 7)  # the columns of `Graphics.fills`, after the box
ALPHA, RANK, SEGMENTS = range(7, 10)


class Container(NamedTuple):
    """The objects that a page, or a form on it, draws. `ranks` give the drawing order over the whole page.

    `transform` leads from the container's space to the sheet's. `forms` are the enclosing forms, outermost first,
    each with the transform of its own container.
    """

    handles: Integers
    types: Integers
    boxes: Floats
    ranks: Floats
    transform: Transform
    forms: tuple[tuple[int, Transform], ...]


class Icon(NamedTuple):
    """A path about as large as a letter. `transform` leads from its container's space to the sheet's."""

    handle: int
    box: Rect
    is_filled: bool
    is_stroked: bool
    transform: Transform


@dataclass(slots=True)
class Graphics:
    """`overprinted` holds the handles of text objects.

    `fills` has a row for each filled shape: its box, red, green, blue, alpha, rank, and number of path segments.
    """

    containers: list[Container] = field(default_factory=list)
    rules: list[Floats] = field(default_factory=lambda: [np.zeros((0, 4))])
    white_rules: list[Floats] = field(default_factory=lambda: [np.zeros((0, 4))])
    fills: Floats = field(default_factory=lambda: np.zeros((0, 10)))
    icons: list[Icon] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    overprinted: set[int] = field(default_factory=set)
    hidden: Collection[int] = ()
    shapes: int = 0
    texts: int = 0


def graphics_of(page: pdfium.PdfPage, transform: Transform, hidden: Collection[int] = ()) -> Graphics:
    """`hidden` are the handles of text objects that have been found not to show."""
    found = Graphics(hidden=hidden)
    handles = native.at_indexes(native.page_object, native.address(page.raw), range(raw.FPDFPage_CountObjects(page)))
    _collect(handles, transform, found, (), 0)
    return found


def _collect(
    handles: Integers, transform: Transform, found: Graphics, forms: tuple[tuple[int, Transform], ...], rank: float
) -> None:
    """Add a container's objects, ranked just after `rank`, and those of the forms among them."""
    objects = handles.tolist()
    types = native.each(native.object_type, objects)
    boxes = transform.boxes(native.outputs(native.object_bounds, 4, np.float32, objects).astype(np.float64))
    ranks = rank + np.arange(1, len(objects) + 1) * _RANK_STEP ** len(forms)
    found.containers.append(Container(handles, types, boxes, ranks, transform, forms))
    texts, paths = types == raw.FPDF_PAGEOBJ_TEXT, types == raw.FPDF_PAGEOBJ_PATH
    if found.hidden:
        texts &= ~np.isin(handles, list(found.hidden))
    found.texts += int(texts.sum())
    found.overprinted.update(_overprinted(handles[texts], boxes[texts]))
    if (images := types == raw.FPDF_PAGEOBJ_IMAGE).any():
        sizes = native.outputs(native.image_size, 2, np.uint32, handles[images].tolist()).tolist()
        found.pictures += [Picture(*box, *size) for box, size in zip(boxes[images].tolist(), sizes, strict=True)]
    if paths.any():
        found.shapes += int(paths.sum())
        _add_paths(found, handles[paths], boxes[paths], ranks[paths], transform)
    nested = (types == raw.FPDF_PAGEOBJ_FORM) & (len(forms) < _DEEPEST_FORM)
    for form, box, own in zip(handles[nested].tolist(), boxes[nested].tolist(), ranks[nested].tolist(), strict=True):
        drawn, written = found.shapes + len(found.pictures), found.texts
        inner = native.at_indexes(native.form_object, form, range(native.form_count(form)))
        _collect(inner, _matrix(form).then(transform), found, (*forms, (form, transform)), own)
        if not forms and found.shapes + len(found.pictures) > drawn:
            found.figures.append(Figure(box[0], box[1], box[2], box[3], found.texts - written))


def _matrix(handle: int) -> Transform:
    native.object_matrix(handle, values := (ctypes.c_float * 6)())
    return Transform(*values)


def _overprinted(handles: Integers, boxes: Floats) -> list[int]:
    """Text objects with a twin in almost the same place: bold, faked."""
    if len(handles) < 2:
        return []
    allowed = _OVERPRINT_SHIFT * (boxes[:, 3] - boxes[:, 1])
    twins: list[int] = []
    corner = boxes[:, 0] + boxes[:, 1]  # twins' are near, and few others'
    for step in range(1, _OVERPRINT_REACH + 1):
        near = (np.abs(corner[step:] - corner[:-step]) < 2 * allowed[:-step]).nonzero()[0]
        near = near[np.abs(boxes[near + step, 0] - boxes[near, 0]) < allowed[near + step]] if len(near) else near
        if len(near):
            near = near[np.abs(boxes[near + step] - boxes[near]).max(axis=1) < allowed[near]]
            twins += handles[near].tolist() + handles[near + step].tolist()
    return twins


def _add_paths(found: Graphics, handles: Integers, boxes: Floats, ranks: Floats, transform: Transform) -> None:
    """Thin shapes and the straight strokes of larger ones are rules. Larger shapes may also be filled."""
    sides = np.sort(boxes[:, 2:] - boxes[:, :2], axis=1)
    thin, long = sides[:, 0] <= THIN, sides[:, 1] >= _SHORTEST_RULE
    found.rules.append(boxes[thin & long])
    if thin.all():
        return
    handles, boxes, ranks = handles[~thin], boxes[~thin], ranks[~thin]
    filled, stroked = native.outputs(native.path_mode, 2, np.int32, handles.tolist()).T != 0
    small = np.flatnonzero((sides[~thin, 0] >= _ICON_SIDES[0]) & (sides[~thin, 1] <= _ICON_SIDES[1]))
    if len(small) <= _MOST_ICONS:
        icons = zip(*(each[small].tolist() for each in (handles, boxes, filled, stroked)), strict=True)
        found.icons += [Icon(handle, Rect(*box), fill, stroke, transform) for handle, box, fill, stroke in icons]
    if shapes := handles[filled].tolist():
        colours, counts = (
            native.outputs(native.object_fill, 4, np.uint32, shapes),
            native.each(native.path_count, shapes),
        )
        rows = np.column_stack((boxes[filled], colours, ranks[filled], counts))
        several = (counts > _CORNERS) & (counts % _CORNERS == 0) & (sides[~thin][filled, 1] > _SMALLEST_TABLE)
        parts = [_rectangles(shapes[place], rows[place], transform) for place in np.flatnonzero(several).tolist()]
        rows = np.concatenate((rows[~several], *parts))
        is_rule = (rows[:, 2:4] - rows[:, :2]).min(axis=1) <= THIN
        found.rules.append(rows[is_rule & ((rows[:, 2:4] - rows[:, :2]).max(axis=1) >= _SHORTEST_RULE), :4])
        found.fills = np.concatenate((found.fills, rows[~is_rule]))
    if len(handles) <= _MOST_OUTLINES and stroked.any():
        colours = native.outputs(native.object_stroke, 4, np.uint32, handles[stroked].tolist())
        wide = native.outputs(native.object_width, 1, np.float32, handles[stroked].tolist())[:, 0] >= _MARKER_WIDTH
        markers = np.column_stack((boxes[stroked], colours, ranks[stroked], np.full(len(wide), np.inf)))[wide]
        found.fills = np.concatenate((found.fills, markers))
        white = colours[:, :3].min(axis=1) >= WHITE
        for rules, chosen in ((found.rules, ~white), (found.white_rules, white)):
            if strokes := [stroke for path in handles[stroked][chosen].tolist() for stroke in _strokes(path)]:
                rules.append(transform.boxes(np.array(strokes)))


def _rectangles(path: int, fill: Floats, transform: Transform) -> Floats:
    """Split a fill into a row for each of its rectangles, if its path draws nothing else."""
    if fill[SEGMENTS] > _MOST_SEGMENTS * _CORNERS:
        return fill[None]
    corners = points_of(path, transform).reshape(-1, _CORNERS, 2)
    if np.abs(np.diff(corners, axis=1)).min(axis=2).max() > 1 or np.abs(corners[:, 0] - corners[:, -1]).max() > 1:
        return fill[None]
    rows = np.tile(fill, (len(corners), 1))
    rows[:, :2], rows[:, 2:4], rows[:, SEGMENTS] = corners.min(axis=1), corners.max(axis=1), _CORNERS
    return rows


def points_of(path: int, transform: Transform) -> Floats:
    """Return a row of x and y for each segment of a path. `transform` is that of the path's container."""
    segments = list(map(native.path_segment, repeat(path), range(native.path_count(path))))
    stored = native.outputs(native.segment_point, 2, np.float32, segments).astype(np.float64)
    return np.column_stack(_matrix(path).then(transform).points(stored[:, 0], stored[:, 1]))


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
