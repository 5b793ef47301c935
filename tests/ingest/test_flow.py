import os
import shutil
from threading import Event

import pytest

from doc2dial.core.document_json import edition_json
from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.core.limits import Limits
from doc2dial.ingest import fingerprints, scan
from doc2dial.library import Library
from tests.support.library import changes, grace, names, on_both, policy, write


@on_both
def test_new_unchanged_and_changed_files(library, folder):
    first = library.find("alder.md")
    write(folder / "alder.md", policy("Alder", 60))
    write(folder / "cedar.md", policy("Cedar", 15))

    assert changes(library.ingest(folder)) == {"alder.md": "changed", "birch.md": "unchanged", "cedar.md": "added"}
    assert "60 days" in grace(library, "Alder")
    assert [each.version for each in library.versions(first.key)] == [1, 2]
    assert not library.edition(first.key).current
    assert any("30 days" in section.text for section in library.document(first.key).sections)


def test_a_settled_file_is_not_read_again_until_it_changes(library, folder, monkeypatch):
    monkeypatch.setattr(scan, "_SETTLING_NANOSECONDS", -(10**9))
    library.ingest(folder)
    with monkeypatch.context() as patch:
        patch.setattr(fingerprints, "name_of", lambda *_: pytest.fail("an unchanged file was read"))
        assert library.ingest(folder).summary == "2 unchanged."
    before = (folder / "alder.md").stat()
    write(folder / "alder.md", policy("Alder", 31))
    os.utime(folder / "alder.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert changes(library.ingest(folder))["alder.md"] == "changed"


@on_both
def test_a_renamed_file_stays_the_same_document(library, folder):
    before = library.find("alder.md")
    (folder / "alder.md").rename(folder / "alder-2026.md")

    assert changes(library.ingest(folder)) == {"alder-2026.md": "renamed", "birch.md": "unchanged"}
    after = library.find("alder-2026.md")
    assert (after.document, after.version) == (before.document, 1)
    assert names(library) == ["alder-2026.md", "birch.md"]


def test_a_moved_folder_keeps_its_keys(library, folder):
    keys = [each.key for each in library.documents()]
    moved = folder.rename(folder.with_name("elsewhere"))

    assert library.ingest(moved).summary == "2 renamed."
    assert [(each.key, each.origin.parent) for each in library.documents()] == [(key, moved) for key in keys]


@on_both
def test_a_duplicate_is_quiet_until_its_twin_changes(library, folder):
    shutil.copy(folder / "alder.md", folder / "alder (copy).md")
    assert changes(library.ingest(folder))["alder (copy).md"] == "duplicate"
    assert names(library) == ["alder.md", "birch.md"]
    assert library.ask("What is the grace period?", ["alder (copy).md"]).results[0].document == "alder.md"

    write(folder / "alder.md", policy("Aspen", 10))
    library.ingest(folder)
    assert [(each.document, each.fact.value) for each in library.facts(["grace_period"], search="grace")][:2] == [
        ("alder (copy).md", "30 days"),
        ("alder.md", "10 days"),
    ]
    assert library.search("Alder desk")[0].document == "alder (copy).md"


def test_a_copy_carries_on_the_corrections_of_a_pruned_file(library, folder):
    library.correct_heading(library.find("alder.md").key, 1, title="What is covered")
    shutil.copy(folder / "alder.md", folder / "kept.md")
    library.ingest(folder)
    (folder / "alder.md").unlink()
    library.ingest(folder, prune=True)

    assert names(library) == ["birch.md", "kept.md"]
    assert library.document(library.find("kept.md").key).sections[1].heading == "What is covered"
    assert not library.check().problems


def test_one_name_in_two_folders_is_two_documents(empty, tmp_path):
    write(tmp_path / "in/a/policy.md", policy("Alder"))
    write(tmp_path / "in/b/policy.md", policy("Birch"))
    empty.ingest(tmp_path / "in")

    assert names(empty) == ["policy.md", "policy.md"]
    assert empty.find("b/policy.md").title == "Birch Health Policy"
    with pytest.raises(InputError, match="Several documents"):
        empty.remove("policy.md")


@on_both
def test_a_deleted_file_goes_only_when_pruned_and_can_return(library, folder):
    text = (folder / "alder.md").read_text()
    (folder / "alder.md").unlink()
    assert changes(library.ingest(folder))["alder.md"] == "missing"
    assert grace(library, "Alder")
    assert changes(library.ingest(folder, prune=True))["alder.md"] == "pruned"
    assert not grace(library, "Alder")
    write(folder / "alder.md", text)
    assert changes(library.ingest(folder))["alder.md"] == "added"
    assert library.find("alder.md").version == 1


def test_an_empty_or_unreachable_folder_never_prunes(library, folder):
    for path in folder.iterdir():
        path.unlink()
    assert "holds no documents" in library.ingest(folder, prune=True).notes[0]
    folder.rmdir()
    assert library.ingest(folder, prune=True).failures
    assert library.count() == 2


def test_prune_spares_other_folders_uploads_and_what_is_behind_a_broken_link(library, folder, tmp_path):
    write(tmp_path / "share/cedar.md", policy("Cedar"))
    (folder / "share").symlink_to(tmp_path / "share")
    (folder / "loop").symlink_to(folder)
    other = write(tmp_path / "files-2/elm.md", policy("Elm"))
    library.ingest([folder, other])
    library.upload("fir.md", policy("Fir").encode())
    shutil.rmtree(tmp_path / "share")
    other.unlink()

    assert [each.name for each in library.ingest(folder, prune=True).failures] == ["share"]
    assert library.count() == 5


def test_an_empty_mount_point_is_not_pruned_until_it_is_deleted(library, folder, tmp_path):
    library.ingest(write(folder / "share/2024/cedar.md", policy("Cedar")))
    (folder / "share/2024").rename(tmp_path / "unmounted")

    report = library.ingest(folder, prune=True)
    assert changes(report)["cedar.md"] == "missing" and "not mounted" in report.notes[0]
    assert grace(library, "Cedar")
    (folder / "share").rmdir()
    assert changes(library.ingest(folder, prune=True))["cedar.md"] == "pruned"


def test_a_dry_run_says_what_the_real_one_does_and_changes_nothing(library, folder):
    (folder / "alder.md").rename(folder / "aspen.md")
    (folder / "birch.md").unlink()
    write(folder / "cedar.md", policy("Cedar"))
    write(folder / "cedar-copy.md", policy("Cedar"))
    write(folder / "void.md", "")
    before = library.documents()

    foreseen = changes(library.ingest(folder, prune=True, dry_run=True))
    assert (library.documents(), library.failures()) == (before, [])
    assert foreseen == changes(library.ingest(folder, prune=True))
    assert set(foreseen.values()) == {"renamed", "pruned", "added", "duplicate", "failed"}


@on_both
def test_a_bad_file_is_named_and_remembered_and_the_old_version_answers(library, folder):
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7 nothing more")
    write(folder / "alder.md", "")
    write(folder / "cedar.md", policy("Cedar"))

    assert changes(library.ingest(folder)) == {
        "torn.pdf": "failed",
        "alder.md": "failed",
        "birch.md": "unchanged",
        "cedar.md": "added",
    }
    assert {each.name: bool(each.key) for each in library.failures()} == {"torn.pdf": False, "alder.md": True}
    assert "30 days" in grace(library, "Alder")
    (folder / "torn.pdf").unlink()
    write(folder / "alder.md", policy("Alder", 30))
    library.ingest(folder)
    assert library.failures() == []


def test_a_library_inside_the_folder_does_not_ingest_itself(folder):
    write(folder / ".git/notes.md", policy("Hidden"))
    write(folder / "~$draft.docx", "lock")
    write(folder / "sheet.zip", "cells")
    with Library(folder / "library", workers=0) as library:
        library.ingest(folder)
        again = library.ingest(folder)
    assert (again.summary, list(again.passed_over)) == ("2 unchanged.", [folder / "sheet.zip"])


@on_both
def test_names_that_are_not_ascii_or_not_even_text(tmp_path, database):
    write(tmp_path / "条款/宽限 100%.md", "# 青松保险条款\n\n## 宽限期\n\n宽限期为六十日。\n")
    write(tmp_path / "条款" / os.fsdecode(b"caf\xe9.md"), policy("Alder"))
    with Library(tmp_path / "资料库 é?#%20", database=database, workers=0) as library:
        assert library.ingest(tmp_path / "条款").summary == "2 added (2 pages)."
    with Library(tmp_path / "资料库 é?#%20", database=database, workers=0) as library:
        assert library.ingest(tmp_path / "条款").summary == "2 unchanged."
        assert "六十日" in library.ask("青松保险的宽限期是多久？").results[0].text
        assert edition_json(library.documents()[0])["path"].encode().endswith("caf\ufffd.md".encode())
        assert [each.name for each in library.documents("寬限 %")] == ["宽限 100%.md"]
        assert not library.check().problems


def test_collection_and_schema_are_kept_until_others_are_given(library, folder):
    assert library.ingest(folder, "health").summary == "2 moved."
    assert library.ingest(folder, schema="none").counts == {"redone": 2}
    assert library.ingest(folder).summary == library.reindex().summary == "2 unchanged."
    assert (library.collections(), library.facts()) == ({"health": 2}, [])
    library.ingest(folder, schema="auto")
    assert library.facts(["grace_period"])
    with pytest.raises(InputError):
        library.ingest(folder, schema="no-such-schema")


def test_a_name_that_begins_with_a_tilde_is_only_a_name(empty, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "~draft.md", policy("Alder"))
    assert empty.ingest("~draft.md").counts == {"added": 1}
    for name in ("~nobody/~draft.md", "a\0/~draft.md", "~other.md"):
        with pytest.raises(NotFoundError):
            empty.remove(name)
    assert empty.search("grace", 1, [str(empty.find("./~draft.md").key)])


def test_a_file_over_the_limit_is_refused(tmp_path):
    big = write(tmp_path / "big.txt", "word " * 300_000)
    with Library(tmp_path / "library", workers=0, limits=Limits(file_megabytes=1)) as library:
        assert "limit of 1 MB" in library.ingest(big).failures[0].error


def test_a_watch_follows_the_folder_and_respects_a_removal(empty, folder, monkeypatch):
    monkeypatch.setattr(scan, "_SETTLING_NANOSECONDS", -(10**9))
    write(folder / "void.md", "")
    stop = Event()
    reports = empty.watch(folder, prune=True, stop=stop)
    assert next(reports).counts == {"added": 2, "failed": 1}
    empty.remove("birch.md")
    write(folder / "new/cedar.md", policy("Cedar"))
    (folder / "alder.md").unlink()
    assert changes(next(reports)) == {"cedar.md": "added", "alder.md": "pruned", "birch.md": "removed"}
    stop.set()
    assert all(not report.eventful for report in reports)


def test_a_web_page_is_read_again_when_only_its_style_sheet_changes(empty, tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "_SETTLING_NANOSECONDS", -(10**9))
    site = tmp_path / "site"
    write(site / "terms.html", "<link rel=stylesheet href=a.css><p>The excess is <b>$300</b> <i>$750</i>.")
    for hidden, shown in (("b", "$750"), ("i", "$300")):
        write(site / "a.css", f"{hidden} {{ display: none }}")
        assert changes(empty.ingest(site))["terms.html"] in ("added", "changed")
        assert changes(empty.ingest(site))["terms.html"] == "unchanged"
        [found] = empty.search("excess")
        assert found.text.replace(" .", ".") == f"The excess is {shown}."
