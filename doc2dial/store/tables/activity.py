"""The log of who changed what."""

from sqlalchemy import BigInteger, Column, Table

from doc2dial.store.tables.base import Moment, Words, metadata

activity = Table(
    "activity",
    metadata,
    Column("at", Moment, nullable=False, index=True),
    Column("actor", Words, nullable=False),
    Column("action", Words, nullable=False),
    Column("subject", Words, nullable=False),
    Column("detail", Words, nullable=False),
    Column("key", BigInteger),
)
