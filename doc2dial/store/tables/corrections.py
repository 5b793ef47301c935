"""The table of what people corrected in documents. `key` is the extraction whose text `content` points at."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Table

from doc2dial.store.tables.base import Moment, Words, metadata

corrections = Table(
    "corrections",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("document", ForeignKey("documents.id"), nullable=False, index=True),
    Column("key", ForeignKey("extractions.key"), nullable=False, index=True),
    Column("kind", Words, nullable=False),
    Column("content", JSON, nullable=False),
    Column("author", Words, nullable=False),
    Column("made_at", Moment, nullable=False),
)
