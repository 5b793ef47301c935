"""Documents' identities, and admins' changes to them. Earlier extractions get theirs at the next `reindex`."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("extractions", sa.Column("identity", sa.JSON(), nullable=True))
    op.create_table(
        "names",
        sa.Column("document", sa.BigInteger(), nullable=False),
        sa.Column("renaming", sa.JSON(), nullable=False),
        sa.Column("searchable", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("document", name="pk_names"),
        sa.ForeignKeyConstraint(["document"], ["documents.id"], name="fk_names_document"),
    )
