"""Tables of the unanswered questions that an admin has dealt with, and of the answers that they checked."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, Table

from doc2dial.store.tables.base import Moment, Words, metadata

closed_turns = Table(
    "closed_turns",
    metadata,
    Column("turn", ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
)

# A row holds offsets and none of the document's text, and goes when the document is purged.
checked_answers = Table(
    "checked_answers",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("question", Words, nullable=False),
    Column("key", ForeignKey("extractions.key", ondelete="CASCADE"), nullable=False, index=True),
    Column("section", Integer, nullable=False),
    Column("span_start", Integer, nullable=False),
    Column("span_end", Integer, nullable=False),
    Column("author", Words, nullable=False),
    Column("made_at", Moment, nullable=False),
)
