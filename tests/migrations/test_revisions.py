import base64
import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import DateTime, LargeBinary, MetaData, inspect, text

from doc2dial.core.errors import LibraryError
from doc2dial.core.settings import load_settings
from doc2dial.library import Library
from doc2dial.store import database as database_module
from doc2dial.store import revisions
from doc2dial.store.opening import database_of
from doc2dial.store.originals import Originals, name_of
from doc2dial.store.tables import REVISION, REVISION_TABLE, metadata
from tests.support.library import grace, on_both

# The rows and originals of a library as each release wrote them. These files never change.
STORED = sorted(Path(__file__).parent.glob("stored-*.json"))

LATER = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"

def upgrade():
    op.add_column("documents", sa.Column("colour", sa.Text()))
    {ending}
"""


def decoded(column, value):
    if value is not None and isinstance(column.type, LargeBinary):
        return base64.b64decode(value)
    return datetime.fromisoformat(value) if value and isinstance(column.type, DateTime) else value


def lay_out(stored, settings):
    for name, content in stored["originals"].items():
        Originals(settings.library).keep(name_of(name, content.encode()), content.encode())
    database = database_of(settings)
    with database.write() as connection:
        revisions.upgrade(connection, stored["revision"])
        tables = MetaData()
        tables.reflect(connection)
        for table in tables.sorted_tables:
            for row in stored["rows"].get(table.name, []):
                connection.execute(table.insert(), {name: decoded(table.c[name], each) for name, each in row.items()})
    database.close()


@on_both
def test_the_revisions_make_exactly_the_tables(empty):
    assert ScriptDirectory(revisions.SCRIPTS).get_heads() == [REVISION]
    with empty._access.storage.database.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": REVISION_TABLE})
        assert compare_metadata(context, metadata) == []


@on_both
@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_library_opens_and_is_brought_up_to_date(path, tmp_path, database):
    settings = load_settings(tmp_path / "old", database=database, workers=0)
    lay_out(json.loads(path.read_text()), settings)

    with Library(settings) as library:
        (turn,) = library.converse(library.conversations()[0].id).turns()
        cited = turn.answer.results[0]
        assert (turn.vote, library.document(cited.key).sections[cited.section].text) == (-1, cited.text)
        assert not library.reindex().failures
        assert "60 days" in grace(library, "Alder")
        assert library.document(library.find("alder.md").key).sections[1].heading == "Hospitals"
        assert library.check().problems == []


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
