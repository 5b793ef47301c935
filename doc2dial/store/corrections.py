"""What people corrected in documents."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec
from sqlalchemy import Connection

from doc2dial.core.corrections import Correction, FactCorrection, HeadingCorrection
from doc2dial.store import state
from doc2dial.store.codec import as_builtins
from doc2dial.store.tables.base import among
from doc2dial.store.tables.corrections import corrections

_KINDS: dict[str, type[Correction]] = {"heading": HeadingCorrection, "fact": FactCorrection}


@dataclass(frozen=True, slots=True)
class StoredCorrection:
    id: int
    correction: Correction
    author: str
    made_at: datetime


def by_document(connection: Connection, document: int | None = None) -> dict[int, list[StoredCorrection]]:
    """By document, oldest first: of one document, or of all."""
    query = corrections.select().order_by(corrections.c.id)
    found: dict[int, list[StoredCorrection]] = {}
    for row in connection.execute(query if document is None else query.where(corrections.c.document == document)):
        correction = msgspec.convert(row.content, _KINDS[row.kind])
        found.setdefault(row.document, []).append(StoredCorrection(row.id, correction, row.author, row.made_at))
    return found


def add(connection: Connection, document: int, made: Sequence[Correction], author: str) -> None:
    for number, correction in zip(state.take_numbers(connection, len(made)), made, strict=True):
        kind = next(name for name, kind in _KINDS.items() if isinstance(correction, kind))
        row = {"id": number, "document": document, "kind": kind, "content": as_builtins(correction)}
        connection.execute(corrections.insert(), row | {"author": author, "made_at": datetime.now(UTC)})


def drop(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(corrections.delete().where(among(corrections.c.id, ids)))
