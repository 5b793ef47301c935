"""The log of who added, removed, corrected and granted what."""

from doc2dial.ui.events import Position, Reply, SearchText, Visit
from doc2dial.ui.views.view import ROWS, Paging, View


def activity(visit: Visit, search: SearchText = "", offset: Position = 0) -> Reply:
    entries = visit.library.activity(search, offset, ROWS + 1)
    shown = entries[:ROWS]
    html = visit.render(
        "activity.view",
        entries=shown,
        editions=visit.library.editions({entry.key for entry in shown if entry.key}),
        paging=Paging(offset, len(shown), ROWS, len(entries) > ROWS),
    )
    return {"parts": {"list": html}}


VIEW = View(activity, search="search_activity", admin=True)
