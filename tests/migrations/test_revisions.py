import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from doc2dial.core.errors import LibraryError
from doc2dial.library import Library
from doc2dial.store import database as database_module
from doc2dial.store import revisions
from doc2dial.store.tables import REVISION, REVISION_TABLE, metadata
from tests.support.library import on_both

LATER = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"

def upgrade():
    op.add_column("documents", sa.Column("colour", sa.Text()))
    {ending}
"""


@on_both
def test_the_revisions_make_exactly_the_tables(empty):
    assert ScriptDirectory(revisions.SCRIPTS).get_heads() == [REVISION]
    with empty._access.storage.database.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": REVISION_TABLE})
        assert compare_metadata(context, metadata) == []


@on_both
def test_a_later_revision_applies_whole_or_not_at_all_and_then_this_release_refuses(library, tmp_path, monkeypatch):
    scripts = shutil.copytree(revisions.SCRIPTS, tmp_path / "scripts")
    store = library._access.storage.database

    def upgraded(ending):
        (scripts / "versions/later.py").write_text(LATER.format(head=REVISION, ending=ending))
        with monkeypatch.context() as patch:
            patch.setattr(revisions, "SCRIPTS", str(scripts))
            patch.setattr(database_module, "REVISION", "9999")
            with Library(library.settings) as later:
                return later.count()

    with pytest.raises(ZeroDivisionError):
        upgraded("1 / 0  # and fails")
    with store.read() as connection:
        assert "colour" not in {column["name"] for column in inspect(connection).get_columns("documents")}
    assert upgraded("") == 2

    library.close()
    before = {path: path.read_bytes() for path in library.settings.library.rglob("*") if path.is_file()}
    with pytest.raises(LibraryError, match="newer release"):
        Library(library.settings)
    assert before == {path: path.read_bytes() for path in library.settings.library.rglob("*") if path.is_file()}
    with store.read() as connection:
        assert connection.scalar(text(f"SELECT version_num FROM {REVISION_TABLE}")) == "9999"
    library.close()
