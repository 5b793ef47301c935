"""Documents' tags. Copies of one file in one collection answer as one document, so they share theirs."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import Connection, and_, exists, or_, select

from doc2dial.core.text import fold
from doc2dial.store.tables.base import among
from doc2dial.store.tables.documents import documents, extractions
from doc2dial.store.tables.tags import tags


def of_documents(connection: Connection, ids: Collection[int]) -> dict[int, tuple[str, ...]]:
    """Each document's tags in alphabetical order, with those of its copies."""
    copies = documents.alias()
    alike = and_(copies.c.file == documents.c.file, copies.c.collection == documents.c.collection, copies.c.key > 0)
    query = (
        select(documents.c.id, tags.c.tag)
        .join_from(documents, copies, or_(copies.c.id == documents.c.id, alike))
        .join(tags, tags.c.document == copies.c.id)
        .where(among(documents.c.id, ids))
    )
    found = defaultdict(set)
    for document, tag in connection.execute(query):
        found[document].add(tag)
    return {document: tuple(sorted(names, key=fold)) for document, names in found.items()}


def in_use(connection: Connection) -> list[str]:
    return list(connection.scalars(select(tags.c.tag).distinct()))


def own(connection: Connection, ids: Collection[int]) -> dict[int, dict[str, bool]]:
    """The tags on each of these very documents, with whether each was taken from a folder's name."""
    found: dict[int, dict[str, bool]] = {document: {} for document in ids}
    for row in connection.execute(tags.select().where(among(tags.c.document, ids))):
        found[row.document][row.tag] = row.from_folder
    return found


def keep(connection: Connection, document: int, wanted: Iterable[tuple[str, bool]]) -> None:
    """Replace a document's tags, each given with whether it was taken from a folder's name."""
    connection.execute(tags.delete().where(tags.c.document == document))
    if rows := [{"document": document, "tag": tag, "from_folder": from_folder} for tag, from_folder in wanted]:
        connection.execute(tags.insert(), rows)


def erase_unused(connection: Connection, ids: Collection[int]) -> None:
    """Delete the tags of those of these documents that have been purged whole."""
    extracted = exists().where(extractions.c.document == tags.c.document)
    connection.execute(tags.delete().where(among(tags.c.document, ids), ~extracted))
