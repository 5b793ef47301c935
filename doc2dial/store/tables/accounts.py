"""Tables of users, their grants and tokens, and failed logins."""

from sqlalchemy import Boolean, Column, ForeignKey, Table

from doc2dial.store.tables.base import Moment, Words, metadata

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

# It has a row from the first account on, so that removing every account does not open the library.
login_policy = Table("login_policy", metadata, Column("required", Boolean, nullable=False))
