"""Folders' collections, uploads' folders, purges under way, and which folder a database belongs to."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "folders",
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
    )
    op.create_table("purged_files", sa.Column("file", sa.Text(), nullable=False))
    op.add_column("documents", sa.Column("upload_folder", sa.Text(), nullable=True))
    op.add_column("documents", sa.Column("origin_file", sa.Text(), nullable=True))
    op.add_column("library", sa.Column("folder", sa.LargeBinary(), nullable=True))
    op.add_column("library", sa.Column("folder_inode", sa.Text(), nullable=True))
