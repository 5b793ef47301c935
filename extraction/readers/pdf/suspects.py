"""The glyphs that the page may not show, judged cheaply from what is drawn under, over and around them."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from doc2dial.extraction.readers.pdf import native
from doc2dial.extraction.readers.pdf.geometry import Transform
from doc2dial.extraction.readers.pdf.glyphs import UPRIGHT, Glyphs
from doc2dial.extraction.readers.pdf.graphics import ALPHA, COLOUR, OPAQUE, RANK
from doc2dial.extraction.readers.pdf.native import Flags, Floats

_MIDDLE = 0.3  # ems from the baseline up to the middle of a letter
_ALIKE = 20  # of 255, in each of red, green and blue
_MOST_PAIRS = 4_000_000  # of a glyph and a shape, compared at once
_PAPER = np.array([[-np.inf, -np.inf, np.inf, np.inf, 0, 255, 255, 255]])  # its box, rank and colour


class Suspects(NamedTuple):
    """For each glyph, why it may not show."""

    under_shape: Flags
    under_picture: Flags
    camouflaged: Flags
    clipped: Flags


def suspects_of(glyphs: Glyphs) -> Suspects:
    graphics, centres = glyphs.graphics, centres_of(glyphs)
    clipped, fills = _clipped(glyphs, centres), graphics.fills
    if not (
        len(fills) or graphics.pictures or any(min(each.colour.to_bytes(3)) >= 255 - _ALIKE for each in glyphs.styles)
    ):
        return Suspects._make([*np.zeros((3, len(centres)), bool), clipped])  # dark text on bare paper
    handles, types, boxes, ranks = (
        np.concatenate(column) for column in list(zip(*graphics.containers, strict=True))[:4]
    )
    order = handles.argsort()
    rank = ranks[order[np.searchsorted(handles, glyphs.owners, sorter=order).clip(max=len(order) - 1)]]
    placed = np.column_stack((boxes, ranks))
    texts = placed[types == raw.FPDF_PAGEOBJ_TEXT]
    pictures = placed[(types == raw.FPDF_PAGEOBJ_IMAGE) | (types == raw.FPDF_PAGEOBJ_SHADING)]
    opaque = fills[fills[:, ALPHA] >= OPAQUE][:, [0, 1, 2, 3, RANK]]
    return Suspects(
        _covered(centres, rank, opaque, texts),
        _covered(centres, rank, pictures, texts),
        _camouflaged(glyphs, centres, rank, pictures),
        clipped,
    )


def centres_of(glyphs: Glyphs) -> Floats:
    centres = (glyphs.boxes[:, :2] + glyphs.boxes[:, 2:]) / 2
    centres[:, 1] = np.where(glyphs.posture == UPRIGHT, glyphs.baseline - _MIDDLE * glyphs.size, centres[:, 1])
    return centres


def inside(points: Floats, boxes: Floats) -> Flags:
    """For each point and each box, whether the point is in the box."""
    x, y = points[:, :1], points[:, 1:]
    return (boxes[:, 0] <= x) & (x <= boxes[:, 2]) & (boxes[:, 1] <= y) & (y <= boxes[:, 3])


def _batches(rows: NDArray[Any], others: int) -> Iterator[NDArray[Any]]:
    step = max(_MOST_PAIRS // max(others, 1), 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def _covered(centres: Floats, rank: Floats, shapes: Floats, texts: Floats) -> Flags:
    """Which glyphs lie under a shape that is drawn later. Shapes and text objects are rows of a box and a rank."""
    covered = np.zeros(len(centres), bool)
    for batch in _batches(shapes, len(centres)):
        left, top, right, bottom, own = batch.T[:, :, None]
        overlaps = (left < texts[:, 2]) & (right > texts[:, 0]) & (top < texts[:, 3]) & (bottom > texts[:, 1])
        if len(later := batch[(overlaps & (own > texts[:, 4])).any(axis=1)]):
            covered |= (inside(centres, later) & (later[:, 4] > rank[:, None])).any(axis=1)
    return covered


def _camouflaged(glyphs: Glyphs, centres: Floats, rank: Floats, pictures: Floats) -> Flags:
    """Which glyphs have the colour of the last shape drawn behind them, or of the bare paper."""
    fills = glyphs.graphics.fills
    unknown = np.column_stack((pictures, np.full((len(pictures), 3), np.nan)))
    grounds = np.concatenate((_PAPER, np.column_stack((fills[:, :4], fills[:, RANK], fills[:, COLOUR])), unknown))
    inks = np.array([list(style.colour.to_bytes(3)) for style in glyphs.styles])
    alike = np.abs(inks[:, None] - grounds[:, 5:]).max(axis=2) <= _ALIKE
    found = np.zeros(len(centres), bool)
    for chosen in _batches(np.flatnonzero(alike.any(axis=1)[glyphs.style]), len(grounds)):
        behind = inside(centres[chosen], grounds) & (grounds[:, 4] < rank[chosen, None])
        found[chosen] = alike[glyphs.style[chosen], np.where(behind, grounds[:, 4], -1).argmax(axis=1)]
    return found


def _clipped(glyphs: Glyphs, centres: Floats) -> Flags:
    """Which glyphs lie outside a clipping path of their own object, or of a form that holds it."""
    clipped = np.zeros(len(centres), bool)
    owners: dict[tuple[float, ...], list[int]] = {}
    for container in glyphs.graphics.containers:
        if texts := container.handles[container.types == raw.FPDF_PAGEOBJ_TEXT].tolist():
            for _, box in (clip for form, transform in container.forms for clip in _clips([form], transform)):
                owners.setdefault(box, []).extend(texts)
            for handle, box in _clips(texts, container.transform):
                owners.setdefault(box, []).append(handle)
    if owners:
        for outside, own in zip(~inside(centres, np.array(list(owners))).T, owners.values(), strict=True):
            if not set(own).isdisjoint(glyphs.owners[outside].tolist()):
                clipped |= outside & np.isin(glyphs.owners, own)
    return clipped


def _clips(handles: list[int], transform: Transform) -> Iterator[tuple[int, tuple[float, ...]]]:
    """Yield each object with the box of each of its clipping paths. PDFium drops a clip that cuts nothing off."""
    counts = list(map(native.clip_count, clips := list(map(native.object_clip, handles))))
    if max(counts) < 1:
        return
    boxes: dict[int, tuple[float, ...]] = {}  # by the first segment, since objects share their paths
    for handle, clip, count in zip(handles, clips, counts, strict=True):
        for path in range(count):
            if (first := native.clip_segment(clip, path, 0)) and first not in boxes:
                segments = map(native.clip_segment, repeat(clip), repeat(path), range(native.clip_length(clip, path)))
                points = native.outputs(native.segment_point, 2, np.float32, list(segments)).astype(np.float64)
                boxes[first] = tuple(transform.boxes(np.append(points.min(axis=0), points.max(axis=0)))[0].tolist())
            if first:
                yield handle, boxes[first]
