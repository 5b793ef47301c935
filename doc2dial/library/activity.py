"""Keeping and reading the log of who changed what."""

from collections.abc import Mapping

from doc2dial.core.errors import LibraryError
from doc2dial.core.records import Edition
from doc2dial.core.report import Change, Outcome, Report
from doc2dial.library.access import Access
from doc2dial.store import activity
from doc2dial.store.activity import Action, Activity

# What an ingest, an upload or a move can do to a document. Its other outcomes change nothing.
_CHANGES = {
    Change.ADDED: Action.ADDED,
    Change.DUPLICATE: Action.ADDED,
    Change.CHANGED: Action.UPDATED,
    Change.RENAMED: Action.RENAMED,
    Change.MOVED: Action.MOVED,
    Change.PRUNED: Action.REMOVED,
}


def logged(access: Access, report: Report, action: Action | None = None) -> Report:
    """Log what the viewer did to the report's documents: this `action`, or else whatever each outcome says."""
    actions: Mapping[Change, Action] = dict.fromkeys(set(Change) - {Change.FAILED}, action) if action else _CHANGES
    entries = [
        Activity(access.viewer.name, actions[each.change], each.name, each.collection or "", each.key)
        for each in report.outcomes
        if each.change in actions
    ]
    if entries:
        try:
            with access.storage.database.write() as connection:
                activity.add(connection, entries)
        except LibraryError as error:  # as on a full disk; the changes are made, and the caller needs their report
            report.notes.append(f"These changes are not in the activity log. {error}")
    return report


def renamed(access: Access, edition: Edition) -> Edition:
    logged(access, Report([Outcome(edition.name, Change.RENAMED, key=edition.key)]))
    return edition


def latest(access: Access, search: str, offset: int, limit: int | None) -> list[Activity]:
    with access.as_admin().database.read() as connection:
        return activity.latest(connection, search, offset, limit)
