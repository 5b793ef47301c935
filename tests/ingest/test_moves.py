import shutil

import pytest

from doc2dial.core.viewer import UNASSIGNED
from tests.support.library import changes, grace, names, on_both, policy, write


def identities(library):
    return {each.title.split()[0]: (each.name, each.document, each.version) for each in library.documents()}


@on_both
@pytest.mark.parametrize("at_once", [True, False])
def test_a_renamed_folder_with_an_edited_and_a_deleted_file(library, folder, at_once):
    library.ingest(write(folder / "old/cedar.md", policy("Cedar")))
    new = folder.rename(folder.with_name("new"))
    write(new / "alder.md", policy("Alder", 60))
    shutil.rmtree(new / "old")

    if not at_once:
        assert changes(library.ingest(new)) == {"alder.md": "changed", "birch.md": "renamed", "cedar.md": "missing"}
    assert changes(library.ingest(new, prune=True))["cedar.md"] == "pruned"
    assert [(each.name, each.version) for each in library.documents()] == [("alder.md", 2), ("birch.md", 1)]
    assert "60 days" in grace(library, "Alder")

    assert library.ingest(new.rename(folder)).summary == "2 renamed."


def test_with_only_names_to_go_by_the_old_documents_are_reported_but_nothing_is_inherited(library, folder):
    library.ingest(folder, "acme")
    new = folder.rename(folder.with_name("zenith"))
    write(new / "alder.md", policy("Aspen", 60))
    (new / "birch.md").unlink()

    report = library.ingest(new)
    assert report.counts == {"added": 1, "missing": 2} and report.notes[0].startswith(f"{folder} is gone")
    assert library.ingest(new, prune=True).counts == {"unchanged": 1, "pruned": 2}
    (edition,) = library.documents()
    assert edition.version == 1 and edition.collection != "acme"


def test_one_file_in_common_does_not_prune_a_drive_that_is_not_mounted(empty, tmp_path):
    for product in ("Alder", "Birch", "Cedar"):
        write(tmp_path / f"mnt/drive/files/{product}.md", policy(product))
    empty.ingest(tmp_path / "mnt/drive/files")
    shutil.rmtree(tmp_path / "mnt/drive/files")
    write(tmp_path / "mine/Alder.md", policy("Alder"))
    assert empty.ingest(tmp_path / "mine", prune=True).counts == {"renamed": 1}
    assert empty.count() == 3


@pytest.mark.parametrize(
    ("renames", "expected"),
    [
        ([("alder", "x"), ("birch", "alder"), ("x", "birch")], ("birch.md", "alder.md")),
        ([("birch", "cedar"), ("alder", "birch")], ("birch.md", "cedar.md")),
    ],
    ids=["swap", "chain"],
)
def test_documents_follow_their_content_when_files_take_each_others_names(library, folder, renames, expected):
    before = identities(library)
    for old, new in renames:
        (folder / f"{old}.md").rename(folder / f"{new}.md")
    assert library.ingest(folder).counts == {"renamed": 2}
    assert identities(library) == {
        product: (name, *before[product][1:]) for product, name in zip(("Alder", "Birch"), expected, strict=True)
    }
    assert not library.check().problems


def test_a_file_moved_over_another_is_its_new_version(library, folder):
    (folder / "birch.md").replace(folder / "alder.md")
    library.ingest(folder, prune=True)
    assert names(library) == ["alder.md"] and library.find("alder.md").version == 2


def test_subfolders_that_swap_names_in_a_renamed_folder_leave_nothing_behind(library, folder):
    write(folder / "one/terms.md", policy("Cedar"))
    write(folder / "two/terms.md", policy("Elm"))
    library.ingest(folder)
    new = folder.rename(folder.with_name("new"))
    for old, name in (("one", "aside"), ("two", "one"), ("aside", "two")):
        (new / old).rename(new / name)
    write(new / "one/terms.md", policy("Elm", 60))

    library.ingest(new, prune=True)
    assert {each.origin for each in library.documents()} == set(new.rglob("*.md"))


def test_one_shared_file_does_not_give_an_unrelated_folder_the_readers_of_a_deleted_one(library, folder, tmp_path):
    library.ingest(write(tmp_path / "hr/leave.md", policy("Leave")).parent, "staff")
    shutil.rmtree(folder)
    assert any("files are gone" in note for note in library.check().notes)
    for product in ("Alder", "Merger", "Lawsuit"):
        write(tmp_path / f"legal/{product}.md", policy(product))
    library.ingest(tmp_path / "legal")
    assert library.find("Merger.md").collection == UNASSIGNED
