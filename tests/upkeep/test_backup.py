import pytest

from doc2dial.core.errors import LibraryError
from doc2dial.library import Library
from doc2dial.store.originals import Originals
from doc2dial.store.tables import metadata
from doc2dial.store.tables.documents import library as library_table
from tests.support.library import grace, names, policy, write


def rows(library):
    with library._access.storage.database.read() as connection:
        tables = [table for table in metadata.sorted_tables if table is not library_table]
        return {table.name: sorted(map(repr, connection.execute(table.select()))) for table in tables}


def test_a_library_moves_to_postgresql_and_back_with_everything(library, folder, tmp_path, postgresql):
    library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    last_key = library.correct_heading(library.find("alder.md").key, 1, title="Hospitals")
    library.vote(library.converse().take_turn("What is the grace period of the Birch Health Policy?").id, -1)
    library.accounts.add("ruth", "a long enough password", False, ["default"])
    write(library.settings.library / "doc2dial.toml", 'workers = 0\nphrasing_key = "hush"\n')
    write(library.settings.library / "schemas/mine.toml", 'extends = "insurance"\n')

    library.backup(tmp_path / "first")
    Library.restore(tmp_path / "first", tmp_path / "served", database=postgresql)
    with Library(tmp_path / "served") as served:
        assert not (tmp_path / "served/library.db").exists()
        assert rows(served) == rows(library)
        assert served.upload("cedar.md", policy("Cedar", 15).encode()).key > last_key
        served.backup(tmp_path / "second")
        Library.restore(tmp_path / "second", tmp_path / "home")
        with Library(tmp_path / "home") as home:
            assert rows(home) == rows(served)
            assert "15 days" in grace(home, "Cedar")
            assert "mine" in home.schemas()
            assert not home.check().problems
    assert (tmp_path / "second/doc2dial.toml").read_text() == "workers = 0\n"
    with pytest.raises(LibraryError, match="already holds a library"):
        Library.restore(tmp_path / "first", tmp_path / "another", database=postgresql)


def test_a_backup_is_of_one_moment_while_writers_go_on(library, tmp_path, monkeypatch):
    read = Originals.read

    def upload_meanwhile(self, file):
        library.upload("cedar.md", policy("Cedar").encode())
        return read(self, file)

    with monkeypatch.context() as patch:
        patch.setattr(Originals, "read", upload_meanwhile)
        assert library.backup(tmp_path / "backup") == []
    with Library(tmp_path / "backup") as backup:
        assert names(backup) == ["alder.md", "birch.md"]
        assert not backup.check().problems
    assert library.count() == 3


def test_nothing_is_overwritten(library, folder, tmp_path):
    with pytest.raises(LibraryError, match="left alone"):
        library.backup(folder)
    library.backup(tmp_path / "backup")
    with pytest.raises(LibraryError, match="left alone"):
        Library.restore(tmp_path / "backup", library.settings.library)
    with pytest.raises(LibraryError, match="not a backup"):
        Library.restore(folder, tmp_path / "new")


def test_a_failed_backup_leaves_nothing_and_a_damaged_original_is_named(library, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(LibraryError, match="No space left"):
        patch.setattr(Originals, "keep", full)
        library.backup(tmp_path / "backups/monday")
    assert list((tmp_path / "backups").iterdir()) == []
    library.original(library.find("alder.md").key).write_text("rot")
    assert library.backup(tmp_path / "backups/monday") == ["alder.md"]
