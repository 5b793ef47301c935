"""Login that stays on, the activity log, and the review of unanswered questions."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table("login_policy", sa.Column("required", sa.Boolean(), nullable=False))
    op.execute("INSERT INTO login_policy (required) SELECT TRUE FROM users LIMIT 1")
    op.create_table(
        "activity",
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=True),
    )
    op.create_index("ix_activity_at", "activity", ["at"])
    op.create_table(
        "closed_turns",
        sa.Column("turn", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["turn"], ["turns.id"], name="fk_closed_turns_turn", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("turn", name="pk_closed_turns"),
    )
    op.create_table(
        "checked_answers",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("section", sa.Integer(), nullable=False),
        sa.Column("span_start", sa.Integer(), nullable=False),
        sa.Column("span_end", sa.Integer(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["key"], ["extractions.key"], name="fk_checked_answers_key", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_checked_answers"),
    )
    op.create_index("ix_checked_answers_key", "checked_answers", ["key"])
