"""The documents' facts side by side."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from urllib.parse import urlencode

from doc2dial.library.fact_table import FactRow
from doc2dial.ui.events import Position, Reply, SearchText, Visit
from doc2dial.ui.filters import FilterField, filter_of, filter_query
from doc2dial.ui.views.view import View, paging_of

_ROWS = 20


def facts(
    visit: Visit, search: SearchText = "", relations: str = "", offset: Position = 0, **filtered: FilterField
) -> Reply:
    """`relations` are names with commas between. With none, each kind of document has a table of its own facts."""
    library, chosen = visit.library, [name for name in relations.split(",") if name]
    filter = filter_of(filtered)
    within = library.narrowed(None, filter)
    paging = paging_of(library.count(search, within=within), offset, _ROWS)
    table = library.fact_table(chosen, within, search, paging.offset, _ROWS)
    known = visit.labels()
    html = visit.render(
        "facts.view",
        groups=[(table.rows, chosen)] if chosen and table.rows else _by_schema(table.rows),
        chosen=chosen,
        labels={name: known.get(name, name) for name in (*library.relations(), *chosen)},
        query=f"{urlencode({'relation': chosen, 'search': search}, doseq=True)}&{filter_query(filter)}",
        filter=filter,
        paging=paging,
    )
    return {"parts": {"list": html}}


VIEW = View(facts, search="search_documents")


def _by_schema(rows: Sequence[FactRow]) -> list[tuple[Sequence[FactRow], list[str]]]:
    """The rows of each schema, the largest group first, with their relations."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.listing.schema].append(row)
    return [(group, _columns(group)) for group in sorted(groups.values(), key=len, reverse=True)]


def _columns(rows: Sequence[FactRow]) -> list[str]:
    """Relations that have values come first, since those are quick to compare; then the most often stated."""
    stated = Counter(name for row in rows for name in row.cells)
    valued = {name for row in rows for name, cell in row.cells.items() if cell[0].fact.value}
    return sorted(stated, key=lambda name: (name not in valued, -stated[name]))
