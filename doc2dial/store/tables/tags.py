"""The table of documents' tags. A tag belongs to the document, so it outlives a re-index and a new version."""

from sqlalchemy import Boolean, Column, ForeignKey, Table

from doc2dial.store.tables.base import Words, metadata

tags = Table(
    "tags",
    metadata,
    Column("document", ForeignKey("documents.id"), primary_key=True),
    Column("tag", Words, primary_key=True),
    Column("from_folder", Boolean, nullable=False),
)
