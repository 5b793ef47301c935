"""The tables. A change here needs a revision in migrations/, and `REVISION` raised to it.

No table has a sequence: numbers come from `library.last_number`, so rows copy between databases as they are.
"""

import os
import re
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    bindparam,
)

REVISION = "0001"
REVISION_TABLE = "doc2dial_revision"

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Words(TypeDecorator[str]):
    """Text in which what PostgreSQL or UTF-8 cannot hold is replaced one for one, so that offsets stay true."""

    impl, cache_ok = Text, True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNSTORABLE.sub("\ufffd", value)


class Moment(TypeDecorator[datetime]):
    """An aware time, kept as UTC."""

    impl, cache_ok = DateTime, True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Location(TypeDecorator[Path]):
    """A path, kept as bytes since it need not be valid text."""

    impl, cache_ok = LargeBinary, True

    def process_bind_param(self, value: Path | None, dialect: Dialect) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Path | None:
        return None if value is None else Path(os.fsdecode(value))


def among(column: ColumnElement[int], numbers: Collection[int]) -> ColumnElement[bool]:
    """`column IN numbers`, written out so that no limit on bound parameters applies."""
    return column.in_(bindparam(None, list(numbers), BigInteger, expanding=True, literal_execute=True))


metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

library = Table(
    "library",
    metadata,
    Column("id", Words, primary_key=True),
    Column("last_number", BigInteger, nullable=False),
    Column("generation", BigInteger, nullable=False),
    Column("published", BigInteger, nullable=False),
    Column("embedding_model", Words),
    Column("embedding_id", Words),
    Column("space", Words, nullable=False),
    Column("index_name", Words, nullable=False),
)

documents = Table(
    "documents",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", Words, nullable=False, index=True),
    Column("collection", Words, nullable=False),
    Column("origin", Location),
    Column("file", Words, index=True),
    Column("signature", Words),
    Column("schema_choice", Words),
    Column("standing", Words, nullable=False),
    Column("key", BigInteger, index=True),
    Column("duplicate", Boolean, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("failure", Words),
    Column("failed_at", Moment),
    Column("failed_signature", Words),
)

readings = Table(
    "readings",
    metadata,
    Column("file", Words, primary_key=True),
    Column("stamp", Words, nullable=False),
    Column("blocks", LargeBinary, nullable=False),
)

extractions = Table(
    "extractions",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("document", ForeignKey("documents.id"), nullable=False, index=True),
    Column("version", Integer, nullable=False),
    Column("added_at", Moment, nullable=False),
    Column("file", Words, nullable=False, index=True),
    Column("name", Words, nullable=False),
    Column("title", Words, nullable=False),
    Column("searchable", Words, nullable=False),
    Column("pages", Integer, nullable=False),
    Column("schema", Words),
    Column("sections", Integer, nullable=False),
    Column("facts", Integer, nullable=False),
    Column("stamps", JSON, nullable=False),
    Column("page_sizes", LargeBinary, nullable=False),
    Column("found_facts", LargeBinary, nullable=False),
)

sections = Table(
    "sections",
    metadata,
    Column("key", ForeignKey("extractions.key", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("path", JSON, nullable=False),
    Column("level", Integer, nullable=False),
    Column("parent", Integer),
    Column("page", Integer, nullable=False),
    Column("text", Words, nullable=False),
    Column("layout", LargeBinary),
)

facts = Table(
    "facts",
    metadata,
    Column("key", ForeignKey("extractions.key", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("subject", Words, nullable=False),
    Column("relation", Words, nullable=False),
    Column("section", Integer, nullable=False),
    Column("spans", JSON, nullable=False),
    Column("value", Words),
    Column("confidence", Double, nullable=False),
    Column("in_heading", Boolean, nullable=False),
    Column("page", Integer, nullable=False),
    Column("object", Words, nullable=False),
    Column("clause", Words, nullable=False),
    Column("condition", Words),
    Column("searchable", Words, nullable=False),
    Index(None, "relation", "key"),
)

vectors = Table(
    "vectors",
    metadata,
    Column("key", ForeignKey("extractions.key", ondelete="CASCADE"), primary_key=True),
    Column("space", Words, primary_key=True),
    Column("spans", LargeBinary, nullable=False),
    Column("vectors", LargeBinary, nullable=False),
)

corrections = Table(
    "corrections",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("document", ForeignKey("documents.id"), nullable=False, index=True),
    Column("kind", Words, nullable=False),
    Column("content", JSON, nullable=False),
    Column("author", Words, nullable=False),
    Column("made_at", Moment, nullable=False),
)

conversations = Table(
    "conversations",
    metadata,
    Column("id", Words, primary_key=True),
    Column("owner", Words, nullable=False),
    Column("title", Words, nullable=False),
    Column("pinned", BigInteger),
    Column("start", Integer, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Index(None, "owner", "updated_at"),
)

turns = Table(
    "turns",
    metadata,
    Column("id", Words, primary_key=True),
    Column("conversation", ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("question", Words, nullable=False),
    Column("status", Words, nullable=False),
    Column("answer", JSON, nullable=False),
    Column("vote", Integer, nullable=False),
    Column("asked_at", Moment, nullable=False, index=True),
    UniqueConstraint("conversation", "number"),
)

citations = Table(
    "citations",
    metadata,
    Column("turn", ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    Column("key", BigInteger, primary_key=True, index=True),
)

users = Table(
    "users",
    metadata,
    Column("name", Words, primary_key=True),
    Column("password_hash", Words, nullable=False),
    Column("admin", Boolean, nullable=False),
)

grants = Table(
    "grants",
    metadata,
    Column("user", ForeignKey("users.name", ondelete="CASCADE"), primary_key=True),
    Column("collection", Words, primary_key=True),
)

tokens = Table(
    "tokens",
    metadata,
    Column("hash", Words, primary_key=True),
    Column("user", ForeignKey("users.name", ondelete="CASCADE"), nullable=False, index=True),
    Column("kind", Words, nullable=False),
    Column("label", Words, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("expires_at", Moment),
)

failed_logins = Table(
    "failed_logins",
    metadata,
    Column("name", Words, nullable=False, index=True),
    Column("address", Words, nullable=False, index=True),
    Column("at", Moment, nullable=False),
)
