"""Queries on the record that the library keeps of each file."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, and_, select

from doc2dial.core.records import Failure
from doc2dial.store.records import Record, Standing
from doc2dial.store.tables.documents import documents


def _records(connection: Connection, *conditions: ColumnElement[bool]) -> list[Record]:
    return [Record(*row) for row in connection.execute(documents.select().where(*conditions).order_by(documents.c.id))]


def everything(connection: Connection) -> list[Record]:
    return _records(connection)


def get(connection: Connection, document: int) -> Record:
    """The record with this id. Records are never deleted, so it exists."""
    return _records(connection, documents.c.id == document)[0]


def is_current(connection: Connection, key: int) -> bool:
    return bool(_records(connection, documents.c.key == key))


def schema_choices(connection: Connection) -> list[str | None]:
    return list(connection.scalars(select(documents.c.schema_choice).distinct()))


def named(connection: Connection, name: str) -> list[Record]:
    return _records(connection, documents.c.name == name)


def uploaded_in_folders(connection: Connection) -> list[Record]:
    return _records(
        connection,
        documents.c.upload_folder.is_not(None),
        documents.c.origin.is_(None),
        documents.c.standing == Standing.LIVE,
    )


def with_copies(connection: Connection, records: Iterable[Record]) -> list[Record]:
    """These documents as they are now, and the duplicates that would answer in their place."""
    found = {record.id: get(connection, record.id) for record in records}
    for record in list(found.values()):
        if record.key is None or not record.duplicate:
            alike = copies(connection, record)
            if record.key or not any(each.key for each in alike):
                found |= {each.id: each for each in alike}
    return list(found.values())


def _alike(record: Record) -> ColumnElement[bool]:
    return and_(documents.c.file == (record.file or ""), documents.c.collection == record.collection)


def copies(connection: Connection, record: Record) -> list[Record]:
    """The documents of this one's collection and content, itself among them."""
    return _records(connection, _alike(record))


def answering_key(connection: Connection, record: Record) -> int | None:
    """The key that answers for this record's content in its collection: that of the earliest copy."""
    query = select(documents.c.key).where(_alike(record), documents.c.key.is_not(None))
    key: int | None = connection.scalar(query.order_by(documents.c.id).limit(1))
    return key


def add(connection: Connection, records: Sequence[Record]) -> None:
    if records:
        connection.execute(documents.insert(), [asdict(record) for record in records])


def change(connection: Connection, old: Record, new: Record) -> None:
    """Store a changed record, and update which of its old and new copies are duplicates."""
    values = asdict(replace(new, revision=old.revision + 1))
    for kept in ("id", "duplicate", "failure", "failed_at", "failed_signature"):
        del values[kept]
    connection.execute(documents.update().where(documents.c.id == old.id), values)
    if (old.key, old.file, old.collection) == (new.key, new.file, new.collection):
        return
    for record in (old, new) if old.key else (new,):
        later = documents.c.key != (answering_key(connection, record) or 0)
        connection.execute(
            documents.update().where(_alike(record), documents.c.duplicate != later).values(duplicate=later)
        )


def note_failure(connection: Connection, document: int, cause: str | None, signature: str | None = None) -> None:
    """Remember why a file did not go in, or forget it if `cause` is None."""
    values = {"failure": cause, "failed_at": datetime.now(UTC) if cause else None, "failed_signature": signature}
    connection.execute(documents.update().where(documents.c.id == document), values)


def failures(connection: Connection) -> list[Failure]:
    columns = (
        documents.c[name]
        for name in ("id", "name", "collection", "origin", "key", "failure", "failed_at", "upload_folder")
    )
    query = select(*columns).where(documents.c.failure.is_not(None), documents.c.standing == Standing.LIVE)
    return [Failure(*row) for row in connection.execute(query.order_by(documents.c.failed_at.desc()))]
