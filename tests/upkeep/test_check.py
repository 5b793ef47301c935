import shutil

import pytest
from sqlalchemy import text

from doc2dial.core.errors import LibraryError
from doc2dial.library import Library
from tests.support.library import grace, on_both, policy, write


def run(library, statement):
    with library._access.storage.database.write() as connection:
        connection.execute(text(statement))


@on_both
def test_repair_rebuilds_damaged_rows_from_the_originals(library, folder):
    library.correct_heading(library.find("alder.md").key, 1, title="Hospitals")
    before = [library.document(each.key) for each in library.documents()]
    shutil.rmtree(folder)
    for damage in (
        "DELETE FROM vectors",
        "DELETE FROM readings",
        "DELETE FROM sections WHERE number = 2",
        "DELETE FROM facts",
        "UPDATE sections SET text = ''",
        "UPDATE vectors SET spans = vectors",
    ):
        run(library, damage)
        assert len(library.check().problems) == 2, damage
        found = library.check(repair=True)
        assert (len(found.repaired), found.problems) == (2, []), damage
        assert [library.document(each.key) for each in library.documents()] == before
    assert "30 days" in grace(library, "Alder")


@pytest.mark.parametrize("pattern", ["vectors.npz", "meta.json", "*.term"])
def test_a_damaged_index_is_explained_and_repaired(library, pattern):
    for path in library.settings.library.rglob(pattern):
        path.write_bytes(path.read_bytes()[:40])
    with Library(library.settings) as reopened:
        with pytest.raises(LibraryError, match="check --repair"):
            grace(reopened, "Alder")
        assert reopened.check().problems
        assert reopened.check(repair=True).problems == []
        assert "30 days" in grace(reopened, "Alder")


@pytest.mark.parametrize("suffix", ["idx", "store", "fast", "fieldnorm"])
def test_one_flipped_bit_in_the_word_index_is_found(library, suffix):
    (path,) = library.settings.library.rglob(f"*.{suffix}")
    content = bytearray(path.read_bytes())
    content[12] ^= 1
    path.write_bytes(content)
    assert library.check().problems
    assert library.check(repair=True).problems == []


def test_an_index_of_an_earlier_format_is_made_again_for_the_first_question(library, monkeypatch):
    for module in ("records", "indexes"):
        monkeypatch.setattr(f"doc2dial.store.{module}.INDEX_VERSION", "99")
    assert "45 days" in grace(library, "Birch")
    assert [path.name[:3] for path in (library.settings.library / "index").iterdir()] == ["99-"]


def test_a_deleted_index_comes_back_by_itself(library):
    shutil.rmtree(library.settings.library / "index")
    with Library(library.settings) as reopened:
        assert "45 days" in grace(reopened, "Birch")


@pytest.mark.parametrize("older", [False, True], ids=["database deleted", "older database put back"])
def test_an_index_is_not_trusted_for_the_keys_of_another_database(library, folder, older):
    home = library.settings.library
    library.close()
    saved = (home / "library.db").read_bytes()
    library.upload("cedar.md", policy("Cedar").encode())
    library.close()
    if older:
        (home / "library.db").write_bytes(saved)
    else:
        for path in home.glob("library.*"):
            path.unlink()
    leases = [
        write(folder / f"lease-{n}.md", f"# Lease {n}\n\n## Rent\n\nThe rent is {n}.\n")
        for n in range(1 if older else 2)
    ]
    with Library(library.settings) as again:
        again.ingest(leases)
        assert again.search("rent")[0].path == ("Rent",)
        assert all("Cedar" not in hit.title for hit in again.search("Cedar cosmetic surgery"))


def test_an_original_is_recovered_from_its_source_while_that_is_unchanged(library, folder):
    for edition in library.documents():
        library.original(edition.key).write_text("rot")
    write(folder / "birch.md", "edited since")

    found = library.check(repair=True)
    assert [problem.split(":")[0] for problem in found.repaired] == ["alder.md"]
    assert [problem.split(":")[0] for problem in found.problems] == ["birch.md"]


def test_a_rebuild_deletes_old_indexes_and_nothing_else(library):
    folder = library.settings.library / "index"
    [old] = folder.iterdir()
    mine = write(folder / "2024/notes.txt", "mine")
    library.check(repair=True)
    assert mine.exists() and not old.exists()


def test_a_stray_file_is_set_aside_and_never_deleted(library):
    stray = write(library.settings.library / "originals/ab/abcdef.pdf", "somebody's only copy")
    assert library.check().problems == [] and library.check().notes
    assert library.check(repair=True).notes == []
    assert (library.settings.library / "unclaimed" / stray.name).read_text() == "somebody's only copy"
