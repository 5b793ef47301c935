import shutil

import pytest

from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.ingest import flow
from doc2dial.library import Library
from tests.support.library import changes, grace, names, on_both, policy, write


@on_both
def test_a_removed_document_never_answers_but_its_citations_open(library, folder):
    shutil.copy(folder / "alder.md", folder / "alder-copy.md")
    library.ingest(folder)
    chat = library.converse()
    cited = chat.ask("What is the grace period of the Alder Health Policy?").results[0]
    library.remove("alder.md")

    assert {each.document for each in library.search("Alder grace period")} == {"birch.md"}
    assert {each.document for each in library.facts()} == {"birch.md"}
    assert library.ask("What is the grace period?", [cited.key]).status == "not_found"
    assert chat.turns()[0].answer.results[0] == cited
    assert library.document(cited.key).sections[cited.section].text == cited.text
    assert (folder / "alder.md").exists()


def test_a_sync_leaves_a_removed_file_out_until_it_is_asked_for(library, folder):
    library.remove("alder.md", "birch.md")
    (folder / "birch.md").rename(folder / "beech.md")
    assert changes(library.ingest(folder)) == {"alder.md": "removed", "beech.md": "removed"}
    assert changes(library.ingest(folder / "alder.md")) == {"alder.md": "added"}
    assert changes(library.ingest(folder, revive=True))["beech.md"] == "added"


@on_both
@pytest.mark.parametrize("name", ["alder.md", "cedar.md"], ids=["new version", "new document"])
@pytest.mark.parametrize("purge", [False, True])
def test_a_document_removed_while_it_is_being_parsed_never_answers(library, folder, monkeypatch, name, purge):
    write(folder / name, policy("Zebrawood"))
    work = flow.extract_and_embed

    def remove_meanwhile(job):
        library.remove(name, purge=purge)
        return work(job)

    monkeypatch.setattr(flow, "extract_and_embed", remove_meanwhile)
    assert changes(library.ingest(folder))[name] == "removed"
    assert changes(library.ingest(folder))[name] == "removed"
    assert name not in names(library)
    assert not any("Zebrawood" in each.text for each in library.search("Zebrawood"))
    found = library.check()
    assert found.problems == found.notes == []


@on_both
def test_after_remove_and_add_vectors_name_the_right_passages(library, folder):
    library.remove("alder.md")
    write(folder / "cedar.md", policy("Cedar", 15, "\n## 4 Pets\n\nDogs and cats get a yearly visit to the vet.\n"))
    library.ingest([folder / "cedar.md", folder / "alder.md"])

    corpus = library._access.corpus()
    for key in corpus.listings:
        for vector in corpus.passages(key).vectors:
            (hit,) = corpus.index.by_vector(vector, 1, corpus.listings)
            assert corpus.passages(hit.key).vectors[hit.passage] @ vector == pytest.approx(1, abs=0.01)
    assert library.search("veterinarian for my dog")[0].path == ("4 Pets",)


@on_both
def test_purge_leaves_no_word_on_the_disk(library, folder):
    for days in (10, 20):
        write(folder / "secret.md", policy("Cedar", days, "\n## 4 Password\n\nThe password is quixzorblat.\n"))
        library.ingest(folder)
    chat = library.converse()
    key = chat.ask("What is the password of the Cedar policy?").results[0].key
    chat.ask("What is the grace period of the Birch Health Policy?")

    def holders():
        return [p for p in library.settings.library.rglob("*") if p.is_file() and b"zorblat" in p.read_bytes()]

    assert holders()
    library.remove("secret.md")
    library.remove("secret.md", purge=True)

    assert holders() == []
    assert "quixzorblat" not in chat.as_text()
    assert "45 days" in chat.turns()[1].answer.reply
    with pytest.raises(NotFoundError):
        library.document(key)
    assert "45 days" in grace(library, "Birch")
    assert not library.check().problems


def test_purge_keeps_an_original_that_another_collection_needs(library, folder):
    other = library.upload("same.md", (folder / "alder.md").read_bytes(), "other")
    library.remove("alder.md", purge=True)
    assert library.original(other.key).read_bytes() == (folder / "alder.md").read_bytes()
    assert not library.check().problems


def test_purge_does_not_guess_between_a_removed_and_a_live_namesake(library, folder):
    library.ingest(write(folder / "old/alder.md", policy("Aspen")))
    library.remove("old/alder.md")
    with pytest.raises(InputError, match="Several"):
        library.remove("alder.md", purge=True)


