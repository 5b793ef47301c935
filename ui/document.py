"""A document's view: its tree, text and pages, with its facts, versions and corrections beside them."""

from typing import NamedTuple

from doc2dial.core.difference import ClauseChange
from doc2dial.core.document import Section, Span
from doc2dial.core.matching.places import shifted
from doc2dial.library.fact_table import statement
from doc2dial.ui.events import Position, Reply, Visit
from doc2dial.ui.evidence import evidence_html, place_at, with_value_marked
from doc2dial.ui.marks import Mark, MarkedPiece, pieces
from doc2dial.ui.values import distinct

FACTS_AT_ONCE = 150
CHANGES_AT_ONCE = 100


class ShownText(NamedTuple):
    """One side of a change: some of a clause with its edits marked, and where those are in the stored section."""

    pieces: list[MarkedPiece]
    cut_before: bool
    cut_after: bool
    edited: Span


def open_document(
    visit: Visit,
    key: Position,
    section: Position = 0,
    start: Position = 0,
    end: Position = 0,
    heading: bool = False,
    around: Position | None = None,
    stated: str = "",
) -> Reply:
    """Show a section. A correction can leave fewer sections, so a number past the end opens the last one."""
    section = min(section, visit.library.edition(key).sections - 1)
    place = with_value_marked(visit, place_at(key, section, start, end, heading, around), stated)
    return {"evidence": evidence_html(visit, place, in_library=True)}


def details(visit: Visit, key: Position, offset: Position = 0) -> Reply:
    """List a document's facts, corrections and versions. A value that is stated several times is listed once."""
    library = visit.library
    edition, document = library.edition(key), library.document(key)
    numbers = {fact: number for number, fact in enumerate(document.facts)}
    statements = [statement(document, fact) for fact in document.facts]
    firsts = {each.fact for each in distinct(statements)}
    listed = [(numbers[each.fact], each) for each in statements if each.fact in firsts or each.fact.corrected]
    html = visit.render(
        "document.details",
        edition=edition,
        facts=listed[offset : offset + FACTS_AT_ONCE],
        total=len(listed),
        offset=offset,
        step=FACTS_AT_ONCE,
        labels=visit.labels(document.schema),
        versions=library.versions(key),
        corrections=library.corrections(key) if library.viewer.admin and edition.current else [],
        editable=library.viewer.admin and edition.current,
    )
    return {"parts": {"details": html}}


def changes(visit: Visit, key: Position, offset: Position = 0) -> Reply:
    """Show what this version changed from the one before, a page of clauses at a time."""
    library = visit.library
    edition, previous = library.edition(key), library.previous(key)
    difference = library.diff(previous.key, key)
    html = visit.render(
        "document.changes",
        old=previous,
        new=edition,
        facts=() if offset else difference.facts,
        clauses=[(change, _rows(change)) for change in difference.clauses[offset : offset + CHANGES_AT_ONCE]],
        total=len(difference.clauses),
        offset=offset,
        step=CHANGES_AT_ONCE,
        labels=visit.labels(edition.schema),
    )
    return {"dialog": html}


EVENTS = (open_document, details, changes)


def _rows(change: ClauseChange) -> list[tuple[ShownText | None, ShownText | None]]:
    """The old and the new text of each group of edits, or the whole of a clause that was added or removed."""
    (old_offset, new_offset), old, new = change.offsets, change.old, change.new
    if old and new:
        return [
            (
                _shown(old, hunk.old, [was for was, _ in hunk.edits], old_offset),
                _shown(new, hunk.new, [now for _, now in hunk.edits], new_offset),
            )
            for hunk in change.hunks()
        ]
    before, after = _whole(old, old_offset), _whole(new, new_offset)
    return [(before, after)] if before or after else []


def _whole(section: Section | None, offset: int) -> ShownText | None:
    if section is None or not section.text:
        return None
    everything = Span(0, len(section.text))
    return _shown(section, everything, [everything], offset)


def _shown(section: Section, span: Span, edits: list[Span], offset: int) -> ShownText:
    edited = Span(edits[0].start, edits[-1].end)
    edited = edited if edited.start < edited.end else span
    marked = pieces(section.text, span, [Mark(edit) for edit in edits])
    return ShownText(marked, span.start > 0, span.end < len(section.text), shifted(edited, offset))
