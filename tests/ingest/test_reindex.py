import shutil
from collections import Counter

import numpy as np
import pytest

from doc2dial.core.errors import InputError
from doc2dial.ingest import jobs, stamps
from doc2dial.library import Library, Stage
from doc2dial.retrieval.models.embedding import Embedder
from tests.support.library import grace, on_both, policy, write

SCHEMA = """extends = "insurance"
[relations.refund_method]
description = "How refunds are sent."
cues = ["refunds are sent"]
"""


@pytest.fixture
def calls(monkeypatch):
    counts = Counter()

    def counted(name, function):
        return lambda *arguments: counts.update([name]) or function(*arguments)

    for name in ("read", "extract", "add_facts"):
        monkeypatch.setattr(jobs, name, counted(name, getattr(jobs, name)))
    return counts


@pytest.fixture
def small_model(monkeypatch):
    """Makes "small" the name of an embedding model with fewer dimensions than the shipped one."""

    def encode(text):
        vector = Embedder().encode_question(text, "", False).vector[:48]
        return vector / np.linalg.norm(vector)

    monkeypatch.setattr(
        "doc2dial.retrieval.models.embedding.other_vectors", lambda _, texts, **__: [*map(encode, texts)]
    )
    return "small"


def reopened(library, **settings):
    return Library(library.settings.model_copy(update=settings))


def dimensions(library):
    corpus = library._access.corpus()
    return {corpus.passages(key).vectors.shape[1] for key in corpus.listings}


@on_both
def test_only_stale_stages_are_redone_and_no_source_is_needed(library, folder, calls, monkeypatch):
    shutil.rmtree(folder)
    keys = [each.key for each in library.documents()]
    assert (library.reindex().summary, calls) == ("2 unchanged.", {})

    monkeypatch.setattr(stamps, "structure_version", lambda _: "newer")
    library.reindex()
    assert calls == {"extract": 2}
    monkeypatch.setattr(stamps, "READER_VERSION", "newer")
    library.reindex("alder.md")
    assert calls == {"extract": 3, "read": 1}
    assert [each.key for each in library.documents()] == keys  # the same result keeps its key

    library.reindex()
    calls.clear()
    write(library.settings.library / "schemas/mine.toml", SCHEMA)
    library.reindex()
    assert calls == {"add_facts": 2}
    assert ["bank transfer" in each.clause for each in library.facts(["refund_method"])] == [True, True]
    assert [each.version for each in library.documents()] == [1, 1]
    assert library.reindex().summary == "2 unchanged."


@pytest.mark.parametrize(
    ("stage", "expected"),
    [
        (Stage.READING, {"read": 1, "extract": 1}),
        (Stage.STRUCTURE, {"extract": 1}),
        (Stage.FACTS, {"add_facts": 1}),
        (Stage.VECTORS, {}),
        (Stage.INDEX, {}),
    ],
)
def test_a_stage_can_be_forced(library, calls, stage, expected):
    assert not library.reindex("alder.md", stage=stage).failures
    assert calls == expected
    assert "30 days" in grace(library, "Alder")
    assert not library.check().problems


def test_a_slip_in_a_schema_stops_reindex_but_not_questions(library, caplog):
    write(library.settings.library / "schemas/mine.toml", "[relations")
    with pytest.raises(InputError, match="mine"):
        library.reindex()
    assert "30 days" in grace(library, "Alder")
    assert "mine.toml" in caplog.text


def test_a_document_that_cannot_be_redone_stays_as_it_was(library):
    library.original(library.find("alder.md").key).write_text("rot")
    report = library.reindex(stage=Stage.READING)
    assert [each.name for each in report.failures] == ["alder.md"]
    assert "30 days" in grace(library, "Alder")


@on_both
def test_a_changed_embedding_setting_names_reindex_and_vectors_never_mix(library, folder, small_model, caplog):
    (wide,) = dimensions(library)
    with reopened(library, embedding_model=small_model) as admin:
        admin.ingest(write(folder / "cedar.md", policy("Cedar", 15)))
        assert "doc2dial reindex" in caplog.text
        assert dimensions(admin) == {wide}

        def meanwhile(progress):
            assert "30 days" in grace(library, "Alder")
            assert dimensions(library) == {wide}
            library.upload("elm.md", policy("Elm", 5).encode())

        admin.reindex(progress=meanwhile)

    assert dimensions(library) == {48}  # the running server has picked it up
    assert "5 days" in grace(library, "Elm")
    library.upload("fir.md", policy("Fir").encode())
    library.reindex()  # and does not switch back to the model that it started with
    assert dimensions(library) == {48}
    assert len(list((library.settings.library / "index").iterdir())) == 1
    assert not library.check().problems


def test_an_interrupted_switch_leaves_the_old_vectors_and_goes_on(library, small_model, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with reopened(library, embedding_model=small_model) as admin:
        with pytest.raises(KeyboardInterrupt):
            admin.reindex(progress=interrupt)
        assert dimensions(library) != {48}
        assert not library.check().problems
        embedded, embed = [], jobs.embed
        monkeypatch.setattr(jobs, "embed", lambda *arguments: embedded.append(1) or embed(*arguments))
        admin.reindex()
    assert (len(embedded), dimensions(library)) == (1, {48})


def test_without_its_model_a_library_takes_files_and_warns_once_until_reindex(library, monkeypatch, caplog):
    monkeypatch.setattr(Embedder, "id", "retrained")
    with reopened(library) as upgraded:
        assert upgraded._access.corpus().embedder is None
        key = upgraded.upload("cedar.md", policy("Cedar").encode()).key
        corpus = upgraded._access.corpus()
        assert corpus.embedder is None and not corpus.passages(key).vectors.any()
        assert {hit.key for hit in corpus.index.by_words({"cedar": 1}, 5, corpus.listings)} == {key}
        assert caplog.text.count("doc2dial reindex") == 1
        assert not upgraded.check().problems

        upgraded.reindex()
        corpus = upgraded._access.corpus()
        assert corpus.embedder.id == "retrained" and corpus.passages(key).vectors.any(axis=1).all()


def test_only_the_passages_that_changed_are_embedded_again(library, folder, monkeypatch):
    encoded, encode = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, texts: encoded.extend(texts) or encode(self, texts))
    library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    assert ["60 days" in text for text in encoded] == [True]

    reused = library._access.corpus().passages(library.find("alder.md").key).vectors
    library.reindex("alder.md", stage=Stage.VECTORS)
    assert len(encoded) == 1 + len(reused)
    assert np.allclose(library._access.corpus().passages(library.find("alder.md").key).vectors, reused, atol=0.02)
