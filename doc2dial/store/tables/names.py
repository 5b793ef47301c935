"""The table of the names that admins have given documents."""

from sqlalchemy import JSON, Column, ForeignKey, Table

from doc2dial.store.tables.base import Words, metadata

names = Table(
    "names",
    metadata,
    Column("document", ForeignKey("documents.id"), primary_key=True),
    Column("renaming", JSON, nullable=False),
    Column("searchable", Words, nullable=False),
)
