"""Alembic's entry point. The store passes in a connection, inside a transaction of its own."""

from alembic import context

from doc2dial.store.tables import REVISION_TABLE, metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=REVISION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
