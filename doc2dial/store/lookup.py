"""Listing documents and their facts. `collections` is those that may be seen, or None for all."""

from collections.abc import Collection
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, and_, func, select

from doc2dial.core.document import Fact
from doc2dial.core.errors import LimitError
from doc2dial.core.records import Edition, StatedFact
from doc2dial.core.text import fold
from doc2dial.store import names, tags
from doc2dial.store.extractions import FACT_COLUMNS, fact_of
from doc2dial.store.records import Standing
from doc2dial.store.tables.base import among
from doc2dial.store.tables.documents import documents, extractions, facts, sections

Collections = Collection[str] | None
Order = Literal["name", "title", "collection", "pages", "facts", "version", "added_at"]

_SEARCH_WORDS = 200
_SEARCH_CHARACTERS = 2000
_EDITIONS = select(
    *extractions.c["key", "name", "title", "pages", "schema", "identity"],
    names.RENAMING,
    *extractions.c["document", "version", "added_at", "file", "sections", "facts"],
    *documents.c["collection", "origin", "duplicate", "upload_folder"],
    documents.c.key.label("current_key"),
).join_from(extractions, documents)


_ORDERS = {
    "name": extractions.c.searchable,
    "collection": documents.c.collection,
    **{name: extractions.c[name] for name in ("pages", "facts", "version", "added_at")},
}


def _answering(collections: Collections) -> ColumnElement[bool]:
    current = and_(documents.c.key == extractions.c.key, ~documents.c.duplicate)
    return current if collections is None else and_(current, documents.c.collection.in_(collections))


def _removed(collections: Collections) -> ColumnElement[bool]:
    """The last extraction of each document that a person removed and did not purge."""
    versions = extractions.alias()
    last = select(func.max(versions.c.key)).where(versions.c.document == documents.c.id).correlate(documents)
    removed = and_(documents.c.standing == Standing.REMOVED, extractions.c.key == last.scalar_subquery())
    return removed if collections is None else and_(removed, documents.c.collection.in_(collections))


def _matching(column: ColumnElement[str], search: str) -> list[ColumnElement[bool]]:
    words = fold(search).split()
    if len(words) > _SEARCH_WORDS or len(search) > _SEARCH_CHARACTERS:
        raise LimitError(f"A search may have {_SEARCH_WORDS} words and {_SEARCH_CHARACTERS} characters. Shorten it.")
    return [column.contains(word, autoescape=True) for word in words]


def _editions(connection: Connection, query: Select[Any]) -> list[Edition]:
    """`title` is the printed one, which the library replaces with the title that a viewer is shown."""
    rows = [dict(row) for row in connection.execute(query).mappings()]
    tagged = tags.of_documents(connection, {row["document"] for row in rows}) if rows else {}
    return [
        Edition(
            identity=names.identity_of(row.pop("identity"), row.pop("renaming")),
            tags=tagged.get(row["document"], ()),
            **row,
        )
        for row in rows
    ]


def answering(connection: Connection) -> dict[int, Edition]:
    query = _EDITIONS.where(_answering(None)).order_by(documents.c.id)
    return {edition.key: edition for edition in _editions(connection, query)}


def current_keys(connection: Connection) -> set[int]:
    """The keys that the indexes should hold."""
    query = select(documents.c.key).where(documents.c.key.is_not(None), ~documents.c.duplicate)
    return set(connection.scalars(query))


def listed(
    connection: Connection,
    collections: Collections,
    search: str,
    offset: int,
    limit: int | None,
    removed: bool,
    order: Order,
    descending: bool,
) -> list[Edition]:
    """The editions that answer, or those that were `removed`. SQL cannot sort by title, which varies by viewer."""
    query = _EDITIONS.where((_removed if removed else _answering)(collections), *_matching(names.SEARCHABLE, search))
    first = _ORDERS[order].desc() if descending else _ORDERS[order]
    return _editions(
        connection, query.order_by(first, extractions.c.searchable, documents.c.id).offset(offset).limit(limit)
    )


def count(connection: Connection, collections: Collections, search: str, removed: bool = False) -> int:
    query = select(func.count()).select_from(extractions.join(documents))
    chosen = (_removed if removed else _answering)(collections)
    return connection.scalar(query.where(chosen, *_matching(names.SEARCHABLE, search))) or 0


def collection_sizes(connection: Connection, collections: Collections) -> dict[str, int]:
    query = select(documents.c.collection, func.count()).where(_answering(collections))
    return dict(sorted((name, size) for name, size in connection.execute(query.group_by(documents.c.collection))))


def editions(connection: Connection, keys: Collection[int]) -> dict[int, Edition]:
    return {edition.key: edition for edition in _editions(connection, _EDITIONS.where(among(extractions.c.key, keys)))}


def history(connection: Connection, ids: Collection[int]) -> list[Edition]:
    """Every extraction of these documents, oldest first."""
    return _editions(connection, _EDITIONS.where(among(extractions.c.document, ids)).order_by(extractions.c.key))


def relation_counts(connection: Connection, collections: Collections) -> dict[str, int]:
    query = select(facts.c.relation, func.count()).where(_answering(collections), facts.c.key == extractions.c.key)
    return dict(sorted((name, size) for name, size in connection.execute(query.group_by(facts.c.relation))))


def facts_of_relation(connection: Connection, relation: str, keys: Collection[int]) -> list[tuple[int, Fact]]:
    query = select(facts.c.key, *FACT_COLUMNS).where(facts.c.relation == relation, among(facts.c.key, keys))
    return [(key, fact_of(rest)) for key, *rest in connection.execute(query.order_by(facts.c.key, facts.c.number))]


def stated_facts(
    connection: Connection,
    collections: Collections,
    relations: Collection[str] | None,
    keys: Collection[int] | None,
    search: str,
    offset: int,
    limit: int | None,
) -> list[StatedFact]:
    query = (
        select(*extractions.c["key", "name", "title"], sections.c.path)
        .add_columns(*facts.c["page", "object", "clause", "condition"], *FACT_COLUMNS)
        .where(_answering(collections), facts.c.key == extractions.c.key, *_matching(facts.c.searchable, search))
        .where(sections.c.key == facts.c.key, sections.c.number == facts.c.section)
        .order_by(extractions.c.searchable, documents.c.id, facts.c.number)
    )
    if relations is not None:
        query = query.where(facts.c.relation.in_(relations))
    if keys is not None:
        query = query.where(among(facts.c.key, keys))
    rows = connection.execute(query.offset(offset).limit(limit))
    return [
        StatedFact(key, name, title, tuple(path), page, fact_of(rest), words, clause, condition)
        for key, name, title, path, page, words, clause, condition, *rest in rows
    ]
