"""What was extracted from each version: its reading, sections, facts and vectors."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, exists, select

from doc2dial.core.blocks import Cell, Page, Run
from doc2dial.core.document import Document, Fact, Section, Span
from doc2dial.core.errors import NotFoundError
from doc2dial.core.text import fold
from doc2dial.store import corrections, names, state
from doc2dial.store.codec import as_builtins, pack, unpack
from doc2dial.store.database import Database
from doc2dial.store.records import Stamps
from doc2dial.store.tables.base import among
from doc2dial.store.tables.documents import documents, extractions, facts, purged_files, readings, sections, vectors

FACT_COLUMNS = tuple(
    facts.c["subject", "relation", "section", "spans", "value", "confidence", "in_heading", "corrected", "about"]
)


class _Layout(NamedTuple):
    runs: tuple[Run, ...]
    heading_runs: tuple[Run, ...]
    tables: tuple[tuple[Cell, ...], ...]


def add(
    connection: Connection, owner: int, file: str, document: Document, found: Sequence[Fact], stamps: Stamps
) -> int:
    """Store a document under a new key. `found` are its facts before correction. New content starts a new version."""
    query = select(*extractions.c["file", "version", "added_at"]).where(extractions.c.document == owner)
    last_file, version, added_at = connection.execute(query.order_by(extractions.c.key.desc()).limit(1)).first() or (
        (None, 0, None)
    )
    (key,) = state.take_numbers(connection)
    row = {
        "key": key,
        "document": owner,
        "version": version if file == last_file else version + 1,
        "added_at": added_at if file == last_file else datetime.now(UTC),
        "file": file,
        "name": document.source,
        "title": document.title,
        "searchable": fold(" ".join((document.source, document.title, *document.identity.names))),
        "identity": as_builtins(document.identity),
        "pages": max(len(document.pages), 1),
        "schema": document.schema,
        "sections": len(document.sections),
        "facts": len(document.facts),
        "stamps": stamps,
        "page_sizes": pack(document.pages),
        "found_facts": pack(found),
    }
    connection.execute(extractions.insert(), row)
    if document.sections:
        connection.execute(sections.insert(), [{"key": key, **_section_row(each)} for each in document.sections])
    if document.facts:
        rows = [{"key": key, "number": n, **_fact_row(document, fact)} for n, fact in enumerate(document.facts)]
        connection.execute(facts.insert(), rows)
    return key


def restamp(connection: Connection, key: int, found: Sequence[Fact], stamps: Stamps) -> None:
    """Update the stamps of an extraction that newer stages left unchanged."""
    values = {"stamps": stamps, "found_facts": pack(found)}
    connection.execute(extractions.update().where(extractions.c.key == key), values)


def load(connection: Connection, key: int) -> Document:
    query = select(*extractions.c["name", "title", "page_sizes", "schema", "identity"]).where(extractions.c.key == key)
    row = connection.execute(query).first()
    if row is None:
        raise NotFoundError(f"There is no document {key}. It may have been purged.")
    section_rows = connection.execute(sections.select().where(sections.c.key == key).order_by(sections.c.number))
    parts = tuple(
        Section(
            number,
            tuple(path),
            text,
            level,
            parent,
            page,
            *(unpack(layout, _Layout) if layout else _Layout((), (), ())),
            printed=printed,
        )
        for _, number, path, level, parent, page, text, layout, printed in section_rows
    )
    fact_rows = connection.execute(select(*FACT_COLUMNS).where(facts.c.key == key).order_by(facts.c.number))
    pages = unpack(row.page_sizes, tuple[Page, ...])
    stated = tuple(map(fact_of, fact_rows))
    return Document(row.name, row.title, parts, pages, stated, row.schema, names.identity_of(row.identity))


def read(database: Database, key: int) -> Document:
    """As `load`, in a transaction of its own."""
    with database.read() as connection:
        return load(connection, key)


def found_facts(connection: Connection, key: int) -> tuple[Fact, ...]:
    query = select(extractions.c.found_facts).where(extractions.c.key == key)
    return unpack(connection.execute(query).scalar_one(), tuple[Fact, ...])


def stamps_of(connection: Connection, keys: Collection[int]) -> dict[int, Stamps]:
    query = select(*extractions.c["key", "stamps"]).where(among(extractions.c.key, keys))
    return {key: Stamps(*stamps) for key, stamps in connection.execute(query)}


def files(connection: Connection) -> dict[str, str]:
    """Every original that some version needs, with a name under which it came."""
    return {row.file: row.name for row in connection.execute(select(*extractions.c["file", "name"]))}


def needs(connection: Connection, file: str) -> bool:
    return bool(connection.scalar(select(exists().where(extractions.c.file == file))))


def erase(connection: Connection, keys: Collection[int], originals: Collection[str]) -> None:
    """Delete these extractions with their corrections, and unneeded readings. Note their `originals` as purged."""
    corrections.leave(connection, keys)
    connection.execute(extractions.delete().where(among(extractions.c.key, keys)))
    names.erase_unused(connection)
    connection.execute(readings.delete().where(~exists().where(extractions.c.file == readings.c.file)))
    if originals:
        connection.execute(purged_files.insert(), [{"file": file} for file in originals])


def purged(connection: Connection) -> set[str]:
    """The originals of purged documents that have not yet been wiped from the disk."""
    return set(connection.scalars(select(purged_files.c.file)))


def forget_purged(connection: Connection, originals: Collection[str]) -> None:
    for file in originals:
        connection.execute(purged_files.delete().where(purged_files.c.file == file))


def reading(connection: Connection, file: str) -> tuple[str, bytes] | None:
    """The stamp and the packed blocks of a file that has been read."""
    row = connection.execute(readings.select().where(readings.c.file == file)).first()
    return (row.stamp, row.blocks) if row else None


def keep_reading(connection: Connection, file: str, stamp: str, blocks: bytes) -> None:
    connection.execute(readings.delete().where(readings.c.file == file))
    connection.execute(readings.insert(), {"file": file, "stamp": stamp, "blocks": blocks})


def vectors_of(connection: Connection, key: int, space: str) -> tuple[bytes, bytes] | None:
    row = connection.execute(vectors.select().where(vectors.c.key == key, vectors.c.space == space)).first()
    return (row.spans, row.vectors) if row else None


def keep_vectors(connection: Connection, key: int, space: str, packed: tuple[bytes, bytes]) -> None:
    connection.execute(vectors.insert(), {"key": key, "space": space, "spans": packed[0], "vectors": packed[1]})


def any_vectors(connection: Connection, space: str) -> tuple[bytes, bytes] | None:
    row = connection.execute(vectors.select().where(vectors.c.space == space).limit(1)).first()
    return (row.spans, row.vectors) if row else None


def drop_unused_vectors(connection: Connection, indexed: Collection[int]) -> None:
    """Delete the vectors of keys that are neither current nor `indexed`."""
    replaced = connection.scalars(select(vectors.c.key).where(~exists().where(documents.c.key == vectors.c.key)))
    connection.execute(vectors.delete().where(among(vectors.c.key, set(replaced).difference(indexed))))


def drop_other_spaces(connection: Connection, space: str) -> None:
    connection.execute(vectors.delete().where(vectors.c.space != space))


def without_vectors(connection: Connection, space: str) -> list[int]:
    """The current keys, duplicates too, that have no vectors in this space."""
    embedded = exists().where(vectors.c.key == documents.c.key, vectors.c.space == space)
    return list(connection.scalars(select(documents.c.key).where(documents.c.key.is_not(None), ~embedded)))


def fact_of(row: Sequence[Any]) -> Fact:
    """Make a fact from the values of `FACT_COLUMNS`."""
    subject, relation, section, (words, clause, condition), value, confidence, in_heading, corrected, about = row
    words, clause, condition = Span(*words), Span(*clause), Span(*condition) if condition else None
    about = about or ""
    return Fact(subject, relation, section, words, clause, value, confidence, condition, in_heading, corrected, about)


def _section_row(section: Section) -> dict[str, object]:
    layout = _Layout(section.runs, section.heading_runs, section.tables)
    return {
        "number": section.index,
        "path": section.path,
        "level": int(section.level),
        "parent": None if section.parent is None else int(section.parent),
        "page": int(section.page),
        "text": section.text,
        "layout": pack(layout) if any(layout) else None,
        "printed": section.printed,
    }


def _fact_row(document: Document, fact: Fact) -> dict[str, object]:
    section = document.sections[fact.section]
    clause = fact.words(section, fact.clause)
    return {
        "subject": fact.subject,
        "relation": fact.relation,
        "section": int(fact.section),
        "spans": as_builtins((fact.object, fact.clause, fact.condition)),
        "value": fact.value,
        "confidence": float(fact.confidence),
        "in_heading": fact.in_heading,
        "corrected": fact.corrected,
        "about": fact.about or None,
        "page": fact.page_in(section),
        "object": fact.words(section, fact.object),
        "clause": clause,
        "condition": fact.words(section, fact.condition) if fact.condition else None,
        "searchable": fold(f"{fact.subject} {fact.about} {fact.value or ''} {clause}"),
    }
