"""The SQL tables that hold review tables: their rows, columns and cells."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, ForeignKey, Integer, Table

from doc2dial.store.tables.base import Words, metadata

review_tables = Table(
    "review_tables",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("title", Words, nullable=False),
    Column("owner", Words, nullable=False),
    Column("shared", Boolean, nullable=False),
    Column("document_filter", JSON),
    Column("revision", BigInteger, nullable=False),
)

# The documents that a person put into a table, or took out of it although they match its filter.
review_rows = Table(
    "review_rows",
    metadata,
    Column("review_table", ForeignKey("review_tables.id", ondelete="CASCADE"), primary_key=True),
    Column("document", ForeignKey("documents.id"), primary_key=True),
    Column("included", Boolean, nullable=False),
)

review_columns = Table(
    "review_columns",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("review_table", ForeignKey("review_tables.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("question", Words, nullable=False),
    Column("type", Words, nullable=False),
    Column("relation", Words),
    Column("position", Integer, nullable=False),
)

# A cell quotes the extraction with its `key`, and goes when that is purged.
review_cells = Table(
    "review_cells",
    metadata,
    Column("review_column", ForeignKey("review_columns.id", ondelete="CASCADE"), primary_key=True),
    Column("key", ForeignKey("extractions.key", ondelete="CASCADE"), primary_key=True, index=True),
    Column("content", JSON, nullable=False),
)
