"""Listing the facts of the documents that a viewer may see."""

from collections.abc import Collection, Sequence

from doc2dial.core.errors import InputError
from doc2dial.core.records import StatedFact
from doc2dial.library import documents
from doc2dial.library.access import Access, Within
from doc2dial.library.fact_table import FactRow, FactTable, Statement
from doc2dial.library.schemas import schemas_of
from doc2dial.store import lookup, names


def relation_counts(access: Access) -> dict[str, int]:
    with access.storage.database.read() as connection:
        return lookup.relation_counts(connection, access.collections)


def stated(
    access: Access, relations: Collection[str], within: Within, search: str, offset: int, limit: int | None
) -> list[StatedFact]:
    check_relations(access, relations)
    keys = None if within is None else access.resolved(within)
    with access.storage.database.read() as connection:
        found = lookup.stated_facts(connection, access.collections, relations or None, keys, search, offset, limit)
        found_names = names.found_names(connection, {each.key for each in found})
    editions = access.editions(found_names)
    return [each.titled(editions[each.key].title, found_names[each.key]) for each in found if each.key in editions]


def table(
    access: Access, relations: Sequence[str], within: Within, search: str, offset: int, limit: int | None
) -> FactTable:
    check_relations(access, relations)
    if within is None:
        editions = documents.listed(access, search, offset, limit)
    else:
        keys = access.resolved(within)
        editions = [edition for edition in documents.listed(access, search) if edition.key in keys][offset:][:limit]
    rows = {edition.key: FactRow(edition, {}) for edition in editions}
    columns = dict.fromkeys(relations)
    with access.storage.database.read() as connection:
        found = lookup.stated_facts(connection, access.collections, relations or None, rows, "", 0, None)
    for each in found:
        columns[each.fact.relation] = None
        cell = rows[each.key].cells.setdefault(each.fact.relation, [])
        cell.append(Statement(each.fact, each.text, " ".join(each.clause.split()), each.page))
    return FactTable(tuple(columns), tuple(rows.values()))


def check_relations(access: Access, relations: Collection[str]) -> None:
    """Refuse a relation that no schema defines and no document states."""
    if not relations:
        return
    known = {name for schema in schemas_of(access.storage).values() for name in schema.by_name}
    if (unknown := set(relations) - known) and (unknown := unknown - relation_counts(access).keys()):
        raise InputError(f"There is no relation {min(unknown)}. Choose from: {', '.join(sorted(known))}.")
