import pytest

from doc2dial.core.errors import LibraryError
from doc2dial.library import Library
from doc2dial.store.originals import Originals
from doc2dial.store.tables import metadata
from doc2dial.store.tables.documents import library as library_table
from tests.support.library import grace, names, on_both, policy, run_until_killed, write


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


def hidden(folder):
    return [path for path in folder.glob("**/.*") if "words" not in path.parts]


def test_a_killed_backup_hides_nothing_cannot_be_used_and_can_be_run_again(library, tmp_path):
    target = tmp_path / "backups/monday"
    code = "Library(arguments[0]).backup(arguments[1])"
    run_until_killed(code, "doc2dial.store.originals:Originals.keep", 1, library.settings.library, target)
    assert hidden(tmp_path / "backups") == []
    with pytest.raises(LibraryError, match="not finished"):
        Library(target)
    with pytest.raises(LibraryError, match="not a backup"):
        Library.restore(target, tmp_path / "new")

    library.remove("alder.md", purge=True)
    library.backup(target)
    assert not any(b"Alder desk" in path.read_bytes() for path in target.rglob("*") if path.is_file())
    with Library(target) as backup:
        assert names(backup) == ["birch.md"] and not backup.check().problems


@on_both
@pytest.mark.parametrize("function", ["doc2dial.store.originals:Originals.keep", "doc2dial.store.opening.mark"])
def test_a_killed_restore_can_be_run_again_and_leaves_no_stray_copy(folder, tmp_path, database, function):
    with Library(tmp_path / "first", workers=0) as first:
        first.ingest(folder)
        first.backup(tmp_path / "backup")
    code = "Library.restore(*arguments[:2], database=arguments[2] or None)"
    run_until_killed(code, function, 1, tmp_path / "backup", tmp_path / "new", database or "")
    assert hidden(tmp_path / "new") == []

    Library.restore(tmp_path / "backup", tmp_path / "new", database=database)
    assert {path.name for path in (tmp_path / "new").iterdir() if path.is_dir()} == {"index", "originals"}
    with Library(tmp_path / "new") as restored:
        assert names(restored) == ["alder.md", "birch.md"] and not restored.check().problems
