"""Reading and writing what people corrected in documents."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import msgspec
from sqlalchemy import Connection, func, select

from doc2dial.core.corrections import Correction, Corrections, FactCorrection, HeadingCorrection, StoredCorrection
from doc2dial.core.document import Section
from doc2dial.store import state
from doc2dial.store.codec import as_builtins
from doc2dial.store.tables.base import among
from doc2dial.store.tables.corrections import corrections
from doc2dial.store.tables.documents import extractions, sections

NEW = 0  # the id of a correction that is not stored yet

_KINDS: dict[str, type[Correction]] = {"heading": HeadingCorrection, "fact": FactCorrection}


def corrected_documents(connection: Connection) -> list[int]:
    return list(connection.scalars(select(corrections.c.document).distinct().order_by(corrections.c.document)))


def of_document(connection: Connection, document: int) -> Corrections:
    query = corrections.select().where(corrections.c.document == document).order_by(corrections.c.id)
    stored = tuple(
        StoredCorrection(row.id, row.key, msgspec.convert(row.content, _KINDS[row.kind]), row.author, row.made_at)
        for row in connection.execute(query)
    )
    return with_sections(connection, stored)


def with_sections(connection: Connection, stored: Sequence[StoredCorrection]) -> Corrections:
    return Corrections(tuple(stored), {key: sections_of(connection, key) for key in {each.key for each in stored}})


def sections_of(connection: Connection, key: int) -> tuple[Section, ...]:
    """An extraction's sections without their layout. A section whose row is lost is empty."""
    query = select(*sections.c["number", "path", "text", "level", "parent", "page", "printed"])
    found = {
        row.number: Section(row.number, tuple(row.path), row.text, row.level, row.parent, row.page, printed=row.printed)
        for row in connection.execute(query.where(sections.c.key == key))
    }
    count = connection.scalar(select(extractions.c.sections).where(extractions.c.key == key)) or 0
    return tuple(found.get(number) or Section(number, (), "") for number in range(count))


def save(connection: Connection, document: int, changed: Sequence[StoredCorrection]) -> None:
    """Add the corrections that are new, and update the places of the others."""
    for each in changed:
        kind = next(name for name, kind in _KINDS.items() if isinstance(each.correction, kind))
        values = {"key": each.key, "kind": kind, "content": as_builtins(each.correction)}
        if each.id == NEW:
            (number,) = state.take_numbers(connection)
            values |= {"id": number, "document": document, "author": each.author, "made_at": each.made_at}
            connection.execute(corrections.insert(), values)
        else:
            connection.execute(corrections.update().where(corrections.c.id == each.id), values)


def drop(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(corrections.delete().where(among(corrections.c.id, ids)))


def leave(connection: Connection, keys: Collection[int]) -> None:
    """Before these extractions are deleted, move their corrections to the latest other one, or drop them."""
    affected = among(corrections.c.key, keys)
    for document in connection.scalars(select(corrections.c.document).where(affected).distinct()).all():
        others = extractions.c.document == document, ~among(extractions.c.key, keys)
        if key := connection.scalar(select(func.max(extractions.c.key)).where(*others)):
            found = of_document(connection, document)
            pairs = zip(found.stored, found.followed(sections_of(connection, key)), strict=True)
            save(connection, document, [replace(each, key=key, correction=now) for each, now in pairs if now])
    connection.execute(corrections.delete().where(affected))
