import shutil
import subprocess
import sys

import pytest

from doc2dial.core.errors import LibraryError
from doc2dial.library import Library


def test_a_wrong_database_setting_never_makes_a_library_look_empty(library, folder, tmp_path, postgresql):
    with pytest.raises(LibraryError, match="is not that of the library"):
        Library(library.settings.library, database=postgresql)
    with Library(tmp_path / "served", database=postgresql, workers=0) as served:
        served.ingest(folder)
    with pytest.raises(LibraryError, match="DOC2DIAL_DATABASE"):
        Library(tmp_path / "served")
    with pytest.raises(LibraryError, match="whose files are not in"):
        Library(tmp_path / "elsewhere", database=postgresql)


def test_a_folder_may_move_but_a_copy_does_not_share_its_database(folder, tmp_path, postgresql):
    with Library(tmp_path / "first", database=postgresql, workers=0) as first:
        first.ingest(folder)
    copy = shutil.copytree(tmp_path / "first", tmp_path / "copy")
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    for _ in range(2):
        with pytest.raises(LibraryError, match="is a copy"):
            Library(copy, database=postgresql)
        Library(moved, database=postgresql).close()

    (copy / "library.id").unlink()
    with Library(copy, database=postgresql) as successor:
        assert successor.count() == 2
    with pytest.raises(LibraryError, match="is not that of the library"):
        Library(moved, database=postgresql)


def test_what_cannot_be_opened_is_explained(library, tmp_path):
    with pytest.raises(LibraryError, match="no library in"):
        Library(tmp_path / "typo", create=False)
    assert not (tmp_path / "typo").exists()
    with pytest.raises(LibraryError, match="must look like"):
        Library(tmp_path / "new", database="not a URL")
    library.close()
    (library.settings.library / "library.db").write_bytes(b"rot" * 2000)
    with pytest.raises(LibraryError, match="restore a backup"):
        Library(library.settings)


def test_a_password_stays_out_of_messages(tmp_path, postgresql):
    with pytest.raises(LibraryError) as caught:
        Library(tmp_path / "new", database=postgresql.replace("@", ":hush@", 1) + "_missing")
    assert "hush" not in str(caught.value)


def test_listing_loads_neither_alembic_nor_a_model(library):
    script = "import sys; from doc2dial import Library; Library(sys.argv[1]).documents(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, library.settings.library], text=True).split()
    assert not {"alembic", "faiss", "torch", "onnxruntime"} & set(loaded)
