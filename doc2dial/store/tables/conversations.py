"""Tables of conversations, their turns, and the documents that each turn cites."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Index, Integer, Table, UniqueConstraint

from doc2dial.store.tables.base import Moment, Words, metadata

conversations = Table(
    "conversations",
    metadata,
    Column("id", Words, primary_key=True),
    Column("owner", Words, nullable=False),
    Column("title", Words, nullable=False),
    Column("pinned", BigInteger),
    Column("start", Integer, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("document_filter", JSON),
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
