import pytest

from doc2dial.core.viewer import UNASSIGNED, Viewer
from tests.support.library import names, on_both, policy, write


def collections(library):
    return {each.name: each.collection for each in library.documents()}


@pytest.fixture
def hr(library, tmp_path):
    """A folder of the collection "staff", in a library that has the default collection too."""
    write(tmp_path / "hr/2023/leave.md", policy("Leave"))
    write(tmp_path / "hr/2023/travel.md", policy("Travel"))
    library.ingest(tmp_path / "hr", "staff")
    return tmp_path / "hr"


@on_both
@pytest.mark.parametrize("given", ["", "2024", "2024/pay.md", ".."])
def test_a_folder_keeps_its_collection(library, hr, given):
    write(hr / "2024/pay.md", policy("Pay"))
    assert library.ingest(hr / given).notes == ["New files for the collection staff: 1."]
    assert collections(library)["pay.md"] == "staff"


def test_the_default_folder_keeps_its_collection_too(library, folder, hr):
    library.ingest(write(folder / "new/cedar.md", policy("Cedar")))
    assert collections(library)["cedar.md"] == "default"


def test_a_renamed_folder_keeps_its_collection(library, hr):
    people = hr.rename(hr.with_name("people"))
    write(people / "2023/leave.md", policy("Leave", 60))
    write(people / "2024/pay.md", policy("Pay"))
    library.ingest(people)
    assert library.collections() == {"default": 2, "staff": 3}


@on_both
def test_only_admins_read_a_file_whose_collection_cannot_be_told_until_it_is_moved(library, hr, tmp_path):
    write(tmp_path / "legal/cedar.md", policy("Cedar"))
    assert "only admins" in library.ingest(tmp_path / "legal").notes[0]
    reader = library.seen_by(Viewer("ruth", False, frozenset({"default", "staff", UNASSIGNED})))
    assert "cedar.md" not in names(reader) and "cedar.md" in names(library)
    assert all(hit.document != "cedar.md" for hit in reader.search("Cedar desk"))
    assert any("only admins" in note for note in library.check().notes)

    assert library.move(tmp_path / "legal", collection="staff").summary == "1 moved."
    assert reader.search("Cedar desk")[0].document == "cedar.md"
    library.ingest(write(tmp_path / "legal/2025/elm.md", policy("Elm")))
    assert collections(library)["elm.md"] == "staff"


def test_files_given_one_by_one_tell_only_of_their_own_folder(empty, tmp_path):
    empty.ingest(write(tmp_path / "in/hr/2026/alder.md", policy("Alder")), "staff")
    for place in ("hr/2026/cedar.md", "hr/2026/may/elm.md", "hr/fir.md"):
        write(tmp_path / "in" / place, policy(place))
    empty.ingest(tmp_path / "in")
    assert collections(empty) == {"alder.md": "staff", "cedar.md": "staff", "elm.md": "staff", "fir.md": UNASSIGNED}


def test_a_private_folder_in_a_public_one_does_not_leak_when_it_is_renamed_and_rewritten(library, folder):
    library.ingest(write(folder / "hr/leave.md", policy("Leave")).parent, "staff")
    people = (folder / "hr").rename(folder / "people")
    (people / "leave.md").rename(people / "holidays.md")
    write(people / "holidays.md", policy("Leave", 60))
    library.ingest(folder)
    assert collections(library)["holidays.md"] == UNASSIGNED


def test_a_new_file_among_private_ones_in_a_public_folder_is_not_public(library, folder):
    library.ingest(write(folder / "hr/2023/leave.md", policy("Leave")), "staff")
    write(folder / "hr/2024/pay.md", policy("Pay"))
    library.ingest(folder)
    assert collections(library)["pay.md"] == UNASSIGNED


def test_a_file_moved_into_a_private_folder_is_private(library, folder, hr):
    (folder / "alder.md").rename(hr / "2023/alder.md")
    library.ingest(hr)
    assert collections(library)["alder.md"] == "staff"


def test_a_pruned_file_returns_to_its_folders_present_collection(library, folder, tmp_path):
    (folder / "alder.md").rename(tmp_path / "away")
    library.ingest(folder, prune=True)
    library.ingest(folder, "staff")
    (tmp_path / "away").rename(folder / "alder.md")
    library.ingest(folder)
    assert library.collections() == {"staff": 2}


def test_a_private_folder_moved_into_a_public_one_and_much_added_to_is_not_public(library, folder, hr):
    moved = hr.rename(folder / "hr")
    for product in ("Pay", "Bonus", "Pension"):
        write(moved / f"2024/{product}.md", policy(product))
    library.ingest(folder)
    assert library.collections()["default"] == 2