def test_one_wrong_name_removes_nothing_and_a_folder_removes_all_under_it(library, folder):
    for wrong in ("oak.md", "", 10**30):
        with pytest.raises(NotFoundError):
            library.remove("alder.md", wrong)
    assert library.count() == 2
    shutil.rmtree(folder)
    assert library.remove(folder).summary == "2 removed."
    assert library.ask("What is the grace period?").status == "not_found"


def test_a_number_that_is_both_a_key_and_a_folder_is_refused(library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key = library.find("alder.md").key
    library.ingest(
        [write(tmp_path / f"{key}/cedar.md", policy("Cedar")), write(tmp_path / "999/elm.md", policy("Elm"))]
    )
    with pytest.raises(InputError, match="both the key"):
        library.remove(str(key))
    assert list(changes(library.remove(f"./{key}"))) == ["cedar.md"]
    assert list(changes(library.remove(f"key:{key}"))) == ["alder.md"]
    assert list(changes(library.remove("999"))) == ["elm.md"]


@on_both
def test_purging_a_duplicate_leaves_its_twin_whole(library, folder):
    write(folder / "alder.md", policy("Alder", 60))
    write(folder / "copy.md", policy("Alder", 60))
    library.ingest(folder)
    key = library.correct_heading(library.find("alder.md").key, 1, title="Hospitals")

    report = library.remove("copy.md", purge=True)
    assert list(changes(report)) == ["copy.md"] and "still answers" in report.notes[0]
    assert [each.version for each in library.versions(key)] == [1, 2] and library.corrections(key)
    assert "60 days" in grace(library, "Alder")
    assert not library.check().problems


def test_purging_a_document_spares_the_other_versions_of_its_duplicate(library, folder):
    earlier = library.find("birch.md").key
    library.ingest(write(folder / "birch.md", policy("Alder", 30)))
    assert library.remove("alder.md", purge=True).summary == "2 removed."
    assert library.original(earlier).read_text() == policy("Birch", 45)
    assert [each.version for each in library.versions(earlier)] == [1]


@pytest.mark.parametrize("step", ["store.originals.Originals.drop", "store.indexes.Indexes.rebuild"])
def test_an_interrupted_purge_is_finished_when_the_library_is_next_opened(library, folder, monkeypatch, step):
    def killed(*_):
        raise KeyboardInterrupt

    library.ingest(write(folder / "secret.md", policy("Cedar", 10, "\nThe password is quixzorblat.\n")))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"doc2dial.{step}", killed)
        library.remove("secret.md", purge=True)

    with Library(library.settings) as reopened:
        files = [path for path in library.settings.library.rglob("*") if path.is_file()]
        assert [path for path in files if b"zorblat" in path.read_bytes()] == []
        assert reopened.check(repair=True).problems == []


@on_both
def test_a_removed_document_is_listed_and_can_be_reinstated_without_its_file(library, folder):
    library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    library.remove("alder.md")
    shutil.rmtree(folder)
    (removed,) = library.documents(removed=True)
    assert (removed.name, removed.version, library.count(removed=True)) == ("alder.md", 2, 1)

    assert library.reinstate(removed.key).counts == {"added": 1}
    assert "60 days" in grace(library, "Alder") and library.documents(removed=True) == []
    assert [each.name for each in library.documents(order="version")] == ["birch.md", "alder.md"]
    assert library.count(collection="other") == 0


def test_an_index_that_cannot_be_deleted_yet_is_named_and_goes_when_its_reader_moves_on(library, monkeypatch):
    """Windows may refuse to delete a file that another program has mapped."""
    indexes = library.settings.library / "index"
    with Library(library.settings) as server:
        assert server.search("grace period")
        with monkeypatch.context() as patch:
            patch.setattr(shutil, "rmtree", lambda *_, **__: None)
            assert "still on the disk" in library.remove("alder.md", purge=True).notes[0]
        assert len(list(indexes.iterdir())) == 2
        assert {each.document for each in server.search("grace period")} == {"birch.md"}
    assert len(list(indexes.iterdir())) == 1


def test_an_old_index_goes_when_the_library_is_next_opened(library, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        library.remove("alder.md", purge=True)
    Library(library.settings).close()
    assert len(list((library.settings.library / "index").iterdir())) == 1
