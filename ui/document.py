"""A document's view: its tree, text and pages, with its facts, versions and corrections beside them."""

from doc2dial.core.difference import ClauseChange
from doc2dial.core.document import Span
from doc2dial.library.fact_table import statement
from doc2dial.ui.events import Position, Reply, Visit
from doc2dial.ui.evidence import evidence_html, place_at
from doc2dial.ui.marks import Mark, Piece, pieces

FACTS_AT_ONCE, _CHANGES_SHOWN, _CHANGED_CHARACTERS = 150, 100, 4000


def open_document(
    visit: Visit,
    key: Position,
    section: Position = 0,
    start: Position = 0,
    end: Position = 0,
    heading: bool = False,
    around: Position | None = None,
) -> Reply:
    """After a correction a document may have fewer sections, so one past the end is the last."""
    section = min(section, visit.library.edition(key).sections - 1)
    return {"evidence": evidence_html(visit, place_at(key, section, start, end, heading, around), in_library=True)}


def details(visit: Visit, key: Position, offset: Position = 0) -> Reply:
    library = visit.library
    edition, document = library.edition(key), library.document(key)
    editable = library.viewer.admin and edition.current
    numbered = list(enumerate(document.facts))[offset : offset + FACTS_AT_ONCE]
    html = visit.render(
        "document.details",
        edition=edition,
        facts=[(number, statement(document, fact)) for number, fact in numbered],
        offset=offset,
        step=FACTS_AT_ONCE,
        labels=visit.labels(document.schema),
        versions=library.versions(key),
        corrections=library.corrections(key) if editable else [],
        editable=editable,
    )
    return {"parts": {"details": html}}


def changes(visit: Visit, key: Position) -> Reply:
    """What this version changed from the one before."""
    library = visit.library
    edition, previous = library.edition(key), library.previous(key)
    difference = library.diff(previous.key, key)
    html = visit.render(
        "document.changes",
        old=previous,
        new=edition,
        facts=difference.facts,
        clauses=[(change, _side(change, 0), _side(change, 1)) for change in difference.clauses[:_CHANGES_SHOWN]],
        total=len(difference.clauses),
        labels=visit.labels(edition.schema),
    )
    return {"dialog": html}


EVENTS = (open_document, details, changes)


def _side(change: ClauseChange, side: int) -> list[Piece]:
    """The old or the new text, with its edits marked. Of a long one, the part where they begin."""
    section = (change.old, change.new)[side]
    if section is None or change.kind == "moved":
        return []
    marks = [Mark(edit[side]) for edit in change.edits]
    start = max(0, marks[0].span.start - _CHANGED_CHARACTERS // 2) if marks else 0
    return pieces(section.text, Span(start, min(len(section.text), start + _CHANGED_CHARACTERS)), marks)
