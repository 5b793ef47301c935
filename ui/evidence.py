"""The evidence pane: the contents with a path lit, a section with its marks, and the page with its boxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from doc2dial.core.blocks import Box
from doc2dial.core.document import Document, Section, Span, section_at
from doc2dial.core.errors import Doc2DialError
from doc2dial.ui.contents import SIBLINGS_AT_ONCE, Contents
from doc2dial.ui.events import Position, Reply, Visit
from doc2dial.ui.marks import Mark, body, pieces, window

_COLUMN_JUMP = 200  # points; text that goes on this much higher on the page is in another column


class ShownPlace(NamedTuple):
    """A section, and the words to mark in its text or heading. `around` is an offset to scroll to instead."""

    key: int
    section: int
    span: Span | None = None
    in_heading: bool = False
    around: int | None = None


@dataclass(frozen=True, slots=True)
class Overlay:
    """A rectangle over a page, in per cent of its size."""

    kind: str
    page: int
    left: float
    top: float
    width: float
    height: float


def evidence_html(visit: Visit, place: ShownPlace, *, nearest: bool = False, in_library: bool = False) -> str:
    """`nearest` says that the section is offered for want of an answer."""
    edition, document = visit.library.edition(place.key), visit.library.document(place.key)
    section = section_at(document, place.section)
    contents = Contents(document)
    path = contents.path_to(section.index)
    heading_marks, text_marks = (_marks(visit, document, place, in_heading) for in_heading in (True, False))
    start = place.span.start if place.span and not place.in_heading else 0
    shown = window(section.text, start if place.around is None else place.around)
    overlays = _overlays(visit, document, section, place, shown)
    return visit.render(
        "evidence.pane",
        edition=edition,
        section=section,
        crumbs=[document.sections[index] for index in path[:-1]],
        children=[document.sections[index] for index in contents.children.get(section.index, [])[:SIBLINGS_AT_ONCE]],
        tree=contents.unfolded(path),
        heading=pieces(section.heading, Span(0, len(section.heading)), heading_marks),
        parts=body(section, shown, text_marks),
        shown=shown,
        around=place.around,
        pages=document.pages,
        page=overlays[0].page if overlays else section.page,
        overlays=overlays,
        nearest=nearest,
        in_library=in_library,
        editable=in_library and visit.library.viewer.admin and edition.current,
    )


def place_at(key: int, section: int, start: int, end: int, in_heading: bool, around: int | None) -> ShownPlace:
    return ShownPlace(key, section, Span(start, end) if start < end else None, in_heading, around)


def with_value_marked(visit: Visit, place: ShownPlace, value: str) -> ShownPlace:
    """Move the mark to the heading if this value stands there and not in the marked text."""
    if not value:
        return place
    document = visit.library.document(place.key)
    section = section_at(document, place.section)
    if place.span and value in place.span.of(section.text):
        return place
    for fact in document.facts:
        here = fact.in_heading and fact.section == place.section
        if here and any(each and each in value for each in (fact.value, fact.words(section, fact.object))):
            return place._replace(span=fact.object, in_heading=True)
    return place


def evidence(
    visit: Visit,
    key: Position,
    section: Position,
    start: Position = 0,
    end: Position = 0,
    around: Position | None = None,
    nearest: bool = False,
    stated: str = "",
) -> Reply:
    """`stated` is the value that the answer gave, if it gave one."""
    place = with_value_marked(visit, place_at(key, section, start, end, False, around), stated)
    return {"evidence": evidence_html(visit, place, nearest=nearest)}


def branch(
    visit: Visit,
    key: Position,
    parent: Position | None = None,
    start: Position | None = None,
    end: Position | None = None,
) -> Reply:
    """More of the contents: a section's children from `start` on, or those before `end`, or the first."""
    contents = Contents(visit.library.document(key))
    first = (start or 0) if end is None else end - SIBLINGS_AT_ONCE
    shown = contents.branch(parent, first, first + SIBLINGS_AT_ONCE, [])
    return {"html": visit.render("evidence.nodes", branch=shown, earlier=end is not None, later=end is None)}


EVENTS = (evidence, branch)


def _marks(visit: Visit, document: Document, place: ShownPlace, in_heading: bool) -> list[Mark]:
    labels = visit.labels(document.schema)
    facts = [fact for fact in document.facts if (fact.section, fact.in_heading) == (place.section, in_heading)]
    marks = [Mark(fact.object, labels.get(fact.relation, fact.relation)) for fact in facts]
    return [*marks, Mark(place.span)] if place.span and place.in_heading == in_heading else marks


def _overlays(visit: Visit, document: Document, section: Section, place: ShownPlace, shown: Span) -> list[Overlay]:
    """The marked words' boxes or the spot to scroll to, and then a rule beside the section in each of its columns."""
    if not document.pages:
        return []
    try:
        boxes = place.span and visit.library.boxes(place.key, section.index, place.span, in_heading=place.in_heading)
    except Doc2DialError:  # a missing original does not keep the stored text from being read
        boxes = None
    runs = [run for run in section.runs if shown.start < run.end and run.start < shown.end]
    printed = [run.box for run in (*(() if shown.start else section.heading_runs), *runs) if run.box]
    rules = [_overlay(document, "extent", _around(column)) for column in _columns(printed)]
    later = [run.box for run in runs if run.box and place.around and run.end > place.around]
    spot = [_overlay(document, "spot", box) for box in later[:1]]
    return [_overlay(document, "box", box) for box in boxes or ()] + spot + rules


def _columns(boxes: Sequence[Box]) -> list[list[Box]]:
    columns: list[list[Box]] = []
    for last, box in zip([None, *boxes], boxes, strict=False):
        if last is None or last.page != box.page or last.top - box.top > _COLUMN_JUMP:
            columns.append([])
        columns[-1].append(box)
    return columns


def _around(boxes: Sequence[Box]) -> Box:
    pages, lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(pages[0], min(lefts), min(tops), max(rights), max(bottoms))


def _overlay(document: Document, kind: str, box: Box) -> Overlay:
    width, height, _ = document.pages[box.page - 1]
    shares = box.left / width, box.top / height, (box.right - box.left) / width, (box.bottom - box.top) / height
    return Overlay(kind, box.page, *(round(100 * share, 3) for share in shares))
