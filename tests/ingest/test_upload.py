import pytest

from doc2dial.core.errors import InputError
from doc2dial.core.viewer import UNASSIGNED
from tests.support.library import changes, grace, names, on_both, policy, write


def upload(library, name, product, days=30, collection=None, **options):
    return library.upload(name, policy(product, days).encode(), collection, **options)


@on_both
def test_uploads(empty):
    first = empty.upload("C:\\scans\\..\\alder.md", policy("Alder").encode())
    assert (first.name, first.change) == ("alder.md", "added")
    assert empty.upload("alder.md", policy("Alder").encode()).change == "unchanged"
    twin = empty.upload("twin.md", policy("Alder").encode())
    assert (twin.change, twin.key) == ("duplicate", first.key)
    assert empty.upload("alder.md", policy("Alder").encode(), "other").change == "added"
    assert empty.edition(empty.upload("alder.md", policy("Alder", 9).encode(), "default").key).version == 2
    assert "empty" in empty.upload("void.md", b"").error
    empty.dismiss_failure(empty.failures()[0].id)
    assert empty.failures() == []


@on_both
def test_namesakes_in_two_dropped_folders_are_two_documents(empty):
    assert upload(empty, "acme/agreement.md", "Acme").change == "added"
    assert upload(empty, "zenith/agreement.md", "Zenith").change == "added"
    assert upload(empty, "agreement.md", "Mine").change == "added"
    assert upload(empty, "acme/agreement.md", "Acme", 60).change == "changed"

    listed = {each.path: each.version for each in empty.documents()}
    assert listed == {"acme/agreement.md": 2, "zenith/agreement.md": 1, None: 1}
    assert empty.find("zenith/agreement.md").title == "Zenith Health Policy"
    assert empty.remove("acme").summary == "1 removed."


def test_a_new_edition_of_an_ingested_file_stands_until_that_file_changes(library, folder):
    library.ingest(folder, "staff")
    outcome = upload(library, "alder.md", "Alder", 60)
    assert (outcome.change, outcome.collection, names(library)) == ("changed", "staff", ["alder.md", "birch.md"])

    assert library.ingest(folder).summary == "2 unchanged."
    (folder / "alder.md").rename(folder / "aspen.md")
    assert changes(library.ingest(folder))["aspen.md"] == "renamed"
    assert "60 days" in grace(library, "Alder")
    library.ingest(write(folder / "aspen.md", policy("Alder", 90)))
    assert "90 days" in grace(library, "Alder") and library.find("aspen.md").version == 3
    assert not library.check().problems


def test_a_purged_upload_leaves_its_file_to_be_ingested_again(library, folder):
    upload(library, "alder.md", "Alder", 60)
    library.remove("alder.md", purge=True)
    assert changes(library.ingest(folder, revive=True))["alder.md"] == "added"
    assert "30 days" in grace(library, "Alder")


def test_an_upload_follows_its_file_once_that_is_ingested(empty, folder):
    upload(empty, "alder.md", "Alder")
    empty.ingest(folder)
    empty.ingest(write(folder / "alder.md", policy("Alder", 60)))
    assert [(each.name, each.version) for each in empty.documents()] == [("alder.md", 2), ("birch.md", 1)]


def test_an_upload_that_could_replace_several_documents_is_refused(empty, tmp_path):
    write(tmp_path / "in/acme/agreement.md", policy("Acme"))
    write(tmp_path / "in/zenith/agreement.md", policy("Zenith"))
    empty.ingest(tmp_path / "in")
    with pytest.raises(InputError, match="several documents"):
        upload(empty, "agreement.md", "Acme", 60)
    assert upload(empty, "acme/agreement.md", "Acme", 60).change == "changed"
    assert empty.count() == 2


def test_a_file_of_any_name_can_replace_a_document(empty):
    first = upload(empty, "alder.md", "Alder", collection="staff")
    second = empty.upload("alder-2027.txt", b"Alder Policy\n\nThe grace period is 60 days.\n", replaces=first.key)
    assert [(each.name, each.version, each.collection) for each in empty.documents()] == [
        ("alder-2027.txt", 2, "staff")
    ]
    assert second.change == "changed" and not empty.check().problems


@pytest.mark.parametrize("by_upload", [True, False])
def test_an_uploaded_copy_does_not_come_alive_when_the_original_is_updated(library, folder, by_upload):
    assert upload(library, "copy.md", "Alder").change == "duplicate"
    if by_upload:
        upload(library, "alder.md", "Alder", 60)
    else:
        library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    assert names(library) == ["alder.md", "birch.md"]
    assert not any("30 days" in hit.text for hit in library.search("grace period"))
    assert not library.check().problems


def test_without_a_collection_an_upload_joins_its_folder_or_waits_for_an_admin(library):
    upload(library, "hr/2023/leave.md", "Leave", collection="staff")
    assert upload(library, "hr/2024/pay.md", "Pay").collection == "staff"
    assert upload(library, "bonus.md", "Bonus").collection == UNASSIGNED
