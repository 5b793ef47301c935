"""Tags, a conversation's filter, review tables, and what a fact is about."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def _link(table: str, column: str, target: str, ondelete: str | None = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=f"fk_{table}_{column}", ondelete=ondelete)


def upgrade() -> None:
    op.add_column("facts", sa.Column("about", sa.Text(), nullable=True))
    op.add_column("conversations", sa.Column("document_filter", sa.JSON(), nullable=True))
    op.create_table(
        "tags",
        sa.Column("document", sa.BigInteger(), nullable=False),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.Column("from_folder", sa.Boolean(), nullable=False),
        _link("tags", "document", "documents.id", None),
        sa.PrimaryKeyConstraint("document", "tag", name="pk_tags"),
    )
    op.create_table(
        "review_tables",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("document_filter", sa.JSON(), nullable=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_review_tables"),
    )
    op.create_table(
        "review_rows",
        sa.Column("review_table", sa.BigInteger(), nullable=False),
        sa.Column("document", sa.BigInteger(), nullable=False),
        sa.Column("included", sa.Boolean(), nullable=False),
        _link("review_rows", "review_table", "review_tables.id"),
        _link("review_rows", "document", "documents.id", None),
        sa.PrimaryKeyConstraint("review_table", "document", name="pk_review_rows"),
    )
    op.create_table(
        "review_columns",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("review_table", sa.BigInteger(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("relation", sa.Text(), nullable=True),
        sa.Column("position", sa.Integer(), nullable=False),
        _link("review_columns", "review_table", "review_tables.id"),
        sa.PrimaryKeyConstraint("id", name="pk_review_columns"),
    )
    op.create_index("ix_review_columns_review_table", "review_columns", ["review_table"])
    op.create_table(
        "review_cells",
        sa.Column("review_column", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        _link("review_cells", "review_column", "review_columns.id"),
        _link("review_cells", "key", "extractions.key"),
        sa.PrimaryKeyConstraint("review_column", "key", name="pk_review_cells"),
    )
    op.create_index("ix_review_cells_key", "review_cells", ["key"])
